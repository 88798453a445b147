"""Compiles one buff, or one field, at one skill level."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from aggro.content.compile import lint
from aggro.content.compile.effects import Setting, compile_area, compile_effects
from aggro.content.compile.numbers import Numbers
from aggro.content.schema import abilities as schema
from aggro.content.source.document import Route
from combat import definitions as made
from combat.formula import Vocabulary
from combat.states import State

if TYPE_CHECKING:
    from aggro.content.compile.abilities import Abilities

# At these moments the other unit is dead or there is none, so the effects are for the bearer.
_AIMED_AT_THE_BEARER = ("kill", "death", "ally_death")


def compile_buff(abilities: Abilities, id_: str, level: int) -> made.Buff:
    check, buff, route = abilities.check, abilities.file.buffs[id_], ("buffs", id_)
    words = abilities.words(level, "reaction")
    numbers = Numbers(check, words)
    lint.buff(check, buff, route)
    check.all_known("tag", buff.immune, abilities.tags, (*route, "immune"))
    states: list[State] = [*buff.states, *([buff.control] if buff.control else [])]
    tags = [*buff.tags, *states, *(["taunt"] if "taunted" in states else [])]
    compiled = made.Buff(
        id=id_,
        level=level,
        duration_seconds=numbers.real(buff, "duration", route),
        max_stacks=numbers.real(buff, "max_stacks", route),
        modifiers=abilities.modifiers(buff.modifiers, numbers, route),
        period_seconds=numbers.real(buff, "period", route),
        effects=compile_effects(abilities, buff.effects, Setting(words), (*route, "effects")),
        shield=numbers.real(buff, "shield", route),
        reflect_percent=numbers.real(buff, "reflect_percent", route),
        extra_damage_percent=numbers.real(buff, "extra_damage_percent", route),
        states=frozenset([*states, "hidden"] if buff.hidden else states),
        tags=frozenset(tags),
        immune=frozenset(buff.immune),
        ends_on=frozenset(buff.ends_on),
        keeps=frozenset(buff.keeps),
        faction=None if buff.faction is None else abilities.faction(buff.faction, route),
        aura=_aura(abilities, buff.aura, numbers, (*route, "aura")) if buff.aura else None,
        triggers=tuple(
            _trigger(abilities, id_, trigger, words, (*route, "triggers", index))
            for index, trigger in enumerate(buff.triggers)
        ),
    )
    return numbers.finish(compiled)


def _aura(abilities: Abilities, aura: schema.Aura, numbers: Numbers, route: Route) -> made.Aura:
    given = abilities.file.buffs.get(aura.buff)
    if given and given.aura:
        abilities.check.complain(route, "an aura cannot give a buff that has an aura")
    if given and given.faction:
        message = "an aura cannot give a buff with a faction, which would change whom it affects"
        abilities.check.complain(route, message)
    gives = abilities.give(aura.buff, numbers.words.skill_level, (*route, "buff"))
    return made.Aura(numbers.real(aura, "radius", route), aura.affects, gives, aura.ignores_walls)


def _trigger(
    abilities: Abilities, buff: str, trigger: schema.Trigger, words: Vocabulary, route: Route
) -> made.Trigger:
    check = abilities.check
    at: Literal["other", "self", "ally"]
    at = trigger.at or ("self" if trigger.on in _AIMED_AT_THE_BEARER else "other")
    if trigger.skill is not None:
        check.known("skill", trigger.skill, abilities.file.skills, (*route, "skill"))
    numbers = Numbers(check, words)
    skill = made.Skill(
        id=buff,
        targets="self" if at == "self" and trigger.on != "expire" else "enemy",
        effects=compile_effects(abilities, trigger.effects, Setting(words), (*route, "effects")),
        level=words.skill_level,
        area=compile_area(numbers, trigger.area, "enemy", route) if trigger.area else None,
    )
    skill, numbers = numbers.finish(skill), Numbers(check, words)
    compiled = made.Trigger(
        on=trigger.on,
        at=at,
        asks_other=trigger.at is None,
        condition=numbers.formula(trigger.condition, (*route, "if")),
        only_skill=trigger.skill,
        chance=numbers.real(trigger, "chance", route),
        cooldown_ticks=numbers.ticks(trigger, "cooldown", route),
        uses=numbers.real(trigger, "uses", route),
        range=trigger.range,
        skill=skill,
    )
    return numbers.finish(compiled)


def compile_field(abilities: Abilities, id_: str, level: int) -> made.FieldPlan:
    field, route = abilities.file.fields[id_], ("fields", id_)
    words = abilities.words(level, "reaction")
    numbers = Numbers(abilities.check, words)
    setting = Setting(words, field.area.affects or "enemy", nesting=1)
    compiled = made.FieldPlan(
        id=id_,
        area=compile_area(numbers, field.area, "enemy", route),
        duration_seconds=numbers.real(field, "duration", route),
        period_seconds=numbers.real(field, "period", route),
        effects=compile_effects(abilities, field.effects, setting, (*route, "effects")),
        on_enter=compile_effects(abilities, field.on_enter, setting, (*route, "on_enter")),
        speed=numbers.real(field, "speed", route),
        range=numbers.real(field, "range", route) or 0,
        hits=numbers.real(field, "hits", route),
    )
    return numbers.finish(compiled)
