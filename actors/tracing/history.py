"""What lately happened to each unit, kept so that `why` can answer.

It is always on, so it holds plain tuples of facts and no words. The rules write to it and never
read it. A unit has a history only once something has happened to it.
"""

from collections import deque
from collections.abc import Container
from fractions import Fraction
from typing import Literal, NamedTuple

from actors.tracing.decisions import Decision
from combat.damage import Blow, Resistance
from combat.definitions import UnitType
from combat.formula import Formula, Scope
from combat.hate.changes import GainReason, LossReason, RefusalReason, Retargeted
from combat.modifiers import School
from combat.stats import Sheet

HITS_KEPT = 12
TURNS_KEPT = 40
CHANGES_KEPT_PER_ENTRY = 100
FINISHED_FIGHTS_KEPT = 1000

# tick, unit, old value, new value, reason, skill
Change = tuple[int, int, int, int, GainReason | LossReason, str | None]


class Steps(NamedTuple):
    """How a hit came to its amount (N5, steps 1 to 5)."""

    # None for a custom effect.
    formula: Formula | None
    scope: Scope
    base: float
    school_as_cast: School
    after_modifiers: float
    blow: Blow
    defender: Sheet
    resistance: Resistance | None


class DamageRecord(NamedTuple):
    tick: int
    source: int
    target: int
    skill: str | None
    # The buff whose period it was, or the field; or for secondary damage `reflect` or `extra`.
    means: str | None
    # None for secondary damage.
    steps: Steps | None
    amount: int
    absorbed: int
    health_before: int
    health_after: int


class TargetChanged(NamedTuple):
    tick: int
    note: Retargeted
    type: UnitType


class TargetKept(NamedTuple):
    """A rival had more hate than the target, and the monster did not turn."""

    tick: int
    target: int
    target_value: int
    rival: int
    rival_value: int
    compared: int
    margin: Fraction
    hold: Literal["timed_taunt", "fixate"] | None
    type: UnitType


class MembershipChange(NamedTuple):
    """A unit entered a monster's table, left it, or was kept out."""

    tick: int
    monster: int
    unit: int
    what: Literal["entered", "removed", "refused"]
    reason: GainReason | LossReason | RefusalReason
    value: int
    type: UnitType
    metres_from_home: float


class History:
    __slots__ = ("changes", "changes_kept", "choices", "decisions", "hits", "membership")

    def __init__(self) -> None:
        self.hits: deque[DamageRecord] = deque(maxlen=HITS_KEPT)
        self.changes: list[Change] = []
        self.changes_kept = CHANGES_KEPT_PER_ENTRY
        self.choices: list[TargetChanged | TargetKept] = []
        self.membership: list[MembershipChange] = []
        # Each with its tick.
        self.decisions: list[tuple[int, Decision]] = []

    def decided(self, tick: int, decision: Decision) -> None:
        """A tree may ask the same again and again, so only the latest of a run of those is kept."""
        if self.decisions and self.decisions[-1][1] == decision:
            self.decisions.pop()
        self.decisions.append((tick, decision))
        del self.decisions[:-TURNS_KEPT]

    def trim_changes(self, entries: int) -> None:
        """A crowd's changes come faster, so more are kept, and cover about as long."""
        self.changes_kept = max(self.changes_kept, entries * CHANGES_KEPT_PER_ENTRY)
        del self.changes[: -self.changes_kept]

    def begin_fight(self) -> None:
        """Or every monster that once met a crowd would keep a crowd's worth for ever."""
        self.changes_kept = CHANGES_KEPT_PER_ENTRY
        del self.changes[:-CHANGES_KEPT_PER_ENTRY]

    def chose(self, choice: TargetChanged | TargetKept) -> None:
        """Of a run of stays against one rival, only the latest is kept."""
        last = self.choices[-1] if self.choices else None
        if (
            isinstance(last, TargetKept)
            and isinstance(choice, TargetKept)
            and (last.rival, last.hold) == (choice.rival, choice.hold)
        ):
            self.choices.pop()
        self.choices.append(choice)
        del self.choices[:-TURNS_KEPT]


class Histories(dict[int, History]):
    """By unit id. Indexing makes a history, so a reader uses `peek`."""

    def __init__(self, present: Container[int]) -> None:
        super().__init__()
        self._present = present
        self._finished: dict[int, None] = {}

    def __missing__(self, unit_id: int) -> History:
        history = History()
        # A poison's caster may have left.
        if unit_id in self._present:
            self[unit_id] = history
        return history

    def peek(self, unit_id: int) -> History:
        return self.get(unit_id) or History()

    def membership_changed(self, change: MembershipChange) -> None:
        if change.what == "entered" and change.monster in self._finished:
            del self._finished[change.monster]
            self[change.monster].begin_fight()
        for unit_id in (change.monster, change.unit):
            membership = self[unit_id].membership
            membership.append(change)
            del membership[:-TURNS_KEPT]

    def fight_over(self, monster: int) -> None:
        """Only the latest monsters to have fought keep their histories."""
        if monster in self:
            self._finished[monster] = None
            if len(self._finished) > FINISHED_FIGHTS_KEPT:
                self.drop(next(iter(self._finished)))

    def drop(self, unit_id: int) -> None:
        self.pop(unit_id, None)
        self._finished.pop(unit_id, None)
