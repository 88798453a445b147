"""The buffs on one unit, kept for each caster (N9)."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from combat.damage import CasterSnapshot
from combat.definitions import Aura, Buff, Faction
from combat.formula.scope import NOTHING
from combat.modifiers import Modifier
from combat.states import State
from combat.ticks import TICK_SLACK, TICKS_PER_SECOND, next_whole_tick


@dataclass(slots=True, eq=False)
class ActiveBuff:
    buff: Buff
    source: CasterSnapshot
    skill: str | None
    # Moments in fractions of a tick, so that a period such as 0.33 s does not drift.
    next_period: float
    end: float = math.inf
    stacks: int = 0
    shield: int = 0
    # Whether an aura alone keeps it here.
    from_aura: bool = False
    # Whether clients are told of it only together with other copies from auras.
    folded: bool = False
    # Whether its caster was an enemy.
    hostile: bool = False
    # A period runs once for each stack. These are the runs that have had to wait.
    runs_owed: int = 0
    # By a trigger's index: the tick from which it can fire again, and how often it has fired.
    ready_ticks: dict[int, int] = field(default_factory=dict)
    uses: dict[int, int] = field(default_factory=dict)

    def take_period(self, tick: int) -> bool:
        """Whether a period is due, which it then no longer is. One due at expiry counts."""
        if self.buff.period_seconds is None or self.next_period > min(tick, self.end) + TICK_SLACK:
            return False
        self.next_period += self.buff.period_seconds * TICKS_PER_SECOND
        return True

    def expired(self, tick: int) -> bool:
        owes = self.runs_owed or self.next_period <= self.end + TICK_SLACK
        return self.end <= tick + TICK_SLACK and not owes


class Totals(NamedTuple):
    """What a unit's buffs add up to. It is worked out when they change, so that a hit need not."""

    stacks: Mapping[str, int] = NOTHING
    modifiers: tuple[Modifier, ...] = ()
    states: frozenset[State] = frozenset()
    immune: frozenset[str] = frozenset()
    ends_on: frozenset[str] = frozenset()
    # The moments for which a trigger waits.
    moments: frozenset[str] = frozenset()
    auras: tuple[Aura, ...] = ()
    # That of the newest buff that gives one.
    faction: Faction | None = None
    reflect_percent: float = 0
    extra_damage_percent: float = 0


NO_BUFFS = Totals()


class BuffSet:
    __slots__ = ("active", "totals")

    def __init__(self) -> None:
        # By buff id and caster. Hot code tests this for emptiness, which saves a call.
        self.active: dict[tuple[str, int], ActiveBuff] = {}
        # As of the last `add_up`.
        self.totals = NO_BUFFS

    def __iter__(self) -> Iterator[ActiveBuff]:
        return iter(self.active.values())

    def __bool__(self) -> bool:
        return bool(self.active)

    def __contains__(self, active: ActiveBuff) -> bool:
        return self.active.get((active.buff.id, active.source.id)) is active

    def apply(
        self,
        buff: Buff,
        source: CasterSnapshot,
        skill: str | None,
        seconds: float | None,
        tick: int,
        stacks: int = 1,
    ) -> ActiveBuff:
        """Add a buff, or renew it and add to its stacks."""
        active = self.active.get((buff.id, source.id))
        first_period = tick + (buff.period_seconds or math.inf) * TICKS_PER_SECOND
        if active is None:
            active = self.active[buff.id, source.id] = ActiveBuff(buff, source, skill, first_period)
        elif active.buff.period_seconds != buff.period_seconds:
            active.next_period = min(
                first_period, active.next_period if buff.variables else math.inf
            )
        # It may come at another level, or from reloaded content.
        active.buff, active.source, active.skill, active.from_aura = buff, source, skill, False
        active.stacks = min(active.stacks + stacks, buff.max_stacks)
        active.shield = buff.shield * active.stacks
        active.end = math.inf if seconds is None else tick + seconds * TICKS_PER_SECOND
        active.uses.clear()
        return active

    def remove(self, active: ActiveBuff) -> None:
        del self.active[active.buff.id, active.source.id]

    def absorb(self, amount: int) -> tuple[int, list[ActiveBuff]]:
        """Spend shields, oldest first. Returns how much they took, and those now used up."""
        absorbed, spent = 0, []
        for active in self.active.values():
            if active.shield and absorbed < amount:
                taken = min(active.shield, amount - absorbed)
                active.shield -= taken
                absorbed += taken
                if not active.shield:
                    spent.append(active)
        return absorbed, spent

    def next_due_tick(self) -> int | None:
        due = math.inf
        for active in self.active.values():
            due = 0 if active.runs_owed else min(due, active.next_period, active.end)
        return None if due == math.inf else next_whole_tick(due)

    def tagged(self, tags: frozenset[str]) -> list[ActiveBuff]:
        return [active for active in self.active.values() if active.buff.tags & tags]

    def newest_with(self, state: State) -> ActiveBuff | None:
        if state not in self.totals.states:
            return None
        found = (each for each in self.active.values() if state in each.buff.states)
        return max(found, key=lambda each: each.source.launch, default=None)

    def stacks(self) -> dict[str, int]:
        return dict(self.totals.stacks)

    def add_up(self) -> Totals:
        self.totals = _add_up(self.active.values()) if self.active else NO_BUFFS
        return self.totals


def _add_up(buffs: Iterable[ActiveBuff]) -> Totals:
    stacks: dict[str, int] = {}
    modifiers, auras, reflects, extras = [], [], [], []
    _, _, states, immune, ends_on, moments, _, faction, _, _ = NO_BUFFS
    for active in buffs:
        buff, count = active.buff, active.stacks
        if buff.id in stacks:
            stacks[buff.id] += count
        else:
            stacks[buff.id] = count
        for modifier in buff.modifiers:
            modifiers.append(modifier if count == 1 else modifier.times(count))
        if buff.states or buff.immune or buff.ends_on:
            states, immune = states | buff.states, immune | buff.immune
            ends_on |= buff.ends_on
        if buff.triggers:
            moments |= {trigger.on for trigger in buff.triggers}
        if buff.aura:
            auras.append(buff.aura)
        if buff.reflect_percent or buff.extra_damage_percent:
            reflects.append(buff.reflect_percent * count)
            extras.append(buff.extra_damage_percent * count)
        faction = buff.faction or faction
    shares = math.fsum(reflects), math.fsum(extras)
    return Totals(
        stacks, tuple(modifiers), states, immune, ends_on, moments, tuple(auras), faction, *shares
    )
