"""Content as the rules use it: checked, with references resolved and defaults filled in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from combat.damage import Hit, Resistance
from combat.display.keys import Display
from combat.effects import ApplyBuff, Effect
from combat.encounters import EncounterPlan, Portal, ResetPolicy, ReviveRules
from combat.formula import Formula
from combat.formula.variables import Varying
from combat.modifiers import Modifier
from combat.pool import MANA
from combat.space.areas import Affects, Area
from combat.space.geometry import Point
from combat.space.terrain import Terrain
from combat.states import Control, State
from combat.stats import Sheet, StatSources

if TYPE_CHECKING:
    from combat.trees.base import Node

UnitKind = Literal["player", "monster", "npc"]
Targets = Literal["enemy", "ally", "self", "ground", "dead_ally"]
TriggerEvent = Literal[
    "hit", "hurt", "kill", "expire", "cast", "healed", "avoid", "death", "ally_hurt", "ally_death"
]


@dataclass(frozen=True, slots=True)
class HateRules:
    initial: int
    cap: int
    table_size: int
    when_full: Literal["refuse", "replace_lowest"]
    switch_ratio: Fraction
    ranged_switch_ratio: Fraction | None
    switch_against: Literal["second", "current"]
    idle_ticks: int
    idle_pauses: bool
    return_ticks: int
    heal_percent: float
    heal_split: bool
    evade_refused: bool


@dataclass(frozen=True, slots=True)
class Channel:
    seconds: float
    period_seconds: float


@dataclass(frozen=True, slots=True)
class Skill(Varying):
    """One level of a skill."""

    id: str
    targets: Targets
    effects: tuple[Effect, ...]
    level: int = 1
    range: float = 0
    cast_ticks: int = 0
    charge_ticks: int = 0
    channel: Channel | None = None
    requires: Formula | None = None
    cooldown_seconds: float = 0
    charges: int = 1
    cooldown_group: str | None = None
    global_cooldown: bool = False
    # What it takes from each pool. Mana is always there, since a modifier may add to a cost of 0.
    costs: tuple[tuple[str, float], ...] = ((MANA, 0),)
    hate: float = 0
    area: Area | None = None
    speed: float | None = None
    stages: Node | None = None
    # Whether it goes where its target stood when the cast began.
    fixed_aim: bool = False

    # Whether any of its effects or stages dashes, and whether it is cast at enemies.
    dashes: bool = False
    attacks: bool = False

    @property
    def timer(self) -> str:
        """The name of its cooldown. No skill's id has a slash."""
        return self.id if self.cooldown_group is None else f"/{self.cooldown_group}"

    def cost(self, pool: str) -> float:
        return dict(self.costs).get(pool, 0)


@dataclass(frozen=True, slots=True)
class Trigger(Varying):
    on: TriggerEvent
    at: Literal["other", "self", "ally"]
    # Whether its own formulas' `target` is the other unit, wherever the effects go.
    asks_other: bool
    condition: Formula | None
    only_skill: str | None
    chance: float
    cooldown_ticks: int
    uses: int | None
    # How near an ally has to be.
    range: float
    skill: Skill


class Faction(NamedTuple):
    id: str
    enemies: frozenset[str]


class Resource(NamedTuple):
    id: str
    maximum: int
    start: int
    regen: float


class Diminishing(NamedTuple):
    percents: tuple[float, ...]
    reset_ticks: int


@dataclass(frozen=True, slots=True)
class Aura:
    radius: float
    affects: Affects
    gives: ApplyBuff
    ignores_walls: bool = False


@dataclass(frozen=True, slots=True)
class Buff(Varying):
    """A buff as one level of a skill gives it."""

    id: str
    level: int
    duration_seconds: float | None
    max_stacks: int
    modifiers: tuple[Modifier, ...]
    period_seconds: float | None
    effects: tuple[Effect, ...]
    shield: int
    reflect_percent: float
    extra_damage_percent: float
    # Its control and `hidden` among them.
    states: frozenset[State]
    tags: frozenset[str]
    immune: frozenset[str]
    ends_on: frozenset[str]
    keeps: frozenset[str]
    faction: Faction | None
    aura: Aura | None
    triggers: tuple[Trigger, ...]

    @property
    def control(self) -> Control | None:
        return next((each for each in get_args(Control) if each in self.states), None)


@dataclass(frozen=True, slots=True)
class FieldPlan(Varying):
    """A field as one level of a skill makes it."""

    id: str
    area: Area
    duration_seconds: float | None
    period_seconds: float | None
    effects: tuple[Effect, ...]
    on_enter: tuple[Effect, ...]
    # None for one that lies still.
    speed: float | None
    range: float
    hits: int | None


@dataclass(frozen=True, slots=True)
class Item(Varying):
    id: str
    modifiers: tuple[Modifier, ...]
    skills: tuple[str, ...]
    buffs: tuple[ApplyBuff, ...]


@dataclass(frozen=True, slots=True)
class UnitType:
    id: str
    kind: UnitKind
    faction: str
    enemies: frozenset[str]
    level: int
    # The bonus to each stat for each level above 1.
    growth: Mapping[str, float]
    equipment: tuple[str, ...]
    sources: StatSources
    sheet: Sheet
    skills: Mapping[str, Skill]
    buffs: tuple[ApplyBuff, ...]
    immune: frozenset[str]
    aggressive: bool
    # With a formula, `sight` is the most that the formula can give.
    sight: float
    sight_formula: Formula | None
    resources: tuple[Resource, ...]
    skill_levels: Mapping[str, int]
    leash: float
    answers_help: bool
    respawn_ticks: int
    reset: ResetPolicy
    hate: HateRules
    ai: Node | None
    idle_ai: Node | None
    # What clients are shown of it. A player's come from its loadout.
    label: str | None = None
    meta: Any = None
    party: str | None = None
    # Its items with their formulas worked out, and what it would be without them.
    worn: tuple[Item, ...] = ()
    unequipped: UnitType | None = None

    @property
    def side(self) -> Faction:
        return Faction(self.faction, self.enemies)


@dataclass(frozen=True, slots=True)
class Spawn:
    type: UnitType
    at: Point
    name: str | None = None
    team: str | None = None


@dataclass(frozen=True, slots=True)
class ZonePlan:
    id: str
    view: float
    entries: Mapping[str, Point]
    spawns: tuple[Spawn, ...]
    instanced: bool
    empty_ticks: int
    terrain: Terrain | None = None
    portals: Mapping[str, Portal] = field(default_factory=dict)
    encounters: Mapping[str, EncounterPlan] = field(default_factory=dict)
    revive: ReviveRules = field(default_factory=ReviveRules)

    def entry_point(self, name: str | None = None) -> Point:
        """The entry of this name, or else the first, or else the origin."""
        return self.entries.get(name or "") or next(iter(self.entries.values()), (0.0, 0.0))


@dataclass(frozen=True, slots=True)
class Content:
    linger_ticks: int
    global_cooldown_ticks: int
    units: Mapping[str, UnitType]
    skills: Mapping[str, Skill]
    items: Mapping[str, Item]
    # By id and skill level: level 1 of each, and every other level that some skill gives.
    buffs: Mapping[tuple[str, int], Buff]
    fields: Mapping[tuple[str, int], FieldPlan]
    schools: Mapping[str, Resistance]
    # The chance of each way to avoid a blow, and by tag how buffs in a row are shortened.
    avoid: Mapping[str, Formula]
    diminish: Mapping[str, Diminishing]
    zones: Mapping[str, ZonePlan]
    hit_modifiers: tuple[Callable[[Hit], object], ...]
    # By section and id, for the records that have any.
    displays: Mapping[tuple[str, str], Display]
    # A skill by its id, at any level. One that no unit has is compiled then, with its buffs.
    skill_at: Callable[[str, int], Skill]
    # Those that were compiled so, in order. A checkpoint may refer to their buffs.
    added_levels: list[tuple[str, int]]
    # The game's own effects and nodes, by kind and name. A fight may outlast their last use.
    functions: Mapping[tuple[str, str], Callable[..., object]]
