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
    OneOrList,
    Percent,
    Record,
    Speed,
    key,
)
from combat import effects
from combat.formula import Formula
from combat.modifiers import School
from protocol.values import Flag

Arguments = tuple[Any, ...]


class Reader(Protocol):
    """One written effect at one skill level. Each method checks what it returns."""

    written: Effect

    def number(self) -> float: ...
    def ticks(self) -> int: ...
    def formula(self) -> Formula: ...
    def tags(self) -> frozenset[str]: ...
    def count(self) -> int | None: ...
    def duration(self) -> int | None: ...
    def buff(self) -> Arguments: ...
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
) -> Any:
    field = key(None, description)
    field.metadata.append(Verb(record, arguments, tuple(options.split())))
    return field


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
    ignores_walls: Flag = key(False, "Whether it catches those whom its origin cannot see (T6).")

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        shapes = {"circle": (), "cone": ("angle",), "line": ("width",)}
        self.only_verb("an area", shapes, ("affects", "max_targets", "falloff", "ignores_walls"))
        return self


class Effect(Record):
    """One thing that a skill, a period or a trigger does. It has one of the keys down to `custom`,
    and that key's options.
    """

    damage: ByLevel[FormulaText] | None = verb(
        "Deals damage.", effects.Damage, lambda e: (e.formula(), e.written.school), "on school"
    )
    heal: ByLevel[FormulaText] | None = verb(
        "Restores health.", effects.Heal, lambda e: (e.formula(),), "on"
    )
    buff: Id | None = verb("Applies a buff.", effects.ApplyBuff, lambda e: e.buff(), "on")
    dispel: OneOrList[Id] | None = verb(
        "Removes buffs with any of these tags, newest first.",
        effects.Dispel,
        lambda e: (e.tags(), e.count()),
        "on count",
    )
    interrupt: Literal[True] | None = verb(
        "Ends the target's cast and stages.",
        effects.Interrupt,
    )
    resurrect: Annotated[float, Field(strict=True, ge=1, le=100)] | None = verb(
        "Raises a `dead_ally` with this percentage of health and mana.",
        effects.Resurrect,
        lambda e: (e.number(),),
    )
    reduce_hate: ByLevel[FormulaText] | None = verb(
        "Lowers the caster's hate with the target, or with every hater when cast on oneself (H13).",
        effects.ReduceHate,
        lambda e: (e.formula(),),
        "on",
    )
    taunt: ByLevel[Interval] | None = verb(
        "Matches the top value, and forces the target for this long.",
        effects.TimedTaunt,
        lambda e: (e.ticks(),),
    )
    furious_taunt: Literal[True] | None = verb(
        "Retargets, and removes all but the target (H19).",
        effects.FuriousTaunt,
    )
    drop_hate: Literal[True] | None = verb(
        "The caster leaves every hate table (H19).",
        effects.DropHate,
    )
    call_help: Metres | None = verb(
        "The caster calls for help within this radius (H11).",
        effects.CallHelp,
        lambda e: (e.number(),),
    )
    rally: Literal[True] | None = verb(
        "The caster rallies its team (H12).",
        effects.RallyTeam,
    )
    fixate: ByLevel[Interval] | None = verb(
        "The caster keeps to the target for this long.", effects.Fixate, lambda e: (e.ticks(),)
    )
    redirect_hate: ByLevel[Percent] | None = verb(
        "This percentage of the caster's hate goes to the ally, for `duration`.",
        effects.RedirectHate,
        lambda e: (e.number(), e.duration()),
        "duration",
    )
    dash: Speed | None = verb(
        "The caster rushes at this speed to the point, or to 1 m from the target.",
        effects.Dash,
        lambda e: (e.number(),),
    )
    summon: Id | None = verb(
        "Brings this unit, in the caster's faction, around the caster or the point.",
        effects.Summon,
        lambda e: e.summon(),
        "count duration pet",
    )
    custom: Id | None = verb(
        "Runs the game's own effect of this name.",
        effects.CustomEffect,
        lambda e: e.custom(),
        "on with",
    )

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

    @property
    def verb(self) -> Verb:
        return VERBS[self.given()[0]]

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        if self.only_verb("an effect", _OPTIONS, ()) == "redirect_hate" and not self.duration:
            raise ValueError("redirect_hate needs a 'duration'")
        return self


VERBS = {
    name: each
    for name, field in Effect.model_fields.items()
    for each in field.metadata
    if isinstance(each, Verb)
}
_OPTIONS = {name: each.options for name, each in VERBS.items()}
