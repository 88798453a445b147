"""Each client's byte budget. Beyond it, what only bystanders do is merged and sent in turns.

A client's own events, deaths and comings and goings are never held, so the budget is not a hard
limit. Of the rest, each unit's latest event of each kind is held, in order, which leaves a client's
picture of that unit as all of them would have. The table in `protocol.events` says
which event is which. All this happens at the end of a tick, and only to an outbox that is large.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from actors.zone.presence import Presence
from combat.space.geometry import short_of
from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND, to_seconds
from protocol.codec import Encoded, encode
from protocol.compact import encode_compact
from protocol.events import TRAFFIC, wire_point
from protocol.traffic import Throttle

BYTES_PER_SECOND = 32 * 1024
BURST_SECONDS = 2
# A frame that would fit a tick's share with events of this size is not even measured.
USUAL_EVENT_BYTES = 100

Encode = Callable[[Mapping[str, Any]], Encoded]


def unmeasured_events(bytes_per_second: int) -> int:
    """How many a frame may have without being measured."""
    return bytes_per_second // (TICKS_PER_SECOND * USUAL_EVENT_BYTES)


class _Held(NamedTuple):
    data: Encoded
    tick: int

    def as_of(self, tick: int, encode: Encode) -> Encoded:
        """The event as it would be if it happened at `tick`, with what has passed taken off."""
        event, seconds = self.data.fields, to_seconds(tick - self.tick)
        if seconds and event["ev"] == "move":
            left = math.dist(event["at"], event["to"]) - event["speed"] * seconds
            # Of a walk that is over there is still the last step, which shows the way it faces.
            at = short_of(event["at"], event["to"], max(left, event["speed"] * TICK_SECONDS))
            return encode({**event, "at": wire_point(*at)})
        field = TRAFFIC[event["ev"]].countdown
        if seconds and field and event[field]:
            return encode({**event, field: max(0, round(event[field] - seconds, 3))})
        return self.data


class HeldEvents:
    """What a client has missed of one unit. It never changes, so a crowd's clients can share it."""

    __slots__ = ("events", "latest", "old_hp", "size", "worded_for")

    def __init__(self, latest: dict[Hashable, _Held], old_hp: int | None) -> None:
        self.latest = latest
        self.old_hp = old_hp
        self.events: list[Encoded] = []
        self.size = 0
        self.worded_for: object = None

    def word(self, unit: int, cache: "TickCache") -> None:
        """Make `events` and `size` those to send now."""
        self.worded_for, tick, encode = cache.moment, cache.tick, cache.encode
        self.events = [held.as_of(tick, encode) for held in self.latest.values()]
        if self.old_hp is not None and unit in cache.units:
            old, new = self.old_hp, cache.units[unit].health.current(tick)
            self.events.append(
                encode({"ev": "stat", "id": unit, "stat": "hp", "old": old, "new": new})
            )
        self.size = _size(self.events)


_NOTHING = HeldEvents({}, None)


class _Sorted(dict[HeldEvents, HeldEvents]):
    """One event, classed once for all who hear it. It maps a backlog to that with it added."""

    __slots__ = ("held", "kind", "of_monster", "parties", "throttle", "unit")

    def __init__(self, data: Encoded, cache: "TickCache") -> None:
        event, units = data.fields, cache.units
        traffic = TRAFFIC[event["ev"]]
        self.held, self.throttle = _Held(data, cache.tick), traffic.throttle
        self.unit: int = event.get(traffic.about, -1)
        self.parties = {self.unit, event.get("source"), event.get("target")}
        self.of_monster = self.unit in units and units[self.unit].type.kind == "monster"
        # A later event of the same kind replaces this one. None if nothing may.
        self.kind: Hashable = None
        if self.throttle is Throttle.LATEST:
            self.kind = tuple(map(event.__getitem__, traffic.kind))
        elif self.throttle is Throttle.HEALTH and event.get("stat", "hp") == "hp":
            self.kind = "hp"

    def __missing__(self, before: HeldEvents) -> HeldEvents:
        event, latest, old_hp = self.held.data.fields, before.latest, before.old_hp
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


class TickCache(dict[Encoded, _Sorted]):
    """What the budgets of one zone share at one moment, among clients of one form."""

    def __init__(
        self, units: Mapping[int, Presence], tick: int, bytes_per_second: int, *, compact: bool
    ) -> None:
        super().__init__()
        # Not the tick, since health may change between two frames of one tick.
        self.moment = object()
        self.encode: Encode = encode_compact if compact else encode
        self.units = units
        self.tick = tick
        self.bytes_per_second = bytes_per_second

    def __missing__(self, data: Encoded) -> _Sorted:
        news = self[data] = _Sorted(data, self)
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

    def apply(
        self, viewer: int, outbox: list[Encoded], cache: TickCache, *, catch_up: bool
    ) -> None:
        """Make the outbox what the client is to be sent now. It may catch up once in a tick."""
        rate, tick = cache.bytes_per_second, cache.tick
        credit = min(self._credit + rate * to_seconds(tick - self._tick), rate * BURST_SECONDS)
        if self.holding or _size(outbox) > credit:
            # Bare bytes come only at the start of a frame, and only while nothing is held.
            first = enumerate(outbox[: unmeasured_events(rate)], 1)
            start = max((end for end, data in first if type(data) is bytes), default=0)
            outbox[start:] = self._hold_back(viewer, outbox[start:], cache)
            credit -= _size(outbox)
            if catch_up:
                # Monsters first, with up to half of the room: a boss matters more than a crowd.
                credit -= _catch_up(self._monsters, outbox, credit / 2, cache)
                credit -= _catch_up(self._others, outbox, credit, cache)
        else:
            credit -= _size(outbox)
        self._credit, self._tick = max(0, credit), tick

    def _hold_back(self, viewer: int, outbox: list[Encoded], cache: TickCache) -> list[Encoded]:
        monsters, others = self._monsters, self._others
        sent: list[Encoded] = []
        for news in map(cache.__getitem__, outbox):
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
            backlog = monsters.pop(unit, None) or others.pop(unit, None)
            if news.throttle is Throttle.NEW_VIEW:
                monsters.clear()
                others.clear()
            elif backlog and news.throttle is not Throttle.LAST_OF_UNIT:
                if backlog.worded_for is not cache.moment:
                    backlog.word(unit, cache)
                sent += backlog.events
            sent.append(news.held.data)
        return sent


def _catch_up(
    queue: dict[int, HeldEvents], outbox: list[Encoded], room: float, cache: TickCache
) -> int:
    """Send the units that have waited longest, and always one. Returns how many bytes that took."""
    spent, moment = 0, cache.moment
    for unit in list(queue):
        backlog = queue.pop(unit)
        if backlog.worded_for is not moment:
            backlog.word(unit, cache)
        outbox += backlog.events
        spent += backlog.size
        if spent >= room:
            break
    return spent


def _size(events: list[Encoded]) -> int:
    """With a comma each."""
    return sum(map(len, events)) + len(events)
