"""Compiles behaviour trees: a unit's AI, and a skill's stages."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from aggro.content.compile.effects import Setting as EffectSetting
from aggro.content.compile.effects import compile_area, compile_effects
from aggro.content.compile.numbers import Numbers
from aggro.content.compile.terrain import check_place
from aggro.content.schema import trees as schema
from aggro.content.schema.fields import Record
from aggro.content.source.document import Route
from combat import effects
from combat.definitions import Skill, Targets, UnitKind, ZonePlan
from combat.formula import Formula
from combat.ticks import to_ticks
from combat.trees import actions, nodes, script
from combat.trees.agent import (
    FIGHT_VALUES,
    PLAYER_SELECTORS,
    PLAYER_VALUES,
    Filtered,
    Selection,
    Selector,
)
from combat.trees.base import Node
from protocol.values import MAX_COORDINATE

if TYPE_CHECKING:
    from aggro.content.compile.abilities import Abilities

MAX_NODES = 2000
MAX_DEPTH = 40

_PLAYER_VERBS = ("attack", "stop")
# These work on the unit's own hate table.
_MONSTER_VERBS = ("fixate", "call_help", "rally")
_ENCOUNTER_VERBS = ("spawn", "win", "wipe")
# All that a tree with no body can do.
_SCRIPT_VERBS = (
    *("sequence", "selector", "parallel", "race", "random", "phases", "tree"),
    *("if", "wait", "wait_until", "set", "announce", "open", "close", *_ENCOUNTER_VERBS),
)
_DEFAULT_SELECTORS: dict[Targets, Selector] = {
    "enemy": "current",
    "ground": "current",
    "ally": "lowest_health_ally",
    "self": "self",
    "dead_ally": "dead_ally",
}
_NOTHING = nodes.Sleep(0)
_BODILESS_NAMES = ("alive.", "won.", "board.")


class Setting(NamedTuple):
    """What an encounter's tree may name."""

    zone: ZonePlan
    encounters: Collection[str]
    spawn_names: Collection[str]
    has_members: bool
    # For `won` and `wiped`.
    over: bool = False


@dataclass
class _Owner:
    """Whose tree is being compiled: a unit's, with `stage` a skill's, or an encounter's."""

    skill_levels: Mapping[str, int] = field(default_factory=dict)
    stage: Skill | None = None
    # None for stages, and for a shared tree, which is checked again for each unit that runs it.
    kind: UnitKind | None = None
    encounter: Setting | None = None
    spawns_or_wins: bool = False
    nodes: int = 0
    inside: list[str] = field(default_factory=list)
    depth: int = 0


class TreeCompiler:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._check = abilities.check
        # Those in units' trees, which can be checked only once the zones are compiled.
        self.doors_named: list[tuple[str, Route]] = []

    def ai(
        self,
        branches: list[tuple[schema.Node, Route]],
        skill_levels: Mapping[str, int],
        kind: UnitKind | None,
    ) -> Node | None:
        """The nodes of an AI run side by side."""
        owner = _Owner(skill_levels, kind=kind)
        children = tuple(self._node(node, owner, route) for node, route in branches)
        return nodes.Parallel(children) if children else None

    def stages(
        self,
        branches: list[schema.Node],
        id_: str,
        targets: Targets,
        level: int,
        hate: float,
        route: Route,
    ) -> Node | None:
        """The stages of a skill run one after another."""
        if not branches:
            return None
        owner = _Owner(stage=Skill(id_, targets, (), level=level, hate=hate))
        return nodes.Series("sequence", self._children(branches, owner, (*route, "stages")))

    def script(self, branches: list[schema.Node], setting: Setting, route: Route) -> Node | None:
        """An encounter's nodes run side by side."""
        owner, children = _Owner(encounter=setting), []
        for index, branch in enumerate(branches):
            owner.spawns_or_wins = False
            child = self._node(branch, owner, (*route, index))
            lasting = owner.spawns_or_wins and not child.instant
            children.append(script.MoreToCome(child) if lasting else child)
        return nodes.Parallel(tuple(children)) if children else None

    def encounter_formula(self, text: str, setting: Setting, route: Route) -> Formula:
        named = {f"alive.{name}": None for name in setting.spawn_names if name in text}
        words = self._abilities.words(1, "tree")._replace(tree_values=ChainMap(self._values, named))
        formula = self._check.formula(text, words, route)
        for name in sorted(formula.names):
            if name not in script.ENCOUNTER_VALUES and not name.startswith(_BODILESS_NAMES):
                known = ", ".join((*script.ENCOUNTER_VALUES, "alive.UNIT", "won.ID", "board.KEY"))
                self._check.complain(route, f"an encounter cannot read {name!r}; it has {known}")
        self._check_encounters_named(formula, setting.encounters, route)
        return formula

    def portal_formula(self, text: str, encounters: Collection[str], route: Route) -> Formula:
        """It reads what the tree of the player who enters would."""
        formula = self._formula(text, _Owner(kind="player"), route)
        self._check_encounters_named(formula, encounters, route)
        return formula

    def _check_encounters_named(
        self, formula: Formula, encounters: Collection[str], route: Route
    ) -> None:
        for group, _, id_ in (name.partition(".") for name in sorted(formula.names)):
            if group == "won":
                self._check.known("encounter of this zone", id_, encounters, route)

    @cached_property
    def _values(self) -> dict[str, None]:
        """A blackboard key is known if any tree sets it, since a unit's trees share one board."""
        file = self._abilities.file
        board = (f"board.{key}" for key in _keys_set(file))
        buffs = (f"{group}.{id_}" for group in ("buffs", "target_buffs") for id_ in file.buffs)
        spawns = (*file.spawns, *(each for zone in file.zones.values() for each in zone.spawns))
        alive = (f"alive.{id_}" for id_ in (*file.units, *(each.name for each in spawns)) if id_)
        won = (f"won.{id_}" for zone in file.zones.values() for id_ in zone.encounters)
        fight = (*FIGHT_VALUES, *PLAYER_VALUES, *script.ENCOUNTER_VALUES)
        return dict.fromkeys((*fight, *board, *buffs, *alive, *won))

    def _formula(self, text: str, owner: _Owner, route: Route) -> Formula:
        if owner.encounter is not None:
            return self.encounter_formula(text, owner.encounter, route)
        level = owner.stage.level if owner.stage else 1
        words = self._abilities.words(level, "tree")._replace(tree_values=self._values)
        formula = self._check.formula(text, words, route)
        for name in sorted(formula.names):
            if name in PLAYER_VALUES or name.startswith("target_buffs."):
                self._require_player(name, owner, route)
            elif name in script.ENCOUNTER_VALUES:
                self._require_encounter(name, owner, route)
        return formula

    def _require_player(self, word: str, owner: _Owner, route: Route) -> None:
        if owner.stage is not None or owner.kind not in (None, "player"):
            self._check.complain(route, f"only a player's ai can use {word!r}")

    def _require_encounter(self, word: str, owner: _Owner, route: Route) -> None:
        if owner.stage is not None or owner.kind is not None:
            self._check.complain(route, f"only an encounter's tree can use {word!r}")

    def _check_script_node(self, node: schema.Node, setting: Setting, route: Route) -> None:
        verb, here = node.verb, (*route, node.verb)
        if verb not in _SCRIPT_VERBS and node.wait_for != "board":
            self._check.complain(here, f"an encounter has no body, and so cannot use {verb!r}")
        elif verb in ("win", "wipe") and setting.over:
            self._check.complain(here, f"{verb!r} belongs in 'ai', since here the fight is over")
        elif verb == "spawn" and node.at is None and not setting.has_members:
            self._check.complain(here, "needs an 'at', since the encounter has no members")

    def _check_owner(self, node: schema.Node, owner: _Owner, route: Route) -> None:
        verb = node.verb
        if owner.encounter is not None:
            self._check_script_node(node, owner.encounter, route)
            owner.spawns_or_wins |= verb in ("spawn", "win")
        elif verb in _ENCOUNTER_VERBS:
            self._require_encounter(verb, owner, (*route, verb))
        elif verb in _PLAYER_VERBS:
            self._require_player(verb, owner, (*route, verb))
        elif node.target in PLAYER_SELECTORS:
            self._require_player(node.target, owner, (*route, "target"))
        if verb in _MONSTER_VERBS and owner.kind == "player":
            self._check.complain(
                (*route, verb), f"{verb!r} needs a hate table, and a player has none"
            )

    def _children(
        self, branches: list[schema.Node], owner: _Owner, route: Route
    ) -> tuple[Node, ...]:
        return tuple(
            self._node(node, owner, (*route, index)) for index, node in enumerate(branches)
        )

    def _node(self, node: schema.Node, owner: _Owner, route: Route) -> Node:
        owner.nodes += 1
        if owner.nodes > MAX_NODES or owner.depth >= MAX_DEPTH:
            if owner.nodes <= MAX_NODES + 1:
                message = f"a tree may have at most {MAX_NODES} nodes, {MAX_DEPTH} deep"
                self._check.complain(route, message)
            return _NOTHING
        self._check_owner(node, owner, route)
        owner.depth += 1
        made = self._bare_node(node, owner, route)
        owner.depth -= 1

        if node.cooldown is not None:
            made = nodes.Cooldown(to_ticks(node.cooldown), made)
        if node.repeat is not None:
            made = nodes.Repeat(math.inf if node.repeat == schema.FOREVER else node.repeat, made)
        if node.every is not None:
            first = node.every if node.first is None else node.first
            what = f"{node.verb} {node.cast or node.summon or node.spawn or ''}".strip()
            made = nodes.Every(to_ticks(node.every), to_ticks(first), what, made)
        if node.guard is not None:
            made = nodes.While(self._formula(node.guard, owner, (*route, "while")), made)
        if start := self._start_condition(node, owner, route):
            made = nodes.When(start, made)
        return made

    def _start_condition(
        self, node: schema.Node | schema.Phase, owner: _Owner, route: Route
    ) -> Formula | None:
        health = "caster.hp_percent" if owner.encounter is None else "fight.hp_percent"
        below = None if node.below is None else f"{health} < {node.below:.12g}"
        text = f"{below} and ({node.when})" if below and node.when else below or node.when
        return None if text is None else self._formula(text, owner, (*route, "when"))

    def _bare_node(self, node: schema.Node, owner: _Owner, route: Route) -> Node:
        verb = node.verb
        here, value = (*route, verb), getattr(node, "condition" if verb == "if" else verb)
        match verb:
            case "sequence" | "selector":
                return nodes.Series(verb, self._children(value, owner, here))
            case "parallel" | "race":
                return nodes.Parallel(self._children(value, owner, here), race=verb == "race")
            case "random":
                weights = tuple(node.weights or [1] * len(value))
                return nodes.RandomChoice(self._children(value, owner, here), weights)
            case "phases":
                return self._phases(value, owner, here)
            case "tree":
                return self._named_tree(value, owner, here)
            case "if":
                return nodes.Condition(self._formula(value, owner, here))
            case "wait":
                return nodes.Sleep(to_ticks(value))
            case "wait_until":
                return nodes.When(self._formula(value, owner, here), _NOTHING)
            case "wait_for":
                return nodes.WaitFor(value)
            case "set":
                return nodes.SetBoard(
                    tuple((k, self._formula(text, owner, (*here, k))) for k, text in value.items())
                )
            case "cast":
                return self._cast(node, owner, route)
            case "attack":
                return actions.Attack(self._selection(node, value, value, route), node.chase)
            case "stop":
                return actions.Stop()
            case "close_in" | "back_off":
                selector = self._selection(node, node.target, "current", route)
                return actions.KeepDistance(verb, value, selector, MAX_COORDINATE)
            case "move_to":
                return actions.MoveTo(value)
            case "patrol":
                return actions.Patrol(tuple(value), to_ticks(node.pause))
            case "flee":
                return actions.Flee(to_ticks(value))
            case "announce":
                return script.Announce(value)
            case "open" | "close":
                self._check_door(value, owner, here)
                return script.SetDoor(value, opened=verb == "open")
            case "spawn":
                if owner.encounter is not None and node.at is not None:
                    check_place(self._check, owner.encounter.zone.terrain, node.at, (*route, "at"))
                self._abilities.summonable(value, route, "spawn")
                return script.SpawnUnits(value, node.at, node.count)
            case "win" | "wipe":
                return script.End("won" if verb == "win" else "wiped")
            case "custom":
                known = self._abilities.extensions._nodes
                call = self._check.custom("node", value, known, node.arguments, here)
                return actions.CustomNode(value, call)
        return self._unleash(node, owner, route)

    def _check_door(self, door: str, owner: _Owner, route: Route) -> None:
        if owner.encounter is None:
            self.doors_named.append((door, route))
        else:
            zone = owner.encounter.zone
            doors = zone.terrain.doors if zone.terrain else {}
            self._check.known(f"door of {zone.id}", door, doors, route)

    def _phases(self, phases: list[schema.Phase], owner: _Owner, route: Route) -> Node:
        made = []
        for index, phase in enumerate(phases):
            here = (*route, index)
            condition = self._start_condition(phase, owner, here)
            if (condition is None) != (index == 0):
                message = "every phase but the first begins with 'below' or 'when'"
                self._check.complain(here, message)
            children = self._children(phase.do, owner, (*here, "do"))
            made.append(nodes.Phase(phase.name, condition, nodes.Parallel(children).as_opening()))
        return nodes.Phases(tuple(made))

    def _named_tree(self, id_: str, owner: _Owner, route: Route) -> Node:
        trees = self._abilities.file.trees
        if not self._check.known("tree", id_, trees, route):
            return _NOTHING
        if id_ in owner.inside:
            self._check.complain(route, f"the tree {id_} contains itself")
            return _NOTHING
        owner.inside.append(id_)
        made = self._node(trees[id_], owner, ("trees", id_))
        owner.inside.pop()
        return made

    def _selection(
        self, node: schema.Node, written: Selector | None, default: Selector, route: Route
    ) -> Selection:
        """With `where` or `best`, a node that names no selector chooses among all its enemies."""
        if node.where is None and node.best is None:
            return written or default
        board = [name for name in self._values if name.startswith("board.")]
        numbers = Numbers(
            self._check, self._abilities.words(1, "skill")._replace(tree_values=board)
        )
        where, best = (
            numbers.search(getattr(node, key), (*route, key)) for key in ("where", "best")
        )
        return Filtered(written or (None if default == "current" else default), where, best)

    def _cast(self, node: schema.Node, owner: _Owner, start: Route) -> Node:
        id_, route = node.cast or "", (*start, "cast")
        if owner.stage is not None:
            # Or a skill could cast itself without end.
            self._check.complain(route, "a skill's stages cannot cast; give them 'effects'")
        elif self._check.known("skill", id_, self._abilities.file.skills, route):
            skill = self._abilities.named_skill(id_, owner.skill_levels.get(id_, 1))
            return actions.CastSkill(
                skill, self._selection(node, node.target, _DEFAULT_SELECTORS[skill.targets], start)
            )
        return _NOTHING

    def _unleash(self, node: schema.Node, owner: _Owner, route: Route) -> Node:
        """`effects`, or one of its short forms."""
        abilities, base = self._abilities, owner.stage or Skill("ai", "enemy", ())
        default: Selector = "current" if node.effects else "random" if node.fixate else "self"
        selector = node.target or default
        targets = base.targets if selector == "current" else "enemy"
        if selector in ("self", "dead_ally"):
            targets = selector
        elif selector in ("lowest_health_ally", "leader"):
            targets = "ally"
        words = abilities.words(base.level, "skill")
        setting = EffectSetting(words, "ally" if "ally" in targets else "enemy")

        done: tuple[effects.Effect, ...] = (effects.RallyTeam(),)
        if node.effects is not None:
            done = compile_effects(abilities, node.effects, setting, (*route, "effects"))
        elif node.fixate is not None:
            done = (effects.Fixate(to_ticks(node.fixate)),)
        elif node.summon is not None:
            units = abilities.summonable(node.summon, route)
            done = (effects.Summon(node.summon, node.count, None, False, units),)
        elif node.call_help is not None:
            done = (effects.CallHelp(node.call_help),)

        numbers = Numbers(self._check, words)
        area = compile_area(numbers, node.area, setting.affects, route) if node.area else None
        skill = replace(
            base, targets=targets, effects=done, range=node.range, area=area, speed=node.speed
        )
        selection = self._selection(node, node.target, default, route)
        return actions.Unleash(numbers.finish(skill), selection)


def _keys_set(part: object) -> Iterator[str]:
    if isinstance(part, schema.Node):
        yield from part.set or ()
    if isinstance(part, Record):
        part = [getattr(part, name) for name in sorted(part.model_fields_set)]
    if isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _keys_set(each)
