"""Scenarios that play themselves: players with trees, the referee, and asking why."""

import pickle
from itertools import pairwise
from pathlib import Path
from random import Random

import orjson
import pytest

from aggro import ContentError, simulate
from aggro.cli.main import main
from aggro.sim.runner import Runner
from aggro.sim.scenario import load_scenario
from combat.formula import Formula, Vocabulary
from tests.support.arena import check_settled

RAID = Path(__file__).parents[3] / "examples/raid.yaml"
WORLD = """
factions: {heroes: {hostile: [beasts]}, beasts: {}}
units:
  hero: {kind: player, faction: heroes, stats: {max_hp: 1000}}
  ogre: {kind: monster, faction: beasts, stats: {max_hp: 100}, hate: {idle_seconds: 1000}}
skills:
  poke: {effects: [damage: 10]}
  mend: {targets: ally, effects: [heal: 100]}
  taunt: {effects: [taunt: 3]}
  smash: {cast_time: 2, effects: [damage: 1]}
  kick: {effects: [interrupt: true]}
  hex: {effects: [buff: hexed]}
buffs: {hexed: {duration: 3}}
"""


def hero(*ai, at=(0, 0), **stats):
    return {"unit": "hero", "at": at, "stats": stats, "ai": ai}


def ogre(*ai, at=(3, 0), **stats):
    return {"unit": "ogre", "at": at, "stats": stats, "ai": ai}


def hit(t, who, target, amount):
    return {"t": t, "who": who, "target": target, "cast": {"effects": [{"damage": amount}]}}


def seen(run, ev, *fields, **where):
    found = (e for e in run.events if e["ev"] == ev and where.items() <= e.items())
    return [tuple(event[field] for field in fields) for event in found]


@pytest.fixture
def write(tmp_path):
    def write(scene, *steps, **more):
        sections = {"scene": scene, "steps": steps, **more}
        lines = [f"{key}: {orjson.dumps(value).decode()}\n" for key, value in sections.items()]
        (tmp_path / "s.yaml").write_text(WORLD + "".join(lines))
        return tmp_path / "s.yaml"

    return write


@pytest.fixture
def play(write):
    def play(scene, *steps, limit=10, **fight):
        return simulate(write(scene, *steps, fight={"limit": limit, **fight}))

    return play


# Players with trees


def test_a_player_chases_and_kills_one_enemy_after_another(write):
    attack = {"attack": "nearest", "every": 1, "first": 0}
    run = simulate(
        write({"a": hero(attack, attack=50), "n": ogre(at=(25, 0)), "m": ogre(at=(10, 0))})
    )
    # It walks 5 m and swings at 1 and 3 s, and then walks 15 m and swings at 6 and 8 s.
    assert seen(run, "death", "who", "t") == [("m", 3), ("n", 8)]
    assert (run.outcome, run.seconds, run.events[-1]["ev"]) == ("won", 8, "outcome")


def test_a_player_on_a_server_never_runs_its_tree(arena):
    world = arena().add("a", "hero", (0, 0), client=True, ai=[{"move_to": [9, 9]}]).until(2)
    assert world.kill("a") is world.revive("a") is None
    assert (world.until(4)["a"]["at"], world.unit("a").ai.doing()) == ([0, 0], [])


@pytest.mark.parametrize(
    ("selector", "chosen"),
    [
        ("nearest", "near"),
        ("second", "big"),
        ("farthest", "weak"),
        ("weakest", "weak"),
        ("strongest", "big"),
        ("attacker", "weak"),
        ("loose", "near"),
        ("assist", "big"),
    ],
)
def test_a_players_selectors_choose_among_the_enemies_in_the_fight(play, selector, chosen):
    scene = {
        "lead": hero(),
        "a": hero({"attack": selector, "chase": False, "every": 1}),
        "asleep": ogre(at=(1, 0), max_hp=1),
        "near": ogre(at=(2, 0)),
        "big": ogre(at=(3, 0), max_hp=900),
        "weak": ogre(at=(4, 0)),
    }
    steps = hit(0, "lead", "near", 1), hit(0, "lead", "big", 1), hit(0, "a", "weak", 50)
    run = play(scene, *steps, {"t": 0, "who": "lead", "attack": "big"}, limit=1)
    assert run.units["a"]["target"] == chosen


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("fight.enemies", 2),
        ("fight.attackers", 1),
        ("fight.loose", 1),
        ("fight.tanking", 0),
        ("fight.threat", 25),
        ("fight.distance", 4),
        ("fight.nearest", 2),
        ("fight.target_hp_percent", 50),
        ("fight.target_casting", 1),
        ("fight.ally_hp_percent", 60),
        ("fight.party_hp_percent", 80),
        ("buffs.hexed", 0),
        ("target_buffs.hexed", 1),
    ],
)
def test_what_a_players_formulas_read(write, name, value):
    scene = {
        "a": hero({"set": {"seen": name}, "every": 1}),
        "b": hero(),
        "m": ogre(at=(4, 0)),
        "n": ogre(at=(2, 0)),
        "asleep": ogre(at=(1, 0)),
    }
    steps = [hit(0, "b", "m", 40), hit(0, "a", "m", 10), hit(0, "a", "n", 1), hit(0, "m", "b", 400)]
    steps += [{"t": 0, "who": "a", "attack": "m"}, {"t": 0, "who": "m", "buff": "hexed"}]
    steps += [{"t": 0, "who": "m", "cast": "smash"}]
    runner = Runner(load_scenario(write(scene, *steps, fight={"limit": 1})), 0, lambda event: None)
    runner.run()
    assert runner.world.find("a").ai.board == {"seen": value}


def test_a_healer_sees_an_ally_fall_within_half_a_second(play):
    for key in ("while", "when"):
        line = {"cast": "mend", key: "fight.ally_hp_percent < 70"}
        scene = {
            "h": hero({"repeat": "forever", "selector": [line]}),
            "a": hero(),
            "b": hero(),
            "m": ogre(),
        }
        run = play(scene, hit(1.1, "m", "a", 200), hit(2.1, "m", "b", 350))
        assert seen(run, "heal", "target", "t") == [("b", 2.5)]


def test_a_tank_taunts_only_when_it_has_lost_the_boss(play):
    tank = hero({"cast": "taunt", "target": "loose", "repeat": "forever"})
    run = play(
        {"tank": tank, "b": hero(), "m": ogre()}, hit(0, "tank", "m", 5), hit(4.2, "b", "m", 50)
    )
    assert seen(run, "retarget", "target", "t") == [("tank", 0), ("b", 4.2), ("tank", 4.5)]


def test_a_player_interrupts_a_cast_and_keeps_a_buff_up(play):
    lines = [
        {"cast": "kick", "while": "fight.target_casting"},
        {"cast": "hex", "while": "not target_buffs.hexed"},
    ]
    a = hero({"attack": "nearest"}, {"repeat": "forever", "selector": lines})
    run = play({"a": a, "m": ogre({"cast": "smash", "every": 5})}, limit=8)
    assert seen(run, "cast_end", "outcome") == [("interrupted",)]
    times = [t for (t,) in seen(run, "buff", "t")]
    assert len(times) == 3
    assert all(3 <= later - earlier <= 3.5 for earlier, later in pairwise(times))


@pytest.mark.parametrize(
    ("node", "x"),
    [({"back_off": 10}, -2), ({"back_off": 8}, 0), ({"close_in": 3}, 5), ({"close_in": 8}, 0)],
)
def test_keeping_a_distance_walks_only_if_it_must(play, node, x):
    choice = {"selector": [{**node, "target": "nearest"}, {"cast": "mend"}]}
    run = play({"a": hero(choice), "m": ogre(at=(8, 0))})
    assert (run.units["a"]["at"], bool(seen(run, "heal"))) == ([x, 0], x == 0)


def test_closing_in_follows_a_walker_and_backing_off_from_a_chaser_ends(play):
    follower = hero({"close_in": 2, "target": "leader"}, at=(-10, 0), move_speed=8)
    run = play({"lead": hero(), "a": follower}, {"t": 0, "who": "lead", "move": [10, 0]})
    assert run.units["a"]["at"] == [8, 0]
    runner = hero(
        {"sequence": [{"cast": "poke", "target": "nearest"}, {"back_off": 13, "target": "nearest"}]}
    )
    assert play({"a": runner, "m": ogre()}).units["a"]["at"] == [-10, 0]


def test_stop_ends_the_swinging(play):
    a = hero(
        {"attack": "nearest"}, {"stop": True, "when": "fight.target_hp_percent == 80"}, attack=10
    )
    run = play({"a": a, "m": ogre()})
    assert (run.units["m"]["hp"], run.units["a"]["target"]) == (80, None)


def test_a_players_tree_starts_again_when_it_rises_or_changes_zone(write):
    steps = [{"t": 1, "who": "a", "kill": True}, {"t": 2, "who": "a", "revive": True}]
    steps += [{"t": 3, "who": "a", "teleport": [0, 0], "zone": "cave"}]
    run = simulate(write({"a": hero({"cast": "mend"})}, *steps, zones={"field": {}, "cave": {}}))
    assert seen(run, "cast", "t") == [(0,), (2,), (3,)]


@pytest.mark.parametrize(
    ("unit", "error"),
    [
        (ogre({"attack": "nearest"}), "only a player's ai can use 'attack'"),
        (ogre({"cast": "poke", "target": "loose"}), "only a player's ai can use 'loose'"),
        (ogre({"if": "fight.threat > 1"}), "only a player's ai can use 'fight.threat'"),
        (ogre({"if": "target_buffs.hexed"}), "only a player's ai can use 'target_buffs.hexed'"),
        (hero({"fixate": 3}), "'fixate' needs a hate table"),
        (hero({"attack": "leader"}), "'attack' takes an enemy"),
        (hero({"if": "buffs.hexd"}), "did you mean 'buffs.hexed'"),
    ],
)
def test_a_tree_that_does_not_fit_its_unit_is_refused(write, unit, error):
    with pytest.raises(ContentError, match=error):
        load_scenario(write({"a": unit}))


def test_a_formula_lists_its_names_however_they_are_spaced():
    formula = Formula(
        "max(caster . hp, 2) + fight .distance", Vocabulary((), 1, ["fight.distance"])
    )
    assert formula.names == ("caster.hp", "fight.distance")


def test_the_raid_is_won_in_about_five_minutes_in_any_order_of_mail():
    runner = Runner(load_scenario(RAID), 0, lambda event: None, Random(1))
    for _ in runner.play(every_tick=True):
        if runner.world.tick % 20 == 0:
            check_settled(runner.world)
    outcome, tick, _ = runner.referee.verdict
    assert (outcome, runner.world.crashes) == ("won", 0)
    assert 270 < tick / 20 < 330


# The referee


@pytest.mark.parametrize(
    ("deaths", "fight", "verdict"),
    [
        ("m", {}, ("timeout", 50)),
        ("m n", {}, ("won", 40)),
        ("m", {"kill": ["m"]}, ("won", 1)),
        ("a", {}, ("timeout", 50)),
        ("a b", {}, ("lost", 40)),
        ("b", {"protect": ["b"]}, ("lost", 1)),
        ("a", {"survive": True}, ("won", 50)),
    ],
)
def test_how_a_fight_is_decided(play, deaths, fight, verdict):
    # The second death comes after the first monster has respawned.
    steps = [
        {"t": t, "who": who, "kill": True} for t, who in zip((1, 40), deaths.split(), strict=False)
    ]
    run = play({"a": hero(), "b": hero(), "m": ogre(), "n": ogre()}, *steps, limit=50, **fight)
    assert (run.outcome, run.seconds) == verdict


def test_dying_with_the_boss_is_a_win_and_later_steps_are_still_checked(write):
    steps = [{"t": 1, "who": who, "kill": True} for who in "am"]
    path = write({"a": hero(), "m": ogre()}, *steps, {"t": 5, "expect": {"m": {"hp": 1}}}, fight={})
    run = simulate(path, check=False)
    assert (run.outcome, run.seconds, len(run.misses)) == ("won", 1, 1)


def test_only_a_scenario_with_a_fight_or_a_tree_goes_past_its_last_step(write):
    step = {"t": 2, "snapshot": True}
    scripted = simulate(write({"a": hero(), "m": ogre()}, step))
    assert (scripted.seconds, scripted.events[-1]["ev"]) == (2, "snapshot")
    assert simulate(write({"a": hero({"wait": 1}), "m": ogre()}, step)).seconds == 600


def test_with_no_enemy_in_the_scene_the_party_has_to_kill_those_that_it_fights(write):
    spawns = [{**ogre(at=(x, 0)), "name": name} for name, x in (("m", 3), ("n", 4), ("far", 20))]
    steps = hit(0, "a", "n", 1), hit(1, "a", "m", 100), hit(2, "a", "n", 100)
    run = simulate(write({"a": hero()}, *steps, spawns=spawns, fight={}))
    assert (run.outcome, run.seconds) == ("won", 2)


def test_names_are_checked_as_the_world_will_give_them(write):
    wolves = [ogre(), {**ogre(), "name": "ogre-2"}, ogre()]
    zones = {"field": {"spawns": wolves}, "den": {"instanced": True, "spawns": wolves}}
    scene = {"ogre-1": hero(), "b": {**hero(), "zone": "den"}}
    scenario = load_scenario(write(scene, zones=zones))
    runner = Runner(scenario, 0, lambda event: None)
    runner.run()
    for unit in runner.world.units.values():
        assert scenario.roster.find(runner.world.label(unit)).type is unit.presence.type
    for fight, error in (
        ({"kill": ["ogre-5"]}, "fight.kill.0: unknown name 'ogre-5'"),
        ({"boss": "ogre-2"}, "fight.boss: 'ogre-2' is in several zones"),
        ({"tank": "den/b"}, "fight.tank: den has instances: name one, as den:1"),
    ):
        with pytest.raises(ContentError, match=error):
            load_scenario(write(scene, zones=zones, fight=fight))
    with pytest.raises(ContentError, match="already has a unit of this name"):
        load_scenario(write({"ogre-1": {**hero(), "zone": "den"}}, zones=zones))


# Why

SWITCH = "switched from a to b at 1 s: 23 ÷ 20 is above 110%"


@pytest.fixture
def switch(write):
    def make(*steps):
        scene = {"a": hero(), "b": hero(), "m": ogre()}
        return str(write(scene, hit(0, "a", "m", 20), hit(1, "b", "m", 23), *steps))

    return make


def test_a_simulation_says_why_and_is_still_plain_data(switch):
    run = simulate(switch())
    assert SWITCH in str(run.why("m", "target"))
    assert run.why("a")["name"] == "a"
    with pytest.raises(ValueError, match="unknown name 'x'"):
        run.why("x")
    assert pickle.loads(pickle.dumps(run)) == run == simulate(switch())


@pytest.mark.parametrize("about", [None, "target", "hate", "hits", "armor", "damage_taken", "b"])
def test_a_why_step_answers_as_of_its_time(switch, about):
    run = simulate(switch({"t": 1, "why": "m", "about": about}, {"t": 2, "who": "m", "kill": True}))
    assert seen(run, "why", "sections") == [(simulate(switch()).why("m", about)["sections"],)]


def test_why_from_the_command_line(switch, capsys):
    assert main(["sim", switch({"t": 1, "why": "m"})]) == 0
    assert SWITCH in capsys.readouterr().out
    assert main(["sim", switch(), "--quiet", "--why", "m", "--about", "target"]) == 0
    assert SWITCH in capsys.readouterr().out
    assert main(["sim", switch(), "--json", "--why", "m"]) == 0
    assert orjson.loads(capsys.readouterr().out.splitlines()[-1])["name"] == "m"
    assert main(["sim", switch({"t": 2, "who": "b", "logout": True}), "--quiet", "--why", "b"]) == 1
    assert "at the end of the run: unknown name 'b'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("step", "flags", "error"),
    [
        ({"why": "x"}, "", "steps.2.why: unknown name 'x'"),
        ({"why": "m", "about": "armour"}, "", "did you mean 'armor'"),
        ({"snapshot": True, "about": "hate"}, "", "only 'why' takes 'about'"),
        ({"snapshot": True}, "--why x", "unknown name 'x'"),
        ({"snapshot": True}, "--why m --about hit", "did you mean 'hits'"),
        ({"snapshot": True}, "--about hate", "--about goes with --why"),
    ],
)
def test_a_bad_question_is_refused_before_the_run(switch, capsys, step, flags, error):
    assert main(["sim", switch({"t": 1, **step}), *flags.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, error in err) == ("", True)


def test_skipping_idle_ticks_changes_no_event():
    scenario, skipping, plodding = load_scenario(RAID), [], []
    pauses = len(list(Runner(scenario, 3, skipping.append).play()))
    assert pauses < len(list(Runner(scenario, 3, plodding.append).play(every_tick=True)))
    assert skipping == plodding


def test_a_fight_that_nobody_hears_ends_as_one_that_is_heard():
    scenario = load_scenario(RAID)
    heard, unheard = Runner(scenario, 3, [].append), Runner(scenario, 3, None)
    heard.run()
    unheard.run()
    assert heard.referee.verdict.outcome == "won"
    assert unheard.referee.verdict == heard.referee.verdict
    assert unheard.world.health_lost == heard.world.health_lost
