"""Content as the rules use it: checked, with references resolved and defaults filled in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from combat.display import Display
from combat.effects import ApplyBuff, Effect
from combat.encounters import EncounterPlan, Portal, ResetPolicy, ReviveRules
from combat.modifiers import Modifier
from combat.pool import MANA
from combat.space.areas import Area
from combat.space.geometry import Point
from combat.space.terrain import Terrain
from combat.stats import Sheet, StatSources

if TYPE_CHECKING:
    from combat.damage import Hit
    from combat.trees.nodes import Node

UnitKind = Literal["player", "monster", "npc"]
Control = Literal["stun", "root", "slow", "silence"]
Targets = Literal["enemy", "ally", "self", "ground", "dead_ally"]
TriggerEvent = Literal["hit", "hurt", "kill", "expire"]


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
class Skill:
    """One level of a skill."""

    id: str
    targets: Targets
    effects: tuple[Effect, ...]
    level: int = 1
    range: float = 0
    cast_ticks: int = 0
    charge_ticks: int = 0
    channel: Channel | None = None
    cooldown_seconds: float = 0
    global_cooldown: bool = False
    # What it takes from each pool. Mana is always there, since a modifier may add to a cost of 0.
    costs: tuple[tuple[str, float], ...] = ((MANA, 0),)
    hate: float = 0
    area: Area | None = None
    speed: float | None = None
    stages: Node | None = None
    # Whether it goes where its target stood when the cast began.
    fixed_aim: bool = False

    def cost(self, pool: str) -> float:
        return dict(self.costs).get(pool, 0)


@dataclass(frozen=True, slots=True)
class Trigger:
    on: TriggerEvent
    chance: float
    cooldown_ticks: int
    skill: Skill


@dataclass(frozen=True, slots=True)
class Aura:
    radius: float
    affects: Literal["enemy", "ally"]
    gives: ApplyBuff
    ignores_walls: bool = False


@dataclass(frozen=True, slots=True)
class Buff:
    """A buff as one level of a skill gives it."""

    id: str
    duration_seconds: float | None
    max_stacks: int
    modifiers: tuple[Modifier, ...]
    period_seconds: float | None
    effects: tuple[Effect, ...]
    hidden: bool
    shield: int
    reflect_percent: float
    extra_damage_percent: float
    control: Control | None
    tags: frozenset[str]
    immune: frozenset[str]
    ends_on: frozenset[str]
    aura: Aura | None
    triggers: tuple[Trigger, ...]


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
    sight: float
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
    items: Mapping[str, tuple[Modifier, ...]]
    # By id and skill level: level 1 of each, and every other level that some skill gives.
    buffs: Mapping[tuple[str, int], Buff]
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
