"""The caster's side of a skill: its checks, cast time, cost and cooldown, and launching it."""

from __future__ import annotations

import math
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from actors.impacts import land
from actors.messages import Impact
from actors.presence import Presence
from combat.definitions import CasterEffect, Effect, ReduceHate, Skill
from combat.rounding import whole
from combat.ticks import to_seconds, to_ticks
from protocol.errors import ErrorCode, Refusal

if TYPE_CHECKING:
    from actors.unit import Unit


class CastBar(NamedTuple):
    skill: Skill
    target: int
    life: int
    end_tick: int


class Casting:
    __slots__ = ("_unit", "current", "ready_ticks")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.current: CastBar | None = None
        self.ready_ticks: dict[str, int] = {}

    def begin(self, skill: Skill, target_id: int | None) -> None:
        unit, me = self._unit, self._unit.presence
        unit.require_able("stun", "silence")
        if self.current:
            raise Refusal("casting", f"already casting {self.current.skill.id}")
        target = self._check(skill, target_id)
        if skill.cast_ticks:
            unit.legs.halt()
        me.face(target.x, target.y)
        unit.publish(
            {
                "ev": "cast",
                "id": me.id,
                "skill": skill.id,
                "target": target.id,
                "seconds": to_seconds(skill.cast_ticks),
                "facing": round(me.facing, 2),
            }
        )
        if skill.cast_ticks:
            end_tick = unit.runtime.tick + skill.cast_ticks
            self.current = CastBar(skill, target.id, target.life, end_tick)
            unit.set_alarm("cast", end_tick)
        else:
            self._release(skill, target)

    def finish(self) -> None:
        """The cast time is over. The target may have run or died meanwhile, so check again."""
        bar = self.current
        if bar is None:
            return
        try:
            target = self._check(bar.skill, bar.target)
            if target.life != bar.life:
                raise Refusal("invalid_target", "the target died")
        except Refusal as refusal:
            self._end(refusal.code)
        else:
            self._end("done")
            self._release(bar.skill, target)
        self._unit.reconsider()

    def interrupt(self) -> None:
        self._end("interrupted")

    def reset_cooldowns(self) -> None:
        unit = self._unit
        for skill, ready_tick in self.ready_ticks.items():
            if ready_tick > unit.runtime.tick:
                unit.confide({"ev": "cooldown", "id": unit.id, "skill": skill, "seconds": 0})
        self.ready_ticks.clear()

    def _end(self, outcome: Literal["done", "interrupted"] | ErrorCode) -> None:
        unit, bar = self._unit, self.current
        if bar is not None:
            self.current = None
            unit.cancel_alarm("cast")
            skill = bar.skill.id
            unit.publish({"ev": "cast_end", "id": unit.id, "skill": skill, "outcome": outcome})

    def _check(self, skill: Skill, target_id: int | None) -> Presence:
        unit, me, now = self._unit, self._unit.presence, self._unit.runtime.tick
        target = self._aim(skill, target_id)
        if not me.near(target, skill.range):
            distance = math.dist(me.at, target.at)
            # A client may not learn where a unit is by casting at it from out of view.
            away = f"{distance:.2f} m" if distance <= unit.zone.views.vanish_metres else "far"
            raise Refusal(
                "out_of_range", f"the target is {away} away; {skill.id} reaches {skill.range:g} m"
            )
        wait_ticks = self.ready_ticks.get(skill.id, 0) - now
        if wait_ticks > 0:
            raise Refusal("on_cooldown", f"{skill.id} is ready in {to_seconds(wait_ticks):g} s")
        cost, mana = self._cost(skill), unit.body.mana.current(now)
        if cost > mana:
            raise Refusal("not_enough_mana", f"{skill.id} costs {cost} mana; there is {mana}")
        return target

    def _aim(self, skill: Skill, target_id: int | None) -> Presence:
        unit, me = self._unit, self._unit.presence
        if skill.targets == "enemy":
            target_id = unit.target if target_id is None else target_id
            if target_id is None:
                raise Refusal("invalid_target", f"{skill.id} needs a target")
            return unit.find_target(target_id, "enemy")
        if target_id is None or target_id == me.id:
            return me
        if skill.targets == "self":
            raise Refusal("invalid_target", f"{skill.id} can be cast only on oneself")
        return unit.find_target(target_id, "ally")

    def _cost(self, skill: Skill) -> int:
        return whole(self._unit.body.sheet.groups.apply("mana_cost", skill.cost))

    def _release(self, skill: Skill, target: Presence) -> None:
        unit = self._unit
        if cost := self._cost(skill):
            unit.body.spend_mana(cost)
        ticks = to_ticks(unit.body.sheet.groups.apply("cooldown", skill.cooldown_seconds))
        if ticks > 0:
            self.ready_ticks[skill.id] = unit.runtime.tick + ticks
            seconds = to_seconds(ticks)
            unit.confide({"ev": "cooldown", "id": unit.id, "skill": skill.id, "seconds": seconds})

        if not skill.effects:
            self._launch(skill, (), target, skill.hate)
        skill_hate: float | None = skill.hate
        for on_caster, run in groupby(skill.effects, key=_is_on_caster):
            effects = tuple(run)
            if not unit.presence.in_play:
                return
            if on_caster:
                for effect in effects:
                    assert isinstance(effect, CasterEffect)
                    unit.apply_own_effect(effect)
            elif all(isinstance(effect, ReduceHate) for effect in effects):
                self._launch(skill, effects, target, None)
            else:
                self._launch(skill, effects, target, skill_hate)
                skill_hate = None

    def _launch(
        self, skill: Skill, effects: tuple[Effect, ...], target: Presence, hate: float | None
    ) -> None:
        unit, hostile = self._unit, skill.targets == "enemy"
        impact = Impact(unit.id, target.life, unit.source(), skill.id, effects, hostile, hate)
        if target is unit.presence:
            land(unit, impact)
        else:
            unit.world.post(target.id, impact)


def _is_on_caster(effect: Effect) -> bool:
    return isinstance(effect, CasterEffect)
