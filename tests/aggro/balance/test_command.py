import os
import pickle
import shlex
import signal
import subprocess
import sys

import orjson
import pytest

from aggro.cli.main import main
from aggro.content.source.problems import Place, error_at
from tests.support.arena import CASES

# It remembers, and it talks. Neither may reach the results.
EXTENSION = """
print("loading")
def register(game):
    hits = []
    @game.hit_modifier
    def grow(hit):
        print("hit")
        hits.append(hit)
        hit.amount += len(hits)
"""


def test_results_do_not_depend_on_the_number_of_jobs(folder, results):
    (folder / "game.py").write_text(EXTENSION)
    arguments = ("gamble.yaml", "--runs", 12, "--extend", "game.py", "--compare", "world.yaml")
    alone = results(*arguments)
    assert results(*arguments, "--jobs", 2) == alone
    assert alone["versions"][1]["figures"]["units"]["a"]["damage_per_second"]["value"] == 501


def test_each_command_plays_its_run_again(folder, results, capsys):
    assert main(["init", "my game"]) == 0
    world = (folder / "my game/world.yaml").read_text()
    (folder / "-b.yaml").write_text(world.replace("3600", "3000"))
    (folder / "game.py").write_text(EXTENSION.replace("print", "str"))
    capsys.readouterr()
    document = results("my game/hunt.yaml", "--runs", 3, "--compare=-b.yaml", "--extend", "game.py")
    for version in document["versions"]:
        (best,), (worst,) = version["best"], version["worst"]
        wins = [run["seconds"] for run in version["each_run"] if run["outcome"] == "won"]
        assert best["seconds"] == min(wins)
        assert worst["outcome"] != "won" if len(wins) < 3 else worst["seconds"] == max(wins)
        for run in (best, worst):
            assert main([*shlex.split(run["command"])[1:], "--json"]) == 0
            end = orjson.loads(capsys.readouterr().out.splitlines()[-1])
            assert (end["outcome"], end["t"]) == (run["outcome"], run["seconds"])


def test_the_summary_goes_to_stdout_and_the_progress_to_stderr(folder, capsys):
    assert main(["sim", "gamble.yaml", "--compare", "world.yaml", "--jobs", "1"]) == 0
    out, err = capsys.readouterr()
    assert "100 runs, seeds 0 to 99" in out
    assert "aggro sim gamble.yaml --seed" in out
    assert ("200/200" in err, "200/200" in out) == (True, False)


@pytest.mark.parametrize("case", sorted(CASES.glob("hate-[c-m]*.yaml"))[::3], ids=lambda p: p.stem)
def test_a_scripted_scenario_needs_nothing_more(case, results):
    (version,) = results(case, "--runs", 2)["versions"]
    assert (version["scripted"], version["failed_runs"]) == (True, 0)


def test_a_scenario_with_nobody_in_it_still_has_a_report(folder, capsys):
    (folder / "s.yaml").write_text("steps: []")
    assert main(["sim", "s.yaml", "--runs", "1", "--report", "r.html"]) == 0
    assert "1 run, seed 0" in capsys.readouterr().out
    assert "None in these runs" in (folder / "r.html").read_text(encoding="utf-8")


def test_content_that_is_edited_meanwhile_does_not_change_the_runs(folder, results):
    (folder / "game.py").write_text(
        "from pathlib import Path\n"
        "def register(game):\n"
        "    game.hit_modifier(lambda hit: Path('world.yaml').write_text('half: [saved'))\n"
    )
    assert results("gamble.yaml", "--runs", 3, "--extend", "game.py")["runs"] == 3


def test_a_content_error_can_come_back_from_a_worker():
    error = error_at(Place("game.py", 3), "broken")
    assert pickle.loads(pickle.dumps(error)).problems == error.problems


def test_a_report_of_one_version_has_its_figures(folder, results):
    (version,) = results("gamble.yaml", "--runs", 9, "--report", "r.html")["versions"]
    page, dealt = (folder / "r.html").read_text("utf-8"), version["figures"]["units"]["a"]
    assert f'<td data-value="{dealt["damage_per_second"]["value"]}">' in page
    assert version["worst"][0]["command"] in page


def test_misses_fail_the_command_and_warnings_are_said_once(folder, capsys):
    steps = """steps:
      - {t: 1, expect: {m: {hp: 300}}}
      - {t: 1, who: a, cast: {targets: self, effects: [heal: 1 / caster.armor]}}"""
    with (folder / "gamble.yaml").open("a") as file:
        file.write(steps)
    assert main(["sim", "gamble.yaml", "--runs", "20", "--jobs", "1", "--json"]) == 1
    out, err = capsys.readouterr()
    (version,) = orjson.loads(out)["versions"]
    wins = version["figures"]["time_to_kill"]["n"]
    assert f"FAILED in {wins} of 20 runs" in err
    assert (err.count("m.hp: wanted 300, got 0"), err.count("division by zero")) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("gamble.yaml gamble.yaml --runs 2", "--runs takes one scenario"),
        ("gamble.yaml --jobs 2", "--jobs goes with --runs"),
        ("gamble.yaml --runs 2 --why m", "--why explains one run"),
        ("gamble.yaml --report world.yaml", "should end in .html"),
        ("gamble.yaml --report no/r.html", "cannot write no/r.html: No such file"),
        ("gamble.yaml --compare nothing", "nothing: there is no such file or folder"),
        ("gamble.yaml --compare empty.yaml", "unknown unit 'hero'"),
        ("bare.yaml --compare world.yaml", "it has no 'content' key"),
        (f"gamble.yaml --runs 2 --seed {2**53 - 1}", "the last seed is too large"),
    ],
)
def test_bad_arguments_are_refused_before_any_run(folder, capsys, arguments, error):
    (folder / "bare.yaml").write_text("steps: []")
    (folder / "empty.yaml").write_text("format: 1")
    before = sorted(folder.iterdir())
    assert main(["sim", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, "run/s" in err, sorted(folder.iterdir())) == ("", False, before)
    assert error in err


def extend_each_hit_to(folder, act):
    (folder / "game.py").write_text(
        f"import os, time\ndef register(game):\n    game.hit_modifier(lambda hit: ({act}))\n"
    )
    return ["sim", "gamble.yaml", "--jobs", "2", "--extend", "game.py", "--report", "r.html"]


@pytest.mark.slow
def test_ctrl_c_ends_the_workers_at_once_and_keeps_the_last_report(folder):
    (folder / "r.html").write_text("last")
    arguments = extend_each_hit_to(folder, "print('busy', flush=True), time.sleep(60)")
    command = [sys.executable, "-m", "aggro", *arguments]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert any("busy" in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGINT)
        # The pipe closes only when the workers have gone too.
        _, err = process.communicate(timeout=20)
    assert (process.returncode, "Traceback" in err, "Warning" in err) == (130, False, False)
    assert (folder / "r.html").read_text() == "last"


def test_a_worker_that_dies_is_reported(folder, capsys):
    assert main(extend_each_hit_to(folder, "os._exit(1)")) == 1
    assert "a worker process died" in capsys.readouterr().err
