"""Turns validated content into the definitions that the rules use, checking every reference."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError

from aggro.content.compile import encounters, lint, lint_effects, rules
from aggro.content.compile.abilities import Abilities
from aggro.content.compile.checker import Checker
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.levels import skill_compiler
from aggro.content.compile.numbers import Numbers
from aggro.content.compile.terrain import check_place, compile_terrain
from aggro.content.schema import world
from aggro.content.schema.fields import NumberFormula
from aggro.content.source.document import Document, Route
from combat import definitions as made
from combat.display.keys import Display
from combat.effects import ApplyBuff
from combat.encounters import ResetPolicy
from combat.formula import Formula
from combat.loadout import equip
from combat.modifiers import PASSING_VALUES
from combat.rounding import MAX_AMOUNT
from combat.stats import DEFAULT_STATS, STAT_FLOORS, Grants, StatSources, order_grants
from combat.ticks import to_ticks
from protocol.errors import quote

DEFAULT_ZONE = "world"

_DISPLAYED_SECTIONS = ("units", "skills", "buffs", "items", "fields")
_RESERVED_STATS = frozenset({"hp", "hp_percent", "mana", "level", *PASSING_VALUES})

_Written = list[tuple[world.Spawn, Route]]


class Compiler:
    def __init__(
        self,
        document: Document,
        file: world.ContentFile,
        extensions: Extensions,
        scene: Mapping[str | None, Collection[str]] | None = None,
    ) -> None:
        """`scene` has the names of a scenario's own monsters, by zone. None is the first zone."""
        self.check = Checker(document)
        self.stats = {id_: DEFAULT_STATS.get(id_, 0) for id_ in (*DEFAULT_STATS, *file.stats)}
        self.abilities = abilities = Abilities(self.check, file, self.stats, extensions)
        self._file = file
        self._hate = file.rules.hate.over(world.DEFAULT_HATE)
        self._hate_rules = _hate_rules(self._hate)
        self._grants = self._order_grants()
        self._limits = {stat: self._limit(stat) for stat in self.stats}
        self._enemies = self._pair_enemies()
        self._resources = rules.resources(abilities, _RESERVED_STATS)
        self._items = {id_: self._item(id_, item) for id_, item in file.items.items()}
        for id_, node in file.trees.items():
            abilities.trees.ai([(node, ("trees", id_))], {}, None)
        self._units = abilities.units
        # What is to be checked once all buffs are compiled.
        self._unlinted_buffs = list(file.buffs)
        self._unlinted_units: list[tuple[made.UnitType, Route]] = []
        for id_, unit in file.units.items():
            self._check_unit(unit, ("units", id_))
            self._units[id_] = self._unit(id_, unit, {})
            lint.unit(self.check, unit, self._units[id_], ("units", id_), unit.model_fields_set)
            self._unlinted_units.append((self._units[id_], ("units", id_)))
        self._variants: dict[str, made.UnitType] = {}
        zones = file.zones or {DEFAULT_ZONE: world.Zone()}
        spawns = self._spawns_by_zone(zones)
        plans = {id_: self._zone(id_, zone, spawns[id_]) for id_, zone in zones.items()}
        added_levels: list[tuple[str, int]] = []
        self.content = made.Content(
            linger_ticks=to_ticks(file.rules.linger_seconds),
            global_cooldown_ticks=to_ticks(file.rules.global_cooldown),
            units=self._units,
            skills={id_: abilities.named_skill(id_, 1) for id_ in file.skills},
            items=self._items,
            buffs=abilities.buffs,
            fields=abilities.fields,
            schools=rules.schools(abilities),
            avoid=rules.avoidance(abilities),
            diminish=rules.diminishing(abilities),
            zones={id_: self._link_zone(zones[id_], id_, plans, scene or {}) for id_ in plans},
            hit_modifiers=tuple(extensions._hit_modifiers),
            displays={
                (section, id_): record.display
                for section in _DISPLAYED_SECTIONS
                for id_, record in getattr(file, section).items()
                if record.display != Display()
            },
            skill_at=skill_compiler(abilities, added_levels),
            added_levels=added_levels,
            functions=extensions._functions(),
        )

    def finish(self) -> made.Content:
        self.abilities.compile_wanted()
        self._lint_effects()
        terrains = (plan.terrain for plan in self.content.zones.values() if plan.terrain)
        doors, named = (
            {id_ for each in terrains for id_ in each.doors},
            self.abilities.trees.doors_named,
        )
        while named:
            door, route = named.pop(0)
            self.check.known("door", door, doors, route)
        self.check.finish()
        return self.content

    def _lint_effects(self) -> None:
        for id_ in self._unlinted_buffs:
            lint_effects.buff(self.check, self.content.buffs[id_, 1], ("buffs", id_))
        for kind, route in self._unlinted_units:
            lint_effects.unit(self.check, kind, self.content, route)
        self._unlinted_buffs, self._unlinted_units = [], []

    def spawn(self, spawn: world.Spawn, name: str | None, route: Route) -> made.Spawn | None:
        if not self.check.known("unit", spawn.unit, self._units, (*route, "unit")):
            return None
        overridden = spawn.model_fields_set & world.Unit.model_fields.keys()
        if not overridden:
            return made.Spawn(self._units[spawn.unit], spawn.at, name, spawn.team)
        self._check_unit(spawn, route)
        # Spawns with the same overrides share one type, which keeps a large world small.
        variant = spawn.model_dump_json(
            include={"unit", *overridden}, exclude_unset=True, warnings=False
        )
        if variant not in self._variants:
            unit = self._file.units[spawn.unit]
            changes = {key: getattr(spawn, key) for key in overridden}
            changes["stats"] = unit.stats | spawn.stats
            merged, routes = unit.model_copy(update=changes), dict.fromkeys(overridden, route)
            self._variants[variant] = self._unit(spawn.unit, merged, routes)
            lint.unit(self.check, merged, self._variants[variant], route, overridden)
            if overridden & {"skills", "ai", "idle_ai", "buffs", "equipment", "resources"}:
                self._unlinted_units.append((self._variants[variant], route))
        return made.Spawn(self._variants[variant], spawn.at, name, spawn.team)

    def _order_grants(self) -> Grants:
        granted_by = {}
        for id_, stat in self._file.stats.items():
            if id_ in _RESERVED_STATS or "." in id_:
                self.check.complain(
                    ("stats", id_), "a stat cannot have this name, nor one with a dot"
                )
            granted_by[id_] = {
                granted: amount
                for granted, amount in stat.grants.items()
                if self.check.known("stat", granted, self.stats, ("stats", id_, "grants", granted))
            }
        try:
            return order_grants(granted_by)
        except CycleError as error:
            cycle = error.args[1]
            message = f"grants go round in a cycle: {' -> '.join(cycle)}; remove one of them"
            self.check.complain(("stats", cycle[0]), message)
            return order_grants({id_: {} for id_ in granted_by})

    def _limit(self, id_: str) -> tuple[float, float]:
        stat, floor = self._file.stats.get(id_, world.Stat()), STAT_FLOORS.get(id_, -MAX_AMOUNT)
        low = floor if stat.min is None else stat.min
        high = MAX_AMOUNT if stat.max is None else stat.max
        if low < floor:
            self.check.complain(("stats", id_, "min"), f"should be at least {floor:g}")
        if high < low:
            self.check.complain(("stats", id_, "max"), f"should be at least the minimum, {low:g}")
        return low, high

    def _pair_enemies(self) -> dict[str, frozenset[str]]:
        enemies: dict[str, set[str]] = {id_: set() for id_ in self._file.factions}
        for id_, faction in self._file.factions.items():
            for index, other in enumerate(faction.hostile):
                if self.check.known("faction", other, enemies, ("factions", id_, "hostile", index)):
                    enemies[id_].add(other)
                    enemies[other].add(id_)
        return {id_: frozenset(others) for id_, others in enemies.items()}

    def _item(self, id_: str, item: world.Item) -> made.Item:
        abilities, file, route = self.abilities, self._file, ("items", id_)
        numbers = Numbers(self.check, abilities.words(1, "item"))
        self.check.all_known("skill", item.skills, file.skills, (*route, "skills"))
        self.check.all_known("buff", item.buffs, file.buffs, (*route, "buffs"))
        compiled = made.Item(
            id=id_,
            modifiers=abilities.modifiers(item.modifiers, numbers, route),
            skills=tuple(skill for skill in item.skills if skill in file.skills),
            buffs=tuple(ApplyBuff(buff, 1, abilities.buffs) for buff in item.buffs),
        )
        return numbers.finish(compiled)

    def _sight(self, unit: world.Unit, route: Route) -> tuple[float, Formula | None]:
        if not isinstance(unit.sight, NumberFormula):
            return unit.sight, None
        words = self.abilities.words(1, "sight")
        formula = self.check.formula(unit.sight.text, words, (*route, "sight"))
        return world.MAX_SIGHT_BY_FORMULA, formula

    def _check_unit(self, unit: world.Unit | world.Spawn, route: Route) -> None:
        check, file = self.check, self._file
        if unit.faction is not None:
            check.known("faction", unit.faction, self._enemies, (*route, "faction"))
        for stat, value in unit.stats.items():
            check.known("stat", stat, self.stats, (*route, "stats", stat))
            if stat in STAT_FLOORS and value < STAT_FLOORS[stat]:
                message = f"should be at least {STAT_FLOORS[stat]:g}, but is {value:g}"
                check.complain((*route, "stats", stat), message)
        for stat in unit.growth:
            check.known("stat", stat, self.stats, (*route, "growth", stat))
        for skill in unit.skill_levels:
            check.known("skill", skill, file.skills, (*route, "skill_levels", skill))
        check.all_known("resource", unit.resources, file.resources, (*route, "resources"))
        check.all_known("item", unit.equipment, file.items, (*route, "equipment"))
        check.all_known("skill", unit.skills, file.skills, (*route, "skills"))
        check.all_known("buff", unit.buffs, file.buffs, (*route, "buffs"))
        check.all_known("tag", unit.immune, self.abilities.tags, (*route, "immune"))

    def _unit(self, id_: str, unit: world.Unit, routes: dict[str, Route]) -> made.UnitType:
        """`routes` leads to the spawn for each key that comes from one."""
        nodes = {
            key: [
                (node, (*routes.get(key, ("units", id_)), key, index))
                for index, node in enumerate(getattr(unit, key))
            ]
            for key in ("ai", "idle_ai")
        }
        if unit.kind == "player":
            fighting, resting = nodes["ai"], []
            if unit.idle_ai:
                message = "a player has no idle_ai, since its ai runs between fights too"
                self.check.complain(nodes["idle_ai"][0][1], message)
        else:
            # A patrol is what a monster does between fights, wherever it is written.
            fighting = [each for each in nodes["ai"] if not each[0].patrol]
            resting = [each for each in nodes["ai"] if each[0].patrol] + nodes["idle_ai"]
        sources = StatSources(
            base={**self.stats, **unit.stats},
            level_bonus={stat: step * (unit.level - 1) for stat, step in unit.growth.items()},
            equipment=(),
            grants=self._grants,
            limits=self._limits,
        )
        sight, sight_formula = self._sight(unit, routes.get("sight", ("units", id_)))
        known = self._resources
        bare = made.UnitType(
            id=id_,
            kind=unit.kind,
            faction=unit.faction,
            enemies=self._enemies.get(unit.faction, frozenset()),
            level=unit.level,
            growth=unit.growth,
            equipment=(),
            sources=sources,
            sheet=sources.sheet(),
            skills={
                skill: self.abilities.named_skill(skill, unit.skill_levels.get(skill, 1))
                for skill in unit.skills
                if skill in self._file.skills
            },
            buffs=tuple(ApplyBuff(buff, 1, self.abilities.buffs) for buff in unit.buffs),
            immune=frozenset(unit.immune),
            aggressive=unit.aggressive,
            sight=sight,
            sight_formula=sight_formula,
            resources=tuple(known[each] for each in dict.fromkeys(unit.resources) if each in known),
            skill_levels=unit.skill_levels,
            leash=unit.leash,
            answers_help=unit.answers_help,
            respawn_ticks=to_ticks(unit.respawn),
            reset=ResetPolicy(unit.reset.heal, unit.reset.go_home),
            hate=_hate_rules(unit.hate.over(self._hate))
            if unit.hate.model_fields_set
            else self._hate_rules,
            ai=self.abilities.trees.ai(fighting, unit.skill_levels, unit.kind),
            idle_ai=self.abilities.trees.ai(resting, unit.skill_levels, unit.kind),
            # A class's label is not the name of those who play it.
            label=None if unit.kind == "player" else unit.label,
            meta=None if unit.kind == "player" else unit.meta,
        )
        items = [self._items[item] for item in unit.equipment if item in self._items]
        return equip(bare, items, self.abilities.named_skill)

    def _spawns_by_zone(self, zones: dict[str, world.Zone]) -> dict[str, _Written]:
        spawns: dict[str, _Written] = {
            id_: [(each, ("zones", id_, "spawns", index)) for index, each in enumerate(zone.spawns)]
            for id_, zone in zones.items()
        }
        for index, spawn in enumerate(self._file.spawns):
            route, zone = ("spawns", index), spawn.zone or next(iter(zones))
            if spawn.zone is None and len(zones) > 1:
                self.check.complain(route, "needs the key 'zone', since there are several")
            elif self.check.known("zone", zone, zones, (*route, "zone")):
                spawns[zone].append((spawn, route))
        return spawns

    def _zone(self, id_: str, zone: world.Zone, written_spawns: _Written) -> made.ZonePlan:
        check, spawns, names = self.check, [], set()
        if ":" in id_:
            check.complain(
                ("zones", id_), "a zone's id cannot contain ':', which marks an instance"
            )
        terrain = compile_terrain(check, zone, ("zones", id_))
        for entry, at in zone.entries.items():
            check_place(check, terrain, at, ("zones", id_, "entries", entry))
        for written, route in written_spawns:
            check_place(check, terrain, written.at, (*route, "at"))
            if written.name is not None and written.name in names:
                check.complain(route, f"the name {quote(written.name)} is used twice in this zone")
            names.add(written.name)
            spawn = self.spawn(written, written.name, route)
            if spawn and spawn.type.kind == "player":
                check.complain(route, "a player cannot be spawned; players join")
            elif spawn:
                spawns.append(spawn)
        empty_ticks = to_ticks(zone.empty_seconds)
        return made.ZonePlan(
            id_, zone.view, zone.entries, tuple(spawns), zone.instanced, empty_ticks, terrain
        )

    def _link_zone(
        self,
        zone: world.Zone,
        id_: str,
        plans: Mapping[str, made.ZonePlan],
        scene: Mapping[str | None, Collection[str]],
    ) -> made.ZonePlan:
        """Add what refers to spawns, doors and entries, now that every zone has those."""
        plan, first = plans[id_], id_ == next(iter(plans))
        named: dict[str, made.UnitType | None] = {s.name: s.type for s in plan.spawns if s.name}
        named |= dict.fromkeys((*scene.get(id_, ()), *(scene.get(None, ()) if first else ())))
        return replace(
            plan,
            encounters=encounters.encounters(self.abilities, zone, plan, named),
            portals=encounters.portals(self.abilities, zone, plan, plans),
            revive=encounters.revive_rules(self.abilities, zone, plan),
        )


def _hate_rules(hate: world.HateOptions) -> made.HateRules:
    ranged = hate.switch_percent_ranged
    return made.HateRules(
        initial=hate.initial,
        cap=hate.cap,
        table_size=hate.table_size,
        when_full=hate.when_full,
        switch_ratio=Fraction(str(hate.switch_percent)) / 100,
        ranged_switch_ratio=None if ranged is None else Fraction(str(ranged)) / 100,
        switch_against=hate.switch_against,
        idle_ticks=to_ticks(hate.idle_seconds),
        idle_pauses=hate.idle_pauses,
        return_ticks=to_ticks(hate.return_seconds),
        heal_percent=hate.heal_percent,
        heal_split=hate.heal_split,
        evade_refused=hate.evade_refused,
    )
