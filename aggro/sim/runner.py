"""Plays a scenario's steps against a world."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from random import Random
from typing import Any

from actors.explain import encounters
from actors.explain.snapshot import snapshot, snapshot_world
from actors.explain.why import why_named
from actors.players.autopilot import Autopilot
from actors.tracing.trace import EVENT_KINDS, Listener
from actors.units import orders
from actors.units.unit import Unit
from actors.world.world import DEFAULT_INSTANCE, World
from actors.zone.doors import set_door
from actors.zone.zone import Zone
from aggro.sim.expectations import Miss, differences
from aggro.sim.referee import HEEDED_KINDS, Referee
from aggro.sim.scenario import Scenario
from aggro.sim.schema import Step
from combat.ticks import to_seconds, to_ticks
from protocol import commands
from protocol.errors import Refusal, quote


class Runner:
    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        listener: Listener | None,
        shuffle: Random | None = None,
    ) -> None:
        self._scenario = scenario
        self.misses: list[Miss] = []
        self.world = World(scenario.content, seed, shuffle=shuffle)
        self.world.player_class = Autopilot
        trace = self.world.trace
        if listener is None:
            trace.wants_mail, trace.unwanted = False, frozenset(EVENT_KINDS) - HEEDED_KINDS
        else:
            trace.listeners.append(listener)
        self.referee = Referee(scenario.terms, self.world)

    def run(self) -> list[Miss]:
        for _ in self.play():
            pass
        return self.misses

    def play(self, *, every_tick: bool = False) -> Iterator[None]:
        """Pauses at the end of each tick in which something happened, if not of every one.

        Every step is played, even once the fight is decided.
        """
        world, referee = self.world, self.referee
        world.populate(self._scenario.scene)
        for index, step in enumerate(self._scenario.steps):
            while world.tick < to_ticks(step.t):
                referee.rule()
                yield
                world.advance()
            if step.doors:
                self._move_doors(step)
            if step.who is not None:
                self._act(index, step, step.who)
            if step.snapshot:
                world.trace.emit("snapshot", {"units": snapshot_world(world)})
            if step.why is not None:
                self._explain(step.why, step.about)
            if step.expect:
                self._check(index, step)
        while True:
            referee.rule()
            yield
            if referee.verdict is not None:
                return
            if not every_tick:
                world.skip_idle_ticks(self._scenario.terms.limit_ticks)
            world.advance()

    def _act(self, index: int, step: Step, who: str) -> None:
        try:
            unit = self._present(who)
            self.world.ask(unit, self._order(index, step, unit))
        except Refusal as refusal:
            self._refuse(who, refusal)

    def _move_doors(self, step: Step) -> None:
        world = self.world
        named = step.zone if step.teleport is None else None
        zones = [self._zone(named)] if named else [*world.zones.values()]
        for verb, door in step.doors.items():
            for zone in zones:
                if door in zone.ground.doors:
                    set_door(zone, door, verb == "open", world.trace)
        world.drain()

    def _explain(self, who: str, about: str | None) -> None:
        try:
            self.world.trace.emit("why", why_named(self.world, who, about))
        except Refusal as refusal:
            self._refuse(who, refusal)

    def _refuse(self, who: str, refusal: Refusal) -> None:
        fields = {"who": who, "code": refusal.code, "message": refusal.message}
        self.world.trace.emit("refused", fields)

    def _order(self, index: int, step: Step, unit: Unit) -> object:
        if step.cast is not None:
            target = None if step.target is None else self._present(step.target, unit).id
            skill = self._scenario.casts[index]
            if step.level is None:
                skill = unit.presence.type.skills.get(skill.id, skill)
            return orders.CastAny(skill, target, step.at)
        if step.release:
            return commands.Release()
        if step.attack is not None:
            return commands.Attack(target=self._present(step.attack, unit).id)
        if step.move is not None:
            return commands.Move(to=step.move)
        if step.teleport is not None:
            zone = self._zone(step.zone or unit.zone.id)
            return orders.Relocate(zone.id, step.teleport)
        if step.buff is not None:
            return orders.GiveBuff(self.world.content.buffs[step.buff, 1])
        if step.unbuff is not None:
            return orders.TakeBuff(step.unbuff)
        if step.logout:
            return orders.Leave("logout")
        return orders.Kill() if step.kill else commands.Revive()

    def _zone(self, label: str) -> Zone:
        plan, _, key = label.partition(":")
        return self.world.zone(plan, key or DEFAULT_INSTANCE)

    def _find(self, label: str) -> Unit | None:
        try:
            return self.world.find(label)
        except Refusal:
            return None

    def _present(self, label: str, beside: Unit | None = None) -> Unit:
        """A name that several instances have means the one beside the unit that acts."""
        if beside is not None and label in beside.zone.names:
            return self.world.units[beside.zone.names[label].id]
        unit = self._find(label)
        if unit is None:
            raise Refusal("unknown_target", f"{quote(label)} is not here")
        return unit

    def _look_at(self, label: str) -> dict[str, Any] | None:
        if unit := self._find(label):
            return snapshot(unit)
        if self._scenario.roster.is_encounter(label):
            with suppress(Refusal):
                return encounters.describe(self.world.find_encounter(label))
        return None

    def _check(self, index: int, step: Step) -> None:
        document, now, misses = self._scenario.document, to_seconds(self.world.tick), []
        for who, expectation in (step.expect or {}).items():
            for field, wanted, got in differences(expectation, self._look_at(who)):
                file, line, *_ = document.place(("steps", index, "expect", who, field or ""))
                misses.append(Miss(file, line, now, who, field, wanted, got))
        for miss in misses:
            self.world.trace.emit("missed", asdict(miss))
        if not misses:
            self.world.trace.emit("met", {"line": document.place(("steps", index)).line})
        self.misses += misses
