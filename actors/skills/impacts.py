"""The receiving side of swings, skills and periodic effects, and the hate that they give."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from actors.messages import Assist
from actors.skills import damage, extension_api
from actors.skills.application import Application
from actors.skills.avoidance import avoids
from actors.skills.messages import NO_EVENT, UNCOUNTED, Cast, CombatEvent, Impact, Launch, Shot
from actors.skills.search import find_struck
from actors.tracing.history import Steps
from combat import effects
from combat.damage import form_hit, resolve_heal, resolve_hit
from combat.definitions import Buff, Skill
from combat.formula import Formula, Scope
from combat.hate.changes import GainReason
from combat.space.geometry import Point

if TYPE_CHECKING:
    from actors.units.unit import Unit

# These only pass on to what they hold, so damage on both sides of one is still one hit.
_PART_OF_A_HIT = (effects.Damage, effects.Conditional, effects.Group, effects.OnCaster)


def land(unit: Unit, impact: Impact) -> None:
    """Run an impact's effects on `unit`, in order. One that was aimed at a corpse lands on it."""
    me = unit.presence
    if me.state == "dead":
        if impact.life == me.life and impact.buff is None:
            EffectApplication(unit, impact).run()
    elif me.untargetable and impact.hostile and impact.life == me.life:
        damage.evade(unit, impact)
    elif damage.reaches(unit, impact):
        EffectApplication(unit, impact).run()


class EffectApplication(Application):
    """One impact on one unit.

    Hate is gathered and gained in one piece, since "damage + the skill's hate" is one change: it
    is rounded once, and meets the floor, the cap and the switch margin once.
    """

    __slots__ = (
        *("_aid", "_aid_reason", "_harm", "_restored", "_shot", "_skill_hate"),
        *("field", "impact", "periodic", "unit", "wounds"),
    )

    def __init__(self, unit: Unit, impact: Impact) -> None:
        shot = self._shot = impact.shot
        self.unit = self.target = self.launcher = unit
        self.world, self.zone, self.point = unit.world, unit.zone, None
        self.impact, self.source, self.factors = impact, impact.source, impact.factors
        self.field = shot.field if shot else None
        self.event = shot.launch.cast.event if shot else NO_EVENT
        self.means = impact.buff or self.field or impact.skill
        self.periodic = impact.buff is not None or (shot is not None and shot.periodic)
        # The damage that it has dealt, and that the attacker and the triggers have yet to hear of.
        self.wounds: list[damage.Wound] = []
        self._skill_hate = impact.skill_hate
        # What is owed in this unit's own table, and in those of its haters. 0 still makes an entry.
        self._harm: float | None = None
        self._aid: float | None = None
        self._restored = 0
        self._aid_reason: Literal["heal", "buff"] = "buff"
        if impact.aim is not None and impact.seen is None:
            aimed = impact.aim.unit_in(unit.zone)
            self.target, self.point = unit.world.peek(aimed.id) if aimed else None, impact.aim.at

    @property
    def shot(self) -> Shot:
        """A buff's period has none until something nested needs one."""
        if self._shot is None:
            me, impact = self.unit.presence, self.impact
            cast = Cast.aimed(Skill(impact.skill or "", "self", ()), me)
            self._shot = Shot(Launch(cast), (), self.source, me.at, me.facing, periodic=True)
        return self._shot

    @property
    def in_hand(self) -> Cast:
        me, cast = self.unit.presence, self.shot.launch.cast
        return Cast(Skill(cast.skill.id, "enemy", ()), me.id, me.life, me.at)

    @property
    def buff_id(self) -> str | None:
        return self.impact.buff

    @property
    def aim(self) -> Cast:
        """What one of the caster's own effects is aimed at. In a period, that is the bearer."""
        return self.impact.aim or self.in_hand

    @property
    def centre(self) -> Point:
        """What a push goes away from, and a pull towards."""
        caster = self.zone.units.get(self.source.id)
        here = caster is not None and caster.life == self.source.life
        return self.shot.centre or (caster.at if caster and here else self.source.figures.at)

    def run(self) -> None:
        impact = self.impact
        if impact.hostile and self.world.content.avoid and avoids(self):
            self._skill_hate, self._harm = None, 0
        elif impact.effects:
            self.apply(impact.effects)
            if self.wounds:
                damage.report_wounds(self)
        else:
            self.count_cast()
        self.gain_hate()

    def admits(self, effect: effects.Effect) -> bool:
        if self.wounds and not isinstance(effect, _PART_OF_A_HIT):
            damage.report_wounds(self)
        state = self.unit.presence.state
        if state == "dead":
            return effect.works_on_the_dead or not effect.needs_unit
        return state != "returning"

    def scope(self, formula: Formula | None = None) -> Scope:
        scope, impact = Application.scope(self, formula), self.impact
        if (seen := impact.seen) is not None:
            facts = dict(seen.facts)
            facts.update((draw, scope.facts[draw]) for draw in (formula.draws if formula else ()))
            return Scope(scope.caster, seen.target, seen.cast, facts)
        if scope.cast.hits == UNCOUNTED and formula is not None and "cast.hits" in formula.names:
            return scope._replace(cast=scope.cast._replace(hits=self._hits_of_the_skill()))
        return scope

    def _hits_of_the_skill(self) -> int:
        """Before anything has landed, it is the number of units that would be hit now."""
        hits = self.shot.launch.hits
        return len(find_struck(self.world, self.zone, self.shot)) if hits is None else hits

    def missed(self) -> None:
        if self.impact.hostile:
            self.count_cast()

    # What the handlers do

    def damage(self, base: float, school: str) -> int:
        return self.strike(None, self.scope(), base, school)

    def strike(self, formula: Formula | None, scope: Scope, base: float, school: str) -> int:
        unit, impact, source, world = self.unit, self.impact, self.source, self.world
        if damage.is_invulnerable(unit, source, self.means):
            self.count(0, harm=True)
            return 0
        flags = {"periodic"} if self.periodic else set() if impact.skill else {"swing"}
        if source.depth:
            flags.add("triggered")
        defender = unit.vitals.figures() if impact.seen else scope.target
        reduced = base * scope.cast.falloff
        hit = form_hit(reduced, school, flags, impact.skill, source.figures, defender, world.rng)
        for modifier in world.content.hit_modifiers:
            extension_api.modify_hit(hit, modifier, world.content.schools)
        resistance = world.content.schools.get(hit.school)
        blow = resolve_hit(hit, resistance)
        steps = Steps(formula, scope, base, school, hit.amount, blow, defender.sheet, resistance)
        damage.take_hit(self, blow, steps)
        self.count(blow.amount, harm=True)
        return blow.amount

    def heal(self, base: float) -> int:
        unit, factors = self.unit, self.impact.seen.cast if self.impact.seen else self.factors
        amount = resolve_heal(base * factors.falloff, self.source.figures.sheet, unit.vitals.sheet)
        restored = damage.heal(self, amount)
        self._aid_reason, self._restored = "heal", self._restored + restored
        self.count(0, harm=False)
        return restored

    def buff(self, buff: Buff, stacks: int = 1) -> None:
        self.unit.vitals.apply_buff(self.work_out(buff), self.source, self.impact.skill, stacks)
        self.count_cast()

    def combat_event(self, amount: int = 0, *, critical: bool = False) -> CombatEvent:
        skill, source = self.impact.skill, self.source
        swing = skill is None and not self.periodic
        return CombatEvent(skill, amount, swing, critical, source.depth, source.blow)

    # Hate

    def count_cast(self) -> None:
        """Count the skill's own hate for an effect with no amount (H8, H10). A period has none."""
        if not self.periodic:
            self.count(0, harm=self.impact.hostile)

    def count(self, amount: float, *, harm: bool) -> None:
        if self._skill_hate is not None:
            hated = self.shot.launch.cast.hated
            if self.unit.id not in hated:
                hated.add(self.unit.id)
                amount += self._skill_hate
            self._skill_hate = None
        if harm:
            self._harm = (self._harm or 0) + amount
        else:
            self._aid = (self._aid or 0) + amount

    def gain_hate(self) -> None:
        unit, impact, source = self.unit, self.impact, self.source
        harm, aid, restored = self._harm, self._aid, self._restored
        self._harm, self._aid, self._restored = None, None, 0
        skill = impact.skill or impact.buff
        if harm is not None and unit.hate is not None:
            reason: GainReason = (
                "periodic" if self.periodic else "skill" if impact.skill else "attack"
            )
            unit.hate.add(source, harm, reason, skill)
        if aid is not None:
            links, why = unit.hated_by.links, self._aid_reason
            for monster, link in links.items():
                unit.world.post(
                    monster, Assist(unit.id, link, source, restored, aid, len(links), why, skill)
                )
