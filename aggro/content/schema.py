"""The content format: every key, with its type, range and default."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from combat.definitions import Control, School, Targets, UnitKind
from combat.rounding import MAX_AMOUNT
from combat.ticks import TICK_SECONDS
from protocol.values import MAX_COORDINATE, Flag, Name, Position

MAX_SECONDS = 365 * 24 * 3600


def _number_as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _whole_real_as_int(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


AS_TEXT = BeforeValidator(_number_as_text)
_AS_INT = BeforeValidator(_whole_real_as_int)

Id = Annotated[Name, AS_TEXT]
FormulaText = Annotated[str, Field(strict=True), AS_TEXT]
Real = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Amount = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=MAX_AMOUNT)]
Metres = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=4 * MAX_COORDINATE)]
Seconds = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=MAX_SECONDS)]
Interval = Annotated[float, Field(strict=True, ge=TICK_SECONDS, le=MAX_SECONDS)]
Whole = Annotated[int, Field(strict=True, ge=0, le=MAX_AMOUNT), _AS_INT]
Count = Annotated[int, Field(strict=True, ge=1, le=10_000), _AS_INT]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            known = cls.model_fields
            return {k: v for k, v in data.items() if v is not None or k not in known}
        return {} if data is None else data


class HateOptions(Record):
    initial: Whole = 100
    cap: Annotated[int, Field(strict=True, ge=2, le=MAX_AMOUNT), _AS_INT] = 65535
    table_size: Count = 20
    when_full: Literal["refuse", "replace_lowest"] = "refuse"
    switch_percent: Annotated[float, Field(strict=True, ge=100, le=MAX_AMOUNT)] = 110
    switch_against: Literal["second", "current"] = "second"
    idle_seconds: Interval = 10
    return_seconds: Seconds = 30


class Rules(Record):
    linger_seconds: Seconds = 0
    hate: HateOptions = Field(default_factory=HateOptions)


class Faction(Record):
    hostile: list[Id] = Field(default_factory=list)


class Stat(Record):
    grants: dict[Id, Real] = Field(default_factory=dict)


class Modifier(Record):
    to: Id
    add: Real = 0
    percent: Real = 0


class Item(Record):
    modifiers: list[Modifier] = Field(default_factory=list)


class Effect(Record):
    damage: FormulaText | None = None
    school: School = "physical"
    heal: FormulaText | None = None
    buff: Id | None = None
    reduce_hate: FormulaText | None = None
    drop_hate: Literal[True] | None = None
    furious_taunt: Literal[True] | None = None
    call_help: Metres | None = None
    rally: Literal[True] | None = None

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        if len(self.model_fields_set - {"school"}) != 1:
            verbs = ", ".join(key for key in Effect.model_fields if key != "school")
            raise ValueError(f"an effect has exactly one of {verbs}")
        if "school" in self.model_fields_set and self.damage is None:
            raise ValueError("only damage has a school")
        return self


class Buff(Record):
    duration: Interval | None = None
    max_stacks: Count = 1
    modifiers: list[Modifier] = Field(default_factory=list)
    period: Interval | None = None
    effects: list[Effect] = Field(default_factory=list)
    hidden: Flag = False
    shield: Whole = 0
    reflect_percent: Amount = 0
    extra_damage_percent: Amount = 0
    control: Control | None = None

    @model_validator(mode="after")
    def _effects_need_a_period(self) -> Self:
        if self.effects and self.period is None:
            raise ValueError("a buff's effects run each period, so it needs a 'period'")
        return self


class Skill(Record):
    targets: Targets = "enemy"
    range: Metres = 30
    cast_time: Seconds = 0
    cooldown: Seconds = 0
    cost: Amount = 0
    hate: Amount = 0
    effects: list[Effect] = Field(default_factory=list)


class UnitOptions(Record):
    level: Count = 1
    stats: dict[Id, Real] = Field(default_factory=dict)
    growth: dict[Id, Real] = Field(default_factory=dict)
    equipment: list[Id] = Field(default_factory=list)
    skills: list[Id] = Field(default_factory=list)
    aggressive: Flag = False
    sight: Metres = 10
    leash: Metres = 40
    answers_help: Flag = True
    respawn: Seconds = 30
    hate: HateOptions = HateOptions()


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


class ContentFile(Record):
    format: Literal[1] = 1
    rules: Rules = Field(default_factory=Rules)
    factions: dict[Id, Faction] = Field(default_factory=dict)
    stats: dict[Id, Stat] = Field(default_factory=dict)
    units: dict[Id, Unit] = Field(default_factory=dict)
    items: dict[Id, Item] = Field(default_factory=dict)
    buffs: dict[Id, Buff] = Field(default_factory=dict)
    skills: dict[Id, Skill] = Field(default_factory=dict)
    zones: dict[Id, Zone] = Field(default_factory=dict)
