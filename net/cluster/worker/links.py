"""A worker's end of its links with gateways."""

from collections import Counter

import orjson
from pydantic import TypeAdapter

from actors.zone.outbox import Outbox
from combat.ticks import TICKS_PER_SECOND
from net.cluster import batches
from net.cluster.batches import Batch, Item
from net.cluster.broker import Broker
from net.cluster.character_store import JoinOrder
from net.cluster.errors import Unreachable
from net.cluster.leases import Lease
from net.cluster.worker.players import Elsewhere, WorkerPlayers
from net.hosting.world_host import PlayerHandle
from protocol.errors import Refusal

# For this long a silent gateway's players stay as they are, and can resume through another.
_SILENCE_TICKS = 10 * TICKS_PER_SECOND

_ORDER = TypeAdapter(JoinOrder)


class _GatewayLink:
    def __init__(self, gateway: str, name: str) -> None:
        self.gateway = gateway
        self.name = name
        self.handles: dict[int, PlayerHandle] = {}
        self.joining: dict[int, Outbox] = {}
        self.answers: list[Item] = []
        self.received = 0
        self.applied = 0
        self.sent = 0
        self.broken = False
        self.silent_ticks = 0
        self.quiet_ticks = 0


class GatewayLinks:
    def __init__(self, broker: Broker, players: WorkerPlayers, lease: Lease) -> None:
        self.refusals: Counter[str] = Counter()
        self._broker = broker
        self._players = players
        self._lease = lease
        self._links: dict[str, _GatewayLink] = {}

    def hear(self, data: bytes) -> None:
        batch = batches.decode(data)
        link = self._links.get(batch.link)
        if link is None:
            link = self._links[batch.link] = _GatewayLink(batch.gateway, batch.link)
        if link.broken or batch.number != link.received + 1:
            link.broken = True
            self._send(link, Batch(link.gateway, link.name, 0, 0, True, []))
            return
        link.received, link.silent_ticks, handles = batch.number, 0, link.handles
        hurried: dict[int, PlayerHandle] = {}
        for number, kind, payload in batch.items:
            if kind == batches.FRAME:
                # The gateway sends again what came too late for a player who has moved.
                if handle := handles.get(number):
                    handle.receive(payload)
            elif kind == batches.HURRY:
                if handle := handles.get(number):
                    hurried[number] = handle
            elif kind == batches.JOIN:
                order = _ORDER.validate_json(payload)
                link.joining[number] = Outbox(self.refusals)
                link.joining[number].deliver_as(order.delivery)
                self._broker.start(self._join(link, number, order))
            else:
                self._detach(link, number)
        # Without its lease the world stands still, since another worker may have its zones.
        if hurried and self._lease.valid and not self._lease.lost:
            self._hurry(link, hurried)

    def _hurry(self, link: _GatewayLink, handles: dict[int, PlayerHandle]) -> None:
        # The answer to a join goes first, or the gateway would not know whose events these are.
        items, link.answers = link.answers, []
        for number, handle in handles.items():
            # For a player who has moved on, the gateway sends the frames again.
            if handle.outbox.end_reason is None:
                handle.hurry()
                items += _events(number, handle.outbox)
                items.append((number, batches.HURRIED, b"%d" % link.received))
        self._send_items(link, items)

    def tick(self) -> None:
        """After the host's, so that all that was received has been carried out."""
        for link in list(self._links.values()):
            link.silent_ticks += 1
            items, link.applied = self._collect(link), link.received
            if link.silent_ticks > _SILENCE_TICKS:
                del self._links[link.name]
                for number in [*link.handles, *link.joining]:
                    self._detach(link, number)
            link.quiet_ticks += 1
            if not link.broken and (items or link.quiet_ticks >= batches.QUIET_TICKS):
                link.quiet_ticks = 0
                self._send_items(link, items)

    def _send_items(self, link: _GatewayLink, items: list[Item]) -> None:
        parts = list(batches.split(items))
        for part in parts:
            link.sent += 1
            last = part is parts[-1]
            self._send(link, Batch(link.gateway, link.name, link.sent, link.applied, last, part))

    def _collect(self, link: _GatewayLink) -> list[Item]:
        items, link.answers, ended = link.answers, [], []
        for number, handle in link.handles.items():
            outbox = handle.outbox
            if outbox:
                items += _events(number, outbox)
            if outbox.end_reason is not None:
                ended.append((number, batches.ENDED, outbox.end_reason.encode()))
        for number, _, _ in ended:
            del link.handles[number]
        return items + ended

    async def _join(self, link: _GatewayLink, number: int, order: JoinOrder) -> None:
        outbox = link.joining[number]
        try:
            handle = await self._players.join(order, outbox)
        except (Elsewhere, Unreachable):
            link.answers.append((number, batches.ELSEWHERE, b""))
        except Refusal as refusal:
            link.answers.append((number, batches.REFUSED, _packed(refusal)))
        except Exception:
            failure = Refusal("internal", "the server failed on this command")
            link.answers.append((number, batches.REFUSED, _packed(failure)))
            raise
        else:
            if number in link.joining:
                link.handles[number] = handle
                link.answers.append((number, batches.JOINED, outbox.resume_key.encode()))
            else:
                handle.leave()
        finally:
            link.joining.pop(number, None)

    def _detach(self, link: _GatewayLink, number: int) -> None:
        if handle := link.handles.pop(number, None):
            handle.leave()
        elif (outbox := link.joining.pop(number, None)) is not None:
            outbox.end_reason = "closed"

    def _send(self, link: _GatewayLink, batch: Batch) -> None:
        self._broker.send(self._broker.subject("gateway", link.gateway), batch.encode())


def _events(number: int, outbox: Outbox) -> list[Item]:
    payloads = batches.join_events(outbox, outbox.delivery.room) if outbox else []
    outbox.clear()
    return [(number, batches.EVENTS, payload) for payload in payloads]


def _packed(refusal: Refusal) -> bytes:
    return orjson.dumps((refusal.code, refusal.message))
