"""The figures as one JSON document, from which the summary and the report are both made."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from importlib.metadata import version as installed_version
from typing import Any, NamedTuple

from aggro.balance.batch import Version, path_text
from aggro.balance.intervals import CONFIDENCE, percentile
from aggro.balance.ledger import Entry
from aggro.balance.meter import FULL_HEALTH, Run, sample_ticks
from aggro.balance.tally import Tally, nest, shared_entries
from aggro.sim.referee import Terms
from combat.ticks import to_seconds

Json = dict[str, Any]

FORMAT = 1
_RUNS_SINGLED_OUT = 3
_CURVE_POINTS = 150
_MAX_MESSAGES = 20


class Played(NamedTuple):
    version: Version
    terms: Terms
    tally: Tally


def results(played: Sequence[Played]) -> Json:
    entries = shared_entries([each.tally for each in played])
    runs = played[0].tally.runs
    document: Json = {
        "format": FORMAT,
        "aggro": installed_version("aggro"),
        "runs": len(runs),
        "first_seed": runs[0].seed,
        "confidence": CONFIDENCE,
        "units": _units(played),
        "versions": [_version(each, entries) for each in played],
    }
    if len(played) == 2:
        pairs = zip(*(each.tally.columns(entries) for each in played), strict=True)
        document["difference"] = nest((a.path, a.change_to(b)) for a, b in pairs)
    return document


def _units(played: Sequence[Played]) -> list[Json]:
    """The party's side first."""
    units: dict[str, Json] = {}
    for _, terms, tally in played:
        ours = terms.party[0].type if terms.party else None
        for name, role in tally.roles.items():
            side = "other"
            if ours is not None and role.faction in (ours.faction, *ours.enemies):
                side = "party" if role.faction == ours.faction else "enemy"
            units.setdefault(name, {"name": name, "unit": role.type, "side": side})
    return sorted(units.values(), key=lambda unit: ("party", "enemy", "other").index(unit["side"]))


def _version(played: Played, entries: Sequence[Entry]) -> Json:
    version, terms, tally = played
    runs = tally.runs
    ranked = sorted(runs, key=_merit, reverse=True)
    count = min(_RUNS_SINGLED_OUT, max(1, len(runs) // 2))
    bosses = Counter(run.boss for run in runs if run.boss is not None)
    kills = sorted(run.seconds for run in runs if run.killed)

    def singled_out(run: Run) -> Json:
        return {**_run(run), "reason": run.reason, "command": version.command(run.seed)}

    return {
        "scenario": path_text(version.scenario),
        "content": version.content and path_text(version.content),
        "limit": to_seconds(terms.limit_ticks),
        "scripted": not terms.open_ended,
        "boss": bosses.most_common(1)[0][0] if bosses else None,
        "tank": terms.tank and terms.tank.name,
        "figures": nest((each.path, each.estimate()) for each in tally.columns(entries)),
        "kill_percentiles": {
            str(percent): round(percentile(kills, percent), 3)
            for percent in ((0, 5, 50, 95, 100) if kills else ())
        },
        "best": [singled_out(run) for run in ranked[:count]],
        "worst": [singled_out(run) for run in sorted(runs, key=_merit)[:count]],
        "failed_runs": sum(bool(run.failures) for run in runs),
        "failures": _messages(version, runs, lambda run: run.failures),
        "warnings": _messages(version, runs, lambda run: run.warnings),
        "health": _health(runs, sample_ticks(terms)),
        "each_run": [_run(run) for run in runs],
    }


def _merit(run: Run) -> tuple[float, ...]:
    """A win is better the sooner it comes, and any other run the nearer it came to one."""
    if run.outcome == "won":
        return 1, -run.seconds, run.party_health
    return 0, -run.enemy_health, run.seconds, run.party_health


def _run(run: Run) -> Json:
    return {
        "seed": run.seed,
        "outcome": run.outcome,
        "seconds": run.seconds,
        "killed": run.killed,
        "enemy_health": round(run.enemy_health, 6),
        "party_health": round(run.party_health, 6),
    }


def _messages(version: Version, runs: list[Run], of: Callable[[Run], list[str]]) -> list[Json]:
    """The commonest, each with the first run that had it."""
    counts: Counter[str] = Counter()
    first: dict[str, int] = {}
    for run in runs:
        for message in dict.fromkeys(of(run)):
            counts[message] += 1
            first.setdefault(message, run.seed)
    return [
        {
            "message": message.encode(errors="replace").decode(),
            "runs": count,
            "command": version.command(first[message]),
        }
        for message, count in counts.most_common(_MAX_MESSAGES)
    ]


def _health(runs: list[Run], beat: int) -> Json:
    """Percentiles over all runs, in which one that is over stays as it ended."""
    longest = max(len(run.enemy_curve) for run in runs)
    samples = sorted({*range(0, longest, math.ceil(longest / _CURVE_POINTS)), longest - 1})
    end = max(run.seconds for run in runs)
    health: Json = {"t": [min(end, to_seconds(sample * beat)) for sample in samples]}
    for side, curves in (
        ("enemy", [run.enemy_curve for run in runs]),
        ("party", [run.party_curve for run in runs]),
    ):
        health[side] = {"5": [], "50": [], "95": []}
        for sample in samples:
            ordered = sorted(
                curve[sample] if sample < len(curve) else curve[-1] for curve in curves
            )
            for percent, line in health[side].items():
                line.append(round(percentile(ordered, int(percent)) / FULL_HEALTH, 3))
    return health
