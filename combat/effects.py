"""What a skill, a buff's period or a trigger can do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from combat.formula import Formula
from combat.modifiers import School

if TYPE_CHECKING:
    from combat.definitions import Buff, UnitType


@dataclass(frozen=True, slots=True)
class Damage:
    amount: Formula
    school: School


@dataclass(frozen=True, slots=True)
class Heal:
    amount: Formula


@dataclass(frozen=True, slots=True, eq=False)
class ApplyBuff:
    buff: str
    level: int
    # The buffs of the content that this came from, so that a cast in flight outlives a reload.
    buffs: Mapping[tuple[str, int], Buff] = field(repr=False)

    @property
    def definition(self) -> Buff:
        return self.buffs[self.buff, self.level]


@dataclass(frozen=True, slots=True)
class Dispel:
    tags: frozenset[str]
    count: int | None


@dataclass(frozen=True, slots=True)
class Interrupt:
    pass


@dataclass(frozen=True, slots=True)
class Resurrect:
    percent: float


@dataclass(frozen=True, slots=True)
class ReduceHate:
    amount: Formula


@dataclass(frozen=True, slots=True)
class FuriousTaunt:
    pass


@dataclass(frozen=True, slots=True)
class TimedTaunt:
    ticks: int


@dataclass(frozen=True, slots=True)
class CustomEffect:
    name: str
    call: Callable[..., object]


@dataclass(frozen=True, slots=True)
class OnCaster:
    """A target's effect, turned on the caster."""

    effect: Effect


@dataclass(frozen=True, slots=True)
class DropHate:
    pass


@dataclass(frozen=True, slots=True)
class CallHelp:
    radius: float


@dataclass(frozen=True, slots=True)
class RallyTeam:
    pass


@dataclass(frozen=True, slots=True)
class Fixate:
    ticks: int


@dataclass(frozen=True, slots=True)
class RedirectHate:
    percent: float
    ticks: int


@dataclass(frozen=True, slots=True)
class Dash:
    speed: float


@dataclass(frozen=True, slots=True)
class Summon:
    unit: str
    count: int
    ticks: int | None
    pet: bool
    units: Mapping[str, UnitType] = field(repr=False)


TargetEffect = (
    Damage
    | Heal
    | ApplyBuff
    | Dispel
    | Interrupt
    | Resurrect
    | ReduceHate
    | FuriousTaunt
    | TimedTaunt
    | CustomEffect
)
CasterEffect = DropHate | CallHelp | RallyTeam | Fixate | RedirectHate | Dash | Summon
Effect = TargetEffect | CasterEffect | OnCaster
