"""The caster's side of a skill: its checks, its cast bar, its cost and its cooldown."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from actors.buffs import triggers
from actors.runtime.dispatch import handles
from actors.skills.cooldowns import GLOBAL, Cooldowns
from actors.skills.delivery import release
from actors.skills.messages import Cast
from actors.skills.situation import situation_of
from actors.units import client_state, orders
from actors.zone.presence import Presence
from combat.definitions import Skill
from combat.formula.variables import estimate
from combat.pool import MANA
from combat.rounding import whole
from combat.space.geometry import Point, within
from combat.ticks import TICK_SLACK, TICKS_PER_SECOND, next_whole_tick, to_seconds, to_ticks
from protocol import commands, events
from protocol.errors import ErrorCode, Refusal

if TYPE_CHECKING:
    from actors.units.unit import Unit

_FREE = ((MANA, 0),)


@dataclass(slots=True)
class CastBar:
    cast: Cast
    stage: Literal["cast", "charge", "channel"]
    start_tick: int
    end_tick: int
    # Whether the caster could move when it began.
    mobile: bool
    pulses: int = 0


class Casting:
    __slots__ = ("_unit", "cooldowns", "current")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.current: CastBar | None = None
        self.cooldowns = Cooldowns(unit)

    @property
    def can_move(self) -> bool:
        return "casts_moving" in self._unit.vitals.buffs.totals.states

    @property
    def has_lost_its_footing(self) -> bool:
        """Whether it casts on the move, by a state that has just ended."""
        bar = self.current
        return bool(bar and bar.mobile and not self.can_move and self._unit.movement.goal)

    def begin(self, skill: Skill, target_id: int | None, at: Point | None = None) -> None:
        unit = self._unit
        unit.require_able("cast")
        if self.current:
            raise Refusal("casting", f"already casting {self.current.cast.skill.id}")
        if skill.dashes:
            unit.require_able("dash")
        if skill.variables:
            skill = estimate(skill, unit.vitals.figures())
        cast = Cast.aimed(skill, self._aim(skill, target_id, at))
        if skill.variables:
            skill = cast.skill = situation_of(unit, cast).work_out(skill)
        self._check_range(cast)
        if (wait_ticks := self.cooldowns.ready_tick(skill) - unit.runtime.tick) > 0:
            raise Refusal("on_cooldown", f"{skill.id} is ready in {to_seconds(wait_ticks):g} s")
        self._check_terms(cast)

        unit.presence.face(*cast.at)
        if skill.fixed_aim:
            cast.heading = unit.presence.facing
        if skill.global_cooldown:
            self.cooldowns.spend(GLOBAL, unit.world.content.global_cooldown_ticks)
        if skill.charge_ticks:
            self._show_bar(cast, "charge", skill.charge_ticks)
        elif skill.cast_ticks:
            self._show_bar(cast, "cast", skill.cast_ticks)
        else:
            if skill.channel is None:
                unit.publish(self._cast_event(cast, 0))
            self._commit(cast)

    @handles(orders.CastAny)
    def _on_cast_any(self, order: orders.CastAny) -> None:
        self.begin(*order)

    @handles(commands.Release)
    def _on_release(self, _: commands.Release) -> None:
        if self.current is None or self.current.stage != "charge":
            raise Refusal("not_charging", "nothing is being charged")
        self.advance()

    @handles("cast")
    def advance(self) -> None:
        """The bar is full, or a pulse is due. The target may have run or died, so check again."""
        bar, unit = self.current, self._unit
        if bar is None:
            return
        cast = bar.cast
        try:
            if cast.target is not None and not cast.skill.fixed_aim:
                self._aim(cast.skill, cast.target, None)
                if cast.unit_in(unit.zone) is None:
                    raise Refusal("invalid_target", "the target has died since")
            if bar.stage == "charge":
                cast.charged = to_seconds(unit.runtime.tick - bar.start_tick)
                if cast.skill.variables:
                    cast.skill = situation_of(unit, cast).work_out(cast.skill)
            self._check_range(cast)
            if bar.stage != "channel":
                if cast.skill.dashes:
                    unit.require_able("dash")
                self._check_terms(cast)
        except Refusal as refusal:
            self._end(refusal.code)
        else:
            if bar.stage == "channel":
                self._pulse(bar)
            else:
                self._end("done")
                self._commit(cast)
        unit.update_combat()

    def interrupt(self) -> None:
        self._end("interrupted")

    def _commit(self, cast: Cast) -> None:
        """From here on the skill is paid for, whatever becomes of it."""
        unit, skill = self._unit, cast.skill
        for pool, cost in self._costs(skill):
            unit.vitals.change_pool(pool, -cost)
        if seconds := unit.vitals.sheet.groups.apply("cooldown", skill.cooldown_seconds):
            self.cooldowns.spend(skill.timer, to_ticks(seconds))
        if skill.channel is not None:
            cast.completed = False
            self._show_bar(cast, "channel", to_ticks(skill.channel.seconds))
        blow = 0 if skill.channel else self._fire(cast)
        if skill.stages is not None and unit.presence.in_play:
            unit.ai.start_stages(skill.stages, cast)
        triggers.on_cast(unit, cast, blow)

    def _fire(self, cast: Cast) -> int:
        unit, skill = self._unit, cast.skill
        blow = release(unit, cast)
        if skill.attacks:
            unit.attacked(cast.unit_in(unit.zone) if skill.targets == "enemy" else None, blow)
        return blow

    def _pulse(self, bar: CastBar) -> None:
        now = self._unit.runtime.tick
        if self._next_pulse_tick(bar) <= now:
            bar.pulses += 1
            self._fire(bar.cast)
        if self.current is bar and now >= bar.end_tick:
            self._end("done")
        elif self.current is bar:
            self._set_alarm(bar)

    def _next_pulse_tick(self, bar: CastBar) -> float:
        channel = bar.cast.skill.channel
        if bar.stage != "channel" or channel is None:
            return math.inf
        seconds = (bar.pulses + 1) * channel.period_seconds
        if seconds > channel.seconds + TICK_SLACK:
            return math.inf
        return bar.start_tick + next_whole_tick(seconds * TICKS_PER_SECOND)

    def _set_alarm(self, bar: CastBar) -> None:
        self._unit.set_alarm("cast", int(min(bar.end_tick, self._next_pulse_tick(bar))))

    def _show_bar(
        self, cast: Cast, stage: Literal["cast", "charge", "channel"], ticks: int
    ) -> None:
        unit, now = self._unit, self._unit.runtime.tick
        if not self.can_move:
            unit.movement.halt()
        self.current = CastBar(cast, stage, now, now + ticks, self.can_move)
        event = self._cast_event(cast, ticks)
        if stage != "cast":
            event["stage"] = stage
        unit.publish(event)
        self._set_alarm(self.current)

    def _cast_event(self, cast: Cast, ticks: int) -> events.Cast:
        me = self._unit.presence
        event: events.Cast = {
            "ev": "cast",
            "id": me.id,
            "skill": cast.skill.id,
            "target": cast.target,
            "seconds": to_seconds(ticks),
            "facing": events.wire_angle(me.facing),
        }
        if area := client_state.telegraph(cast.skill):
            event["area"] = client_state.cast_area(cast, area, me.id)
        if cast.target is None or cast.skill.fixed_aim:
            event["at"] = events.wire_point(*cast.at)
        return event

    def _end(self, outcome: Literal["done", "interrupted"] | ErrorCode) -> None:
        unit, bar = self._unit, self.current
        if bar is not None:
            self.current, bar.cast.completed = None, outcome == "done"
            unit.cancel_alarm("cast")
            skill = bar.cast.skill.id
            unit.publish({"ev": "cast_end", "id": unit.id, "skill": skill, "outcome": outcome})
            unit.ai.notice("cast_end")

    def _aim(self, skill: Skill, target_id: int | None, at: Point | None) -> Presence | Point:
        unit, me = self._unit, self._unit.presence
        if at is not None:
            if skill.targets != "ground" or target_id is not None:
                raise Refusal(
                    "invalid_target",
                    f"{skill.id} takes a unit, or the ground, not both"
                    if skill.targets == "ground"
                    else f"{skill.id} cannot be aimed at the ground",
                )
            return at
        if skill.targets in ("ally", "self") and target_id in (None, me.id):
            return me
        if skill.targets == "self":
            raise Refusal("invalid_target", f"{skill.id} can be cast only on oneself")
        if target_id is None and skill.targets != "dead_ally":
            target_id = unit.target
        if target_id is None:
            raise Refusal("invalid_target", f"{skill.id} needs a target")
        return unit.find_target(target_id, skill.targets, skill.range)

    def _check_range(self, cast: Cast) -> None:
        unit, me, skill = self._unit, self._unit.presence, cast.skill
        x, y = cast.point_in(unit.zone)
        if not within(x - me.x, y - me.y, skill.range):
            away = f"{math.hypot(x - me.x, y - me.y):.2f} m"
            raise Refusal(
                "out_of_range", f"the target is {away} away; {skill.id} reaches {skill.range:g} m"
            )
        if not unit.zone.ground.open and (obstacle := unit.zone.ground.obstacle(me.at, (x, y))):
            raise Refusal("no_line_of_sight", f"{obstacle} is in the way")

    def _check_terms(self, cast: Cast) -> None:
        """Its costs, and its `requires`."""
        unit, skill = self._unit, cast.skill
        for name, cost in self._costs(skill):
            pool = unit.vitals.pools.get(name)
            if cost > (held := pool.current(unit.runtime.tick) if pool else 0):
                code: ErrorCode = "not_enough_mana" if name == MANA else "not_enough_resource"
                raise Refusal(code, f"{skill.id} costs {cost} {name}; there is {held}")
        if skill.requires is not None:
            situation = situation_of(unit, cast)
            holds, scope = situation.judge(skill.requires)
            if not holds:
                situation.note("S1", "refused: {reason}", (), skill.requires, scope, traced=False)
                # Without its numbers, which may be what the client is not to know.
                raise Refusal("requirement_failed", f"{skill.id} requires {skill.requires.text}")

    def _costs(self, skill: Skill) -> list[tuple[str, int]]:
        """After modifiers, such as `mana_cost`."""
        groups = self._unit.vitals.sheet.groups
        if not groups and skill.costs == _FREE:
            return []
        return [
            (pool, due)
            for pool, amount in skill.costs
            if (cost := groups.apply(f"{pool}_cost", amount)) and (due := whole(cost))
        ]
