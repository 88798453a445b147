"""The format of skills, buffs and fields."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Tag, model_validator
from pydantic import Field as Bounds

from aggro.content.schema.display import Displayed
from aggro.content.schema.effects import Area, Effect
from aggro.content.schema.fields import (
    Amount,
    Count,
    FormulaText,
    Id,
    Interval,
    Metres,
    Number,
    Percent,
    Real,
    Record,
    SchoolId,
    Seconds,
    Several,
    Speed,
    Whole,
    key,
    required,
)
from aggro.content.schema.trees import Node
from combat.definitions import Targets, TriggerEvent
from combat.modifiers import Stacking
from combat.space.areas import Affects
from combat.states import Control, ListedState
from protocol.values import Flag

MAX_ALLY_RANGE = 200


class Modifier(Record):
    """A change to a stat or a passing value (N1)."""

    to: Id = required("`STAT`, `STAT.base`, `STAT.bonus`, or a passing value of N4.")
    add: Number[Real] = key(0, "Added before the percentages.")
    percent: Number[Real] = key(0, "A rise, or below 0 a fall.")
    stacking: Stacking = key(
        "sum",
        "`multiply` makes its percentage a factor of its own. Of a group's `strongest` "
        "modifiers, only the largest rise and the largest fall count.",
    )
    school: SchoolId | None = key(None, "Only this school; for `damage_dealt` and `damage_taken`.")

    @model_validator(mode="after")
    def _school_is_for_damage(self) -> Self:
        if self.school and self.to not in ("damage_dealt", "damage_taken"):
            raise ValueError("only damage_dealt and damage_taken can be filtered by school")
        return self


class Trigger(Record):
    """A buff's reaction."""

    on: TriggerEvent = required("What sets it off.")
    at: Literal["other", "self", "ally"] | None = key(
        None, "Otherwise the other unit, but for `kill`, `death` and `ally_death` the bearer."
    )
    condition: FormulaText | None = key(None, "It fires unless this is 0.", alias="if")
    skill: Id | None = key(None, "Only this skill sets it off.")
    uses: Number[Count] | None = key(None, "The buff ends when it has fired this often.")
    range: Annotated[Metres, Bounds(le=MAX_ALLY_RANGE)] = key(
        30, "For `ally_hurt` and `ally_death`: how near the ally has to be."
    )
    chance: Number[Percent] = key(100, "A percentage.")
    cooldown: Number[Seconds] = key(0, "The least time between two firings.")
    area: Area | None = key(None, "Around that unit.")
    effects: Several[Effect] = required("What it does.")

    @model_validator(mode="after")
    def _ally_keys_are_for_allies(self) -> Self:
        if not self.on.startswith("ally_") and (self.at == "ally" or "range" in self.given()):
            raise ValueError("'range' and 'at: ally' go only with ally_hurt and ally_death")
        return self


class Aura(Record):
    """A buff that others have for as long as they are near the bearer."""

    buff: Id = required("The buff that they get.")
    radius: Number[Metres] = required("How near.")
    affects: Affects = key("ally", "Allies include the bearer.")
    ignores_walls: Flag = key(False, "Whether it reaches those whom the bearer cannot see (T6).")


class Buff(Displayed):
    """Something that stays on a unit (N9)."""

    duration: Number[Interval] | None = key(None, "Otherwise until it is removed.")
    max_stacks: Number[Count] = key(
        1, "Each stack counts its modifiers, ticks, shield and percentages once more."
    )
    modifiers: list[Modifier] = key(list, "What it changes.")
    period: Number[Interval] | None = key(None, "The time between ticks.")
    effects: list[Effect] = key(list, "What each tick does to the bearer.")
    hidden: Flag = key(
        False, "Blocks sight and hostile targeting. Only its own faction sees the bearer."
    )
    shield: Number[Whole] = key(0, "Damage to absorb. The buff ends when it is used up.")
    reflect_percent: Number[Amount] = key(0, "The share of damage taken that goes back (N5).")
    extra_damage_percent: Number[Amount] = key(
        0, "The share of damage dealt that is dealt again (N5)."
    )
    control: Control | None = key(
        None, "It counts as a tag too. A slow also needs a `move_speed` modifier."
    )
    states: list[ListedState] = key(list, "What it makes of its bearer. Each counts as a tag too.")
    faction: Id | None = key(None, "The bearer belongs to this faction while the buff lasts.")
    keeps: list[Literal["death", "logout"]] = key(list, "What it outlasts.")
    tags: list[Id] = key(list, "Any words, for `dispel` and `immune`.")
    immune: list[Id] = key(
        list, "Tags that it removes and keeps out; also `taunt`, `interrupt` and `push`."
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


class Channel(Record):
    """A cast that runs its effects at the end of each period."""

    duration: Number[Interval] = required("How long it lasts.")
    period: Number[Interval] = required("The time between pulses.")


Cost = Annotated[
    Annotated[Number[Amount], Tag("<one>")] | Annotated[dict[Id, Number[Amount]], Tag("<pools>")],
    Discriminator(lambda value: "<pools>" if isinstance(value, dict) else "<one>"),
]


class Skill(Displayed):
    """Something that a unit can cast."""

    targets: Targets = key("enemy", "`ally` includes the caster.")
    range: Number[Metres] = key(30, "How far it reaches.")
    cast_time: Number[Seconds] = key(0, "The wait before it takes effect.")
    charge: Number[Seconds] = key(
        0, "The longest that it can be held. It fires on `release`, or then."
    )
    channel: Channel | None = key(None, "Makes it a channel.")
    cooldown: Number[Seconds] = key(0, "The wait before it can be cast again.")
    global_cooldown: Flag = key(True, "Whether it starts and waits for `rules.global_cooldown`.")
    charges: Number[Count] = key(1, "How many uses it stores. They come back one after another.")
    cooldown_group: Id | None = key(None, "Skills of one group share their cooldown and charges.")
    cost: Cost = key(0, "Mana, or the amount of each resource: `{rage: 30}`.")
    requires: FormulaText | None = key(None, "The cast is refused if this is 0.")
    hate: Number[Amount] = key(0, "Its own hate. With no effects, the skill is a plain taunt.")
    area: Area | None = key(None, "Makes it affect many.")
    aim: Literal["follow", "fixed"] = key(
        "follow", "With `fixed`, it goes where the target stood when the cast began."
    )
    speed: Number[Speed] | None = key(None, "Makes it a projectile, in metres a second.")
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
        return self


class Field(Displayed):
    """An area with a lifetime, which the `field` effect puts on the ground or sends flying."""

    area: Area = required("Its shape, and whom it affects. It cannot be a chain.")
    duration: Number[Interval] | None = key(None, "How long it lasts.")
    speed: Number[Speed] | None = key(None, "Makes it start at the caster, and fly its `range`.")
    range: Number[Metres] | None = key(None, "How far it flies.")
    on_enter: list[Effect] = key(list, "What it does to each unit, once, when they first meet.")
    hits: Number[Count] | None = key(None, "It ends when `on_enter` has run for this many units.")
    period: Number[Interval] | None = key(None, "The time between ticks.")
    effects: list[Effect] = key(list, "What each tick does to the units in it.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.area.chain is not None:
            raise ValueError("a field's area cannot be a chain")
        if (self.speed is None) != (self.range is None):
            raise ValueError("a moving field needs both 'speed' and 'range'")
        if self.speed is None and self.duration is None:
            raise ValueError("a field needs a 'duration', or a 'speed' and a 'range'")
        if self.effects and self.period is None:
            raise ValueError("a field's effects run each period, so it needs a 'period'")
        if self.hits is not None and not self.on_enter:
            raise ValueError("'hits' counts the runs of 'on_enter', so it needs that")
        return self
