"""Fights whose figures can be worked out on paper."""

import pytest

from aggro import simulate
from aggro.balance.intervals import rate
from aggro.cli.main import main

# The tank swings for 40 at 0, 2 ... 12 s: 280. The mage bolts for 100 at 1, 4, 7 and 10 s, and each
# burns twice for 10: 480. That leaves 40 of the ogre's 800 for the bolt at 13 s. The mage's hate
# passes 110% of the tank's at 10 s, with 460 against 410. The ogre swings for 50 at 0, 3, 6 and 9
# s, and at the mage at 12 s. The healer's 200 at 5 and 10 s restores 100 each time.
PAPER = """
skills:
  shout: {hate: 170}
  bolt: {effects: [damage: 100, buff: burn]}
  mend: {targets: ally, effects: [heal: 200]}
buffs:
  burn: {duration: 2, period: 1, effects: [damage: 10]}
scene:
  tank: {unit: hero, at: [0, 0], stats: {attack: 40}, ai: [attack: nearest, cast: shout]}
  mage: {unit: hero, at: [0, 1], ai: [{cast: bolt, target: nearest, every: 3, first: 1}]}
  healer: {unit: hero, at: [0, 2], ai: [{cast: mend, target: leader, every: 5}]}
  ogre: {unit: ogre, at: [3, 0], stats: {attack: 50, attack_interval: 3}}
"""
PAIR = "scene: {a: {unit: hero, at: [0, 0]}, m: {unit: ogre, at: [3, 0]}}\n"


def values(branch):
    """The figures that are not 0."""
    return {key: each["value"] for key, each in branch.items() if each.get("value")}


def by_skill(unit, measure):
    return {
        skill: each[measure]["value"] for skill, each in unit["skills"].items() if measure in each
    }


def test_a_fight_on_paper(figures):
    got = figures(PAPER)
    units = got["units"]
    assert values(got) == pytest.approx(
        {
            "win_rate": 1,
            "time_to_kill": 13,
            "seconds": 13,
            "party_health": 2950 / 3000,
            "tank_hold": 10 / 13,
            "tank_hold_seconds": 10,
            "tank_losses": 1,
        },
        abs=1e-6,
    )
    totals = {
        "tank": {"damage": 280, "hate": 450, "damage_taken": 200},
        "mage": {"damage": 520, "hate": 480, "damage_taken": 50},
        "healer": {"healing": 200, "overheal": 200, "hate": 200},
        "ogre": {"damage": 250, "damage_taken": 800},
    }
    others = {
        "tank": {"casts": 1, "boss_attention": 10 / 13},
        "mage": {"casts": 5, "boss_attention": 3 / 13},
        "healer": {"casts": 2},
        "ogre": {"death_rate": 1},
    }
    for name, own in totals.items():
        rates = {f"{measure}_per_second": total / 13 for measure, total in own.items()}
        assert values(units[name]) == pytest.approx(own | rates | others[name], abs=1e-6)
    assert by_skill(units["tank"], "hate") == {"(attack)": 280, "shout": 170}
    assert by_skill(units["mage"], "damage_per_second") == {"bolt": 40}
    assert by_skill(units["healer"], "hate") == {"mend": 200}
    assert values(units["ogre"]["uptime"]) == pytest.approx({"burn": 8 / 13}, abs=1e-6)


def test_the_health_curves_on_paper(folder, results):
    (folder / "s.yaml").write_text("content: world.yaml" + PAPER)
    health = results("s.yaml", "--runs", 1)["versions"][0]["health"]
    enemy = dict(zip(health["t"], health["enemy"]["50"], strict=True))
    assert [enemy[t] for t in (0, 1, 13)] == pytest.approx([760 / 800, 660 / 800, 0], abs=0.0021)


def test_the_win_rate_is_that_of_the_seeds_played_alone(results):
    version = results("gamble.yaml", "--runs", 300, "--seed", 1000)["versions"][0]
    won = [run["seed"] for run in version["each_run"] if run["outcome"] == "won"]
    alone = [s for s in range(1000, 1020) if simulate("gamble.yaml", seed=s).outcome == "won"]
    assert [seed for seed in won if seed < 1020] == alone
    estimate = version["figures"]["win_rate"]
    assert estimate == rate(len(won), 300)
    assert estimate["low"] < 0.3 < estimate["high"]
    assert version["figures"]["time_to_kill"]["n"] == len(won)
    # A win at 0 s has no figure per second, and must not count as one of 0.
    dealt = version["figures"]["units"]["a"]["damage_per_second"]
    assert dealt == {"value": 500, "low": 500, "high": 500, "n": 300 - len(won)}


def test_a_defeat_keeps_the_health_that_the_boss_had_before_it_reset(figures):
    got = figures(
        PAIR
        + """steps:
        - {t: 0, who: a, target: m, cast: {effects: [damage: 600]}}
        - {t: 4, who: a, kill: true}
        - {t: 9, who: a, revive: true, expect: {m: {hp: 800}}}
        - {t: 9, who: a, target: m, cast: {effects: [damage: 1]}}"""
    )
    expected = {"loss_rate": 1, "seconds": 4, "enemy_health": 0.25}
    assert values(got) == expected | {"tank_hold": 1, "tank_hold_seconds": 4}
    assert got["units"]["a"]["damage"]["value"] == 600


def test_uptime_counts_overlapping_casters_once_and_ends_when_the_bearer_leaves(figures):
    units = figures(
        """
buffs: {hex: {duration: 4}, glow: {}}
scene: {a: {unit: hero, at: [0, 0]}, b: {unit: hero, at: [0, 1]}, m: {unit: ogre, at: [3, 0]}}
steps:
  - {t: 0, who: a, target: m, cast: {effects: [buff: hex]}}
  - {t: 1, who: b, buff: glow}
  - {t: 2, who: b, target: m, cast: {effects: [buff: hex]}}
  - {t: 7, who: b, logout: true}
  - {t: 9, who: a, target: m, cast: {effects: [buff: hex]}}
  - {t: 10, snapshot: true}"""
    )["units"]
    assert values(units["m"]["uptime"]) == {"hex": 0.7}
    assert values(units["b"]["uptime"]) == {"glow": 0.6}


def test_summons_count_together_and_bystanders_not_at_all(figures):
    units = figures(
        """
units:
  imp: {kind: monster, faction: beasts, stats: {attack: 7}}
  guard: {kind: npc, faction: heroes, aggressive: true, stats: {attack: 1}}
spawns: [{unit: guard, at: [500, 0]}, {unit: imp, at: [501, 0]}]
scene: {a: {unit: hero, at: [0, 0]}, m: {unit: ogre, at: [1, 0], ai: [{summon: imp, count: 3}]}}
steps: [{t: 0, who: a, attack: m}, {t: 0, who: m, attack: a}, {t: 3, snapshot: true}]"""
    )["units"]
    assert set(units) == {"a", "m", "imp (m)"}
    assert by_skill(units["imp (m)"], "damage") == {"(attack)": 3 * 2 * 7}


def test_shields_reflection_and_channels(figures):
    units = figures(
        PAIR
        + """
buffs: {ward: {shield: 30}, thorns: {reflect_percent: 50}}
skills: {beam: {cast_time: 1, channel: {duration: 2, period: 1}, effects: [damage: 20]}}
steps:
  - {t: 0, who: m, buff: ward}
  - {t: 0, who: m, buff: thorns}
  - {t: 0, who: a, target: m, cast: beam}
  - {t: 3, who: a, target: m, cast: beam}
  - {t: 6, snapshot: true}"""
    )["units"]
    assert (by_skill(units["a"], "casts"), by_skill(units["a"], "damage")) == (
        {"beam": 2},
        {"beam": 80},
    )
    assert by_skill(units["m"], "damage") == {"(reflect)": 40}


def test_a_version_compared_with_itself_differs_in_nothing(results):
    document = results("gamble.yaml", "--runs", 40, "--compare", "world.yaml")
    dealt = document["difference"]["units"]["a"]["damage"]
    assert dealt == {"value": 0, "low": 0, "high": 0, "n": 40}
    own = document["versions"][0]["figures"]["units"]["a"]["damage"]
    assert own["low"] < own["high"]


def test_differences_are_taken_seed_by_seed(folder, results):
    world = (folder / "world.yaml").read_text()
    (folder / "weak.yaml").write_text(world.replace("800", "500"))
    document = results("gamble.yaml", "--runs", 40, "--compare", "weak.yaml")
    a, b = (each["figures"] for each in document["versions"])
    difference, wins = document["difference"], a["time_to_kill"]["n"]
    assert (b["win_rate"]["value"], difference["win_rate"]["value"]) == (1, (40 - wins) / 40)
    assert difference["time_to_kill"]["n"] == wins
    # A critical hit did 800 before and does 500 now; any other does 500 in both.
    assert difference["units"]["a"]["damage"]["value"] == -300 * wins / 40


def test_what_only_one_version_has_is_0_in_the_other(folder, results):
    scenario = (folder / "gamble.yaml").read_text()
    helper = "  b: {unit: hero, at: [0, 1], stats: {attack: 5}, ai: [attack: nearest]}\nfight:"
    (folder / "two.yaml").write_text(scenario.replace("30", "0").replace("fight:", helper))
    document = results("gamble.yaml", "--runs", 3, "--compare", "two.yaml")
    sets = [*(each["figures"] for each in document["versions"]), document["difference"]]
    assert [by_skill(each["units"]["b"], "damage")["(attack)"] for each in sets] == [0, 5, 5]


# Bolts at 1, 2 and 3 s, of which the ogre dodges the first. Each of the others earns 15 heat, of
# which the pool at 3.5 s spends 20. The pool burns once before the end.
PRIMITIVES = """
rules: {avoid: {dodge: 100 * target_buffs.nimble}, global_cooldown: 0}
schools: {fire: {resist: magic_resist}}
resources: {heat: {max: 100, start: 0}}
buffs: {nimble: {duration: 1.5}}
fields: {pool: {area: {circle: 5}, duration: 0.4, period: 0.4, effects: [damage: 7]}}
skills:
  bolt:
    effects: [{damage: 50, school: fire}, {if: 1, effects: [{adjust: heat, add: 15, on: caster}]}]
  pool: {targets: self, cost: {heat: 20}, effects: [field: pool]}
  dance: {targets: self, effects: [buff: nimble]}
scene:
  mage:
    unit: hero
    at: [0, 0]
    resources: [heat]
    ai: [{cast: bolt, target: nearest, every: 1}, {cast: pool, every: 3.5}]
  ogre: {unit: ogre, at: [3, 0], ai: [cast: dance]}
fight: {limit: 3.95}
"""


def test_schools_avoidance_resources_and_fields(figures, folder):
    units = figures(PRIMITIVES)["units"]
    mage, ogre = units["mage"], units["ogre"]
    assert {school: each["damage"]["value"] for school, each in mage["schools"].items()} == {
        "fire": 100,
        "physical": 7,
    }
    assert ogre["schools"]["fire"]["damage_taken"]["value"] == 100
    assert (mage["damage"]["value"], by_skill(mage, "damage")) == (107, {"bolt": 100, "pool": 7})
    assert values(ogre["avoidance"]["dodge"]) == {"avoided": 1}
    assert values(mage["avoidance"]["dodge"]) == {"missed": 1}
    assert values(mage["resources"]["heat"]) == {"gained": 30, "spent": 20}
    assert values(mage["fields"]["pool"]) == {"placed": 1}

    assert main(["sim", "s.yaml", "--runs", "2", "--jobs", "1", "--report", "r.html"]) == 0
    report = (folder / "r.html").read_text(encoding="utf-8")
    for part in "Schools", "Avoidance", "Resources", "Fields":
        assert f"<h2>{part}</h2>" in report
    assert '<span class="swatch grey">enemies</span>' in report
    assert "mage,,,resources.heat.spent,20" in report
