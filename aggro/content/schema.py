"""The content format: every section, with its keys' types, ranges and defaults."""

from typing import Annotated, Literal

from pydantic import Field

from aggro.content.ability_schema import Buff, Modifier, Node, Skill
from aggro.content.fields import (
    AS_INT,
    Amount,
    Count,
    Id,
    Interval,
    Metres,
    Real,
    Record,
    Seconds,
    Whole,
)
from combat.definitions import UnitKind
from combat.rounding import MAX_AMOUNT
from protocol.values import Flag, Position

Margin = Annotated[float, Field(strict=True, ge=100, le=MAX_AMOUNT)]


class HateOptions(Record):
    preset: Literal["default", "trinity"] | None = None
    initial: Whole = 100
    cap: Annotated[int, Field(strict=True, ge=2, le=MAX_AMOUNT), AS_INT] = 65535
    table_size: Count = 20
    when_full: Literal["refuse", "replace_lowest"] = "refuse"
    switch_percent: Margin = 110
    switch_percent_ranged: Margin | None = None
    switch_against: Literal["second", "current"] = "second"
    idle_seconds: Interval = 10
    idle_pauses: Flag = False
    return_seconds: Seconds = 30
    heal_percent: Amount = 100
    heal_split: Flag = False
    evade_refused: Flag = False

    def over(self, base: "HateOptions") -> "HateOptions":
        """These options where they were written, then their preset's, then the base's."""
        preset = {key: getattr(DEFAULT_HATE, key) for key in _TRINITY} if self.preset else {}
        preset = _TRINITY if self.preset == "trinity" else preset
        return base.model_copy(update=preset | self.model_dump(exclude_unset=True))


DEFAULT_HATE = HateOptions()
_TRINITY = {
    "switch_against": "current",
    "switch_percent": 110,
    "switch_percent_ranged": 130,
    "heal_percent": 50,
    "heal_split": True,
    "idle_pauses": True,
    "evade_refused": True,
}


class Rules(Record):
    linger_seconds: Seconds = 0
    global_cooldown: Seconds = 0
    hate: HateOptions = DEFAULT_HATE


class Faction(Record):
    hostile: list[Id] = Field(default_factory=list)


class Stat(Record):
    grants: dict[Id, Real] = Field(default_factory=dict)
    min: Real | None = None
    max: Real | None = None


class Item(Record):
    modifiers: list[Modifier] = Field(default_factory=list)


class UnitOptions(Record):
    level: Count = 1
    stats: dict[Id, Real] = Field(default_factory=dict)
    growth: dict[Id, Real] = Field(default_factory=dict)
    equipment: list[Id] = Field(default_factory=list)
    skills: list[Id] = Field(default_factory=list)
    skill_levels: dict[Id, Count] = Field(default_factory=dict)
    buffs: list[Id] = Field(default_factory=list)
    immune: list[Id] = Field(default_factory=list)
    aggressive: Flag = False
    sight: Metres = 10
    leash: Metres = 40
    answers_help: Flag = True
    respawn: Seconds = 30
    hate: HateOptions = DEFAULT_HATE
    ai: list[Node] = Field(default_factory=list)
    idle_ai: list[Node] = Field(default_factory=list)


class Unit(UnitOptions):
    kind: UnitKind
    faction: Id


class Spawn(UnitOptions):
    unit: Id
    at: Position
    name: Id | None = None
    team: Id | None = None
    kind: UnitKind | None = None
    faction: Id | None = None


class Zone(Record):
    view: Metres = 30
    entries: dict[Id, Position] = Field(default_factory=dict)
    spawns: list[Spawn] = Field(default_factory=list)
    instanced: Flag = False
    empty_seconds: Interval = 60


class ContentFile(Record):
    format: Literal[1] = 1
    rules: Rules = Field(default_factory=Rules)
    factions: dict[Id, Faction] = Field(default_factory=dict)
    stats: dict[Id, Stat] = Field(default_factory=dict)
    units: dict[Id, Unit] = Field(default_factory=dict)
    items: dict[Id, Item] = Field(default_factory=dict)
    buffs: dict[Id, Buff] = Field(default_factory=dict)
    skills: dict[Id, Skill] = Field(default_factory=dict)
    trees: dict[Id, Node] = Field(default_factory=dict)
    zones: dict[Id, Zone] = Field(default_factory=dict)
