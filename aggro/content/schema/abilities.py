"""The format of skills, buffs and behaviour trees."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from aggro.content.schema.fields import (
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
    key,
    required,
)
from combat.definitions import Control, Targets, TriggerEvent
from combat.modifiers import School, Stacking
from combat.trees.agent import ALLY_SELECTORS, Selector
from combat.trees.nodes import TreeEvent
from protocol.values import Flag, Position

FOREVER = 0


class Modifier(Record):
    """A change to a stat or a passing value (N1)."""

    to: Id = required("`STAT`, `STAT.base`, `STAT.bonus`, or a passing value of N4.")
    add: ByLevel[Real] = key(0, "Added before the percentages.")
    percent: ByLevel[Real] = key(0, "A rise, or below 0 a fall.")
    stacking: Stacking = key(
        "sum",
        "`multiply` makes its percentage a factor of its own. Of a group's `strongest` "
        "modifiers, only the largest rise and the largest fall count.",
    )
    school: School | None = key(None, "Only this school; for `damage_dealt` and `damage_taken`.")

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
    """One thing that a skill, a period or a trigger does. It has one of the keys down to `custom`,
    and that key's options.
    """

    damage: ByLevel[FormulaText] | None = key(None, "Deals damage.")
    heal: ByLevel[FormulaText] | None = key(None, "Restores health.")
    buff: Id | None = key(None, "Applies a buff.")
    dispel: OneOrList[Id] | None = key(None, "Removes buffs with any of these tags, newest first.")
    interrupt: Literal[True] | None = key(None, "Ends the target's cast and stages.")
    resurrect: Annotated[float, Field(strict=True, ge=1, le=100)] | None = key(
        None, "Raises a `dead_ally` with this percentage of health and mana."
    )
    reduce_hate: ByLevel[FormulaText] | None = key(
        None,
        "Lowers the caster's hate with the target, or with every hater when cast on oneself (H13).",
    )
    taunt: ByLevel[Interval] | None = key(
        None, "Matches the top value, and forces the target for this long."
    )
    furious_taunt: Literal[True] | None = key(
        None, "Retargets, and removes all but the target (H19)."
    )
    drop_hate: Literal[True] | None = key(None, "The caster leaves every hate table (H19).")
    call_help: Metres | None = key(None, "The caster calls for help within this radius (H11).")
    rally: Literal[True] | None = key(None, "The caster rallies its team (H12).")
    fixate: ByLevel[Interval] | None = key(None, "The caster keeps to the target for this long.")
    redirect_hate: ByLevel[Percent] | None = key(
        None, "This percentage of the caster's hate goes to the ally, for `duration`."
    )
    dash: Speed | None = key(
        None, "The caster rushes at this speed to the point, or to 1 m from the target."
    )
    summon: Id | None = key(
        None, "Brings this unit, in the caster's faction, around the caster or the point."
    )
    custom: Id | None = key(None, "Runs the game's own effect of this name.")

    school: School = key("physical", "For `damage`.")
    on: Literal["target", "caster"] = key(
        "target", "Who gets a `damage`, `heal`, `buff`, `dispel`, `reduce_hate` or `custom`."
    )
    count: ByLevel[Count] | None = key(
        None, "How many to `summon` (otherwise one), or to `dispel` (otherwise all)."
    )
    duration: ByLevel[Interval] | None = key(
        None, "For `redirect_hate`, and for a `summon` that should not stay."
    )
    pet: Flag = key(False, "Whether the summon follows and helps its owner.")
    arguments: dict[str, Any] = key(dict, "The arguments of `custom`.", alias="with")

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        if self.only_verb("an effect", _EFFECTS, ()) == "redirect_hate" and not self.duration:
            raise ValueError("redirect_hate needs a 'duration'")
        return self


class Area(Record):
    """Who is caught, hidden or not. It has one of `circle`, `cone` and `line`."""

    circle: ByLevel[Metres] | None = key(None, "The radius, around the target or the point.")
    cone: ByLevel[Metres] | None = key(
        None, "The length, from the caster towards the target; for `self`, the way it faces."
    )
    line: ByLevel[Metres] | None = key(None, "The same.")
    angle: Annotated[float, Field(strict=True, gt=0, le=360)] = key(
        90, "The cone's whole angle, in degrees."
    )
    width: Metres = key(2, "The line's width.")
    affects: Literal["enemy", "ally"] | None = key(
        None, "Otherwise enemies, or allies for a skill aimed at allies."
    )
    max_targets: ByLevel[Count] | None = key(None, "The target first, and then the nearest.")
    falloff: Percent = key(
        0, "The percentage of damage and healing lost from each unit to the next."
    )

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        shapes = {"circle": (), "cone": ("angle",), "line": ("width",)}
        self.only_verb("an area", shapes, ("affects", "max_targets", "falloff"))
        return self


class Trigger(Record):
    """A buff's reaction."""

    on: TriggerEvent = required("What sets it off.")
    at: Literal["other", "self"] | None = key(
        None, "Otherwise the other unit, but for `kill` the bearer."
    )
    chance: ByLevel[Percent] = key(100, "A percentage.")
    cooldown: ByLevel[Seconds] = key(0, "The least time between two firings.")
    area: Area | None = key(None, "Around that unit.")
    effects: Several[Effect] = required("What it does.")


class Aura(Record):
    """A buff that others have for as long as they are near the bearer."""

    buff: Id = required("The buff that they get.")
    radius: ByLevel[Metres] = required("How near.")
    affects: Literal["enemy", "ally"] = key("ally", "Allies include the bearer.")


class Buff(Record):
    """Something that stays on a unit (N9)."""

    duration: ByLevel[Interval] | None = key(None, "Otherwise until it is removed.")
    max_stacks: ByLevel[Count] = key(
        1, "Each stack counts its modifiers, ticks, shield and percentages once more."
    )
    modifiers: list[Modifier] = key(list, "What it changes.")
    period: ByLevel[Interval] | None = key(None, "The time between ticks.")
    effects: list[Effect] = key(list, "What each tick does to the bearer.")
    hidden: Flag = key(
        False, "Blocks sight and hostile targeting. Only its own faction sees the bearer."
    )
    shield: ByLevel[Whole] = key(0, "Damage to absorb. The buff ends when it is used up.")
    reflect_percent: ByLevel[Amount] = key(0, "The share of damage taken that goes back (N5).")
    extra_damage_percent: ByLevel[Amount] = key(
        0, "The share of damage dealt that is dealt again (N5)."
    )
    control: Control | None = key(
        None, "It counts as a tag too. A slow also needs a `move_speed` modifier."
    )
    tags: list[Id] = key(list, "Any words, for `dispel` and `immune`.")
    immune: list[Id] = key(
        list, "Tags that it removes and keeps out; also `taunt` and `interrupt`."
    )
    ends_on: list[Literal["attack", "hurt"]] = key(
        list, "When the bearer swings or casts at enemies, or takes damage."
    )
    aura: Aura | None = key(None, "What it gives to those nearby.")
    triggers: list[Trigger] = key(list, "How it reacts.")

    @model_validator(mode="after")
    def _effects_need_a_period(self) -> Self:
        if self.effects and self.period is None:
            raise ValueError("a buff's effects run each period, so it needs a 'period'")
        return self


class Phase(Record):
    """A stage of a fight. Each but the first begins with `below` or `when`, and aborts the one
    before.
    """

    name: Id = required("What clients and operators are told.")
    below: Percent | None = key(None, "Begins below this percentage of health.")
    when: FormulaText | None = key(None, "Begins when this holds.")
    do: list[Node] = key(list, "Nodes that run side by side.")


_NODES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("sequence", "selector", "parallel", "race", "phases", "tree"), ()),
    "random": ("weights",),
    **dict.fromkeys(("if", "wait", "wait_until", "wait_for", "set"), ()),
    **dict.fromkeys(("cast", "close_in", "back_off"), ("target",)),
    "attack": ("chase",),
    "stop": (),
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


Repeats = Annotated[
    int,
    BeforeValidator(_forever_as_number),
    WithJsonSchema(
        {"anyOf": [{"type": "integer", "minimum": 1}, {"const": "forever", "type": "string"}]}
    ),
]


class Node(Record):
    """A step of a behaviour tree, which succeeds or fails. It has one of the keys down to
    `custom`, and that key's options. Any node takes the keys from `while` on.
    """

    sequence: Several[Node] | None = key(None, "Runs each in turn, until one fails.")
    selector: Several[Node] | None = key(None, "Runs each in turn, until one succeeds.")
    parallel: Several[Node] | None = key(None, "Runs all to their end, and succeeds if all do.")
    race: Several[Node] | None = key(None, "Runs all, and ends with the first to end.")
    random: Several[Node] | None = key(None, "Runs one.")
    phases: Several[Phase] | None = key(None, "Runs each until the next begins.")
    tree: Id | None = key(None, "Runs a node from the `trees` section.")
    condition: FormulaText | None = key(None, "Succeeds unless this is 0.", alias="if")
    wait: Seconds | None = key(None, "Waits this long.")
    wait_until: FormulaText | None = key(None, "Waits until this holds.")
    wait_for: TreeEvent | None = key(None, "Waits for this to happen, or to change.")
    set: dict[Id, FormulaText] | None = key(None, "Writes to the unit's blackboard.")
    cast: Id | None = key(
        None,
        "Waits until the unit is free, and casts by the usual rules. Fails if it is refused or "
        "interrupted.",
    )
    effects: Several[Effect] | None = key(None, "Runs effects at once, at no cost.")
    move_to: Position | None = key(None, "Walks there, and does not swing meanwhile.")
    patrol: Annotated[list[Position], Field(min_length=2)] | None = key(
        None, "Walks this route for ever. As a line of `ai`, it runs between fights."
    )
    flee: Interval | None = key(None, "Runs from its target for this long.")
    close_in: Metres | None = key(
        None, "Follows its target until it is this near. Fails if it already is."
    )
    back_off: Metres | None = key(
        None, "Walks to this far from where its target stands. Fails if it already is."
    )
    attack: Selector | None = key(
        None, "A player takes this enemy as its target, and swings at it from then on."
    )
    stop: Literal[True] | None = key(None, "A player drops its target, its cast and its walk.")
    call_help: Metres | None = key(None, "Short for that effect.")
    rally: Literal[True] | None = key(None, "Short for that effect.")
    summon: Id | None = key(None, "Short for that effect.")
    fixate: Interval | None = key(None, "Short for that effect, on a `random` target.")
    custom: Id | None = key(None, "Runs the game's own node of this name.")

    weights: list[Annotated[float, Field(strict=True, gt=0, le=10**9)]] | None = key(
        None, "For `random`: one for each choice."
    )
    target: Selector | None = key(
        None, "For `cast`, `effects`, `close_in`, `back_off` and `fixate`."
    )
    chase: Flag = key(True, "For `attack`: whether it walks after the target.")
    range: Metres = key(30, "For `effects`: how far it looks for a target.")
    area: Area | None = key(None, "For `effects`.")
    speed: Speed | None = key(None, "For `effects`: makes them a projectile.")
    pause: Seconds = key(0, "For `patrol`: the wait at each point.")
    count: Count = key(1, "For `summon`.")
    arguments: dict[str, Any] = key(dict, "The arguments of `custom`.", alias="with")

    guard: FormulaText | None = key(
        None, "Fails, and aborts the node, as soon as this does not hold.", alias="while"
    )
    when: FormulaText | None = key(None, "Waits until this holds, and then runs once.")
    below: Percent | None = key(
        None, "Waits until health is below this percentage, and then runs once."
    )
    every: Interval | None = key(
        None, "Runs on this beat. A beat that comes while it is running is left out."
    )
    first: Seconds | None = key(None, "The wait before the first beat; otherwise one interval.")
    repeat: Repeats | None = key(
        None,
        "Runs this many times whatever the outcome, at most once a tick. After an instant "
        "failure it waits for an event, a cooldown or a second (half for a player).",
    )
    cooldown: Interval | None = key(None, "Fails for this long after a success.")

    @property
    def verb(self) -> str:
        return self.only_verb("a node", _NODES, _DECORATORS)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.verb == "random" and self.weights and len(self.weights) != len(self.random or ()):
            raise ValueError("'weights' needs one number for each choice")
        if self.first is not None and self.every is None:
            raise ValueError("'first' goes only with 'every'")
        if self.attack in ALLY_SELECTORS:
            raise ValueError(f"'attack' takes an enemy, and {self.attack} is an ally")
        return self


class Channel(Record):
    """A cast that runs its effects at the end of each period."""

    duration: ByLevel[Interval] = required("How long it lasts.")
    period: ByLevel[Interval] = required("The time between pulses.")


class Skill(Record):
    """Something that a unit can cast."""

    targets: Targets = key("enemy", "`ally` includes the caster.")
    range: ByLevel[Metres] = key(30, "How far it reaches.")
    cast_time: ByLevel[Seconds] = key(0, "The wait before it takes effect.")
    charge: ByLevel[Seconds] = key(
        0, "The longest that it can be held. It fires on `release`, or then."
    )
    channel: Channel | None = key(None, "Makes it a channel.")
    cooldown: ByLevel[Seconds] = key(0, "The wait before it can be cast again.")
    global_cooldown: Flag = key(True, "Whether it starts and waits for `rules.global_cooldown`.")
    cost: ByLevel[Amount] = key(0, "Mana.")
    hate: ByLevel[Amount] = key(0, "Its own hate. With no effects, the skill is a plain taunt.")
    area: Area | None = key(None, "Makes it affect many.")
    speed: Speed | None = key(None, "Makes it a projectile, in metres a second.")
    effects: list[Effect] = key(list, "They run in the order written.")
    stages: list[Node] = key(list, "Nodes that run one after another, after the effects.")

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
