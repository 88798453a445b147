"""Compiles effects, each by the entry that its verb has in the schema."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from aggro.content.compile.numbers import Numbers
from aggro.content.schema import effects as schema
from aggro.content.schema.effects import Arguments
from aggro.content.source.document import Route
from combat import effects
from combat.formula import Vocabulary
from combat.pool import MANA
from combat.space.areas import Affects, Area

if TYPE_CHECKING:
    from aggro.content.compile.abilities import Abilities

MAX_NESTING = 6


class Setting(NamedTuple):
    """Where a list of effects stands."""

    words: Vocabulary
    # What an area in it affects, unless that says otherwise.
    affects: Affects = "enemy"
    # 0 for the own list of a skill, a period or a trigger. A field's lists count as nested.
    nesting: int = 0


def compile_effects(
    abilities: Abilities, written: list[schema.Effect], setting: Setting, route: Route
) -> tuple[effects.Effect, ...]:
    """`route` leads to the list."""
    if setting.nesting > MAX_NESTING:
        abilities.check.complain(route, f"effects may be nested {MAX_NESTING} deep")
        return ()
    return tuple(
        EffectReader(abilities, each, setting, (*route, index)).compile()
        for index, each in enumerate(written)
    )


def compile_area(numbers: Numbers, area: schema.Area, affects: Affects, route: Route) -> Area:
    """`route` leads to the record that has the area."""
    route = (*route, "area")
    return Area(
        shape=area.shape,
        size=numbers.real(area, area.shape, route),
        angle_degrees=numbers.real(area, "angle", route),
        width=numbers.real(area, "width", route),
        affects=area.affects or affects,
        max_targets=numbers.real(area, "max_targets", route),
        falloff_percent=numbers.real(area, "falloff", route),
        ignores_walls=area.ignores_walls,
        inner=numbers.real(area, "inner", route),
        turn_degrees=numbers.real(area, "turn", route),
        where=numbers.search(area.where, (*route, "where")),
        best=numbers.search(area.best, (*route, "best")),
    )


class EffectReader:
    def __init__(
        self, abilities: Abilities, written: schema.Effect, setting: Setting, route: Route
    ) -> None:
        self.written = written
        self._abilities = abilities
        self._check = abilities.check
        self._setting = setting
        self._level = setting.words.skill_level
        self._numbers = Numbers(abilities.check, setting.words)
        self._route = route
        self._verb = written.given()[0]
        self._value = getattr(written, "group" if self._verb == "effects" else self._verb)

    def compile(self) -> effects.Effect:
        """`if`, `chance` and `on` become effects of their own, around the verb's."""
        written, nested = self.written, self._setting.nesting > 0
        effect = self._numbers.finish(written.verb.record(*written.verb.arguments(self)))
        if isinstance(effect, effects.Group) and effect.area is None:
            only_fields = all(each.side == "point" for each in effect.effects)
            effect = replace(effect, side="point" if only_fields else "target")
        if written.condition is not None or "chance" in written.model_fields_set:
            effect = self._conditional(effect)
        if written.on == "caster" or (nested and effect.side == "caster"):
            return effects.OnCaster(effect, nested, side="target" if nested else "caster")
        return effect

    def _conditional(self, effect: effects.Effect) -> effects.Effect:
        written, numbers = self.written, Numbers(self._check, self._setting.words)
        label = {"effects": "nested effects", "adjust": f"change of {written.adjust}"}.get(
            self._verb, self._verb
        )
        labels = (written.buff, f"not {written.buff}") if written.buff else (label, f"no {label}")
        condition = numbers.formula(written.condition, (*self._route, "if"))
        chance = numbers.real(written, "chance", self._route)
        return numbers.finish(
            effects.Conditional(effect, condition, chance, labels, side=effect.side)
        )

    def number(self, key: str | None = None) -> float:
        value: float = self._numbers.real(self.written, key or self._verb, self._route)
        return value

    def ticks(self) -> int:
        value: int = self._numbers.ticks(self.written, self._verb, self._route)
        return value

    def count(self) -> int | None:
        value: int | None = self._numbers.real(self.written, "count", self._route)
        return value

    def duration(self) -> int | None:
        value: int | None = self._numbers.ticks(self.written, "duration", self._route)
        return value

    def tags(self) -> frozenset[str]:
        tags = self._value if isinstance(self._value, list) else [self._value]
        self._check.all_known("tag", tags, self._abilities.tags, (*self._route, self._verb))
        return frozenset(tags)

    def damage(self) -> Arguments:
        self._abilities.check_school(self.written.school, self._route)
        return self._numbers.formula(self._value, self._route), self.written.school

    def heal(self) -> Arguments:
        return (self._numbers.formula(self._value, self._route),)

    def buff(self) -> Arguments:
        given = self._abilities.give(self._value, self._level, (*self._route, "buff"))
        return given.buff, given.level, given.buffs

    def adjust(self) -> Arguments:
        file, route = self._abilities.file, (*self._route, "adjust")
        (how,) = {"add", "percent", "set"} & self.written.model_fields_set
        amount = self._numbers.formula(getattr(self.written, how), (*self._route, how))
        group, dot, name = self._value.partition(".")
        if self._value == MANA or self._value in file.resources:
            return "pool", self._value, how, amount
        if dot and group == "cooldown":
            self._check.known("skill", name, file.skills, route)
            return group, name, how, amount
        if dot and group == "stacks":
            return group, name, how, amount, self._abilities.give(name, self._level, route)
        known = [MANA, *file.resources, "cooldowns", "hate", "cooldown.SKILL", "stacks.BUFF"]
        self._check.known("thing to adjust", self._value, known, route)
        return self._value, "", how, amount

    def reduce_hate(self) -> Arguments:
        return "hate", "", "reduce", self._numbers.formula(self._value, self._route)

    def field(self) -> Arguments:
        fields = self._abilities.want_field(self._value, self._level, (*self._route, "field"))
        return self._value, self._level, fields

    def group(self) -> Arguments:
        setting, area = self._setting, self.written.area
        inside = setting._replace(nesting=setting.nesting + 1)
        return (
            compile_effects(self._abilities, self._value, inside, (*self._route, "effects")),
            area and compile_area(self._numbers, area, setting.affects, self._route),
        )

    def summon(self) -> Arguments:
        units = self._abilities.summonable(self._value, self._route)
        return self._value, self.count() or 1, self.duration(), self.written.pet, units

    def custom(self) -> Arguments:
        known, arguments = self._abilities.extensions._effects, self.written.arguments
        return self._value, self._check.custom("effect", self._value, known, arguments, self._route)
