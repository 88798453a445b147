"""A client's picture of its surroundings, built from events alone."""

import math
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from aggro.client.areas import AreaView
from aggro.client.kit import Kit
from aggro.client.motion import Walk
from aggro.client.unit import Event, UnitView


class Mirror:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.units: dict[int, UnitView] = {}
        self.you: int | None = None
        self.zone = ""
        self.view = 0.0
        self.hostile: list[str] = []
        self.kit = Kit()
        self.terrain: Event | None = None
        self.doors: dict[str, bool] = {}
        self.encounters: dict[str, str] = {}
        # The game time from which the dead player may rise, where the zone has a rule for it.
        self.revive_time: float | None = None
        self._clock = clock
        self._frame_time = self._frame_clock = 0.0
        self._ticks_per_second = 20.0
        # By id: each field's event, its flight and its end.
        self._fields: dict[int, tuple[Event, Walk, float]] = {}
        # By zone and name, which outlast ids: the views that a script may still hold.
        self._known: WeakValueDictionary[tuple[str, str], UnitView] = WeakValueDictionary()

    def now(self) -> float:
        """Game time: that of the last frame, and what the clock has run since."""
        return self._frame_time + (self._clock() - self._frame_clock)

    def ready(self, skill: str) -> bool:
        me = None if self.you is None else self.units[self.you]
        return bool(me and me.alive and not me.casting and self.kit.ready(skill, self.now()))

    def fields(self) -> dict[int, AreaView]:
        now = self.now()
        return {
            id_: AreaView(
                *(field["name"], field["source"], field["area"], field["affects"]),
                *(flight.at(now), field["facing"], max(0, end - now)),
                to=next(iter(flight.ahead(now)), None),
            )
            for id_, (field, flight, end) in self._fields.items()
        }

    def telegraphs(self) -> list[AreaView]:
        return [area for unit in self.units.values() if (area := self._telegraph(unit))]

    def _telegraph(self, caster: UnitView) -> AreaView | None:
        if (cast := caster._cast) is None or (area := cast.area) is None:
            return None
        target = None if area["fixed"] or cast.target is None else self.units.get(cast.target)
        at, facing = caster.at, cast.facing
        if area["shape"] not in ("cone", "line"):
            if (centre := target.at if target else cast.at) is None:
                return None
            at = centre
        elif target and target.distance_to(at) > 1e-3:
            facing = math.atan2(target.at[1] - at[1], target.at[0] - at[0])
        affects, seconds = area.get("affects", "enemy"), max(0, cast.end - self.now())
        follows = target.id if target else None
        return AreaView(cast.skill, caster.id, area, affects, at, facing, seconds, follows)

    def apply_frame(self, tick: int, events: list[Any], *, answers: bool = False) -> None:
        """A frame that `answers` a command may come up to a tick before its time."""
        time = tick / self._ticks_per_second
        earliest = time - 1 / self._ticks_per_second if answers else time
        self._frame_time, self._frame_clock = min(time, max(earliest, self.now())), self._clock()
        for event in events:
            if event["ev"] == "welcome":
                self._ticks_per_second = 1 / event["tick_seconds"]
                time = self._frame_time = tick / self._ticks_per_second
            self._apply(event, time)

    def _apply(self, event: Event, time: float) -> None:
        match event["ev"]:
            case "welcome":
                self._start_afresh(event, time)
            case "reload":
                self._take_kit(event, time)
                if not event.get("terrain"):
                    self.terrain = None
                if self.you is not None:
                    self.units[self.you].level = event["level"]
            case "zone":
                self._enter(event)
            case "appear":
                key = self.zone, event["name"]
                self._known[key] = self._show(self._known.get(key), event, time)
            case "vanish":
                self.units.pop(event["id"], None)
            case "cooldown" | "resource" | "stat" if event["id"] == self.you:
                self.kit.apply(event, time)
            case "faction" if event["id"] == self.you:
                self.hostile = event["hostile"]
            case "field":
                end = math.inf if event["remaining"] is None else time + event["remaining"]
                self._fields[event["field"]] = event, Walk.of(event["at"], event, time), end
            case "field_end":
                self._fields.pop(event["field"], None)
            case "terrain":
                self.terrain = event
                self.doors = {door["door"]: door["open"] for door in event["doors"]}
            case "door":
                self.doors[event["door"]] = event["open"]
            case "encounter":
                self.encounters[event["encounter"]] = event["state"]
            case "revival":
                self.revive_time = (
                    math.inf if event["where"] == "never" else time + event["seconds"]
                )
            case "revive" if event["id"] == self.you:
                self.revive_time = None
        about = event["target"] if event["ev"] in ("damage", "heal") else event.get("id")
        # An event from a newer server may mean anything by `id`.
        if isinstance(about, int) and (unit := self.units.get(about)):
            unit._apply(event, time)

    def _start_afresh(self, welcome: Event, time: float) -> None:
        me = None if self.you is None else self.units[self.you]
        self.units.clear()
        self.you = welcome["you"]
        self._enter(welcome)
        self._show(me, welcome, time)
        self._take_kit(welcome, time)

    def _take_kit(self, event: Event, time: float) -> None:
        self.view, self.hostile = event["view"], event["hostile"]
        self.kit.apply(event, time)

    def _enter(self, event: Event) -> None:
        self.zone, self.view = event["zone"], event["view"]
        self.terrain = self.revive_time = None
        self.doors, self.encounters, self._fields = {}, {}, {}

    def _show(self, view: UnitView | None, event: Event, time: float) -> UnitView:
        if view is None:
            view = UnitView(event, time, self.now)
        else:
            view._reset(event, time)
        self.units[view.id] = view
        return view
