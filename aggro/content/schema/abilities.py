"""The format of skills and buffs."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import model_validator

from aggro.content.schema.display import Displayed
from aggro.content.schema.effects import Area, Effect
from aggro.content.schema.fields import (
    Amount,
    ByLevel,
    Count,
    Id,
    Interval,
    Metres,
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
from aggro.content.schema.trees import Node
from combat.definitions import Control, Targets, TriggerEvent
from combat.modifiers import School, Stacking
from protocol.values import Flag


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
    ignores_walls: Flag = key(False, "Whether it reaches those whom the bearer cannot see (T6).")


class Buff(Displayed):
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


class Channel(Record):
    """A cast that runs its effects at the end of each period."""

    duration: ByLevel[Interval] = required("How long it lasts.")
    period: ByLevel[Interval] = required("The time between pulses.")


class Skill(Displayed):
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
    aim: Literal["follow", "fixed"] = key(
        "follow", "With `fixed`, it goes where the target stood when the cast began."
    )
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
        needs_unit = (e.on == "target" and e.verb.record.side == "target" for e in self.effects)
        if (self.targets == "ground" or self.aim == "fixed") and not self.area and any(needs_unit):
            aimed = "aimed at the ground" if self.targets == "ground" else "with 'aim: fixed'"
            raise ValueError(f"a skill {aimed} needs an 'area' to affect anybody")
        return self
