"""Turns validated content into the definitions that the rules use, checking every reference."""

from collections.abc import Collection
from fractions import Fraction
from graphlib import CycleError

from aggro.content import schema
from aggro.content.document import Document, Route
from aggro.content.problems import ContentError, Problem
from combat import definitions as made
from combat.formula import Formula, FormulaError
from combat.modifiers import PASSING_VALUES, Modifier
from combat.stats import DEFAULT_STATS, STAT_FLOORS, Grants, StatSources, order_grants
from combat.ticks import to_ticks
from protocol.errors import quote, unknown

DEFAULT_ZONE = "world"

_SPAWN_KEYS = frozenset({"unit", "at", "name", "team"})
_RESERVED_STATS = frozenset({"hp", "mana", "level", *PASSING_VALUES})


class Compiler:
    """Goes on after a problem, so that `finish` can report them all at once."""

    def __init__(self, document: Document, file: schema.ContentFile) -> None:
        self._document = document
        self._file = file
        self._problems: list[Problem] = []
        self.stats = {**dict.fromkeys(file.stats, 0.0), **DEFAULT_STATS}
        self._modifiable = {
            *PASSING_VALUES,
            *(stat + part for stat in self.stats for part in ("", ".base", ".bonus")),
        }
        self._grants = self._order_grants()
        self._enemies = self._pair_enemies()
        self._items = {
            id_: self._modifiers(item.modifiers, ("items", id_)) for id_, item in file.items.items()
        }
        self._skills = {
            id_: self.skill(id_, skill, ("skills", id_)) for id_, skill in file.skills.items()
        }
        self._units: dict[str, made.UnitType] = {}
        for id_, unit in file.units.items():
            self._check_unit(unit, ("units", id_))
            self._units[id_] = self._unit(id_, unit)
        self._variants: dict[str, made.UnitType] = {}
        zones = file.zones or {DEFAULT_ZONE: schema.Zone()}
        self.content = made.Content(
            linger_ticks=to_ticks(file.rules.linger_seconds),
            units=self._units,
            buffs={id_: self._buff(id_, buff) for id_, buff in file.buffs.items()},
            skills=self._skills,
            zones={id_: self._zone(id_, zone) for id_, zone in zones.items()},
        )

    def finish(self) -> made.Content:
        if self._problems:
            raise ContentError(self._problems)
        return self.content

    def complain(self, route: Route, message: str) -> None:
        self._problems.append(self._document.problem(route, message))

    def known(self, what: str, name: str, known: Collection[str], route: Route) -> bool:
        if name not in known:
            self.complain(route, unknown(what, name, known))
        return name in known

    def skill(self, id_: str, skill: schema.Skill, route: Route) -> made.Skill:
        return made.Skill(
            id=id_,
            targets=skill.targets,
            range=skill.range,
            cast_ticks=to_ticks(skill.cast_time),
            cooldown_seconds=skill.cooldown,
            cost=skill.cost,
            hate=skill.hate,
            effects=self._effects(skill.effects, route),
        )

    def spawn(self, spawn: schema.Spawn, name: str | None, route: Route) -> made.Spawn | None:
        if not self.known("unit", spawn.unit, self._units, (*route, "unit")):
            return None
        overridden = (spawn.model_fields_set - _SPAWN_KEYS) & schema.Unit.model_fields.keys()
        if not overridden:
            return made.Spawn(self._units[spawn.unit], spawn.at, name, spawn.team)
        self._check_unit(spawn, route)
        # Spawns with the same overrides share one type, which keeps a large world small.
        variant = spawn.model_dump_json(include={"unit", *overridden}, exclude_unset=True)
        if variant not in self._variants:
            unit = self._file.units[spawn.unit]
            changes = {key: getattr(spawn, key) for key in overridden}
            changes["stats"] = unit.stats | spawn.stats
            self._variants[variant] = self._unit(spawn.unit, unit.model_copy(update=changes))
        return made.Spawn(self._variants[variant], spawn.at, name, spawn.team)

    def _order_grants(self) -> Grants:
        granted_by = {}
        for id_, stat in self._file.stats.items():
            if id_ in _RESERVED_STATS or "." in id_:
                self.complain(("stats", id_), "a stat cannot have this name, nor one with a dot")
            granted_by[id_] = {
                granted: amount
                for granted, amount in stat.grants.items()
                if self.known("stat", granted, self.stats, ("stats", id_, "grants", granted))
            }
        try:
            return order_grants(granted_by)
        except CycleError as error:
            cycle = error.args[1]
            self.complain(("stats", cycle[0]), f"grants go round in a cycle: {' -> '.join(cycle)}")
            return order_grants({id_: {} for id_ in granted_by})

    def _pair_enemies(self) -> dict[str, frozenset[str]]:
        enemies: dict[str, set[str]] = {id_: set() for id_ in self._file.factions}
        for id_, faction in self._file.factions.items():
            for index, other in enumerate(faction.hostile):
                if self.known("faction", other, enemies, ("factions", id_, "hostile", index)):
                    enemies[id_].add(other)
                    enemies[other].add(id_)
        return {id_: frozenset(others) for id_, others in enemies.items()}

    def _modifiers(self, modifiers: list[schema.Modifier], route: Route) -> tuple[Modifier, ...]:
        for index, each in enumerate(modifiers):
            self.known("stat or group", each.to, self._modifiable, (*route, "modifiers", index))
        return tuple(Modifier(each.to, each.add, each.percent) for each in modifiers)

    def _effects(self, effects: list[schema.Effect], route: Route) -> tuple[made.Effect, ...]:
        compiled = []
        for index, effect in enumerate(effects):
            try:
                compiled.append(self._effect(effect, (*route, "effects", index)))
            except FormulaError as error:
                self.complain((*route, "effects", index), str(error))
        return tuple(compiled)

    def _effect(self, effect: schema.Effect, route: Route) -> made.Effect:
        if effect.damage is not None:
            return made.Damage(Formula(effect.damage, self.stats), effect.school)
        if effect.heal is not None:
            return made.Heal(Formula(effect.heal, self.stats))
        if effect.reduce_hate is not None:
            return made.ReduceHate(Formula(effect.reduce_hate, self.stats))
        if effect.buff is not None:
            self.known("buff", effect.buff, self._file.buffs, (*route, "buff"))
            return made.ApplyBuff(effect.buff)
        if effect.call_help is not None:
            return made.CallHelp(effect.call_help)
        if effect.furious_taunt:
            return made.FuriousTaunt()
        return made.DropHate() if effect.drop_hate else made.RallyTeam()

    def _buff(self, id_: str, buff: schema.Buff) -> made.Buff:
        return made.Buff(
            id=id_,
            duration_seconds=buff.duration,
            max_stacks=buff.max_stacks,
            modifiers=self._modifiers(buff.modifiers, ("buffs", id_)),
            period_seconds=buff.period,
            effects=self._effects(buff.effects, ("buffs", id_)),
            hidden=buff.hidden,
            shield=buff.shield,
            reflect_percent=buff.reflect_percent,
            extra_damage_percent=buff.extra_damage_percent,
            control=buff.control,
        )

    def _check_unit(self, unit: schema.Unit | schema.Spawn, route: Route) -> None:
        if unit.faction is not None:
            self.known("faction", unit.faction, self._enemies, (*route, "faction"))
        for stat, value in unit.stats.items():
            self.known("stat", stat, self.stats, (*route, "stats", stat))
            if stat in STAT_FLOORS and value < STAT_FLOORS[stat]:
                message = f"should be at least {STAT_FLOORS[stat]:g}, but is {value:g}"
                self.complain((*route, "stats", stat), message)
        for stat in unit.growth:
            self.known("stat", stat, self.stats, (*route, "growth", stat))
        for index, item in enumerate(unit.equipment):
            self.known("item", item, self._items, (*route, "equipment", index))
        for index, skill in enumerate(unit.skills):
            self.known("skill", skill, self._skills, (*route, "skills", index))

    def _unit(self, id_: str, unit: schema.Unit) -> made.UnitType:
        sources = StatSources(
            base={**DEFAULT_STATS, **self.stats, **unit.stats},
            level_bonus={stat: step * (unit.level - 1) for stat, step in unit.growth.items()},
            equipment=tuple(each for item in unit.equipment for each in self._items.get(item, ())),
            grants=self._grants,
        )
        return made.UnitType(
            id=id_,
            kind=unit.kind,
            faction=unit.faction,
            enemies=self._enemies.get(unit.faction, frozenset()),
            level=unit.level,
            sources=sources,
            sheet=sources.sheet(),
            skills={skill: self._skills[skill] for skill in unit.skills if skill in self._skills},
            aggressive=unit.aggressive,
            sight=unit.sight,
            leash=unit.leash,
            answers_help=unit.answers_help,
            respawn_ticks=to_ticks(unit.respawn),
            hate=self._hate_rules(unit.hate),
        )

    def _hate_rules(self, exceptions: schema.HateOptions) -> made.HateRules:
        hate = self._file.rules.hate.model_copy(update=exceptions.model_dump(exclude_unset=True))
        return made.HateRules(
            initial=hate.initial,
            cap=hate.cap,
            table_size=hate.table_size,
            when_full=hate.when_full,
            switch_ratio=Fraction(str(hate.switch_percent)) / 100,
            switch_against=hate.switch_against,
            idle_ticks=to_ticks(hate.idle_seconds),
            return_ticks=to_ticks(hate.return_seconds),
        )

    def _zone(self, id_: str, zone: schema.Zone) -> made.ZonePlan:
        spawns, names = [], set()
        for index, written in enumerate(zone.spawns):
            route = ("zones", id_, "spawns", index)
            if written.name is not None and written.name in names:
                self.complain(route, f"the name {quote(written.name)} is used twice in this zone")
            names.add(written.name)
            spawn = self.spawn(written, written.name, route)
            if spawn and spawn.type.kind == "player":
                self.complain(route, "a player cannot be spawned; players join")
            elif spawn:
                spawns.append(spawn)
        return made.ZonePlan(id_, zone.view, zone.entries, tuple(spawns))
