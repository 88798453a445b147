"""What a skill, a buff's period or a trigger can do: one record for each effect.

Each has an entry in `aggro/content/schema/effects.py` and a handler in `actors/skills/effects.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal

from combat.formula import Formula
from combat.modifiers import School

if TYPE_CHECKING:
    from combat.definitions import Buff, UnitType


@dataclass(frozen=True, slots=True, eq=False)
class Effect:
    """Unless it says otherwise, it happens to each unit that the skill hits."""

    side: ClassVar[Literal["target", "caster"]] = "target"


@dataclass(frozen=True, slots=True, eq=False)
class CasterEffect(Effect):
    """It happens once, to the caster, however many units are hit."""

    side = "caster"


@dataclass(frozen=True, slots=True)
class Damage(Effect):
    amount: Formula
    school: School


@dataclass(frozen=True, slots=True)
class Heal(Effect):
    amount: Formula


@dataclass(frozen=True, slots=True, eq=False)
class ApplyBuff(Effect):
    buff: str
    level: int
    # The buffs of the content that this came from, so that a cast in flight outlives a reload.
    buffs: Mapping[tuple[str, int], Buff] = field(repr=False)

    @property
    def definition(self) -> Buff:
        return self.buffs[self.buff, self.level]


@dataclass(frozen=True, slots=True)
class Dispel(Effect):
    tags: frozenset[str]
    count: int | None


@dataclass(frozen=True, slots=True)
class Interrupt(Effect):
    pass


@dataclass(frozen=True, slots=True)
class Resurrect(Effect):
    percent: float


@dataclass(frozen=True, slots=True)
class ReduceHate(Effect):
    amount: Formula


@dataclass(frozen=True, slots=True)
class FuriousTaunt(Effect):
    pass


@dataclass(frozen=True, slots=True)
class TimedTaunt(Effect):
    ticks: int


@dataclass(frozen=True, slots=True)
class CustomEffect(Effect):
    name: str
    call: Callable[..., object]


@dataclass(frozen=True, slots=True)
class OnCaster(CasterEffect):
    """A target's effect, turned on the caster."""

    effect: Effect


@dataclass(frozen=True, slots=True)
class DropHate(CasterEffect):
    pass


@dataclass(frozen=True, slots=True)
class CallHelp(CasterEffect):
    radius: float


@dataclass(frozen=True, slots=True)
class RallyTeam(CasterEffect):
    pass


@dataclass(frozen=True, slots=True)
class Fixate(CasterEffect):
    ticks: int


@dataclass(frozen=True, slots=True)
class RedirectHate(CasterEffect):
    percent: float
    ticks: int


@dataclass(frozen=True, slots=True)
class Dash(CasterEffect):
    speed: float


@dataclass(frozen=True, slots=True)
class Summon(CasterEffect):
    unit: str
    count: int
    ticks: int | None
    pet: bool
    units: Mapping[str, UnitType] = field(repr=False)
