"""The one "did you mean", for content, commands and admin requests alike."""

from collections.abc import Iterable
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

# A client can ask for a suggestion in the middle of a tick. This many take about 2 ms.
_MAX_CANDIDATES = 10_000
_MAX_CHARS = 64
_MIN_CHARS = 3
_CHARS_PER_SLIP = 4
_MAX_SLIPS = 3


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name, or nothing."""
    guess = suggest(name, known)
    return "" if guess is None else f"; did you mean {guess!r}?"


def suggest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` misspells or shortens. None is better than an unrelated one."""
    if len(name) > _MAX_CHARS:
        return None
    names = list(islice(known, _MAX_CANDIDATES))
    return _misspelt(name, names) or _cut_short(name, names) or _abbreviated(name, names)


def _misspelt(name: str, names: list[str]) -> str | None:
    """A slip is a letter added, lost, changed, or swapped with the next. Case is no slip."""
    nearest = process.extract(
        name, names, scorer=OSA.distance, processor=str.lower, score_cutoff=_MAX_SLIPS
    )
    for guess, slips, _ in nearest:
        # What the two share up to a dot, as in `caster.`, does not make them any more alike.
        shared = name.rfind(".", 0, Prefix.similarity(name, guess)) + 1
        length = max(len(name), len(guess)) - shared
        if slips <= max(length // _CHARS_PER_SLIP, length >= _MIN_CHARS):
            return guess
    return None


def _cut_short(name: str, names: list[str]) -> str | None:
    """As `crit` for `crit_chance`, `hp` for `max_hp` or `attack` for `caster.attack`."""
    endings = [(Postfix, separator + name) for separator in "._" if name]
    start = [(Prefix, name)] if len(name.rpartition(".")[2]) >= _MIN_CHARS else []
    for measure, part in start + endings:
        found = process.extractOne(part, names, scorer=measure.similarity, score_cutoff=len(part))
        if found:
            return names[found[2]]
    return None


def _abbreviated(name: str, names: list[str]) -> str | None:
    """As `atk` for `attack`: its first and last letters, and some of the consonants between."""
    word = name.rpartition(".")[2]
    if len(word) < _MIN_CHARS or set(word[1:]) & set("aeiou"):
        return None
    start = name[: -len(word) + 1]
    holding = process.extract(name, names, scorer=LCSseq.similarity, score_cutoff=len(name))
    alike: list[str] = [
        names[at] for each, _, at in holding if each.startswith(start) and each[-1] == name[-1]
    ]
    return min(alike, key=len) if alike else None
