"""The same seeds give the same fights, whatever is done for speed.

Each file in `pinned/` holds a whole fight as text, which `xzcat` shows: every event and message of
the trace, and then all that the clients heard. When a rule or an event is meant to change a fight,
write the files again, and say why in the commit:

    scripts/test tests/actors/world/test_determinism.py --repin
"""

from pathlib import Path
from random import Random
from unittest import mock

import pytest

from actors.units import orders
from actors.zone import crowd
from actors.zone.awareness import Awareness
from actors.zone.interest import Interest
from actors.zone.range_watch import RangeWatch
from protocol import commands
from tests.support.arena import Arena, check_settled
from tests.support.pinned import first_difference, line_of

PINNED = Path(__file__).parent / "pinned"

BUFFS = {
    "stunned": {"duration": 1, "control": "stun"},
    "slowed": {"duration": 3, "modifiers": [{"to": "move_speed", "percent": -50}]},
    "long_arms": {"duration": 2, "modifiers": [{"to": "attack_range", "add": 4}]},
    "thorns": {"duration": 5, "reflect_percent": 50, "extra_damage_percent": 20, "shield": 30},
    "stench": {"duration": 9, "aura": {"buff": "sick", "radius": 9, "affects": "enemy"}},
    "sick": {"period": 0.5, "effects": [{"damage": 5}]},
    "banner": {"aura": {"buff": "brave", "radius": 14}},
    "brave": {"modifiers": [{"to": "damage_dealt", "percent": 10}]},
    "renew": {"duration": 3, "period": 1, "effects": [{"heal": 20}]},
    "keen": {"triggers": [{"on": "hit", "chance": 30, "effects": [{"buff": "poison"}]}]},
}
FIGHTER = {"attack": 20, "crit_chance": 25, "armor": 30, "hp_regen": 1.5, "block_chance": 10}
UNITS = {
    "imp": {"kind": "npc", "faction": "heroes", "stats": {"attack": 15, "max_hp": 90}},
    "wolf": {
        "kind": "monster",
        "faction": "beasts",
        "stats": FIGHTER | {"max_hp": 500},
        "aggressive": True,
        "respawn": 6,
    },
}
HARM = [
    [{"damage": "40 + caster.attack"}],
    [{"damage": 25, "school": "magic"}, {"buff": "slowed"}],
    *([{"buff": buff}] for buff in ("poison", "stunned")),
    [{"taunt": 2}],
    [{"furious_taunt": True}],
    [{"dash": 20}, {"damage": 10}],
]
OWN = [
    *([{"buff": buff}] for buff in ("hidden", "stench", "thorns", "renew", "long_arms")),
    [{"heal": 200}],
    [{"drop_hate": True}],
    [{"reduce_hate": 40}],
    [{"call_help": 30}],
    [{"summon": "imp", "pet": True}],
]
MANNERS = [{}, {}, {"speed": 20}, {"area": {"circle": 8}}, {"cast_time": 0.6}]

FIGHTS = [
    (1, 20, "default"),
    (2, 50, "trinity"),
    (3, 80, "default"),
    (4, 120, "trinity"),
    (5, 50, "default"),
]


def fight(seed, metres, preset, seconds=30):
    """Players roam a square of this side and act at random, among monsters that see and chase."""
    rng = Random(seed)
    zones = {"field": {"view": 25}}
    a = Arena(seed=seed, hate={"preset": preset}, buffs=BUFFS, units=UNITS, zones=zones)

    def spot():
        return rng.uniform(-metres, metres) / 2, rng.uniform(-metres, metres) / 2

    def enter(name):
        passives = rng.choice([[], [], ["banner"], ["keen"]])
        a.heroes([name], spot(), client=True, stats=FIGHTER, buffs=passives)

    players, monsters = [f"p{n}" for n in range(6)], [f"m{n}" for n in range(8)]
    for name in monsters:
        manner = {"sight": rng.choice([6, 12]), "leash": rng.choice([12, 40])}
        a.add(name, "wolf", spot(), aggressive=rng.random() < 0.7, **manner)
    for name in players:
        enter(name)
    heard = []
    for _ in range(seconds * 20):
        a.world.advance()
        who, foe, dice = rng.choice(players), rng.choice(monsters), rng.random()
        x, y = a.unit(who).presence.at
        if dice < 0.08:
            a.move(who, spot())
        elif dice < 0.2:
            a.move(who, (x + rng.uniform(-3, 3), y + rng.uniform(-3, 3)))
        elif dice < 0.21:
            a.order(who, commands.Steer(direction=spot()))
        elif dice < 0.25:
            a.attack(who, foe, chase=rng.random() < 0.7)
        elif dice < 0.37:
            a.cast(who, foe, *rng.choice(HARM), hate=30, **rng.choice(MANNERS))
        elif dice < 0.39:
            a.cast(foe, who, *rng.choice(HARM), **rng.choice(MANNERS))
        elif dice < 0.44:
            a.cast(rng.choice([who, who, foe]), None, *rng.choice(OWN))
        elif dice < 0.46:
            a.revive(who)
        elif dice < 0.47:
            a.teleport(rng.choice([who, foe]), spot())
        elif dice < 0.473:
            a.order(who, orders.Leave("logout"))
            enter(who)
        for name in players:
            heard += [
                f"tick {a.world.tick}, {name} hears {line_of(event)}"
                for event in a.heard(name)
                if event["ev"] != "welcome"
            ]
    check_settled(a.world)
    assert not a.world.crashes
    return [*map(line_of, a.log), *heard]


@pytest.mark.parametrize(("seed", "metres", "preset"), FIGHTS)
def test_a_seeded_fight_is_as_it_always_was(seed, metres, preset, pinned):
    pinned(PINNED / f"fight-{seed}.txt.xz", fight(seed, metres, preset))


@pytest.mark.parametrize(
    ("now", "shown"),
    [
        ("axc", ["line 2 is the first that differs:", "        a", "pinned: b", "now:    x"]),
        ("ab", ["pinned: c", "now:    (nothing more)"]),
        ("abcd", ["pinned: (nothing more)", "now:    d"]),
    ],
)
def test_a_fight_that_changes_shows_its_first_difference(now, shown):
    assert first_difference(list("abc"), list(now)).splitlines()[-len(shown) :] == shown


def camps(seed):
    """Most mill about in one of three camps, and now and then somebody runs to another."""
    rng, names = Random(seed), [f"p{n}" for n in range(9)]
    a = Arena(seed=seed, buffs=BUFFS, zones={"field": {"view": 30}})
    places = [(0, 0), (rng.uniform(28, 60), 0), (0, rng.uniform(60, 90))]
    homes = {name: rng.choice(places) for name in names}
    for name, home in homes.items():
        a.heroes([name], home, client=True, stats={"move_speed": rng.choice([5, 14])})
        a.add(f"{name}'s foe", "runner", (home[0] + 7, home[1]), leash=rng.choice([10, 99]))
        a.hit(name, f"{name}'s foe", 1)
    heard, calm = [], 0
    for _ in range(600):
        a.world.advance()
        who, dice = rng.choice(names), rng.random()
        if dice < 0.02:
            homes[who] = rng.choice(places)
        elif dice < 0.03:
            a.buff(who, "hidden")
        elif dice < 0.1:
            a.hit(who, f"{who}'s foe", 1)
        a.move(who, tuple(each + rng.uniform(-3, 3) for each in homes[who]))
        heard += [a.heard(name) for name in names]
        calm += bool(a.unit(who).zone.interest._calm)
    return a.log, heard, calm


@pytest.mark.parametrize("seed", range(3))
def test_the_zones_short_cuts_miss_nothing_that_a_full_search_finds(seed, monkeypatch):
    trace, heard, calm = camps(seed)
    monkeypatch.setattr(Interest, "walked", Awareness.update)
    monkeypatch.setattr(RangeWatch, "due_tick", property(lambda _: 0, lambda *_: None))
    assert camps(seed) == (trace, heard, 0)
    assert calm > 100


def brawl(seed):
    """Two armies across four cells. Some hide, some jump, and some are too far from home.

    A scout crosses several cells in a step, and so leaves behind units that it had in sight.
    """
    rng, a = Random(seed), Arena(seed=seed, buffs=BUFFS, hate={"table_size": 3})
    names = [f"m{n}" for n in range(50)]

    def somewhere():
        return rng.uniform(-12, 12), rng.uniform(-12, 12)

    for n, name in enumerate(names):
        keys = {"sight": rng.choice([6, 10]), "leash": rng.choice([3, 99])}
        keys["stats"] = {"move_speed": 5}
        a.add(name, ("runner", "guard")[n % 2], somewhere(), aggressive=True, **keys)
    for n in range(20):
        a.add(f"outpost {n}", "runner", (150, 0 if n % 2 else 32 * n), aggressive=True, leash=999)
    a.add("scout", "guard", (0, 0), aggressive=True, leash=999, stats={"move_speed": 4000})
    for _ in range(30):
        a.world.advance()
        a.move("scout", (rng.choice([0, 150]), 0))
        a.buff(rng.choice(names), "hidden")
        a.teleport(rng.choice(names), somewhere())
        a.move(rng.choice(names), somewhere())
    return a.log


@pytest.mark.parametrize("seed", range(2))
def test_a_crowd_in_arrays_sees_what_a_loop_would(seed, monkeypatch):
    monkeypatch.setattr(crowd, "CROWD_SIZE", 999)
    looped = brawl(seed)
    monkeypatch.setattr(crowd, "CROWD_SIZE", 1)
    with mock.patch.object(crowd, "_measure", side_effect=crowd._measure) as measure:
        assert brawl(seed) == looped
    assert measure.call_count > 100
