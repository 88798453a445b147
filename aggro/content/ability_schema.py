"""The format of skills, buffs and behaviour trees."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from aggro.content.fields import (
    Amount,
    ByLevel,
    Count,
    FormulaText,
    Id,
    Interval,
    Metres,
    OneOrList,
    Percent,
    Real,
    Record,
    Seconds,
    Several,
    Speed,
    Whole,
)
from combat.definitions import Control, Targets, TriggerEvent
from combat.modifiers import School, Stacking
from combat.tree import TreeEvent
from combat.tree_agent import Selector
from protocol.values import Flag, Position

FOREVER = 0


class Modifier(Record):
    to: Id
    add: ByLevel[Real] = 0
    percent: ByLevel[Real] = 0
    stacking: Stacking = "sum"
    school: School | None = None

    @model_validator(mode="after")
    def _school_is_for_damage(self) -> Self:
        if self.school and self.to not in ("damage_dealt", "damage_taken"):
            raise ValueError("only damage_dealt and damage_taken can be filtered by school")
        return self


_ON_TARGET: dict[str, tuple[str, ...]] = {
    "damage": ("on", "school"),
    **dict.fromkeys(("heal", "buff", "reduce_hate"), ("on",)),
    "dispel": ("on", "count"),
    "custom": ("on", "with"),
    **dict.fromkeys(("interrupt", "resurrect", "taunt", "furious_taunt"), ()),
}
_EFFECTS: dict[str, tuple[str, ...]] = {
    **_ON_TARGET,
    **dict.fromkeys(("drop_hate", "call_help", "rally", "fixate", "dash"), ()),
    "redirect_hate": ("duration",),
    "summon": ("count", "duration", "pet"),
}


class Effect(Record):
    damage: ByLevel[FormulaText] | None = None
    heal: ByLevel[FormulaText] | None = None
    buff: Id | None = None
    dispel: OneOrList[Id] | None = None
    interrupt: Literal[True] | None = None
    resurrect: Annotated[float, Field(strict=True, ge=1, le=100)] | None = None
    reduce_hate: ByLevel[FormulaText] | None = None
    taunt: ByLevel[Interval] | None = None
    furious_taunt: Literal[True] | None = None
    drop_hate: Literal[True] | None = None
    call_help: Metres | None = None
    rally: Literal[True] | None = None
    fixate: ByLevel[Interval] | None = None
    redirect_hate: ByLevel[Percent] | None = None
    dash: Speed | None = None
    summon: Id | None = None
    custom: Id | None = None

    school: School = "physical"
    on: Literal["target", "caster"] = "target"
    count: ByLevel[Count] | None = None
    duration: ByLevel[Interval] | None = None
    pet: Flag = False
    arguments: dict[str, Any] = Field(default_factory=dict, alias="with")

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        if self.only_verb("an effect", _EFFECTS, ()) == "redirect_hate" and not self.duration:
            raise ValueError("redirect_hate needs a 'duration'")
        return self


class Area(Record):
    circle: ByLevel[Metres] | None = None
    cone: ByLevel[Metres] | None = None
    line: ByLevel[Metres] | None = None
    angle: Annotated[float, Field(strict=True, gt=0, le=360)] = 90
    width: Metres = 2
    affects: Literal["enemy", "ally"] | None = None
    max_targets: ByLevel[Count] | None = None
    falloff: Percent = 0

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        shapes = {"circle": (), "cone": ("angle",), "line": ("width",)}
        self.only_verb("an area", shapes, ("affects", "max_targets", "falloff"))
        return self


class Trigger(Record):
    on: TriggerEvent
    at: Literal["other", "self"] | None = None
    chance: ByLevel[Percent] = 100
    cooldown: ByLevel[Seconds] = 0
    area: Area | None = None
    effects: Several[Effect]


class Aura(Record):
    buff: Id
    radius: ByLevel[Metres]
    affects: Literal["enemy", "ally"] = "ally"


class Buff(Record):
    duration: ByLevel[Interval] | None = None
    max_stacks: ByLevel[Count] = 1
    modifiers: list[Modifier] = Field(default_factory=list)
    period: ByLevel[Interval] | None = None
    effects: list[Effect] = Field(default_factory=list)
    hidden: Flag = False
    shield: ByLevel[Whole] = 0
    reflect_percent: ByLevel[Amount] = 0
    extra_damage_percent: ByLevel[Amount] = 0
    control: Control | None = None
    tags: list[Id] = Field(default_factory=list)
    immune: list[Id] = Field(default_factory=list)
    ends_on: list[Literal["attack", "hurt"]] = Field(default_factory=list)
    aura: Aura | None = None
    triggers: list[Trigger] = Field(default_factory=list)

    @model_validator(mode="after")
    def _effects_need_a_period(self) -> Self:
        if self.effects and self.period is None:
            raise ValueError("a buff's effects run each period, so it needs a 'period'")
        return self


class Phase(Record):
    name: Id
    below: Percent | None = None
    when: FormulaText | None = None
    do: list[Node] = Field(default_factory=list)


_NODES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("sequence", "selector", "parallel", "race", "phases", "tree"), ()),
    "random": ("weights",),
    **dict.fromkeys(("if", "wait", "wait_until", "wait_for", "set"), ()),
    "cast": ("target",),
    "effects": ("target", "range", "area", "speed"),
    **dict.fromkeys(("move_to", "flee", "call_help", "rally"), ()),
    "patrol": ("pause",),
    "summon": ("count",),
    "fixate": ("target",),
    "custom": ("with",),
}
_DECORATORS = ("while", "when", "below", "every", "first", "repeat", "cooldown")


def _forever_as_number(value: object) -> object:
    if value == "forever":
        return FOREVER
    if type(value) is not int or not 1 <= value <= 10_000:
        raise ValueError("should be 'forever' or a whole number from 1 to 10000")
    return value


class Node(Record):
    sequence: Several[Node] | None = None
    selector: Several[Node] | None = None
    parallel: Several[Node] | None = None
    race: Several[Node] | None = None
    random: Several[Node] | None = None
    phases: Several[Phase] | None = None
    tree: Id | None = None
    condition: FormulaText | None = Field(default=None, alias="if")
    wait: Seconds | None = None
    wait_until: FormulaText | None = None
    wait_for: TreeEvent | None = None
    set: dict[Id, FormulaText] | None = None
    cast: Id | None = None
    effects: Several[Effect] | None = None
    move_to: Position | None = None
    patrol: Annotated[list[Position], Field(min_length=2)] | None = None
    flee: Interval | None = None
    call_help: Metres | None = None
    rally: Literal[True] | None = None
    summon: Id | None = None
    fixate: Interval | None = None
    custom: Id | None = None

    weights: list[Annotated[float, Field(strict=True, gt=0, le=10**9)]] | None = None
    target: Selector | None = None
    range: Metres = 30
    area: Area | None = None
    speed: Speed | None = None
    pause: Seconds = 0
    count: Count = 1
    arguments: dict[str, Any] = Field(default_factory=dict, alias="with")

    guard: FormulaText | None = Field(default=None, alias="while")
    when: FormulaText | None = None
    below: Percent | None = None
    every: Interval | None = None
    first: Seconds | None = None
    repeat: Annotated[int, BeforeValidator(_forever_as_number)] | None = None
    cooldown: Interval | None = None

    @property
    def verb(self) -> str:
        return self.only_verb("a node", _NODES, _DECORATORS)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.verb == "random" and self.weights and len(self.weights) != len(self.random or ()):
            raise ValueError("'weights' needs one number for each choice")
        if self.first is not None and self.every is None:
            raise ValueError("'first' goes only with 'every'")
        return self


class Channel(Record):
    duration: ByLevel[Interval]
    period: ByLevel[Interval]


class Skill(Record):
    targets: Targets = "enemy"
    range: ByLevel[Metres] = 30
    cast_time: ByLevel[Seconds] = 0
    charge: ByLevel[Seconds] = 0
    channel: Channel | None = None
    cooldown: ByLevel[Seconds] = 0
    global_cooldown: Flag = True
    cost: ByLevel[Amount] = 0
    hate: ByLevel[Amount] = 0
    area: Area | None = None
    speed: Speed | None = None
    effects: list[Effect] = Field(default_factory=list)
    stages: list[Node] = Field(default_factory=list)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.cast_time and self.charge:
            raise ValueError("a skill has a 'cast_time' or a 'charge', not both")
        if any(each.resurrect for each in self.effects) and self.targets != "dead_ally":
            raise ValueError("resurrect needs 'targets: dead_ally'")
        if any(each.redirect_hate for each in self.effects) and self.targets != "ally":
            raise ValueError("redirect_hate needs 'targets: ally'")
        needs_unit = (e.on == "target" and e.given()[0] in _ON_TARGET for e in self.effects)
        if self.targets == "ground" and self.area is None and any(needs_unit):
            raise ValueError("a skill aimed at the ground needs an 'area' to affect anybody")
        return self
