"""A client's picture of its surroundings, built from events alone."""

import math
from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

Event = Mapping[str, Any]
Point = tuple[float, float]


class UnitView:
    """One unit as a bot sees it. It is kept up to date whenever the unit is in view."""

    def __init__(self, event: Event, time: float, now: Callable[[], float]) -> None:
        self._now = now
        self._reset(event, time)

    def _reset(self, event: Event, time: float) -> None:
        self.id: int = event["id"]
        self.name: str = event["name"]
        self.unit: str = event["unit"]
        self.kind: str = event["kind"]
        self.faction: str = event["faction"]
        self.level: int = event["level"]
        self.max_hp: int = event["max_hp"]
        self.state: str = event["state"]
        self.target: int | None = event["target"]
        self.owner: int | None = event["owner"]
        self.phase: str | None = event["phase"]
        self.casting: str | None = event["cast"] and event["cast"]["skill"]
        # The bot's own standing in this monster's table; all 0 while it has no entry.
        self.hate = self.top_hate = self.rank = 0
        self._hp = _Pool(event["hp"], event["hp_regen"], time)
        self._stacks = {(each["buff"], each["source"]): each["stacks"] for each in event["buffs"]}
        self._place({**event, **(event["walk"] or {})}, time)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.state}, {self.hp}/{self.max_hp} hp>"

    @property
    def alive(self) -> bool:
        return self.state != "dead"

    @property
    def hp(self) -> int:
        return self._hp.read(self._now(), self.max_hp) if self.alive else 0

    @property
    def at(self) -> Point:
        if not self.moving:
            return self._to
        share = (self._now() - self._start_time) / (self._end_time - self._start_time)
        (x, y), (to_x, to_y) = self._from, self._to
        return x + (to_x - x) * share, y + (to_y - y) * share

    @property
    def moving(self) -> bool:
        return self._now() < self._end_time

    @property
    def buffs(self) -> dict[str, int]:
        """Stacks by buff id, summed over casters."""
        total: dict[str, int] = {}
        for (buff, _), stacks in self._stacks.items():
            total[buff] = total.get(buff, 0) + stacks
        return total

    def distance_to(self, other: "UnitView | Point") -> float:
        return math.dist(self.at, other.at if isinstance(other, UnitView) else other)

    def _place(self, event: Event, time: float) -> None:
        self._from: Point = tuple(event["at"])
        self._to: Point = tuple(event.get("to", self._from))
        self._start_time = time
        self._end_time: float = time + math.dist(self._from, self._to) / event.get("speed", 1)

    def _apply(self, event: Event, time: float) -> None:
        match event["ev"]:
            case "move" | "stop" | "teleport" | "zone":
                self._place(event, time)
            case "revive":
                self.state = "idle"
                self._place(event, time)
                self._hp.set(event["hp"], time)
            case "death":
                self.state = "dead"
            case "damage" | "heal":
                self._hp.set(event["hp"], time)
            case "state":
                self.state = event["state"]
            case "target":
                self.target = event["target"]
            case "phase":
                self.phase = event["phase"]
            case "cast" if event["seconds"]:
                self.casting = event["skill"]
            case "cast_end":
                self.casting = None
            case "buff":
                self._stacks[event["buff"], event["source"]] = event["stacks"]
            case "buff_end":
                self._stacks.pop((event["buff"], event["source"]), None)
            case "standing":
                self.hate, self.top_hate, self.rank = event["hate"], event["top"], event["rank"]
            case "stat":
                self._hp.follow("hp", event, time, self.max_hp)
                if event["stat"] == "max_hp":
                    self.max_hp = event["new"]


class _Pool:
    """Health or mana, whose regeneration the server does not announce."""

    def __init__(self, value: float, regen: float, time: float) -> None:
        self._value, self._regen, self._time = value, regen, time

    def read(self, time: float, maximum: float) -> int:
        return int(min(maximum, self._value + self._regen * (time - self._time)) + 0.5)

    def set(self, value: float, time: float) -> None:
        self._value, self._time = value, time

    def follow(self, name: str, stat_event: Event, time: float, maximum: float) -> None:
        stat = stat_event["stat"]
        if stat == name:
            self.set(stat_event["new"], time)
        elif stat in (f"{name}_regen", f"max_{name}"):
            self.set(self.read(time, maximum), time)
            if stat == f"{name}_regen":
                self._regen = stat_event["new"]


class Mirror:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.units: dict[int, UnitView] = {}
        self.you: int | None = None
        self.zone = ""
        self.hostile: list[str] = []
        self.stats: dict[str, float] = {}
        self.skills: dict[str, Event] = {}
        self._clock = clock
        self._frame_time = self._frame_clock = 0.0
        self._ticks_per_second = 20.0
        self._mana = _Pool(0, 0, 0)
        self._ready_times: dict[str | None, float] = {}
        # By zone and name, which outlast ids: the views that a script may still hold.
        self._known: WeakValueDictionary[tuple[str, str], UnitView] = WeakValueDictionary()

    def now(self) -> float:
        """Game time: that of the last frame, and what the clock has run since."""
        return self._frame_time + (self._clock() - self._frame_clock)

    def mana(self) -> int:
        return self._mana.read(self.now(), self.stats.get("max_mana", 0))

    def cooling(self, skill: str) -> bool:
        shared = self._ready_times.get(None, 0) if self.skills[skill]["global_cooldown"] else 0
        return self.now() < max(shared, self._ready_times.get(skill, 0))

    def apply_frame(self, tick: int, events: list[Any]) -> None:
        self._frame_time, self._frame_clock = tick / self._ticks_per_second, self._clock()
        for event in events:
            if event["ev"] == "welcome":
                self._ticks_per_second = 1 / event["tick_seconds"]
                self._frame_time = tick / self._ticks_per_second
            self._apply(event, self._frame_time)

    def _apply(self, event: Event, time: float) -> None:
        ev = event["ev"]
        if ev in ("welcome", "reload"):
            self.hostile, self.stats = event["hostile"], dict(event["stats"])
            self.skills = {skill["id"]: skill for skill in event["skills"]}
        if ev == "welcome":
            self._on_welcome(event, time)
        elif ev == "zone":
            self.zone = event["zone"]
        elif ev == "cooldown":
            self._ready_times[event["skill"]] = time + event["seconds"]
        elif ev == "stat" and event["id"] == self.you:
            self._mana.follow("mana", event, time, self.stats["max_mana"])
            if event["stat"] in self.stats:
                self.stats[event["stat"]] = event["new"]

        if ev == "appear":
            key = self.zone, event["name"]
            self._known[key] = self._show(self._known.get(key), event, time)
        elif ev == "vanish":
            self.units.pop(event["id"], None)
        elif unit := self.units.get(event.get("id", event.get("target"))):
            unit._apply(event, time)

    def _on_welcome(self, welcome: Event, time: float) -> None:
        me = None if self.you is None else self.units[self.you]
        self.units.clear()
        self.you, self.zone = welcome["you"], welcome["zone"]
        self._show(me, welcome, time)
        self._mana = _Pool(welcome["mana"], self.stats["mana_regen"], time)
        cooldowns = welcome.get("cooldowns", ())
        self._ready_times = {each["skill"]: time + each["seconds"] for each in cooldowns}

    def _show(self, view: UnitView | None, event: Event, time: float) -> UnitView:
        if view is None:
            view = UnitView(event, time, self.now)
        else:
            view._reset(event, time)
        self.units[view.id] = view
        return view
