"""A suggestion names what was meant, or nothing."""

import itertools

import pytest

from protocol.suggestions import suggest

KNOWN = """
    hp max_mana armor attack attack_speed magic_resist crit_chance cooldown damage stun heal 火球术
    caster.armor caster.attack caster.mana caster.level target.armor target.hp cast.hits skill.level
""".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("armour", "armor"),
        ("stnu", "stun"),
        ("HP", "hp"),
        ("attackSpeed", "attack_speed"),
        ("coldwon", "cooldown"),
        ("火求术", "火球术"),
        ("caster.atack", "caster.attack"),
        ("tagret.hp", "target.hp"),
        ("caster.atk", "caster.attack"),
        ("crit", "crit_chance"),
        ("hits", "cast.hits"),
    ],
)
def test_a_slip_or_a_part_finds_the_name(name, meant):
    assert suggest(name, KNOWN) == meant


@pytest.mark.parametrize(
    "name",
    [
        *("caster.rage", "caster.haste", "target.x", "target.hate", "cast.distance", "skill.rank"),
        *("fire_resist", "mp", "pull", "dodge", "move_speed", "caster.", "", "a" * 9999, "\ud800"),
    ],
)
def test_an_unrelated_name_is_never_suggested(name):
    assert suggest(name, KNOWN) is None


def test_only_so_many_names_are_looked_at():
    numbers = itertools.count()
    assert suggest("wlof-7", (f"wolf-{number}" for number in numbers)) == "wolf-7"
    assert next(numbers) == 10_000
