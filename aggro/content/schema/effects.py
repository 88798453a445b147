"""The format of effects and areas. Each effect's key also says how its record is built."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import Field, model_validator

from aggro.content.schema.fields import (
    ByLevel,
    Count,
    FormulaText,
    Id,
    Interval,
    Metres,
    Number,
    OneOrList,
    Percent,
    Record,
    SchoolId,
    Several,
    Speed,
    key,
)
from combat import effects
from combat.space.areas import Affects, Shape
from protocol.values import Flag

Arguments = tuple[Any, ...]
# An id, with room for `cooldown.` before it.
Subject = Annotated[str, Field(strict=True, max_length=100)]


class Reader(Protocol):
    """One written effect at one skill level. Each method checks what it returns."""

    written: Effect

    def number(self, key: str | None = None) -> float: ...
    def ticks(self) -> int: ...
    def tags(self) -> frozenset[str]: ...
    def count(self) -> int | None: ...
    def duration(self) -> int | None: ...
    def damage(self) -> Arguments: ...
    def heal(self) -> Arguments: ...
    def buff(self) -> Arguments: ...
    def adjust(self) -> Arguments: ...
    def reduce_hate(self) -> Arguments: ...
    def field(self) -> Arguments: ...
    def group(self) -> Arguments: ...
    def summon(self) -> Arguments: ...
    def custom(self) -> Arguments: ...


@dataclass(frozen=True)
class Verb:
    """The key that says what an effect is: its record, that record's arguments, and its options."""

    record: type[effects.Effect]
    arguments: Callable[[Reader], Arguments]
    options: tuple[str, ...]


def verb(
    description: str,
    record: type[effects.Effect],
    arguments: Callable[[Reader], Arguments] = lambda _: (),
    options: str = "",
    **more: Any,
) -> Any:
    field = key(None, description, **more)
    field.metadata.append(Verb(record, arguments, tuple(options.split())))
    return field


_SHAPES: dict[Shape, tuple[str, ...]] = {
    "circle": ("inner",),
    "cone": ("inner", "turn", "angle"),
    "line": ("inner", "turn", "width"),
    "chain": (),
}


class Area(Record):
    """Who is caught, hidden or not. It has one of `circle`, `cone`, `line` and `chain`."""

    circle: Number[Metres] | None = key(None, "The radius, around the target or the point.")
    cone: Number[Metres] | None = key(
        None, "The length, from the caster towards the target; for `self`, the way it faces."
    )
    line: Number[Metres] | None = key(None, "The same.")
    chain: Number[Metres] | None = key(
        None, "The longest jump, from the target to the nearest unit not yet hit, and so on."
    )
    inner: Number[Metres] = key(0, "The radius of a hole around its origin.")
    turn: Number[Annotated[float, Field(strict=True, ge=-360, le=360)]] = key(
        0, "Degrees by which a cone or a line is turned, anticlockwise; 180 points behind."
    )
    angle: Number[Annotated[float, Field(strict=True, gt=0, le=360)]] = key(
        90, "The cone's whole angle, in degrees."
    )
    width: Number[Metres] = key(2, "The line's width.")
    affects: Affects | None = key(None, "Otherwise enemies, or allies for a skill aimed at allies.")
    where: FormulaText | None = key(None, "Only the units for which this holds.")
    best: FormulaText | None = key(None, "The units for which this is highest come first.")
    max_targets: Number[Count] | None = key(
        None, "Without `best`, the target comes first, and then the nearest."
    )
    falloff: Number[Percent] = key(
        0, "The percentage of damage and healing lost from each unit to the next."
    )
    ignores_walls: Flag = key(False, "Whether it also catches those out of sight of its origin.")

    @property
    def shape(self) -> Shape:
        return next(each for each in _SHAPES if getattr(self, each) is not None)

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        free = "affects", "where", "best", "max_targets", "falloff", "ignores_walls"
        self.only_verb("an area", {str(shape): keys for shape, keys in _SHAPES.items()}, free)
        return self


class Effect(Record):
    """One thing that a skill, a period, a trigger or a field does. It has one of the keys down to
    `custom`, and that key's options. Any effect takes `if` and `chance`.
    """

    damage: ByLevel[FormulaText] | None = verb(
        "Deals damage.", effects.Damage, lambda e: e.damage(), "on school"
    )
    heal: ByLevel[FormulaText] | None = verb(
        "Restores health.", effects.Heal, lambda e: e.heal(), "on"
    )
    buff: Id | None = verb("Applies a buff.", effects.ApplyBuff, lambda e: e.buff(), "on")
    dispel: OneOrList[Id] | None = verb(
        "Removes buffs with any of these tags, newest first.",
        effects.Dispel,
        lambda e: (e.tags(), e.count()),
        "on count",
    )
    interrupt: Literal[True] | None = verb("Ends the target's cast and stages.", effects.Interrupt)
    resurrect: Number[Annotated[float, Field(strict=True, ge=1, le=100)]] | None = verb(
        "Raises a `dead_ally` with this percentage of health and mana.",
        effects.Resurrect,
        lambda e: (e.number(),),
    )
    adjust: Subject | None = verb(
        "Changes `mana`, a resource, `cooldown.SKILL`, `cooldowns`, `stacks.BUFF` or `hate`.",
        effects.Adjust,
        lambda e: e.adjust(),
        "on add percent set",
    )
    reduce_hate: ByLevel[FormulaText] | None = verb(
        "Lowers the caster's hate with the target, or with every hater when cast on oneself (H13).",
        effects.Adjust,
        lambda e: e.reduce_hate(),
        "on",
    )
    taunt: Number[Interval] | None = verb(
        "Matches the top value, and forces the target for this long.",
        effects.TimedTaunt,
        lambda e: (e.ticks(),),
    )
    furious_taunt: Literal[True] | None = verb(
        "Retargets, and removes all but the target (H19).", effects.FuriousTaunt
    )
    push: Number[Metres] | None = verb(
        "Moves the target this far from the caster, or from the centre of a ground area.",
        effects.Push,
        lambda e: (e.number(), e.number("speed")),
        "speed",
    )
    pull: Number[Metres] | None = verb(
        "Moves the target up to this far the other way, and stops 1 m short.",
        effects.Pull,
        lambda e: (e.number(), e.number("speed")),
        "speed",
    )
    field: Id | None = verb(
        "Puts a field at the point or the target, or sends a moving one that way.",
        effects.PlaceField,
        lambda e: e.field(),
        "on",
    )
    drop_hate: Literal[True] | None = verb(
        "The caster leaves every hate table (H19).", effects.DropHate
    )
    call_help: Number[Metres] | None = verb(
        "The caster calls for help within this radius (H11).",
        effects.CallHelp,
        lambda e: (e.number(),),
    )
    rally: Literal[True] | None = verb("The caster rallies its team (H12).", effects.RallyTeam)
    fixate: Number[Interval] | None = verb(
        "The caster keeps to the target for this long.", effects.Fixate, lambda e: (e.ticks(),)
    )
    redirect_hate: Number[Percent] | None = verb(
        "This percentage of the caster's hate goes to the ally, for `duration`.",
        effects.RedirectHate,
        lambda e: (e.number(), e.duration()),
        "duration",
    )
    dash: Number[Speed] | None = verb(
        "The caster rushes at this speed to the point, or to 1 m from the target.",
        effects.Dash,
        lambda e: (e.number(),),
    )
    blink: Number[Metres] | None = verb(
        "The caster moves at once towards the point or the target, at most this far.",
        effects.Blink,
        lambda e: (e.number(),),
    )
    summon: Id | None = verb(
        "Brings this unit, in the caster's faction, around the caster or the point.",
        effects.Summon,
        lambda e: e.summon(),
        "count duration pet",
    )
    group: Several[Effect] | None = verb(
        "A nested list, for the unit in hand, or with `area` for each unit in that.",
        effects.Group,
        lambda e: e.group(),
        "on area",
        alias="effects",
    )
    custom: Id | None = verb(
        "Runs the game's own effect of this name.",
        effects.CustomEffect,
        lambda e: e.custom(),
        "on with",
    )

    condition: FormulaText | None = key(None, "It happens unless this is 0.", alias="if")
    chance: Number[Percent] = key(100, "The percentage of times that it happens.")
    on: Literal["target", "caster"] = key("target", "Who gets it, where there is a choice.")
    school: SchoolId = key(
        "physical", "For `damage`: `physical`, `magic`, `pure` or the game's own."
    )
    area: Area | None = key(None, "For `effects`.")
    add: ByLevel[FormulaText] | None = key(None, "For `adjust`: a rise, or below 0 a fall.")
    percent: ByLevel[FormulaText] | None = key(
        None, "For `adjust`: the same, of the present value."
    )
    set: ByLevel[FormulaText] | None = key(None, "For `adjust`: the new value.")
    speed: Number[Speed] = key(20, "For `push` and `pull`, in metres a second.")
    count: Number[Count] | None = key(
        None, "How many to `summon` (otherwise one), or to `dispel` (otherwise all)."
    )
    duration: Number[Interval] | None = key(
        None, "For `redirect_hate`, and for a `summon` that should not stay."
    )
    pet: Flag = key(False, "Whether the summon follows and helps its owner.")
    arguments: dict[str, Any] = key(dict, "The arguments of `custom`.", alias="with")

    @property
    def verb(self) -> Verb:
        return VERBS[self.given()[0]]

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        name = self.only_verb("an effect", _OPTIONS, ("if", "chance"))
        if name == "redirect_hate" and not self.duration:
            raise ValueError("redirect_hate needs a 'duration'")
        if name == "adjust" and len({"add", "percent", "set"} & self.model_fields_set) != 1:
            raise ValueError("adjust needs exactly one of 'add', 'percent' and 'set'")
        return self


VERBS = {
    field.alias or name: each
    for name, field in Effect.model_fields.items()
    for each in field.metadata
    if isinstance(each, Verb)
}
_OPTIONS = {name: each.options for name, each in VERBS.items()}
