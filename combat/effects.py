"""What a skill, a buff's period, a trigger or a field can do: one record for each effect.

Each has an entry in `aggro/content/schema/effects.py` and a handler in `actors/skills/effects.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal

from combat.formula import Formula
from combat.formula.variables import Varying
from combat.space.areas import Area

if TYPE_CHECKING:
    from combat.definitions import Buff, FieldPlan, UnitType

# Where an effect in a skill's own list happens: to each unit hit, once to the caster at launch, or
# once at the point or target.
Side = Literal["target", "caster", "point"]


@dataclass(frozen=True, slots=True, eq=False)
class Effect(Varying):
    side: Side = field(default="target", kw_only=True, repr=False)

    # Otherwise it can also happen at a bare point, or at a corpse.
    needs_unit: ClassVar[bool] = True
    works_on_the_dead: ClassVar[bool] = False

    @property
    def parts(self) -> tuple[Effect, ...]:
        """The effects that it holds."""
        return ()


def flatten(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Each effect, and all that it holds."""
    for effect in effects:
        yield effect
        yield from flatten(effect.parts)


# Effects that hold others


@dataclass(frozen=True, slots=True)
class Conditional(Effect):
    """An effect with an `if` or a `chance`."""

    effect: Effect
    condition: Formula | None
    chance: float
    # How `why` names it when it happens, and when it does not.
    labels: tuple[str, str]

    needs_unit = False

    @property
    def parts(self) -> tuple[Effect, ...]:
        return (self.effect,)


@dataclass(frozen=True, slots=True)
class Group(Effect):
    """Effects for the unit in hand, or with an area for each unit that it catches."""

    effects: tuple[Effect, ...]
    area: Area | None

    needs_unit = False

    @property
    def parts(self) -> tuple[Effect, ...]:
        return self.effects


@dataclass(frozen=True, slots=True)
class OnCaster(Effect):
    """An effect that is sent back to the caster."""

    effect: Effect
    # In a nested list or a field's, `target` stays the unit in hand. Elsewhere it is the caster.
    nested: bool

    needs_unit = False

    @property
    def parts(self) -> tuple[Effect, ...]:
        return (self.effect,)


# Effects on each unit that is hit


@dataclass(frozen=True, slots=True)
class Damage(Effect):
    amount: Formula
    school: str


@dataclass(frozen=True, slots=True)
class Heal(Effect):
    amount: Formula


@dataclass(frozen=True, slots=True, eq=False)
class ApplyBuff(Effect):
    buff: str
    level: int
    # The buffs of the content that this came from, so that a cast in flight outlives a reload.
    buffs: Mapping[tuple[str, int], Buff] = field(repr=False, compare=False)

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

    works_on_the_dead = True


@dataclass(frozen=True, slots=True)
class Adjust(Effect):
    what: Literal["pool", "cooldown", "cooldowns", "stacks", "hate"]
    # The pool, the skill or the buff.
    name: str
    # `reduce` is H13: it only lowers the caster's own standing with others.
    how: Literal["add", "percent", "set", "reduce"]
    amount: Formula
    # For `stacks`, in case the unit has none yet.
    gives: ApplyBuff | None = None


@dataclass(frozen=True, slots=True)
class FuriousTaunt(Effect):
    pass


@dataclass(frozen=True, slots=True)
class TimedTaunt(Effect):
    ticks: int


@dataclass(frozen=True, slots=True)
class Push(Effect):
    metres: float
    speed: float


@dataclass(frozen=True, slots=True)
class Pull(Effect):
    metres: float
    speed: float


@dataclass(frozen=True, slots=True)
class CustomEffect(Effect):
    name: str
    call: Callable[..., object]


# Effects at the point or the target


@dataclass(frozen=True, slots=True, eq=False)
class PlaceField(Effect):
    name: str
    level: int
    fields: Mapping[tuple[str, int], FieldPlan] = field(repr=False, compare=False)
    side: Side = field(default="point", kw_only=True, repr=False)

    needs_unit = False

    @property
    def definition(self) -> FieldPlan:
        return self.fields[self.name, self.level]


# The caster's own effects


@dataclass(frozen=True, slots=True, eq=False)
class CasterEffect(Effect):
    side: Side = field(default="caster", kw_only=True, repr=False)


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
class Blink(CasterEffect):
    metres: float


@dataclass(frozen=True, slots=True)
class Summon(CasterEffect):
    unit: str
    count: int
    ticks: int | None
    pet: bool
    units: Mapping[str, UnitType] = field(repr=False, compare=False)

    works_on_the_dead = True

    @property
    def definition(self) -> UnitType:
        return self.units[self.unit]
