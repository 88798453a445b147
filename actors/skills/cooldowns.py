"""A unit's cooldowns, with their charges and groups (S3)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from combat.definitions import Skill
from combat.ticks import to_seconds
from protocol.events import CooldownInProgress

if TYPE_CHECKING:
    from actors.units.unit import Unit

# The timer of the global cooldown. No skill's id is empty.
GLOBAL = ""


class Cooldowns:
    """A *timer* belongs to one skill, or is shared by a group. A plain cooldown has one charge."""

    __slots__ = ("_unit", "timers")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        # By timer: the tick at which each spent charge comes back, the soonest first.
        self.timers: dict[str, list[int]] = {}

    def ready_tick(self, skill: Skill) -> int:
        spent = self.timers.get(skill.timer, ())
        own = spent[-skill.charges] if len(spent) >= skill.charges else 0
        if skill.global_cooldown and (shared := self.global_ready_tick) > own:
            return shared
        return own

    @property
    def global_ready_tick(self) -> int:
        return self.timers[GLOBAL][-1] if GLOBAL in self.timers else 0

    def running(self) -> list[str]:
        """The timers that have a charge to bring back, but for the global cooldown."""
        return [timer for timer in self.timers if timer != GLOBAL and self.pending(timer)]

    def pending(self, timer: str) -> list[int]:
        now = self._unit.runtime.tick
        return [tick for tick in self.timers.get(timer, ()) if tick > now]

    def spend(self, timer: str, ticks: int) -> None:
        """Use a charge. It starts to come back when the one before it is back."""
        if ticks > 0:
            spent = [] if timer == GLOBAL else self.pending(timer)
            self.timers[timer] = [*spent, (spent[-1] if spent else self._unit.runtime.tick) + ticks]
            self._announce(timer)

    def ticks_to_next_charge(self, timer: str) -> int:
        spent = self.pending(timer)
        return spent[0] - self._unit.runtime.tick if spent else 0

    def set_next_charge(self, timer: str, ticks: int) -> None:
        """The later charges move with it."""
        shift = ticks - self.ticks_to_next_charge(timer)
        spent = self.pending(timer) or [self._unit.runtime.tick]
        self.timers[timer] = [tick + shift for tick in spent]
        self._announce(timer)

    def reset(self) -> None:
        running = [timer for timer in self.timers if self.pending(timer)]
        self.timers.clear()
        for timer in running:
            self._announce(timer)

    def in_progress(self) -> list[CooldownInProgress]:
        timers = (timer for timer in self.timers if self.pending(timer))
        return [each for timer in timers for each in self._describe(timer)]

    def _announce(self, timer: str) -> None:
        for each in self._describe(timer):
            self._unit.send_private({"ev": "cooldown", "id": self._unit.id, **each})

    def _describe(self, timer: str) -> list[CooldownInProgress]:
        """One for each of the unit's skills that uses the timer."""
        now, skills = self._unit.runtime.tick, self._unit.presence.type.skills
        left = [to_seconds(tick - now) for tick in self.pending(timer)]
        users = [skills[timer]] if timer in skills else []
        if timer.startswith("/"):
            users = [skill for skill in skills.values() if skill.timer == timer]
        if not users:
            return [{"skill": timer or None, "seconds": left[-1] if left else 0}]
        return [_describe(skill, left) for skill in users]


def _describe(skill: Skill, left: list[float]) -> CooldownInProgress:
    seconds = left[-skill.charges] if len(left) >= skill.charges else 0
    if skill.charges == 1:
        return {"skill": skill.id, "seconds": seconds}
    charges = max(0, skill.charges - len(left))
    return {"skill": skill.id, "seconds": seconds, "charges": charges, "recharges": left}
