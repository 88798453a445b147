"""Compiles skills, buffs and fields, once for each skill level at which they are used."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import get_args

from aggro.content.compile import lint
from aggro.content.compile.buffs import compile_buff, compile_field
from aggro.content.compile.checker import Checker
from aggro.content.compile.effects import Setting, compile_area, compile_effects
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.numbers import Numbers
from aggro.content.compile.trees import TreeCompiler
from aggro.content.schema import abilities as schema
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Route
from combat import definitions as made
from combat import effects
from combat.compare import parts_of
from combat.formula import Vocabulary
from combat.formula.names import Place
from combat.modifiers import BUILT_IN_SCHOOLS, PASSING_VALUES, Modifier
from combat.pool import MANA
from combat.states import Control, ListedState


class Abilities:
    def __init__(
        self, check: Checker, file: ContentFile, stats: Collection[str], extensions: Extensions
    ) -> None:
        self.check = check
        self.file = file
        self.stats = stats
        self.extensions = extensions
        self.tags = {"taunt", "interrupt", "push", *get_args(Control), *get_args(ListedState)}
        self.tags.update(tag for buff in file.buffs.values() for tag in buff.tags)
        self.trees = TreeCompiler(self)
        self.skills: dict[tuple[str, int], made.Skill] = {}
        self.buffs: dict[tuple[str, int], made.Buff] = {}
        self.fields: dict[tuple[str, int], made.FieldPlan] = {}
        # Filled in by the compiler of units.
        self.units: dict[str, made.UnitType] = {}
        self.summoned: set[str] = set()
        self._wanted_buffs = [(id_, 1) for id_ in file.buffs]
        self._wanted_fields = [(id_, 1) for id_ in file.fields]
        self._words = Vocabulary(
            stats, resources=tuple(file.resources), buffs=dict.fromkeys(file.buffs)
        )
        self._modifiable = {
            *PASSING_VALUES,
            *(f"{resource}_cost" for resource in file.resources),
            *(stat + part for stat in stats for part in ("", ".base", ".bonus")),
        }

    def words(self, level: int, place: Place) -> Vocabulary:
        return self._words._replace(skill_level=level, place=place)

    def compile_wanted(self) -> None:
        """Buffs and fields may name each other in a cycle, so they are compiled after the rest."""
        while self._wanted_buffs or self._wanted_fields:
            if self._wanted_buffs:
                if (key := self._wanted_buffs.pop()) not in self.buffs:
                    self.buffs[key] = compile_buff(self, *key)
            elif (key := self._wanted_fields.pop()) not in self.fields:
                self.fields[key] = compile_field(self, *key)

    # Skills

    def named_skill(self, id_: str, level: int) -> made.Skill:
        if (id_, level) not in self.skills:
            self.skills[id_, level] = self.skill(id_, self.file.skills[id_], level, ("skills", id_))
        return self.skills[id_, level]

    def skill(self, id_: str, skill: schema.Skill, level: int, route: Route) -> made.Skill:
        words = self.words(level, "skill")
        setting = Setting(words, "ally" if skill.targets in ("ally", "dead_ally") else "enemy")
        numbers = Numbers(self.check, words)
        compiled = made.Skill(
            id=id_,
            level=level,
            targets=skill.targets,
            requires=numbers.formula(skill.requires, (*route, "requires")),
            range=numbers.real(skill, "range", route),
            cast_ticks=numbers.ticks(skill, "cast_time", route),
            charge_ticks=numbers.ticks(skill, "charge", route),
            channel=self._channel(skill.channel, numbers, (*route, "channel")),
            cooldown_seconds=numbers.real(skill, "cooldown", route),
            charges=numbers.real(skill, "charges", route),
            cooldown_group=skill.cooldown_group,
            global_cooldown=skill.global_cooldown,
            costs=self._costs(skill, numbers, (*route, "cost")),
            hate=numbers.real(skill, "hate", route),
            area=compile_area(numbers, skill.area, setting.affects, route) if skill.area else None,
            speed=numbers.real(skill, "speed", route),
            fixed_aim=skill.aim == "fixed",
            effects=compile_effects(self, skill.effects, setting, (*route, "effects")),
        )
        compiled = numbers.finish(compiled)
        stages = self.trees.stages(skill.stages, id_, skill.targets, level, compiled.hate, route)
        parts = list(parts_of((compiled.effects, stages)))
        compiled = replace(
            compiled,
            stages=stages,
            dashes=any(isinstance(each, effects.Dash) for each in parts),
            attacks=self._attacks(compiled),
        )
        self._check_skill(compiled, route)
        lint.skill(self.check, skill, route)
        return compiled

    def _channel(
        self, channel: schema.Channel | None, numbers: Numbers, route: Route
    ) -> made.Channel | None:
        if channel is None:
            return None
        seconds, period = (numbers.real(channel, key, route) for key in ("duration", "period"))
        if (
            isinstance(seconds, float | int)
            and isinstance(period, float | int)
            and period > seconds
        ):
            self.check.complain(route, "its period is longer than its duration")
        return made.Channel(seconds, period)

    def _costs(
        self, skill: schema.Skill, numbers: Numbers, route: Route
    ) -> tuple[tuple[str, float], ...]:
        if not isinstance(skill.cost, dict):
            return ((MANA, numbers.value(skill.cost, route)),)
        costs = {MANA: 0.0}
        for pool, amount in skill.cost.items():
            self.check.known("resource", pool, [MANA, *self.file.resources], (*route, pool))
            costs[pool] = numbers.value(amount, (*route, pool))
        return tuple(costs.items())

    def _attacks(self, skill: made.Skill) -> bool:
        """Whether it is cast at enemies: at one, or by any area or field that affects them."""
        affected = [skill.targets, skill.area and skill.area.affects]
        for each in effects.flatten(skill.effects):
            if isinstance(each, effects.Group) and each.area:
                affected.append(each.area.affects)
            elif isinstance(each, effects.PlaceField) and each.name in self.file.fields:
                affected.append(self.file.fields[each.name].area.affects or "enemy")
        return "enemy" in affected

    def _check_skill(self, skill: made.Skill, route: Route) -> None:
        at_a_point = skill.area is None and (skill.targets == "ground" or skill.fixed_aim)
        if at_a_point and any(map(_needs_a_unit, skill.effects)):
            aimed = "aimed at the ground" if skill.targets == "ground" else "with 'aim: fixed'"
            self.check.complain(route, f"a skill {aimed} needs an 'area' to affect anybody")

    # What they refer to

    def modifiers(
        self, modifiers: list[schema.Modifier], numbers: Numbers, route: Route
    ) -> tuple[Modifier, ...]:
        compiled = []
        for index, each in enumerate(modifiers):
            here = (*route, "modifiers", index)
            self.check.known("stat or group", each.to, self._modifiable, here)
            if each.school is not None:
                self.check_school(each.school, here)
            add, percent = numbers.real(each, "add", here), numbers.real(each, "percent", here)
            compiled.append(Modifier(each.to, add, percent, each.stacking, each.school))
        return tuple(compiled)

    def check_school(self, school: str, route: Route) -> None:
        known = [*BUILT_IN_SCHOOLS, *self.file.schools]
        self.check.known("school", school, known, (*route, "school"))

    def faction(self, id_: str, route: Route) -> made.Faction:
        """Hostility is mutual, whichever side declares it."""
        factions = self.file.factions
        if not self.check.known("faction", id_, factions, (*route, "faction")):
            return made.Faction(id_, frozenset())
        own = factions[id_].hostile
        enemies = (other for other, each in factions.items() if other in own or id_ in each.hostile)
        return made.Faction(id_, frozenset(enemies))

    def summonable(
        self, unit: str, route: Route, verb: str = "summon"
    ) -> Mapping[str, made.UnitType]:
        units = self.file.units
        self.summoned.add(unit)
        if self.check.known("unit", unit, units, (*route, verb)) and units[unit].kind == "player":
            self.check.complain((*route, verb), f"a player cannot be {verb}ed")
        return self.units

    def give(self, buff: str, level: int, route: Route) -> effects.ApplyBuff:
        if self.check.known("buff", buff, self.file.buffs, route):
            self._wanted_buffs.append((buff, level))
        return effects.ApplyBuff(buff, level, self.buffs)

    def want_field(
        self, field: str, level: int, route: Route
    ) -> Mapping[tuple[str, int], made.FieldPlan]:
        if self.check.known("field", field, self.file.fields, route):
            self._wanted_fields.append((field, level))
        return self.fields


def _needs_a_unit(effect: effects.Effect) -> bool:
    if effect.side != "target" or isinstance(effect, effects.OnCaster):
        return False
    finds_its_own = isinstance(effect, effects.Group) and effect.area is not None
    return effect.needs_unit or (not finds_its_own and any(map(_needs_a_unit, effect.parts)))
