"""How figures are named and written, in the terminal and in the report alike."""

from typing import Literal, NamedTuple

from aggro.balance.intervals import Estimate
from aggro.balance.ledger import Breakdown
from aggro.balance.results import Json

LETTERS = "AB"
NOTHING = "-"


class Figure(NamedTuple):
    key: str
    title: str
    unit: Literal["%", "s", ""] = ""


DAMAGE = Figure("damage_per_second", "Damage/s")
HEALING = Figure("healing_per_second", "Healing/s")
HATE = Figure("hate_per_second", "Hate/s")
TAKEN = Figure("damage_taken_per_second", "Taken/s")
UNIT_FIGURES = (
    *(DAMAGE, HEALING, HATE),
    TAKEN,
    Figure("boss_attention", "Boss's target", "%"),
    Figure("death_rate", "Death rate", "%"),
)
SKILL_FIGURES = (
    Figure("casts", "Casts"),
    *(DAMAGE, HEALING, Figure("overheal_per_second", "Overheal/s"), HATE),
)
UPTIME = Figure("uptime", "Uptime", "%")


class Section(NamedTuple):
    """A part of the report, with a row for each key of one breakdown of each unit."""

    title: str
    column: str
    bars: tuple[Figure, ...]
    figures: tuple[Figure, ...]


_AVOIDANCE = (Figure("avoided", "Attacks it avoided"), Figure("missed", "Its attacks avoided"))
_RESOURCES = (Figure("gained", "Gained"), Figure("spent", "Spent"))
_PLACED = Figure("placed", "Placed")
SECTIONS: dict[Breakdown, Section] = {
    "skills": Section("Skills", "Skill", (DAMAGE, HEALING, HATE), SKILL_FIGURES),
    "schools": Section("Schools", "School", (DAMAGE, TAKEN), (DAMAGE, TAKEN)),
    "avoidance": Section("Avoidance", "Outcome", _AVOIDANCE, _AVOIDANCE),
    "resources": Section("Resources", "Resource", _RESOURCES, _RESOURCES),
    "fields": Section("Fields", "Field", (_PLACED,), (_PLACED,)),
}
HEADLINES = (
    Figure("win_rate", "Won", "%"),
    Figure("loss_rate", "Lost", "%"),
    Figure("timeout_rate", "Out of time", "%"),
    Figure("time_to_kill", "Time to kill", "s"),
    Figure("seconds", "Length of a run", "s"),
    Figure("enemy_health", "Enemy health left", "%"),
    Figure("party_health", "Party health left", "%"),
    Figure("tank_hold", "Tank held the boss", "%"),
    Figure("tank_hold_seconds", "Tank held it for", "s"),
    Figure("tank_losses", "Times the tank lost it"),
)


def number(value: float | None, unit: str, *, change: bool = False) -> str:
    """With `change`, it has a sign, and a difference of percentages is in points."""
    if value is None:
        return NOTHING
    text = _digits(value, unit, change)
    return text + {"%": " pts" if change else "%", "s": " s", "": ""}[unit]


def value(estimate: Estimate | None, unit: str, *, change: bool = False) -> str:
    return number(estimate["value"] if estimate else None, unit, change=change)


def interval(estimate: Estimate | None, unit: str, *, change: bool = False) -> str:
    """Empty where there is none, or where every run gave the same."""
    low, high = (estimate["low"], estimate["high"]) if estimate else (None, None)
    if low is None or high is None or low == high:
        return ""
    return f"{_digits(low, unit, change)} to {_digits(high, unit, change)}"


def _digits(value: float, unit: str, signed: bool) -> str:
    value *= 100 if unit == "%" else 1
    places = 0 if abs(value) >= 1000 or not value else 1 if abs(value) >= 1 or unit == "%" else 2
    return f"{value:{'+' if signed and value else ''},.{places}f}"


def seeds(document: Json) -> str:
    first, runs = document["first_seed"], document["runs"]
    return (
        f"1 run, seed {first}"
        if runs == 1
        else f"{runs:,} runs, seeds {first} to {first + runs - 1}"
    )


def source(version: Json) -> str:
    content = f" with {version['content']}" if version["content"] else ""
    return f"{version['scenario']}{content}"


def terms(version: Json) -> str:
    roles = [f"the {role} is {version[role]}" for role in ("boss", "tank") if version[role]]
    end = "the last step, at " if version["scripted"] else ""
    return "; ".join([f"Time is up at {end}{version['limit']:g} s", *roles]) + "."


def ending(run: Json) -> str:
    how = {"won": "won", "lost": "lost", "timeout": "out of time"}[run["outcome"]]
    side = "party" if run["outcome"] == "won" else "enemy"
    return f"{how} at {run['seconds']:g} s, {side} health {run[f'{side}_health']:.1%}"
