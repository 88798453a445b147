"""Compiles skills and buffs, once for each skill level at which they are used."""

from collections.abc import Collection, Mapping
from typing import Literal, get_args

from aggro.content.compile import lint
from aggro.content.compile.checker import Checker
from aggro.content.compile.effects import EffectReader
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.trees import TreeCompiler
from aggro.content.schema import abilities as schema
from aggro.content.schema.effects import Area as AreaKeys
from aggro.content.schema.effects import Effect as EffectKeys
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Route
from combat import definitions as made
from combat import effects
from combat.formula import at_level
from combat.modifiers import PASSING_VALUES, Modifier
from combat.pool import MANA
from combat.space.areas import Area
from combat.ticks import to_ticks


class Abilities:
    def __init__(
        self, check: Checker, file: ContentFile, stats: Collection[str], extensions: Extensions
    ) -> None:
        self.check = check
        self.file = file
        self.stats = stats
        self.extensions = extensions
        self.tags = {"taunt", "interrupt", *get_args(made.Control)}
        self.tags.update(tag for buff in file.buffs.values() for tag in buff.tags)
        self.trees = TreeCompiler(self)
        self.buffs: dict[tuple[str, int], made.Buff] = {}
        # Filled in by the compiler of units.
        self.units: dict[str, made.UnitType] = {}
        self.summoned: set[str] = set()
        self._wanted_buffs = [(id_, 1) for id_ in file.buffs]
        self.skills: dict[tuple[str, int], made.Skill] = {}
        parts = ("", ".base", ".bonus")
        self._modifiable = {*PASSING_VALUES, *(stat + part for stat in stats for part in parts)}

    def compile_wanted_buffs(self) -> None:
        """Buffs may give each other in a cycle, so they are named first and compiled after."""
        while self._wanted_buffs:
            key = self._wanted_buffs.pop()
            if key not in self.buffs:
                self.buffs[key] = self._buff(*key)

    def named_skill(self, id_: str, level: int) -> made.Skill:
        if (id_, level) not in self.skills:
            self.skills[id_, level] = self.skill(id_, self.file.skills[id_], level, ("skills", id_))
        return self.skills[id_, level]

    def skill(self, id_: str, skill: schema.Skill, level: int, route: Route) -> made.Skill:
        lint.skill(self.check, skill, route)
        channel, hate = None, at_level(skill.hate, level)
        if skill.channel is not None:
            seconds, period = skill.channel.duration, skill.channel.period
            channel = made.Channel(at_level(seconds, level), at_level(period, level))
            if channel.period_seconds > channel.seconds:
                self.check.complain((*route, "channel"), "its period is longer than its duration")
        friendly = skill.targets in ("ally", "dead_ally")
        return made.Skill(
            id=id_,
            level=level,
            targets=skill.targets,
            range=at_level(skill.range, level),
            cast_ticks=to_ticks(at_level(skill.cast_time, level)),
            charge_ticks=to_ticks(at_level(skill.charge, level)),
            channel=channel,
            cooldown_seconds=at_level(skill.cooldown, level),
            global_cooldown=skill.global_cooldown,
            costs=((MANA, at_level(skill.cost, level)),),
            hate=hate,
            area=self.area(skill.area, level, "ally" if friendly else "enemy"),
            speed=skill.speed,
            fixed_aim=skill.aim == "fixed",
            effects=self.effect_list(skill.effects, level, route),
            stages=self.trees.stages(skill.stages, id_, skill.targets, level, hate, route),
        )

    def area(
        self, area: AreaKeys | None, level: int, affects: Literal["enemy", "ally"]
    ) -> Area | None:
        if area is None:
            return None
        shape: Literal["circle", "cone", "line"]
        shape = "circle" if area.circle is not None else "cone" if area.cone is not None else "line"
        size, most = at_level(getattr(area, shape), level), at_level(area.max_targets, level)
        return Area(
            shape,
            size,
            area.angle,
            area.width,
            area.affects or affects,
            most,
            area.falloff,
            area.ignores_walls,
        )

    def modifiers(
        self, modifiers: list[schema.Modifier], level: int, route: Route
    ) -> tuple[Modifier, ...]:
        targets = [each.to for each in modifiers]
        self.check.all_known("stat or group", targets, self._modifiable, (*route, "modifiers"))
        return tuple(
            Modifier(m.to, at_level(m.add, level), at_level(m.percent, level), m.stacking, m.school)
            for m in modifiers
        )

    def effect_list(
        self, written: list[EffectKeys], level: int, route: Route
    ) -> tuple[effects.Effect, ...]:
        return tuple(
            EffectReader(self, each, level, (*route, "effects", index)).compile()
            for index, each in enumerate(written)
        )

    def summonable(
        self, unit: str, route: Route, verb: str = "summon"
    ) -> Mapping[str, made.UnitType]:
        units = self.file.units
        self.summoned.add(unit)
        if self.check.known("unit", unit, units, (*route, verb)) and units[unit].kind == "player":
            self.check.complain((*route, verb), f"a player cannot be {verb}ed")
        return self.units

    def give(self, buff: str, level: int, route: Route) -> effects.ApplyBuff:
        if self.check.known("buff", buff, self.file.buffs, (*route, "buff")):
            self._wanted_buffs.append((buff, level))
        return effects.ApplyBuff(buff, level, self.buffs)

    def _buff(self, id_: str, level: int) -> made.Buff:
        buff, route = self.file.buffs[id_], ("buffs", id_)
        lint.buff(self.check, buff, route)
        self.check.all_known("tag", buff.immune, self.tags, (*route, "immune"))
        return made.Buff(
            id=id_,
            duration_seconds=at_level(buff.duration, level),
            max_stacks=at_level(buff.max_stacks, level),
            modifiers=self.modifiers(buff.modifiers, level, route),
            period_seconds=at_level(buff.period, level),
            effects=self.effect_list(buff.effects, level, route),
            hidden=buff.hidden,
            shield=at_level(buff.shield, level),
            reflect_percent=at_level(buff.reflect_percent, level),
            extra_damage_percent=at_level(buff.extra_damage_percent, level),
            control=buff.control,
            tags=frozenset([*buff.tags, buff.control] if buff.control else buff.tags),
            immune=frozenset(buff.immune),
            ends_on=frozenset(buff.ends_on),
            aura=self._aura(buff.aura, level, (*route, "aura")) if buff.aura else None,
            triggers=tuple(
                self._trigger(id_, trigger, level, (*route, "triggers", index))
                for index, trigger in enumerate(buff.triggers)
            ),
        )

    def _aura(self, aura: schema.Aura, level: int, route: Route) -> made.Aura:
        given = self.file.buffs.get(aura.buff)
        if given and given.aura:
            self.check.complain(route, "an aura cannot give a buff that has an aura")
        gives = self.give(aura.buff, level, route)
        return made.Aura(at_level(aura.radius, level), aura.affects, gives, aura.ignores_walls)

    def _trigger(
        self, buff: str, trigger: schema.Trigger, level: int, route: Route
    ) -> made.Trigger:
        at = trigger.at or ("self" if trigger.on == "kill" else "other")
        skill = made.Skill(
            id=buff,
            targets="self" if at == "self" and trigger.on != "expire" else "enemy",
            effects=self.effect_list(trigger.effects, level, route),
            level=level,
            area=self.area(trigger.area, level, "enemy"),
        )
        cooldown_ticks = to_ticks(at_level(trigger.cooldown, level))
        return made.Trigger(trigger.on, at_level(trigger.chance, level), cooldown_ticks, skill)
