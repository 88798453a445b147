"""N9: the buffs on one unit, kept per caster."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from combat.damage import CasterSnapshot
from combat.definitions import Buff, Control
from combat.modifiers import Groups, Modifier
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
    from_aura: bool = False
    # trigger's index -> the tick from which it can fire again
    ready_ticks: dict[int, int] = field(default_factory=dict)

    def take_period(self, tick: int) -> bool:
        """Whether a period is due, which it then no longer is. One due at expiry counts."""
        if self.buff.period_seconds is None or self.next_period > min(tick, self.end) + TICK_SLACK:
            return False
        self.next_period += self.buff.period_seconds * TICKS_PER_SECOND
        return True

    def expired(self, tick: int) -> bool:
        return self.end <= tick + TICK_SLACK


class BuffSet:
    __slots__ = ("active",)

    def __init__(self) -> None:
        # By buff id and caster. Hot code tests this for emptiness, which saves a call.
        self.active: dict[tuple[str, int], ActiveBuff] = {}

    def __iter__(self) -> Iterator[ActiveBuff]:
        return iter(self.active.values())

    def __bool__(self) -> bool:
        return bool(self.active)

    def __contains__(self, active: ActiveBuff) -> bool:
        return self.active.get((active.buff.id, active.source.id)) is active

    def apply(
        self, buff: Buff, source: CasterSnapshot, skill: str | None, bearer: Groups, tick: int
    ) -> ActiveBuff | None:
        """Add or renew a buff. None if the bearer shortens its control to nothing."""
        seconds = buff.duration_seconds
        if seconds is not None and buff.control in ("stun", "slow"):
            seconds = bearer.apply(f"{buff.control}_duration", seconds)
            if seconds <= 0:
                return None
        active = self.active.get((buff.id, source.id))
        first_period = tick + (buff.period_seconds or math.inf) * TICKS_PER_SECOND
        if active is None:
            active = self.active[buff.id, source.id] = ActiveBuff(buff, source, skill, first_period)
        elif active.buff.period_seconds != buff.period_seconds:
            active.next_period = first_period
        # It may come at another level, or from reloaded content.
        active.buff, active.source, active.skill = buff, source, skill
        active.stacks = min(active.stacks + 1, buff.max_stacks)
        active.shield = buff.shield * active.stacks
        active.end = math.inf if seconds is None else tick + seconds * TICKS_PER_SECOND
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
            due = min(due, active.next_period, active.end)
        return None if due == math.inf else next_whole_tick(due)

    def modifiers(self) -> list[Modifier]:
        return [
            stacked
            for active in self.active.values()
            for modifier in active.buff.modifiers
            for stacked in modifier.times(active.stacks)
        ]

    def tagged(self, tags: frozenset[str]) -> list[ActiveBuff]:
        return [active for active in self.active.values() if active.buff.tags & tags]

    def immune_to(self, tags: frozenset[str]) -> bool:
        return any(active.buff.immune & tags for active in self.active.values())

    def listen(self) -> bool:
        """Whether a trigger here waits to hear how the bearer's hits turn out."""
        for active in self.active.values():
            for trigger in active.buff.triggers:
                if trigger.on in ("hit", "kill"):
                    return True
        return False

    def stacks(self) -> dict[str, int]:
        total: dict[str, int] = {}
        for active in self.active.values():
            total[active.buff.id] = total.get(active.buff.id, 0) + active.stacks
        return total

    def control_among(self, *controls: Control) -> Control | None:
        for active in self.active.values():
            if active.buff.control in controls:
                return active.buff.control
        return None

    def hide(self) -> bool:
        return any(active.buff.hidden for active in self.active.values())

    def reflect_percent(self) -> float:
        return math.fsum([each.buff.reflect_percent * each.stacks for each in self.active.values()])

    def extra_damage_percent(self) -> float:
        return math.fsum(
            [each.buff.extra_damage_percent * each.stacks for each in self.active.values()]
        )
