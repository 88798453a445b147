"""Compiles the game's own resources and schools, and the rules for avoidance and diminishing."""

from collections.abc import Collection

from aggro.content.compile.abilities import Abilities
from combat import definitions as made
from combat.damage import Resistance
from combat.formula import Formula
from combat.modifiers import BUILT_IN_SCHOOLS
from combat.ticks import to_ticks


def resources(abilities: Abilities, reserved: Collection[str]) -> dict[str, made.Resource]:
    compiled = {}
    for id_, each in abilities.file.resources.items():
        if id_ in reserved or id_ in abilities.stats or "." in id_:
            message = "a resource cannot have this name, nor a stat's, nor one with a dot"
            abilities.check.complain(("resources", id_), message)
        start = each.max if each.start is None else each.start
        compiled[id_] = made.Resource(id_, each.max, start, each.regen)
    return compiled


def schools(abilities: Abilities) -> dict[str, Resistance]:
    """What each school meets. `pure` meets nothing."""
    file, check = abilities.file, abilities.check

    def built_in(resist: str, prefix: str) -> Resistance:
        # A game that has its own stat of this name means something else by it.
        bonus = f"{prefix}_pen_bonus_percent"
        return Resistance(
            resist, f"{prefix}_pen", f"{prefix}_pen_percent", None if bonus in file.stats else bonus
        )

    compiled = {"physical": built_in("armor", "armor"), "magic": built_in("magic_resist", "magic")}
    for id_, school in file.schools.items():
        if id_ in BUILT_IN_SCHOOLS:
            check.complain(("schools", id_), "this school is built in")
        for key in school.given():
            check.known("stat", getattr(school, key), abilities.stats, ("schools", id_, key))
        compiled[id_] = Resistance(school.resist, school.pen, school.pen_percent)
    return compiled


def avoidance(abilities: Abilities) -> dict[str, Formula]:
    words = abilities.words(1, "reaction")
    return {
        outcome: abilities.check.formula(text, words, ("rules", "avoid", outcome))
        for outcome, text in abilities.file.rules.avoid.items()
    }


def diminishing(abilities: Abilities) -> dict[str, made.Diminishing]:
    return {
        tag: made.Diminishing(tuple(each.percents), to_ticks(each.reset))
        for tag, each in abilities.file.rules.diminish.items()
        if abilities.check.known("tag", tag, abilities.tags, ("rules", "diminish", tag))
    }
