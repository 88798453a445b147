"""Each client's byte budget. Beyond it, what only bystanders do is merged and sent in turns.

A client's own events, deaths and comings and goings are never held, so the budget is not a hard
limit. Of the rest, each unit's latest event of each kind is held, in order, which leaves a client's
picture of that unit as all of them would have. This reads encoded events, so that publishing costs
nothing extra while nobody is over budget.
"""

import math
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import orjson

from actors.zone.presence import Presence
from combat.space.geometry import short_of
from combat.ticks import TICK_SECONDS, to_seconds
from protocol.codec import encode
from protocol.events import wire_point

BYTES_PER_SECOND = 32 * 1024
BURST_SECONDS = 2
# A frame that would fit a tick's share with events of this size is not even measured.
USUAL_EVENT_BYTES = 100

_ABOUT_TARGET = frozenset({"damage", "heal", "evade", "immune"})
_LATEST_WINS = frozenset({"move", "stop", "swing", "cast", "cast_end", "projectile"})
_LATEST_WINS |= {"evade", "immune", "target", "state", "phase"}
_TIME_LEFT = {"cast": "seconds", "projectile": "seconds", "buff": "remaining"}


class _Held(NamedTuple):
    event: dict[str, Any]
    data: bytes
    tick: int

    def as_of(self, tick: int) -> bytes:
        """The event as it would be if it happened at `tick`, with what has passed taken off."""
        event, seconds = self.event, to_seconds(tick - self.tick)
        if seconds and event["ev"] == "move":
            left = math.dist(event["at"], event["to"]) - event["speed"] * seconds
            # Of a walk that is over there is still the last step, which shows the way it faces.
            at = short_of(event["at"], event["to"], max(left, event["speed"] * TICK_SECONDS))
            return encode({**event, "at": wire_point(*at)})
        field = _TIME_LEFT.get(event["ev"])
        if seconds and field and event[field]:
            return encode({**event, field: max(0, round(event[field] - seconds, 3))})
        return self.data


class HeldEvents:
    """What a client has missed of one unit. It never changes, so a crowd's clients can share it."""

    __slots__ = ("events", "latest", "old_hp", "size", "worded_tick")

    def __init__(self, latest: dict[Hashable, _Held], old_hp: int | None) -> None:
        self.latest = latest
        self.old_hp = old_hp
        self.events: list[bytes] = []
        self.size = 0
        self.worded_tick = -1

    def word(self, unit: int, desk: "TickCache") -> None:
        """Make `events` and `size` those to send on this tick."""
        tick = self.worded_tick = desk.tick
        self.events = [held.as_of(tick) for held in self.latest.values()]
        if self.old_hp is not None and unit in desk.units:
            old, new = self.old_hp, desk.units[unit].health.current(tick)
            self.events.append(
                encode({"ev": "stat", "id": unit, "stat": "hp", "old": old, "new": new})
            )
        self.size = _size(self.events)


_NOTHING = HeldEvents({}, None)


class DecodedEvent(dict[HeldEvents, HeldEvents]):
    """One encoded event, read once for all who hear it. It maps a backlog to that with it added."""

    __slots__ = ("held", "kind", "of_monster", "parties", "unit")

    def __init__(self, data: bytes, desk: "TickCache") -> None:
        event: dict[str, Any] = orjson.loads(data)
        self.held, ev = _Held(event, data, desk.tick), event["ev"]
        self.unit: int = event.get("target" if ev in _ABOUT_TARGET else "id", -1)
        self.parties = {self.unit, event.get("source"), event.get("target")}
        self.of_monster = self.unit in desk.units and desk.units[self.unit].type.kind == "monster"
        # A later event of the same kind replaces this one. None if nothing may.
        self.kind: Hashable = ev if ev in _LATEST_WINS else None
        if ev in ("buff", "buff_end"):
            self.kind = event["buff"], event["source"]
        elif ev in ("damage", "heal") or event.get("stat") == "hp":
            self.kind = "hp"

    def __missing__(self, before: HeldEvents) -> HeldEvents:
        event, latest, old_hp = self.held.event, before.latest, before.old_hp
        if self.kind != "hp":
            latest = {kind: held for kind, held in latest.items() if kind != self.kind}
            latest[self.kind] = self.held
        elif old_hp is None:
            old_hp = event["old" if event["ev"] == "stat" else "old_hp"]
        else:
            self[before] = before
            return before
        after = self[before] = HeldEvents(latest, old_hp)
        return after


class TickCache(dict[bytes, DecodedEvent]):
    """What the budgets of one zone share on one tick."""

    def __init__(self, units: Mapping[int, Presence], tick: int, bytes_per_second: int) -> None:
        super().__init__()
        self.units = units
        self.tick = tick
        self.bytes_per_second = bytes_per_second

    def __missing__(self, data: bytes) -> DecodedEvent:
        news = self[data] = DecodedEvent(data, self)
        return news


class Budget:
    """One client's. It is made when that client first has a large frame."""

    __slots__ = ("_credit", "_monsters", "_others", "_tick")

    def __init__(self) -> None:
        # By unit, in the order of waiting.
        self._monsters: dict[int, HeldEvents] = {}
        self._others: dict[int, HeldEvents] = {}
        self._credit = math.inf
        self._tick = 0

    @property
    def held(self) -> set[int]:
        """The units of which the client's picture is behind."""
        return {*self._monsters, *self._others}

    @property
    def holding(self) -> bool:
        return bool(self._monsters or self._others)

    def apply(self, viewer: int, outbox: list[bytes], desk: TickCache) -> None:
        """Make the feed what the client is to be sent for this tick."""
        rate, tick = desk.bytes_per_second, desk.tick
        credit = min(self._credit + rate * to_seconds(tick - self._tick), rate * BURST_SECONDS)
        if self.holding or _size(outbox) > credit:
            outbox[:] = self._hold_back(viewer, outbox, desk)
            credit -= _size(outbox)
            # Monsters first, with up to half of the room, since a boss matters more than a crowd.
            credit -= _catch_up(self._monsters, outbox, credit / 2, desk)
            credit -= _catch_up(self._others, outbox, credit, desk)
        else:
            credit -= _size(outbox)
        self._credit, self._tick = max(0, credit), tick

    def _hold_back(self, viewer: int, outbox: list[bytes], desk: TickCache) -> list[bytes]:
        monsters, others = self._monsters, self._others
        sent: list[bytes] = []
        for news in map(desk.__getitem__, outbox):
            unit = news.unit
            if news.kind and viewer not in news.parties:
                # By where it already waits, since a unit that has left is of no kind.
                queue = (
                    monsters
                    if unit in monsters or (news.of_monster and unit not in others)
                    else others
                )
                queue[unit] = news[queue.get(unit, _NOTHING)]
                continue
            ev, backlog = news.held.event["ev"], monsters.pop(unit, None) or others.pop(unit, None)
            if ev == "welcome" or ev == "zone":
                monsters.clear()
                others.clear()
            elif backlog and ev != "vanish":
                if backlog.worded_tick != desk.tick:
                    backlog.word(unit, desk)
                sent += backlog.events
            sent.append(news.held.data)
        return sent


def _catch_up(
    queue: dict[int, HeldEvents], outbox: list[bytes], room: float, desk: TickCache
) -> int:
    """Send the units that have waited longest, and always one. Returns how many bytes that took."""
    spent, tick = 0, desk.tick
    for unit in list(queue):
        backlog = queue.pop(unit)
        if backlog.worded_tick != tick:
            backlog.word(unit, desk)
        outbox += backlog.events
        spent += backlog.size
        if spent >= room:
            break
    return spent


def _size(events: list[bytes]) -> int:
    """With a comma each."""
    return sum(map(len, events)) + len(events)
