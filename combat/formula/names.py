"""The names that a formula may use in each place, and how each is read."""

from collections.abc import Callable, Collection, Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from combat.formula.scope import FormulaError, Readable
from protocol.suggestions import did_you_mean

Term = Callable[[Readable], float]
Place = Literal["skill", "reaction", "search", "sight", "item", "tree"]


class Vocabulary(NamedTuple):
    """What the content declares, and where the formula stands."""

    stats: Collection[str]
    skill_level: int = 1
    # A behaviour tree's own names, such as `fight.enemies`.
    tree_values: Collection[str] = ()
    resources: Collection[str] = ()
    buffs: Collection[str] = ()
    # A reaction is whatever a trigger may lead to: a buff's, a field's or a rule's formula.
    place: Place = "skill"


_FIGURES = ("hp", "hp_percent", "mana", "level")
_FACTORS = ("cast.hits", "cast.hit_index", "cast.charged")
_BETWEEN = ("cast.distance", "cast.behind", "target.is_player", "target.is_tanking", "target.hate")
_EVENT = ("event.amount", "event.swing", "event.critical")
_BY_BUFF = ("buffs", "target_buffs", "my_stacks")
_TREE_GROUPS = ("fight", "board", "alive", "won")

_ON_SHOW = ("hp", "hp_percent", "max_hp", "level", "is_player")
# What a search may know of another unit, since it sends no mail to ask.
_SEARCHABLE = frozenset({*(f"target.{each}" for each in _ON_SHOW), *_BETWEEN})
_SEEN = frozenset({*(f"target.{each}" for each in _ON_SHOW), "cast.distance", "cast.behind"})


def reader(name: str, words: Vocabulary) -> tuple[Term, bool]:
    """How to read a name, and whether it is one of the scope's facts."""
    if name in words.tree_values:
        return _fact(name), True
    found = _find(name, words)
    if found is not None and (objection := _objection(name, words)) is None:
        return found
    if found is not None:
        raise FormulaError(f"{name!r} cannot be used here: {objection}")
    if name.partition(".")[0] in _TREE_GROUPS and not words.tree_values:
        raise FormulaError(f"{name!r} works only in trees")
    known = [each for each in _all_names(words) if _objection(each, words) is None]
    hint = did_you_mean(name, [*known, *words.tree_values])
    raise FormulaError(f"unknown name {name!r} in a formula{hint}")


def _find(name: str, words: Vocabulary) -> tuple[Term, bool] | None:
    """The game's own stats and resources come first, so that no built-in name can hide one."""
    owner, _, key = name.partition(".")
    if owner in ("caster", "target") and (term := _of_unit(owner, key, words)):
        return term, False
    if name == "skill.level":
        return lambda _: words.skill_level, False
    if name in _FACTORS:
        return attrgetter(name), False
    if owner == "buffs" and key in words.buffs:
        return lambda scope: scope.caster.buffs.get(key, 0), False
    if owner == "target_buffs" and key in words.buffs:
        return lambda scope: scope.target.buffs.get(key, 0), False
    if name in _BETWEEN or name in _EVENT or (owner == "my_stacks" and key in words.buffs):
        return _fact(name), True
    return None


def _of_unit(owner: str, key: str, words: Vocabulary) -> Term | None:
    """What a reload has taken from a unit reads as 0."""
    unit, (stat, _, part) = attrgetter(owner), key.partition(".")
    if key in words.stats:
        if owner == "caster":
            return lambda scope: scope.caster.sheet.stats.get(key, 0)
        return lambda scope: scope.target.sheet.stats.get(key, 0)
    if key in words.resources:
        return lambda scope: unit(scope).resources.get(key, 0)
    if stat in words.stats and part in ("base", "bonus"):
        return lambda scope: unit(scope).sheet.base_and_bonus(stat)[part == "bonus"]
    return attrgetter(f"{owner}.{key}") if key in _FIGURES else None


def _fact(name: str) -> Term:
    return lambda scope: scope.read(name)


def _objection(name: str, words: Vocabulary) -> str | None:
    """Why a name that exists cannot be used in this place."""
    owner, _, key = name.partition(".")
    if owner in ("caster", "skill"):
        unseen = words.place in ("sight", "item") and (key == "mana" or key in words.resources)
        return f"the formula of {_THE[words.place]} reads no resources" if unseen else None
    own_name = key in words.resources or (key in words.stats and key != "max_hp")
    match words.place:
        case "skill" if owner == "event":
            return "only a trigger, and what it leads to, has an event"
        case "search" if owner != "buffs" and (name not in _SEARCHABLE or own_name):
            return f"`where` and `best` read only the caster's own figures and {_list(_SEARCHABLE)}"
        case "sight" if name not in _SEEN or own_name:
            return f"`sight` reads only the monster's own stats and {_list(_SEEN)}"
        case "item":
            return "an item reads only its wearer's level and stats, as `caster`"
        case "tree":
            return "a tree's own formulas have no target or cast; see the names under `fight`"
    return None


_THE = {"sight": "`sight`", "item": "an item"}


def _list(names: Collection[str]) -> str:
    return ", ".join(sorted(names))


def _all_names(words: Vocabulary) -> Iterator[str]:
    for owner in ("caster", "target"):
        yield from (f"{owner}.{key}" for key in (*_FIGURES, *words.stats, *words.resources))
        yield from (f"{owner}.{stat}.{part}" for stat in words.stats for part in ("base", "bonus"))
    yield from ("skill.level", *_FACTORS, *_BETWEEN, *_EVENT)
    yield from (f"{group}.{buff}" for group in _BY_BUFF for buff in words.buffs)
