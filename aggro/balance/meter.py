"""Plays one seed, and measures it until its fight is decided."""

import math
from collections import Counter
from dataclasses import dataclass, field

from actors.tracing.trace import TraceEvent
from actors.zone.presence import Presence
from aggro.balance.ledger import Entry, Ledger, Role
from aggro.sim.referee import Outcome, Terms, Verdict
from aggro.sim.runner import Runner
from aggro.sim.scenario import Scenario
from combat.ticks import TICKS_PER_SECOND, to_seconds

# A sample of health is a byte.
FULL_HEALTH = 250


@dataclass(slots=True)
class Run:
    seed: int
    outcome: Outcome
    reason: str
    seconds: float
    # Whether it was won by killing, rather than by lasting.
    killed: bool
    # Shares of full health at the end, and as sampled until then. Enemies heal when they reset,
    # as they do after any defeat, so theirs is the lowest that it was at a reset or at the end.
    enemy_health: float
    party_health: float
    enemy_curve: bytes
    party_curve: bytes
    boss: str | None
    # How long the boss had any target, and how long the tank; None if there is no boss or tank.
    boss_seconds: float
    tank_seconds: float | None
    tank_losses: int
    roles: dict[str, Role]
    totals: dict[Entry, float]
    # Missed expectations and crashes, which fail the run, and what else was logged.
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Attention:
    """Whom one monster has had as its target, tick by tick."""

    ticks: Counter[int] = field(default_factory=Counter)
    target: int | None = None
    since: int = 0
    tank_losses: int = 0

    def turn_to(self, target: int | None, tick: int) -> None:
        if self.target is not None:
            self.ticks[self.target] += tick - self.since
        self.target, self.since = target, tick


def sample_ticks(terms: Terms) -> int:
    """Half a second, or less in a short scenario and more in a very long one."""
    limit = terms.limit_ticks
    return max(1, math.ceil(limit / 1200), min(TICKS_PER_SECOND // 2, limit // 100))


def measure(scenario: Scenario, seed: int) -> Run:
    return _Meter(scenario, seed).play()


class _Meter:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario = scenario
        self._terms = scenario.terms
        self._runner = Runner(scenario, seed, self._hear)
        self._world, self._referee = self._runner.world, self._runner.referee
        self._world.trace.wants_mail = False
        self._ledger = Ledger(self._world)
        self._attention: dict[int, _Attention] = {}
        self._targets_changed = False
        self._curves = bytearray(), bytearray()
        self._lowest_at_reset = 1.0

    def play(self) -> Run:
        world, run, beat = self._world, None, sample_ticks(self._terms)
        for _ in self._runner.play(every_tick=True):
            if run is not None:
                continue
            verdict = self._referee.verdict
            if self._targets_changed:
                self._note_targets()
            if verdict:
                run = self._close(verdict)
            elif world.tick % beat == 0:
                self._sample(*self._health())
        assert run is not None
        run.failures += map(str, self._runner.misses)
        if world.crashes:
            run.failures.append("an actor crashed, which is a bug in aggro")
        return run

    def _hear(self, event: TraceEvent) -> None:
        if self._referee.verdict is None:
            self._ledger.hear(event)
            if event["ev"] == "target":
                self._targets_changed = True
            elif event["ev"] == "reset":
                self._lowest_at_reset = min(self._lowest_at_reset, self._health()[0])

    def _sample(self, *shares: float) -> None:
        for curve, share in zip(self._curves, shares, strict=True):
            curve.append(round(share * FULL_HEALTH))

    def _bosses(self) -> list[Presence]:
        boss = self._terms.boss
        return self._referee.presences([boss]) if boss else self._referee.quarry()

    def _tank(self) -> Presence | None:
        return next(iter(self._referee.presences(filter(None, [self._terms.tank]))), None)

    def _note_targets(self) -> None:
        self._targets_changed, tank = False, self._tank()
        for boss in self._bosses():
            unit = self._world.units.get(boss.id)
            target = unit.target if unit else None
            attention = self._attention.setdefault(boss.id, _Attention())
            if target != attention.target:
                if tank and attention.target == tank.id and target and self._stands(tank):
                    attention.tank_losses += 1
                attention.turn_to(target, self._world.tick)

    def _stands(self, unit: Presence) -> bool:
        return unit.state != "dead" and unit.id in self._world.units

    def _health(self) -> tuple[float, float]:
        referee, now = self._referee, self._world.tick

        def share(units: list[Presence], counted: list[Presence]) -> float:
            full = sum(unit.health.maximum for unit in units)
            return sum(unit.health.current(now) for unit in counted) / full if full else 1

        quarry, party = referee.quarry(), referee.presences(self._terms.party)
        return (
            share(quarry, [unit for unit in quarry if unit.id not in referee.slain]),
            share(party, [unit for unit in party if self._stands(unit)]),
        )

    def _close(self, verdict: Verdict) -> Run:
        world, ledger, tank = self._world, self._ledger, self._tank()
        boss = max(self._bosses(), key=lambda each: each.type.sheet.stats["max_hp"], default=None)
        attention = self._attention.get(boss.id if boss else 0, _Attention())
        attention.turn_to(None, verdict.tick)
        named = [spawn.name for _, spawn in self._scenario.scene if spawn.name]
        totals = ledger.close([*named, *(each.name for each in self._bosses())])
        for target, ticks in attention.ticks.items():
            entry = Entry(ledger.group(world.trace.name(target)), "held")
            totals[entry] = totals.get(entry, 0) + to_seconds(ticks)
        enemy_health, party_health = self._health()
        enemy_health = min(enemy_health, self._lowest_at_reset)
        self._sample(enemy_health, party_health)
        return Run(
            seed=world.seed,
            outcome=verdict.outcome,
            reason=verdict.reason,
            seconds=to_seconds(verdict.tick),
            killed=verdict.outcome == "won" and not enemy_health,
            enemy_health=enemy_health,
            party_health=party_health,
            enemy_curve=bytes(self._curves[0]),
            party_curve=bytes(self._curves[1]),
            boss=boss.name if boss else None,
            boss_seconds=to_seconds(attention.ticks.total()),
            tank_seconds=to_seconds(attention.ticks[tank.id]) if tank and boss else None,
            tank_losses=attention.tank_losses,
            roles=ledger.roles,
            totals=totals,
        )
