"""One version's runs, kept as columns, and the figures that follow from them."""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from aggro.balance import intervals
from aggro.balance.intervals import Estimate
from aggro.balance.ledger import Entry, Measure, Role
from aggro.balance.meter import Run

_PER_SECOND: tuple[Measure, ...] = ("damage", "healing", "overheal", "hate", "damage_taken")


class Column(NamedTuple):
    """A figure's value in each run, or None where the run has none. A share goes from 0 to 1."""

    path: tuple[str, ...]
    kind: Literal["rate", "share", "amount"]
    values: Sequence[float | None]

    def estimate(self) -> Estimate:
        known = [value for value in self.values if value is not None]
        if self.kind == "rate":
            return intervals.rate(sum(map(bool, known)), len(known))
        return intervals.mean(known, 0, 1 if self.kind == "share" else math.inf)

    def change_to(self, other: "Column") -> Estimate:
        """Seed by seed, over the seeds that have the figure in both."""
        both = zip(self.values, other.values, strict=True)
        pairs = [(a, b) for a, b in both if a is not None and b is not None]
        if self.kind == "rate":
            return intervals.rate_difference(pairs)
        bound = 1 if self.kind == "share" else math.inf
        return intervals.mean([b - a for a, b in pairs], -bound, bound)


class Tally:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.roles: dict[str, Role] = {}
        # Each ends at the last run that had such a total.
        self.totals: dict[Entry, array[float]] = {}

    def add(self, run: Run) -> None:
        """Takes the run's totals from it, since columns need a tenth of the memory."""
        for entry, total in run.totals.items():
            if total:
                column = self.totals.setdefault(entry, array("d"))
                column.extend([*[0] * (len(self.runs) - len(column)), total])
        self.roles = self.roles | run.roles
        run.totals, run.roles = {}, {}
        self.runs.append(run)

    def columns(self, entries: Sequence[Entry]) -> Iterator[Column]:
        yield from self._headlines()
        seconds = [run.seconds for run in self.runs]
        for entry in entries:
            kept = self.totals.get(entry, ())
            totals = [*kept, *[0] * (len(seconds) - len(kept))]
            unit, measure, of, by = entry
            path = ("units", unit) if of is None else ("units", unit, by, of)
            if measure == "uptime":
                yield Column(("units", unit, "uptime", of or ""), "share", _over(totals, seconds))
            elif measure == "held":
                engaged = [run.boss_seconds for run in self.runs]
                yield Column((*path, "boss_attention"), "share", _over(totals, engaged))
            elif measure == "died":
                yield Column((*path, "death_rate"), "rate", totals)
            else:
                yield Column((*path, measure), "amount", totals)
                if measure in _PER_SECOND:
                    yield Column((*path, f"{measure}_per_second"), "amount", _over(totals, seconds))

    def _headlines(self) -> Iterator[Column]:
        runs = self.runs
        for name, outcome in (("win", "won"), ("loss", "lost"), ("timeout", "timeout")):
            yield Column((f"{name}_rate",), "rate", [run.outcome == outcome for run in runs])
        yield Column(("time_to_kill",), "amount", [r.seconds if r.killed else None for r in runs])
        yield Column(("seconds",), "amount", [run.seconds for run in runs])
        yield Column(("enemy_health",), "share", [run.enemy_health for run in runs])
        yield Column(("party_health",), "share", [run.party_health for run in runs])
        held = [run.tank_seconds if run.boss_seconds else None for run in runs]
        yield Column(("tank_hold",), "share", _over(held, [run.boss_seconds for run in runs]))
        yield Column(("tank_hold_seconds",), "amount", held)
        losses = [None if s is None else r.tank_losses for s, r in zip(held, runs, strict=True)]
        yield Column(("tank_losses",), "amount", losses)


def shared_entries(tallies: Sequence[Tally]) -> list[Entry]:
    """Every version gets the same figures, so that one that lacks a skill shows a 0 for it."""
    entries: dict[Entry, None] = {}
    for tally in tallies:
        for unit, role in tally.roles.items():
            entries |= {Entry(unit, measure): None for measure in _PER_SECOND}
            entries[Entry(unit, "held")] = None
            if not role.summoned:
                entries[Entry(unit, "died")] = None
        entries |= dict.fromkeys(entry for entry in tally.totals if entry.unit in tally.roles)
    return list(entries)


def nest(figures: Iterator[tuple[tuple[str, ...], Estimate]]) -> dict[str, Any]:
    root: dict[str, Any] = {"units": {}}
    for (*parents, last), estimate in figures:
        branch = root
        for depth, key in enumerate(parents):
            branch = branch.setdefault(key, {"skills": {}, "uptime": {}} if depth == 1 else {})
        branch[last] = estimate
    root["units"] = root.pop("units")
    return root


def _over(amounts: Sequence[float | None], wholes: Sequence[float]) -> list[float | None]:
    pairs = zip(amounts, wholes, strict=True)
    return [amount / whole if whole and amount is not None else None for amount, whole in pairs]
