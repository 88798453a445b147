"""The fields in a zone: where each is, which clients see it, and how many there may be."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from actors.tracing.trace import Trace
from actors.zone.awareness import drop_member
from actors.zone.grid import FineGrid, Grid
from actors.zone.interest import Interest
from actors.zone.outbox import deliver
from actors.zone.presence import Presence
from combat.damage import CasterSnapshot
from combat.definitions import FieldPlan
from combat.space.areas import Area
from combat.space.geometry import Point
from combat.ticks import to_seconds
from protocol import events

MAX_FIELDS_OF_A_CASTER = 1000
MAX_FIELDS_IN_A_ZONE = 5000


def area_details(area: Area) -> events.AreaDetails:
    details: events.AreaDetails = {
        "shape": area.shape,
        "size": area.size,
        "angle": area.angle_degrees,
        "width": area.width,
        "affects": area.affects,
    }
    if area.inner:
        details["inner"] = area.inner
    if area.turn_degrees:
        details["turn"] = area.turn_degrees
    return details


@dataclass(slots=True, eq=False)
class FieldPresence:
    id: int
    plan: FieldPlan
    caster: int
    at: Point
    facing: float
    # Where a moving field's flight ends.
    goal: Point | None
    # In fractions of a tick.
    end: float
    trace: Trace
    viewers: dict[int, None] = field(default_factory=dict)

    def event(self, tick: int) -> events.Field:
        event: events.Field = {
            "ev": "field",
            "field": self.id,
            "name": self.plan.id,
            "source": self.caster,
            "at": events.wire_point(*self.at),
            "facing": events.wire_angle(self.facing),
            "area": area_details(self.plan.area),
            "affects": self.plan.area.affects,
            "remaining": round(to_seconds(self.end - tick), 3),
        }
        if self.goal is not None and self.plan.speed is not None:
            event["to"], event["speed"] = events.wire_point(*self.goal), self.plan.speed
        return event

    def end_event(self) -> events.FieldEnd:
        return {"ev": "field_end", "field": self.id, "at": events.wire_point(*self.at)}


class Fields:
    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_fine": FineGrid}

    def __init__(self, everyone: Grid, interest: Interest) -> None:
        self.active: dict[int, FieldPresence] = {}
        self._by_caster: dict[int, dict[int, FieldPresence]] = {}
        self._last_id = 0
        self._everyone = everyone
        self._interest = interest
        self._fine = FineGrid()

    def make_room(self, caster: CasterSnapshot) -> str | None:
        """A caster's oldest field gives way. If there is still no room, it returns why."""
        own = self._by_caster.get(caster.id, {})
        if len(own) >= MAX_FIELDS_OF_A_CASTER:
            self.end(next(iter(own.values())))
        full = len(self.active) >= MAX_FIELDS_IN_A_ZONE
        return f"a zone may have {MAX_FIELDS_IN_A_ZONE:,} fields" if full else None

    def add(
        self,
        plan: FieldPlan,
        caster: CasterSnapshot,
        at: Point,
        facing: float,
        goal: Point | None,
        end: float,
        trace: Trace,
        tick: int,
    ) -> FieldPresence:
        self._last_id += 1
        made = FieldPresence(self._last_id, plan, caster.id, at, facing, goal, end, trace)
        self.active[made.id] = self._by_caster.setdefault(caster.id, {})[made.id] = made
        if trace.listeners:
            trace.event(made.event(tick))
        self.show(made, tick)
        return made

    def end(self, ended: FieldPresence) -> None:
        del self.active[ended.id]
        drop_member(self._by_caster, ended.caster, ended.id)
        self._tell(ended.end_event(), ended.viewers)
        if ended.trace.listeners:
            ended.trace.event({**ended.end_event(), "name": ended.plan.id, "source": ended.caster})

    def end_all(self, caster: int | None = None) -> None:
        """Those of one caster, or of all."""
        for each in list(
            (self.active if caster is None else self._by_caster.get(caster, {})).values()
        ):
            self.end(each)

    def near(self, x: float, y: float, radius: float) -> list[Presence]:
        """The units within a radius. Many fields ask on one tick, and share a finer grid."""
        return self._fine.near(self._everyone, x, y, radius)

    def forget_positions(self) -> None:
        """A unit has come, gone or moved."""
        self._fine.clear()

    # Clients

    def show(self, shown: FieldPresence, tick: int) -> None:
        """Tell the clients that have come near it, and those that have gone away."""
        centre, radius = self._in_view_within(shown)
        near = dict.fromkeys(each.id for each in self._interest.observers.near(*centre, radius))
        if come := [viewer for viewer in near if viewer not in shown.viewers]:
            self._tell(shown.event(tick), come)
        if gone := [viewer for viewer in shown.viewers if viewer not in near]:
            self._tell(shown.end_event(), gone)
        shown.viewers = near

    def introduce(self, viewer: Presence, tick: int, *, afresh: bool) -> None:
        """For a client that is somewhere new. If its view starts `afresh`, it knows of none."""
        for each in self.active.values():
            if afresh:
                each.viewers.pop(viewer.id, None)
            centre, radius = self._in_view_within(each)
            if viewer.id not in each.viewers and math.dist(centre, viewer.at) <= radius:
                each.viewers[viewer.id] = None
                self._tell(each.event(tick), [viewer.id])

    def _in_view_within(self, shown: FieldPresence) -> tuple[Point, float]:
        """A moving field is shown to all who are near the rest of its way."""
        (x, y), (to_x, to_y) = shown.at, shown.goal or shown.at
        spread = shown.plan.area.reach + math.hypot(to_x - x, to_y - y) / 2
        return ((x + to_x) / 2, (y + to_y) / 2), self._interest.vanish_metres + spread

    def _tell(self, event: events.Event, viewers: Iterable[int]) -> None:
        # A client is always in the audience of its own unit.
        audiences = self._interest.audiences
        if audience := {
            id_: audiences[id_][id_] for id_ in viewers if id_ in audiences.get(id_, ())
        }:
            deliver(event, audience)
