"""Game clients: lets connections in, passes their frames to the backend, and sends them theirs."""

from __future__ import annotations

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable
from http import HTTPStatus

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from actors.units import client_state
from actors.zone.outbox import Outbox
from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND
from net.auth.admission import check_join
from net.gateway.backend import Backend, Client, PlayerHandle
from net.gateway.catalog import catalog_of
from net.gateway.settings import Settings
from net.process.health import Health
from net.process.open_files import OpenFiles
from net.transport.addresses import Address, Addresses, parse_address, party_of
from net.transport.http import plain, respond
from net.transport.read_throttle import ReadThrottle
from net.transport.websocket import WebSocket
from protocol.commands import Catalog, Join, Lobby, Ping, decode_command
from protocol.errors import Refusal
from protocol.frames import Delivery, frame_forms, split_events

logger = logging.getLogger("aggro.server")

PATH = "/play"
# An ended outbox with this reason tells its client to come back.
TRY_AGAIN = "try again"

# Connections beyond a limit are let in this far, to be told why and so that probes still work.
_SPARE_CONNECTIONS = 50
_FLOOD_FACTOR = 10
_GOODBYE_TICKS = 20
# From this share of the time in ticks, fewer writes are worth a little delay. It is lower for a
# client with `immediate`, which gets the answers that it cares about apart from the ticks.
_PAIRING_LOAD, _IMMEDIATE_PAIRING_LOAD = 0.45, 0.1


class Gateway:
    def __init__(self, backend: Backend, settings: Settings, health: Health) -> None:
        limits = settings.limits
        self.backend = backend
        self.settings = settings
        self.health = health
        self.addresses = Addresses(limits.max_connections_per_address, settings.trusted_proxies)
        self.sessions: dict[Session, None] = {}
        self.refusals: Counter[str] = Counter()
        # Connections that were refused or cut off, by cause.
        self.turned_away: Counter[str] = Counter()
        self.joins: set[asyncio.Task[None]] = set()
        self.tick = 0
        # The sessions by the tick of the second on which they came, so that no tick has all pings.
        self.rounds: list[dict[Session, None]] = [{} for _ in range(TICKS_PER_SECOND)]
        self._deferred: list[Session] = []
        self.open_files = OpenFiles(limits.max_connections)
        health.readiness["connections"] = self._lack_of_room
        health.readiness["open_files"] = self.open_files.problem

    def new_session(self) -> Session:
        return Session(self)

    def end_tick(self, tick: int, *, load: float = 0) -> None:
        """Send the frames of a tick.

        A write costs far more than its bytes. So under `load`, the frame of a client that is
        waiting for no answer may go in one write with its next, a tick late.
        """
        self.tick = tick
        overdue, self._deferred = self._deferred, []
        urgent, ending, forms = [], [], frame_forms(tick)
        for session in self.sessions:
            outbox = session.outbox
            if outbox.end_reason is not None:
                ending.append(session)
            elif outbox and session.sent_tick != tick:
                if load < session.pairing_load or session.awaiting_tick == tick:
                    urgent.append(session)
                elif not session.unflushed:
                    self._deferred.append(session)
                session.sent_tick = tick
                session.queue_events(tick, forms)
        # In a loop of their own, since each call to the kernel pushes the rest out of the cache.
        for session in (*urgent, *overdue):
            session.flush()
        self.send_frames(ending)
        for session in list(self.rounds[tick % TICKS_PER_SECOND]):
            session.each_second()

    def send_frames(self, sessions: Iterable[Client]) -> None:
        tick = self.tick
        for session in [each for each in sessions if each.outbox or each.outbox.end_reason]:
            session.send_frame(tick)

    def stats(self) -> dict[str, object]:
        return {
            "connections": len(self.sessions),
            "refusals": dict(self.refusals),
            "turned_away": dict(self.turned_away),
        }

    def close_all(self) -> None:
        for task in self.joins:
            task.cancel()
        for session in list(self.sessions):
            session.close(CloseCode.GOING_AWAY, "the server is shutting down")

    async def wait_closed(self) -> None:
        for _ in range(_GOODBYE_TICKS):
            if self.sessions:
                await asyncio.sleep(TICK_SECONDS)
        for session in list(self.sessions):
            session.abort()
        await asyncio.sleep(0)

    def _lack_of_room(self) -> str | None:
        limit = self.settings.limits.max_connections
        return f"the limit of {limit} is reached" if len(self.sessions) > limit else None


class Session(WebSocket):
    __slots__ = (
        "_address",
        "_early_tick",
        "_failed_resumes",
        "_gateway",
        "_handle",
        "_held",
        "_immediate",
        "_proxy",
        "_room",
        "_round",
        "_throttle",
        "awaiting_tick",
        "outbox",
        "pairing_load",
        "sent_tick",
    )

    def __init__(self, gateway: Gateway) -> None:
        self._limits = limits = gateway.settings.limits
        super().__init__(limits, _FLOOD_FACTOR * limits.max_commands_per_second)
        self.outbox = Outbox(gateway.refusals)
        self._gateway = gateway
        self._address: Address | None = None
        self._proxy: Address | None = None
        self._handle: PlayerHandle | None = None
        # While a join is under way, the frames that came after it.
        self._held: list[bytes] | None = None
        self._failed_resumes = 0
        self._deliver_as(Delivery())
        self.sent_tick = self._early_tick = -1
        # The tick whose frame will answer its latest command, unless that is answered at once.
        self.awaiting_tick = -1

    @property
    def origin(self) -> bytes | None:
        address = self._address
        return None if address is None or address.is_loopback else party_of(address)

    # Before the handshake

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._throttle = ReadThrottle(self._transport, self._limits.max_read_bytes_per_tick)
        gateway = self._gateway
        self._round = gateway.rounds[gateway.tick % TICKS_PER_SECOND]
        gateway.sessions[self] = self._round[self] = None
        peer = parse_address((transport.get_extra_info("peername") or ("",))[0])
        if peer is not None and gateway.addresses.is_proxy(peer):
            self._proxy = peer
        elif peer is not None:
            self._count_under(peer)
        if self._turn_away(_SPARE_CONNECTIONS):
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        del self._gateway.sessions[self], self._round[self]
        if self._address is not None:
            self._gateway.addresses.remove(self._address)

    def answer_request(self, request: Request) -> None:
        self.respond(request, self._instead_of_handshake(request))

    def _instead_of_handshake(self, request: Request) -> Response | None:
        gateway, path = self._gateway, request.path.partition("?")[0]
        if path != PATH:
            if page := gateway.settings.pages(path):
                return respond(HTTPStatus.OK, page)
            text = f"This is an aggro server. Game clients connect by WebSocket to {PATH}."
            return gateway.health.probe(path) or plain(HTTPStatus.NOT_FOUND, text)
        if self._proxy is not None:
            forwarded_for = request.headers.get_all("X-Forwarded-For")
            self._count_under(gateway.addresses.behind(self._proxy, forwarded_for))
        if not _origin_allowed(request, gateway.settings.origins):
            gateway.turned_away["origin"] += 1
            return plain(HTTPStatus.FORBIDDEN, "Pages from this origin may not connect.")
        return self._turn_away(0)

    def _count_under(self, address: Address) -> None:
        self._address = address
        self._gateway.addresses.add(address)

    def _turn_away(self, spare: int) -> Response | None:
        gateway = self._gateway
        if len(gateway.sessions) > self._limits.max_connections + spare:
            gateway.turned_away["connections"] += 1
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.")
        socket = self._transport.get_extra_info("socket")
        if socket and gateway.open_files.refuses(socket.fileno(), to_answer=bool(spare)):
            gateway.turned_away["open_files"] += 1
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.")
        if self._address is not None and gateway.addresses.excess(self._address) > spare:
            gateway.turned_away["connections_per_address"] += 1
            return plain(HTTPStatus.TOO_MANY_REQUESTS, "Too many connections from this address.")
        return None

    # Commands

    def _parse(self, data: bytes) -> None:
        self._throttle.take(data, self._parse_ration)

    def _parse_ration(self, data: bytes) -> bool:
        if self._throttle.flooded:
            self.cut_off("bytes_per_tick", "too much data")
        super()._parse(data)
        return not self.ended

    def on_message(self, data: bytes) -> None:
        limit = self._limits.max_commands_per_second
        if self.frames_this_second > limit:
            self._refuse(data, Refusal("rate_limited", f"more than {limit} commands in a second"))
        elif self._handle is None:
            self._pass_on(data)
        else:
            self._handle.receive(data)
            if self._immediate:
                # It is not decoded here, and a command that is hurried by mistake comes to no harm.
                if b'"ref"' in data and self._handle.hurry():
                    self.send_early()
                return
        self.awaiting_tick = self._gateway.tick + 1

    def _pass_on(self, data: bytes) -> None:
        if self._handle is not None:
            self._handle.receive(data)
        elif self._held is None:
            self._carry_out_unjoined(data)
        elif len(self._held) < self._limits.max_commands_per_second:
            self._held.append(data)
        else:
            self._refuse(data, Refusal("busy", "too many commands are waiting for the join"))

    def _refuse(self, data: bytes, refusal: Refusal) -> None:
        self.outbox.answer(ref_of(data), refusal)

    def _carry_out_unjoined(self, data: bytes) -> None:
        gateway, outbox = self._gateway, self.outbox
        try:
            command = decode_command(data)
        except Refusal as refusal:
            outbox.answer(refusal.ref, refusal)
            return
        if isinstance(command, Join):
            self._held = []
            task = asyncio.create_task(self._join(command))
            gateway.joins.add(task)
            task.add_done_callback(gateway.joins.discard)
            return
        content, guests = gateway.backend.content, gateway.settings.guests
        try:
            if isinstance(command, Lobby):
                outbox.push(client_state.lobby(content, guests=guests))
            elif isinstance(command, Catalog) and guests:
                outbox.push(catalog_of(content).page(command, None))
            elif not isinstance(command, Ping):
                raise Refusal("not_joined", f"{command.op} needs a join first")
        except Refusal as refusal:
            outbox.answer(command.ref, refusal)
        else:
            outbox.answer(command.ref, None)

    async def _join(self, join: Join) -> None:
        settings = self._gateway.settings
        self._deliver_as(Delivery(join.immediate, join.compact, join.max_frame_bytes))
        try:
            ticket = check_join(join, settings.token_key, self._limits, guests=settings.guests)
            self._handle = await self._gateway.backend.join(ticket, self, join.ref)
        except Refusal as refusal:
            self.outbox.answer(join.ref, refusal)
            if join.resume is not None and refusal.code in ("unauthorized", "name_taken"):
                self._count_failed_resume()
        except Exception:
            logger.exception("a join failed")
            self.outbox.answer(join.ref, Refusal("internal", "the server failed on this command"))
        if self._handle is None:
            self._deliver_as(Delivery())
        held, self._held = self._held or [], None
        if self._handle is not None or not (self.ended or self.outbox.end_reason):
            for data in held:
                self._pass_on(data)
        if self._handle is not None and self.ended:
            self.on_end()

    def _deliver_as(self, delivery: Delivery) -> None:
        self.outbox.deliver_as(delivery)
        self._immediate, self._room = delivery.immediate, delivery.room
        self.pairing_load = _IMMEDIATE_PAIRING_LOAD if delivery.immediate else _PAIRING_LOAD

    def _count_failed_resume(self) -> None:
        self._failed_resumes += 1
        if self._failed_resumes == self._limits.max_failed_resumes:
            self.on_cut_off("failed_resumes")
            self.outbox.end_reason = "too many wrong resume keys"

    # Output, and the end

    def queue_events(self, tick: int, forms: tuple[bytes, bytes]) -> None:
        """Turn the outbox into frames, which wait for `flush`. `forms` are those of the tick."""
        outbox = self.outbox
        # After a frame that went early, a cluster may still have events of the tick before.
        if tick < self._early_tick:
            forms = frame_forms(self._early_tick)
        if self._room is None:
            self.queue_text(forms[outbox.compact] % b",".join(outbox))
        else:
            for events in split_events(outbox, self._room):
                self.queue_text(forms[outbox.compact] % b",".join(events))
        outbox.clear()

    def send_early(self) -> None:
        """Send what there is so far of the tick that is under way."""
        if self.outbox:
            self._early_tick = self._gateway.tick + 1
            self.queue_events(self._early_tick, frame_forms(self._early_tick))
            self.flush()

    def send_frame(self, tick: int) -> None:
        outbox = self.outbox
        if tick == self.sent_tick:
            return
        self.sent_tick = tick
        if outbox:
            self.queue_events(tick, frame_forms(tick))
            self.flush()
        if outbox.end_reason == TRY_AGAIN:
            self.close(CloseCode.TRY_AGAIN_LATER, TRY_AGAIN)
        elif outbox.end_reason is not None:
            self.close(CloseCode.POLICY_VIOLATION, outbox.end_reason)

    def each_second(self) -> None:
        super().each_second()
        seconds = self._limits.max_join_seconds
        if self._handle is None and self._held is None and self.age_seconds > seconds:
            self.cut_off("join_seconds", f"no join within {seconds} s")

    def on_cut_off(self, cause: str) -> None:
        self._gateway.turned_away[cause] += 1

    def on_end(self) -> None:
        if self._handle is not None:
            self._handle.leave()
            # It may refer back to this, and a cycle would wait for a full garbage collection.
            self._handle = None
        else:
            self.outbox.end_reason = "closed"


def ref_of(data: bytes) -> int | None:
    try:
        return decode_command(data).ref
    except Refusal as refusal:
        return refusal.ref


def _origin_allowed(request: Request, allowed: tuple[str, ...]) -> bool:
    """Only browsers send an origin. The server's own page is always allowed."""
    hosts = request.headers.get_all("Host")
    own = [f"{scheme}://{host.lower()}" for host in hosts for scheme in ("http", "https")]
    origins = request.headers.get_all("Origin") if allowed else []
    return all(origin.lower() in (*allowed, *own) for origin in origins)
