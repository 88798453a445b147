"""The format of behaviour trees."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from aggro.content.schema.effects import Area, Effect
from aggro.content.schema.fields import (
    AS_TEXT,
    Count,
    FormulaText,
    Id,
    Interval,
    Metres,
    Percent,
    Record,
    Seconds,
    Several,
    Speed,
    key,
    required,
)
from combat.trees.agent import ALLY_SELECTORS, Selector
from combat.trees.base import TreeEvent
from protocol.values import Flag, Position

FOREVER = 0

Announcement = Annotated[str, Field(strict=True, min_length=1, max_length=500), AS_TEXT]


class Phase(Record):
    """A stage of a fight. Each but the first begins with `below` or `when`, and aborts the one
    before.
    """

    name: Id = required("What clients and operators are told.")
    below: Percent | None = key(None, "Begins below this percentage of health.")
    when: FormulaText | None = key(None, "Begins when this holds.")
    do: list[Node] = key(list, "Nodes that run side by side.")


_CHOICE = ("target", "where", "best")
_NODES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("sequence", "selector", "parallel", "race", "phases", "tree"), ()),
    "random": ("weights",),
    **dict.fromkeys(("if", "wait", "wait_until", "wait_for", "set"), ()),
    **dict.fromkeys(("cast", "close_in", "back_off"), _CHOICE),
    "attack": ("chase", "where", "best"),
    "stop": (),
    "effects": (*_CHOICE, "range", "area", "speed"),
    **dict.fromkeys(("move_to", "flee", "call_help", "rally"), ()),
    "patrol": ("pause",),
    "summon": ("count",),
    "fixate": _CHOICE,
    **dict.fromkeys(("announce", "open", "close", "win", "wipe"), ()),
    "spawn": ("at", "count"),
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
    announce: Announcement | None = key(
        None, "Says this to all who see the monster, or from an encounter to the whole zone."
    )
    open: Id | None = key(None, "Opens this door of the zone.")
    close: Id | None = key(None, "Shuts it.")
    spawn: Id | None = key(None, "An encounter makes monsters of this unit.")
    win: Literal[True] | None = key(None, "An encounter ends as won.")
    wipe: Literal[True] | None = key(None, "An encounter ends as wiped.")
    custom: Id | None = key(None, "Runs the game's own node of this name.")

    weights: list[Annotated[float, Field(strict=True, gt=0, le=10**9)]] | None = key(
        None, "For `random`: one for each choice."
    )
    target: Selector | None = key(
        None, "For `cast`, `effects`, `close_in`, `back_off` and `fixate`."
    )
    where: FormulaText | None = key(
        None, "With those or `attack`: only a unit for which this holds."
    )
    best: FormulaText | None = key(None, "The same: the unit for which this is highest.")
    chase: Flag = key(True, "For `attack`: whether it walks after the target.")
    range: Metres = key(30, "For `effects`: how far it looks for a target.")
    area: Area | None = key(None, "For `effects`.")
    speed: Speed | None = key(None, "For `effects`: makes them a projectile.")
    pause: Seconds = key(0, "For `patrol`: the wait at each point.")
    count: Count = key(1, "For `summon` and `spawn`.")
    at: Position | None = key(None, "For `spawn`; otherwise where the first living member stands.")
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

    @model_validator(mode="before")
    @classmethod
    def _bare_word(cls, data: Any) -> Any:
        return {data: True} if data in ("win", "wipe") else data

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
