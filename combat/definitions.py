"""Content as the rules use it: checked, with references resolved and defaults filled in."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from combat.formula import Formula
from combat.geometry import Point
from combat.modifiers import Modifier
from combat.stats import Sheet, StatSources

UnitKind = Literal["player", "monster", "npc"]
School = Literal["physical", "magic", "pure"]
Control = Literal["stun", "root", "slow", "silence"]
Targets = Literal["enemy", "ally", "self"]


@dataclass(frozen=True, slots=True)
class HateRules:
    initial: int
    cap: int
    table_size: int
    when_full: Literal["refuse", "replace_lowest"]
    switch_ratio: Fraction
    switch_against: Literal["second", "current"]
    idle_ticks: int
    return_ticks: int


@dataclass(frozen=True, slots=True)
class Damage:
    amount: Formula
    school: School


@dataclass(frozen=True, slots=True)
class Heal:
    amount: Formula


@dataclass(frozen=True, slots=True)
class ApplyBuff:
    buff: str


@dataclass(frozen=True, slots=True)
class ReduceHate:
    amount: Formula


@dataclass(frozen=True, slots=True)
class FuriousTaunt:
    pass


@dataclass(frozen=True, slots=True)
class DropHate:
    pass


@dataclass(frozen=True, slots=True)
class CallHelp:
    radius: float


@dataclass(frozen=True, slots=True)
class RallyTeam:
    pass


CasterEffect = DropHate | CallHelp | RallyTeam
Effect = Damage | Heal | ApplyBuff | ReduceHate | FuriousTaunt | CasterEffect


@dataclass(frozen=True, slots=True)
class Buff:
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


@dataclass(frozen=True, slots=True)
class Skill:
    id: str
    targets: Targets
    range: float
    cast_ticks: int
    cooldown_seconds: float
    cost: float
    hate: float
    effects: tuple[Effect, ...]


@dataclass(frozen=True, slots=True)
class UnitType:
    id: str
    kind: UnitKind
    faction: str
    enemies: frozenset[str]
    level: int
    sources: StatSources
    sheet: Sheet
    skills: Mapping[str, Skill]
    aggressive: bool
    sight: float
    leash: float
    answers_help: bool
    respawn_ticks: int
    hate: HateRules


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


@dataclass(frozen=True, slots=True)
class Content:
    linger_ticks: int
    units: Mapping[str, UnitType]
    buffs: Mapping[str, Buff]
    skills: Mapping[str, Skill]
    zones: Mapping[str, ZonePlan]
