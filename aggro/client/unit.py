"""One unit, as a client sees it."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from aggro.client.motion import Gauge, Point, Walk

Event = Mapping[str, Any]


class Cast(NamedTuple):
    skill: str
    target: int | None
    at: Point | None
    facing: float
    area: Mapping[str, Any] | None
    end: float


class UnitView:
    """One unit as a bot sees it. It is kept up to date whenever the unit is in view."""

    def __init__(self, event: Event, time: float, now: Callable[[], float]) -> None:
        self._now = now
        self._reset(event, time)

    def _reset(self, event: Event, time: float) -> None:
        self.id: int = event["id"]
        self.name: str = event["name"]
        self.label: str | None = event.get("label")
        self.meta: Any = event.get("meta")
        self.party: str | None = event.get("party")
        self.equipment: list[str] = event.get("equipment", [])
        self.unit: str = event["unit"]
        self.kind: str = event["kind"]
        self.faction: str = event["faction"]
        self.level: int = event["level"]
        self.state: str = event["state"]
        self.target: int | None = event["target"]
        self.owner: int | None = event["owner"]
        self.phase: str | None = event["phase"]
        self.facing: float = event["facing"]
        # The bot's own standing in this monster's table; all 0 while it has no entry.
        self.hate = self.top_hate = self.rank = 0
        self._hp = Gauge(event["hp"], event["max_hp"], event["hp_regen"], time)
        self._buffs = {(each["buff"], each["source"]): each for each in event["buffs"]}
        self._cast: Cast | None = None
        if cast := event["cast"]:
            self._begin_cast(cast, time + cast["remaining"])
        self._place(event["at"], event["walk"], time)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.state}, {self.hp}/{self.max_hp} hp>"

    @property
    def alive(self) -> bool:
        return self.state != "dead"

    @property
    def hp(self) -> int:
        return self._hp.read(self._now()) if self.alive else 0

    @property
    def max_hp(self) -> int:
        return int(self._hp.maximum)

    @property
    def at(self) -> Point:
        return self._walk.at(self._now())

    @property
    def moving(self) -> bool:
        return bool(self.path)

    @property
    def path(self) -> list[Point]:
        """The corners that it has still to reach, and last its goal."""
        return self._walk.ahead(self._now())

    @property
    def forced(self) -> bool:
        """Whether it is being pushed or pulled, or runs in fear."""
        return self._forced and self.moving

    @property
    def casting(self) -> str | None:
        return self._cast.skill if self._cast else None

    @property
    def buffs(self) -> dict[str, int]:
        """Stacks by buff id, summed over casters."""
        total: dict[str, int] = {}
        for (buff, _), each in self._buffs.items():
            total[buff] = total.get(buff, 0) + each["stacks"]
        return total

    @property
    def states(self) -> set[str]:
        """What its buffs make it, such as `invulnerable` or `feared`."""
        return {state for buff in self._buffs.values() for state in buff.get("states", ())}

    def distance_to(self, other: "UnitView | Point") -> float:
        return math.dist(self.at, other.at if isinstance(other, UnitView) else other)

    def _place(self, at: Point, walk: Event | None, time: float) -> None:
        self._walk = Walk.of(at, walk, time)
        self._forced = bool(walk and walk.get("forced"))
        pushed = self._forced and "feared" not in self.states
        if walk and not pushed and self._walk.end > time:
            self.facing = math.atan2(walk["to"][1] - at[1], walk["to"][0] - at[0])

    def _begin_cast(self, cast: Event, end: float) -> None:
        at = cast.get("at") and tuple(cast["at"])
        self._cast = Cast(cast["skill"], cast["target"], at, self.facing, cast.get("area"), end)

    def _apply(self, event: Event, time: float) -> None:
        match event["ev"]:
            case "move":
                self._place(event["at"], event, time)
            case "stop" | "teleport" | "zone":
                self._place(event["at"], None, time)
            case "revive":
                self.state = "idle"
                self._place(event["at"], None, time)
                self._hp.set(event["hp"], time)
            case "death":
                self.state = "dead"
            case "damage" | "heal":
                self._hp.set(event["hp"], time)
            case "stat":
                self._hp.follow("hp", event, time)
            case "state" | "target" | "phase" | "faction" | "level" | "equipment" | "party" as name:
                setattr(self, name, event[name])
            case "label":
                self.label, self.meta = event["label"], event["meta"]
            case "swing":
                self.facing = event["facing"]
            case "cast":
                self.facing = event["facing"]
                if event["seconds"]:
                    self._begin_cast(event, time + event["seconds"])
            case "cast_end":
                self._cast = None
            case "buff":
                self._buffs[event["buff"], event["source"]] = event
            case "buff_end":
                self._buffs.pop((event["buff"], event["source"]), None)
            case "standing":
                self.hate, self.top_hate, self.rank = event["hate"], event["top"], event["rank"]
