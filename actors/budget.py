"""Each client's byte budget. Beyond it, what only bystanders do is merged and sent in turns.

A client's own events, deaths and comings and goings are never held, so the budget is not a hard
limit. Of the rest, each unit's latest event of each kind is held, in order, which leaves a client's
picture of that unit as all of them would have. This reads encoded events, so that publishing costs
nothing extra while nobody is over budget.
"""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import orjson

from actors.presence import Presence
from combat.geometry import short_of
from combat.ticks import TICK_SECONDS, to_seconds
from protocol.codec import encode
from protocol.events import wire_point

BYTES_PER_SECOND = 32 * 1024
BURST_SECONDS = 2
# A frame with no more events than this is not even measured.
FREE_EVENTS = 8

_ABOUT_TARGET = frozenset({"damage", "heal", "evade", "immune"})
_LATEST_WINS = frozenset({"move", "stop", "swing", "cast", "cast_end", "projectile"})
_LATEST_WINS |= {"evade", "immune", "target", "state", "phase"}
_TIME_LEFT = {"cast": "seconds", "projectile": "seconds", "buff": "remaining"}


class News:
    """One encoded event, read once for all the clients that hear it."""

    __slots__ = ("_aged", "_aged_tick", "data", "event", "kind", "parties", "tick", "unit")

    def __init__(self, data: bytes, tick: int) -> None:
        self.data = self._aged = data
        self.tick = self._aged_tick = tick
        event: dict[str, Any] = orjson.loads(data)
        self.event, ev = event, event["ev"]
        self.unit: int = event.get("target" if ev in _ABOUT_TARGET else "id", -1)
        self.parties = self.unit, event.get("source"), event.get("target")
        # A later event of the same kind replaces this one. None if nothing may.
        self.kind: Hashable = ev if ev in _LATEST_WINS else None
        if ev in ("buff", "buff_end"):
            self.kind = event["buff"], event["source"]
        elif ev in ("damage", "heal") or event.get("stat") == "hp":
            self.kind = "hp"

    def as_of(self, tick: int) -> bytes:
        """The event as it would be if it happened at `tick`, with what has passed taken off."""
        if tick != self._aged_tick:
            self._aged, self._aged_tick = self._age(to_seconds(tick - self.tick)), tick
        return self._aged

    def _age(self, seconds: float) -> bytes:
        event = self.event
        if event["ev"] == "move":
            left = math.dist(event["at"], event["to"]) - event["speed"] * seconds
            # Of a walk that is over there is still the last step, which shows the way it faces.
            at = short_of(event["at"], event["to"], max(left, event["speed"] * TICK_SECONDS))
            return encode({**event, "at": wire_point(*at)})
        field = _TIME_LEFT.get(event["ev"])
        if field is None or not event[field]:
            return self.data
        return encode({**event, field: max(0, round(event[field] - seconds, 3))})


class Budget:
    """One client's. It is made when that client first has a large frame."""

    __slots__ = ("_credit", "_known_hp", "_monsters", "_tick", "held")

    def __init__(self) -> None:
        # unit -> kind -> its latest event. Both are in the order of waiting.
        self.held: dict[int, dict[Hashable, News]] = {}
        self._monsters: dict[int, None] = {}
        self._known_hp: dict[int, int] = {}
        self._credit = math.inf
        self._tick = 0

    def apply(self, viewer: int, feed: list[bytes], desk: "Desk") -> None:
        """Make the feed what the client is to be sent for this tick."""
        rate, tick = desk.bytes_per_second, desk.tick
        credit = min(self._credit + rate * to_seconds(tick - self._tick), rate * BURST_SECONDS)
        if self.held or _size(feed) > credit:
            feed[:] = self._hold_back(viewer, feed, desk)
            self._catch_up(feed, credit - _size(feed), desk)
        self._credit, self._tick = max(0, credit - _size(feed)), tick

    def _hold_back(self, viewer: int, feed: list[bytes], desk: "Desk") -> list[bytes]:
        held = self.held
        sent: list[bytes] = []
        for news in map(desk.__getitem__, feed):
            unit, kind = news.unit, news.kind
            if kind is None or viewer in news.parties:
                if news.event["ev"] in ("welcome", "zone"):
                    for each in (held, self._monsters, self._known_hp):
                        each.clear()
                elif unit in held:
                    earlier = self._release(unit, desk)
                    sent += () if news.event["ev"] == "vanish" else earlier
                sent.append(news.data)
                continue
            if kind == "hp" and unit not in self._known_hp:
                self._known_hp[unit] = news.event["old" if "old" in news.event else "old_hp"]
            if unit in held:
                held[unit].pop(kind, None)
                held[unit][kind] = news
            else:
                held[unit] = {kind: news}
                if desk.is_monster(unit):
                    self._monsters[unit] = None
        return sent

    def _catch_up(self, feed: list[bytes], room: float, desk: "Desk") -> None:
        """Monsters first, with up to half of the room, since a boss matters more than a crowd."""
        for units, reserve in ((self._monsters, room / 2), (self.held, 0)):
            while units:
                events = self._release(next(iter(units)), desk)
                feed += events
                room -= _size(events)
                if room <= reserve:
                    break

    def _release(self, unit: int, desk: "Desk") -> list[bytes]:
        events = []
        self._monsters.pop(unit, None)
        for kind, news in self.held.pop(unit).items():
            if kind != "hp":
                events.append(news.as_of(desk.tick))
                continue
            old = self._known_hp.pop(unit)
            if presence := desk.units.get(unit):
                new = presence.health.current(desk.tick)
                events.append(
                    encode({"ev": "stat", "id": unit, "stat": "hp", "old": old, "new": new})
                )
        return events


class Desk(dict[bytes, News]):
    """What the budgets of one zone share on one tick."""

    def __init__(self, units: Mapping[int, Presence], tick: int, bytes_per_second: int) -> None:
        super().__init__()
        self.units = units
        self.tick = tick
        self.bytes_per_second = bytes_per_second

    def __missing__(self, data: bytes) -> News:
        news = self[data] = News(data, self.tick)
        return news

    def is_monster(self, unit: int) -> bool:
        presence = self.units.get(unit)
        return presence is not None and presence.type.kind == "monster"


def _size(events: list[bytes]) -> int:
    """With a comma each."""
    return sum(map(len, events)) + len(events)
