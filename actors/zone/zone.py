"""A zone: where its units are, and who must be told when one moves. Only movers cost anything."""

from math import dist, inf
from operator import attrgetter

from actors.messages import GroundChanged
from actors.runtime.allowance import Allowance
from actors.zone.auras import Auras
from actors.zone.awareness import Tell, drop_member
from actors.zone.census import Census
from actors.zone.fields import Fields
from actors.zone.grid import Grid, cell_of
from actors.zone.interest import LEEWAY_METRES, Interest, Outbox
from actors.zone.portals import Portals
from actors.zone.presence import Presence
from actors.zone.range_watch import NUDGE, RangeWatches
from actors.zone.sight import Sight
from combat.definitions import UnitType, ZonePlan
from combat.space.geometry import Point, Walk
from combat.space.ground import Ground
from protocol.errors import Refusal, quote

# Sight, auras, reach and leash are rules, and are checked on every tick of a walk. A view is not.
VIEW_EVERY_TICKS = 5
# From deeper in a wall than this, a player is put at the entry.
_RESCUE_METRES = 5
_LOOKOUT = attrgetter("aggressive", "kind", "sight", "enemies")


class Zone:
    def __init__(self, zone_id: str, plan: ZonePlan, tell: Tell) -> None:
        self.id = zone_id
        self.plan = plan
        self.units: dict[int, Presence] = {}
        self.names: dict[str, Presence] = {}
        self.teams: dict[str, dict[int, Presence]] = {}
        self.grid = Grid()
        self.ground = Ground(plan.terrain)
        self.sight = Sight(self.grid, self.ground, tell)
        self.interest = Interest(self.grid, plan.view, tell)
        self.auras = Auras(self.grid, self.ground, tell)
        self.portals = Portals(plan.portals, tell)
        # Made when a formula first asks.
        self._census: Census | None = None
        # Only under `during_fight: false`: the players that each monster has hated in its fight.
        self.fought: dict[int, set[str]] = {}
        self.fields = Fields(self.grid, self.interest)
        # The living summons of each first summoner.
        self.summoned: dict[int, dict[int, Presence]] = {}
        # The longest range of any ally's trigger that has been here.
        self.ally_range = 0.0
        # For the areas of triggers that other triggers have set off.
        self.chain_reactions = Allowance()
        self.player_count = 0
        self._tell = tell
        self.movers: dict[int, Presence] = {}
        self.watches = RangeWatches(tell)
        self._name_counts: dict[str, int] = {}
        # Until anybody comes, goes, moves or changes.
        self._neighbours: dict[tuple[int, float, frozenset[str]], list[Presence]] = {}

    def fresh_name(self, unit_type: str) -> str:
        while True:
            count = self._name_counts[unit_type] = self._name_counts.get(unit_type, 0) + 1
            if f"{unit_type}-{count}" not in self.names:
                return f"{unit_type}-{count}"

    def require_free_name(self, name: str) -> None:
        if name in self.names:
            raise Refusal("name_taken", f"the name {quote(name)} is taken in {self.id}")

    def take_census(self) -> Census:
        if self._census is None:
            self._census = Census(self.units.values())
        return self._census

    def neighbours(self, unit: Presence, radius: float, factions: frozenset[str]) -> list[Presence]:
        """For trees, which ask the same again and again. The list is shared: do not change it."""
        key = unit.id, radius, factions
        if key not in self._neighbours:
            self._neighbours[key] = self.grid.near(unit.x, unit.y, radius, (), factions)
        return self._neighbours[key]

    def around(self, origin: Point, radius: float, *, ignores_walls: bool) -> list[Presence]:
        """The units that something at `origin` can touch: within a radius, and in sight (T6)."""
        near, ground = self.grid.near(*origin, radius), self.ground
        if ground.open or ignores_walls:
            return near
        return [unit for unit in near if ground.sees(origin, unit.at)]

    def standing_room(self, unit: Presence, point: Point) -> Point:
        """The point, or else the nearest free one. A player is never left walled in (T12)."""
        ground = self.ground
        if ground.is_free(point):
            return point
        nearest = ground.nearest_free(point)
        if unit.type.kind != "player":
            return nearest
        entries = [*self.plan.entries.values()] or [(0.0, 0.0)]
        if dist(nearest, point) <= _RESCUE_METRES and ground.joined(nearest, entries):
            return nearest
        return ground.nearest_free(entries[0])

    def add(self, unit: Presence, outbox: Outbox | None) -> None:
        self.units[unit.id] = self.names[unit.name] = unit
        self.player_count += unit.type.kind == "player"
        unit.cell = cell_of(unit.x, unit.y)
        self.grid.add(unit)
        self._enlist(unit)
        self.portals.arrived(unit)
        if outbox is not None:
            self.interest.add_viewer(unit, outbox)
        self.refresh(unit)

    def _enlist(self, unit: Presence) -> None:
        if unit.team is not None:
            self.teams.setdefault(unit.team, {})[unit.id] = unit
        if unit.type.aggressive and unit.type.kind != "player":
            self.sight.add_observer(unit, unit.type.sight)

    def redefine(self, unit: Presence, unit_type: UnitType, team: str | None) -> None:
        old = unit.type
        if unit.team is not None:
            drop_member(self.teams, unit.team, unit.id)
        unit.team = team
        if team is not None:
            self.teams.setdefault(team, {})[unit.id] = unit
        if (old.id, old.kind, old.faction) != (unit_type.id, unit_type.kind, unit_type.faction):
            # No event says that these have changed, so the unit appears again.
            self.interest.forget(unit)
        self.retype(unit, unit_type)

    def retype(self, unit: Presence, unit_type: UnitType) -> None:
        old, unit.type = unit.type, unit_type
        if _LOOKOUT(old) != _LOOKOUT(unit_type):
            self.sight.remove_observer(unit)
            self._enlist(unit)
        self.refresh(unit)

    def replan(self, plan: ZonePlan) -> None:
        self.plan = plan
        self.interest.resize(plan.view)
        self.portals.by_id = plan.portals
        if plan.terrain is not self.ground.terrain:
            self.ground.adopt(plan.terrain)
            self.ground_changed((0, 0), inf)

    def ground_changed(self, centre: Point, radius: float) -> None:
        """Walls or doors have changed within a circle, so sight, routes and footing may have."""
        self._neighbours.clear()
        for unit in self.units.values():
            distance = dist(unit.at, centre) - radius
            if distance <= 0 or unit.id in self.movers or unit.id in self.watches:
                self.watches.invalidate(unit.id)
                self._tell(unit.id, GroundChanged())
            self.sight.look_again(unit, distance)
        self.auras.ground_changed()

    def remove(self, unit: Presence) -> None:
        del self.units[unit.id], self.names[unit.name]
        if unit.team is not None:
            drop_member(self.teams, unit.team, unit.id)
        self.movers.pop(unit.id, None)
        self.grid.discard(unit)
        self._neighbours.clear()
        self.player_count -= unit.type.kind == "player"
        self.fields.forget_positions()
        self.sight.remove(unit)
        self.auras.remove(unit)
        self.interest.remove(unit)
        self.portals.remove(unit)
        if self._census is not None:
            self._census.remove(unit)
        self.watches.nudge(unit.id)

    def refresh(self, unit: Presence) -> None:
        """The unit's presence has changed, other than by walking."""
        self._neighbours.clear()
        self.fields.forget_positions()
        self.sight.update(unit)
        self.auras.update(unit)
        self.interest.update(unit)
        if self._census is not None:
            self._census.update(unit)
        self.watches.nudge(unit.id)

    def jumped(self, unit: Presence) -> None:
        """The unit is somewhere else without having walked, and comes into sight anew."""
        self._refile(unit)
        self.sight.forget(unit)
        self.refresh(unit)
        self.portals.moved(unit)

    def start_walk(self, unit: Presence, walk: Walk) -> None:
        if unit.walk is None or walk.speed > unit.walk.speed:
            self.movers[unit.id] = unit
            self.watches.invalidate(unit.id)
        unit.walk = walk
        x, y = walk.goal
        unit.may_leave_anchor = (
            dist(unit.anchor, walk.goal) > LEEWAY_METRES or cell_of(x, y) != unit.cell
        )

    def advance(self, tick: int) -> None:
        """Carry every walker to where it is at `tick`, then wake those whom that concerns."""
        self._neighbours.clear()
        self.fields.forget_positions()
        # Python's arithmetic is quick only between two numbers of one type.
        movers, now = list(self.movers.values()), float(tick)
        for unit in movers:
            walk = unit.walk
            if walk is None:
                continue
            if tick < walk.end_tick:
                steps = now - walk.start_tick
                unit.x = walk.x + walk.step_x * steps
                unit.y = walk.y + walk.step_y * steps
            else:
                unit.x, unit.y = walk.goal
                unit.walk = None
            if unit.may_leave_anchor:
                self._refile(unit)
                self.interest.stepped(unit)
        if self.portals.by_id:
            for unit in movers:
                self.portals.moved(unit)
        sight, auras = self.sight if self.sight.in_use else None, self.auras.kinds.values()
        watches, view_turn = self.watches, -tick % VIEW_EVERY_TICKS
        sensed = sight is not None or bool(auras)
        survey = None if sight is None else sight.survey(movers)
        for unit in movers:
            if sensed:
                if sight is not None:
                    sight.update(unit, survey)
                for kind in auras:
                    kind.stepped(unit)
            unit_id = unit.id
            if unit_id in watches:
                for watch in watches[unit_id]:
                    if watch.due_tick <= now and watch.measure(now):
                        self._tell(watch.attacker.id, NUDGE)
            if unit_id % VIEW_EVERY_TICKS == view_turn:
                self.interest.walked(unit)
                if unit.walk is None:
                    del self.movers[unit_id]

    def end_tick(self, tick: int, bytes_per_second: int) -> None:
        """The tick's events are all in, so each client's can be held to its budget."""
        self.interest.ration(self.units, tick, bytes_per_second)

    def _refile(self, unit: Presence) -> None:
        cell = cell_of(unit.x, unit.y)
        if cell != unit.cell:
            auras = (kind.owner_grid for kind in self.auras.kinds.values())
            grids = (self.grid, self.sight.observers, self.interest.observers, *auras)
            homes = [grid for grid in grids if grid.discard(unit)]
            unit.cell = cell
            for grid in homes:
                grid.add(unit)
