from random import Random

import pytest

from aggro import ContentError, ExpectationError, simulate
from aggro.cli.commands.sim import sim
from aggro.cli.main import main
from aggro.sim.runner import Runner
from aggro.sim.scenario import load_scenario
from tests.support.arena import CASES, check_settled

SCENE = f"""content: {CASES / "arena.yaml"}
scene:
  a: {{unit: hero, at: [0, 0]}}
  m: {{unit: dummy, at: [3, 0]}}
steps:
"""
HIT = "{t: 0, who: a, target: m, cast: {effects: [damage: 100]}}"

cases = pytest.mark.parametrize("case", sorted(CASES.glob("*-*.yaml")), ids=lambda path: path.stem)


@pytest.fixture
def scenario(tmp_path):
    def write(*steps, more=""):
        (tmp_path / "s.yaml").write_text(SCENE + "".join(f"  - {step}\n" for step in steps) + more)
        return tmp_path / "s.yaml"

    return write


@cases
def test_a_case_passes_through_the_command(case, capsys):
    assert main(["sim", str(case)]) == 0
    assert "ok: line" in capsys.readouterr().out


@cases
def test_a_case_passes_in_any_order_of_mail(case):
    loaded = load_scenario(case)
    for seed in range(10):
        runner = Runner(loaded, seed, lambda event: None, Random(seed))
        assert runner.run() == []
        check_settled(runner.world)


def test_simulate_gives_the_events_and_the_last_state(scenario):
    run = simulate(scenario(HIT, "{t: 1, snapshot: true}"))
    mail = {"ev": "mail", "t": 0.0, "kind": "establish", "from": "m", "to": "a", "link": 1}
    assert mail in run.events
    assert run.events[-1] == {"ev": "snapshot", "t": 1.0, "units": run.units}
    assert (run.units["m"]["hate"], run.units["a"]["state"]) == ({"a": 100}, "combat")


@pytest.mark.parametrize(
    ("expect", "miss"),
    [
        ("m: {hate: {a: 99}}", 'm.hate: wanted {"a":99}, got {"a":100}'),
        ("m: {hate: {}}", 'm.hate: wanted {}, got {"a":100}'),
        ("m: {target: null}", 'm.target: wanted null, got "a"'),
        ("m: {state: idle}", 'm.state: wanted "idle", got "combat"'),
        ("m: {hp: 1}", "m.hp: wanted 1, got 999900"),
        ("m: {at: [3.002, 0]}", "m.at: wanted [3.002,0.0], got [3,0]"),
        ("a: {hated_by: []}", 'a.hated_by: wanted [], got ["m"]'),
        ("a: {buffs: {blessed: 1}}", 'a.buffs: wanted {"blessed":1}, got {}'),
        ("a: {stats: {armor: 0.002}}", 'a.stats: wanted {"armor":0.002}, got {"armor":0}'),
        ("a: null", 'a: wanted "absent", got "present"'),
    ],
)
def test_a_miss_shows_the_file_the_line_and_wanted_against_got(scenario, expect, miss):
    path = scenario(HIT, f"{{t: 1, expect: {{{expect}}}}}")
    with pytest.raises(ExpectationError) as caught:
        simulate(path)
    assert str(caught.value) == f"{path}:7: at 1 s, {miss}"
    assert len(simulate(path, check=False).misses) == 1


def test_real_numbers_match_to_a_thousandth(scenario):
    run = simulate(scenario("{t: 0, expect: {m: {at: [3.001, 0], stats: {armor: -0.001}}}}"))
    assert run.events[-1] == {"ev": "met", "t": 0.0, "line": 6}


def test_a_refused_action_is_an_event_and_the_scenario_goes_on(scenario):
    cast = "{t: 0, who: a, target: m, cast: {cooldown: 5}}"
    leave = "{t: 1, who: a, logout: true, expect: {a: null}}"
    run = simulate(scenario(cast, cast, leave, "{t: 1, who: a, move: [1, 1]}"))
    refused = [(e["who"], e["code"]) for e in run.events if e["ev"] == "refused"]
    assert (refused, list(run.units)) == ([("a", "on_cooldown"), ("a", "unknown_target")], ["m"])


def test_the_scene_stands_in_the_first_zone_and_can_leave_it(scenario):
    zones = "zones: {field: {spawns: [{unit: dummy, at: [1, 0], aggressive: true}]}, cave: {}}"
    steps = [
        "{t: 0, expect: {dummy-1: {hate: {a: 100}}}}",
        "{t: 1, who: a, teleport: [4, 4], zone: cave}",
    ]
    hero = simulate(scenario(*steps, more=zones)).units["a"]
    assert (hero["zone"], hero["at"], hero["hated_by"]) == ("cave", [4, 4], [])


@pytest.mark.parametrize(
    ("step", "error"),
    [
        ("{t: 1, who: x, kill: true}", "steps.1.who: unknown name 'x'"),
        ("{t: 1, who: a, cast: bles}", "did you mean 'bless'?"),
        ("{t: 1, who: a, cast: {hat: 1}}", "steps.1.cast: unknown key 'hat'; did you mean 'hate'?"),
        ("{t: 1, who: a, cast: {effects: [damage: 1 +]}}", "cannot read the formula"),
        ("{t: 1, who: a, buff: nope}", "unknown buff 'nope'"),
        ("{t: 1, who: a, teleport: [0, 0], zone: moon}", "unknown zone 'moon'"),
        ("{t: 1, kill: true}", "'kill' needs a 'who'"),
        ("{t: 1, who: a}", "a step needs"),
        ("{t: 1, who: a, kill: true, logout: true}", "a step has one action"),
        ("{t: 0.5, snapshot: true}", "0.5 comes before the step above"),
        ("{t: 1e9, snapshot: true}", "should be less than or equal to 86400"),
        ("{t: 1, expect: {m: {hpp: 1}}}", "did you mean 'hp'?"),
        ("{t: 1, expect: {m: {at: }}}", "needs a value"),
        ("{t: 1, expect: {m: {stats: {armour: 1}}}}", "did you mean 'armor'?"),
        ("{t: 1, expect: {n: {hp: 1}}}", "unknown name 'n'"),
    ],
)
def test_a_broken_step_is_found_before_anything_runs(scenario, step, error):
    path = scenario("{t: 1, snapshot: true}", step)
    with pytest.raises(ContentError) as caught:
        simulate(path)
    assert str(caught.value).startswith(f"{path}:7: ")
    assert error in str(caught.value)


def test_a_scenario_adds_to_its_content_but_cannot_redefine_an_id(scenario):
    with pytest.raises(ContentError, match=r"'buffs\.poison' is defined twice.*arena\.yaml:\d+"):
        simulate(scenario(HIT, more="buffs: {poison: {}}"))


def test_a_closed_pipe_ends_the_command_and_crashes_no_actor(scenario, monkeypatch, caplog):
    def print_until_the_hit(line, **_):
        if "hits" in line:
            raise BrokenPipeError

    context = sim.make_context("sim", [str(scenario(HIT))], help_option_names=["-h", "--help"])
    monkeypatch.setattr("builtins.print", print_until_the_hit)
    with pytest.raises(BrokenPipeError):
        sim.invoke(context)
    assert caplog.records == []
