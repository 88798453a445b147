"""The parts that a hate table is made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from random import Random
from typing import Literal, NamedTuple, Protocol

from combat.hate.changes import HateChanged

_VALUE = attrgetter("value")

# `taunted` is the state that a buff gives, and lasts until it is released.
HoldKind = Literal["timed_taunt", "taunted", "fixate"]


class TimeAndChance(Protocol):
    @property
    def launches(self) -> int: ...

    @property
    def tick(self) -> int: ...

    @property
    def rng(self) -> Random: ...


class HateSnapshot(NamedTuple):
    """An entry as one monster tells another of it."""

    unit: int
    epoch: int
    value: int


class WaitingTaunt(NamedTuple):
    """A taunt or a fixation whose entry has not been accepted yet."""

    kind: Literal["furious_taunt"] | HoldKind
    ticks: int = 0
    skill: str | None = None


@dataclass(slots=True, eq=False)
class Entry:
    unit: int
    epoch: int
    link: int
    value: int = 0
    pending: bool = True
    from_call: bool = False
    waiting_taunts: list[WaitingTaunt] = field(default_factory=list)
    waiting_notes: list[HateChanged] = field(default_factory=list)


class Hold(NamedTuple):
    """A timed taunt or a fixation, which keeps the monster on one entry whatever the values."""

    kind: HoldKind
    entry: Entry
    end_tick: int


class IdleCount:
    """H18's countdown, which can be paused."""

    __slots__ = ("_paused_tick", "end_tick", "ignores_gains")

    def __init__(self) -> None:
        self.end_tick = 0
        # While the target is hidden, or its poison could keep the monster waiting for ever.
        self.ignores_gains = False
        self._paused_tick: int | None = None

    @property
    def paused(self) -> bool:
        return self._paused_tick is not None

    def restart(self, ticks: int, now: int) -> None:
        self.end_tick, self._paused_tick = now + ticks, None

    def pause(self, paused: bool, now: int) -> None:
        if self._paused_tick is not None:
            self.end_tick += now - self._paused_tick
        self._paused_tick = now if paused else None

    def ticks_left(self, now: int) -> int:
        return self.end_tick - (now if self._paused_tick is None else self._paused_tick)


def rank(entries: Iterable[Entry]) -> list[Entry]:
    """Highest first, and the older entry first among equals."""
    return sorted(entries, key=_VALUE, reverse=True)
