"""The command as a user runs it: other processes, on uvloop and the real clock."""

import re
import signal
import socket

import orjson
import pytest

import aggro
from aggro.cli.main import COMMANDS, main
from tests.support.arena import CASES
from tests.support.command import run, running

pytestmark = pytest.mark.slow

DICE = f"""content: {CASES / "arena.yaml"}
scene:
  甲: {{unit: hero, at: [0, 0], stats: {{attack: 9, attack_interval: 0.2, crit_chance: 50}}}}
  b: {{unit: hero, at: [0, 1]}}
  c: {{unit: hero, at: [0, 2]}}
  m: {{unit: runner, at: [8, 0], aggressive: true, stats: {{attack: 300, block_chance: 50}}}}
  n: {{unit: runner, at: [19, 0], stats: {{attack: 20}}}}
steps:
  - {{t: 0, who: 甲, attack: m}}
  - {{t: 1, who: m, cast: call_help}}
  - {{t: 30, snapshot: true}}
"""


def test_each_public_name_loads_and_each_command_is_found_alone():
    assert [getattr(aggro, name).__name__ for name in aggro.__all__] == dir(aggro)
    commands = re.findall(r"^  (\w+)  ", run(".", "--help").stdout, re.MULTILINE)
    assert sorted(commands) == sorted(COMMANDS)
    for command in commands:
        assert main([command, "--help"]) == 0


def url_in(line):
    return re.search(r"ws://\S+", line)[0]


@pytest.fixture
def url(short_dir):
    with running(short_dir, "serve", "--guests", "--port", "0") as server:
        yield url_in(server.stderr.readline())
        server.send_signal(signal.SIGTERM)
        assert server.wait(10) == 0
        assert "Traceback" not in server.stderr.read()
        assert not (short_dir / ".aggro/admin.sock").exists()


@pytest.mark.parametrize("style", [[], ["--json"]])
def test_the_same_seed_gives_the_same_bytes_in_any_process(tmp_path, style):
    (tmp_path / "s.yaml").write_text(DICE, encoding="utf-8")

    def output(seed, **environment):
        done = run(tmp_path, "sim", "s.yaml", "--seed", seed, *style, **environment)
        assert done.returncode == 0
        return done.stdout

    first = output(1, PYTHONHASHSEED="1")
    assert first == output(1, PYTHONHASHSEED="2", PYTHONIOENCODING="ascii")
    assert first != output(2, PYTHONHASHSEED="1")


def test_sim_exits_1_on_a_miss_and_keeps_its_data_clean(tmp_path):
    (tmp_path / "s.yaml").write_text(DICE + "  - {t: 30, expect: {b: {mana: 1}}}", encoding="utf-8")
    done = run(tmp_path, "sim", "--json", "s.yaml", CASES / "hate-cap.yaml")
    assert done.returncode == 1
    assert "s.yaml:12: at 30 s, b.mana: wanted 1, got 100" in done.stderr
    assert "1 of 2 scenarios passed" in done.stderr
    assert all({"ev", "t"} <= orjson.loads(line).keys() for line in done.stdout.splitlines())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sim", "missing.yaml"], "missing.yaml: cannot be read: No such file"),
        (["sim", "bad.yaml"], "bad.yaml: not a scenario"),
        (["serve", "bad.yaml"], "bad.yaml:1: unknown key 'unit'"),
        (["check", "bad.yaml"], "bad.yaml:1: unknown key 'unit'"),
        (["serve", "--port", "70000"], "not a whole number from 0 to 65535"),
        (["serve", "--port", "0", "--admin-socket", "no/a.sock"], "cannot open the admin socket"),
        (["serve", "--port", "0", "--data", "bad.yaml"], "cannot make the data folder"),
        (["admin", "stats"], "no server is listening at .aggro/admin.sock"),
        (["bots", "missing.py"], "missing.py: there is no such file"),
        (["bots", "bad.yaml"], "bad.yaml: a script needs an `async def main(bot)`"),
        (["bots", "broken.py"], "broken.py:2: "),
        (["bots", "--url", "nonsense"], "cannot connect to nonsense"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(short_dir, arguments, cause):
    (short_dir / "bad.yaml").write_text("unit: {}")
    (short_dir / "broken.py").write_text("\nasync def main(bot)")
    done = run(short_dir, *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_port_in_use_is_explained_and_leaves_no_socket(short_dir):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(short_dir, "serve", "--port", taken.getsockname()[1])
    assert (done.returncode, "Address already in use" in done.stderr) == (2, True)
    assert not (short_dir / ".aggro/admin.sock").exists()


def test_admin_for_people_and_for_programs(short_dir, url):
    def admin(*arguments):
        done = run(short_dir, "admin", *arguments)
        assert done.returncode == 0
        return done.stdout

    assert admin("spawn", "guard", -500, -7.5, "--name", "1e3") == (
        "1e3 is idle at (-500, -7.5) in meadow\n"
    )
    assert re.search(r"^1e3 +guard +npc +meadow +idle +2000/2000", admin("units"), re.MULTILINE)
    assert re.search(r"^monsters +\d\d$", admin("stats"), re.MULTILINE)
    with running(
        short_dir, "admin", "watch", "--unit=1e3", "--kind=teleport", "--count=1"
    ) as watch:
        assert "watching" in watch.stderr.readline()
        admin("teleport", "1e3", "--zone", "cave")
        admin("teleport", "1e3", 1, 2)
        assert watch.stdout.read().endswith("  1e3 teleports to (1, 2)\n")
    assert re.search(r"^loner +500 +target$", admin("set-hate", "1e3", "loner", 500), re.MULTILINE)
    assert re.search(r"^mailbox +0$", admin("inspect", "1e3"), re.MULTILINE)
    assert orjson.loads(admin("--json", "inspect", "alpha"))["stats"]["max_hp"] == 1200
    assert orjson.loads(admin("kill", "alpha", "--json"))["state"] == "dead"
    assert run(short_dir, "admin", "kill", "alpha").stderr == "aggro: alpha is already dead\n"


def test_bots_summarise_and_exit_by_how_their_scripts_ended(short_dir, url):
    (short_dir / "s.py").write_text(
        "async def main(bot):\n"
        "    await bot.join()\n"
        "    if bot.index == 2:\n"
        "        await bot.revive()\n"
    )
    done = run(short_dir, "bots", "s.py", "--url", url, "--count", 2, "--prefix", "x")
    assert (done.returncode, "2 finished, 0 failed" in done.stdout) == (0, True)
    done = run(short_dir, "bots", "s.py", "--url", url, "--count", 3)
    assert (done.returncode, "2 finished, 1 failed" in done.stdout) == (1, True)
    assert "s-3: s.py:4: CannotAct: s-3 is alive (not_dead)" in done.stderr
    assert "4 commands, 1 refused (not_dead 1)" in done.stdout
    done = run(short_dir, "bots", "--url", url, "--seconds", 1.5)
    assert (done.returncode, "1 stopped" in done.stdout) == (0, True)
    assert "1 running" in done.stderr


def test_the_demo_has_bots_fighting_and_stops_cleanly(short_dir):
    with running(short_dir, "demo", "--port", "0", "--seconds", "50") as demo:
        assert url_in(demo.stdout.readline()).endswith("/play")
        assert any("alpha targets tank" in line for line in demo.stdout)
        stats = orjson.loads(run(short_dir, "admin", "--json", "stats").stdout)
        assert (stats["players"], stats["connections"], stats["crashes"]) == (12, 12, 0)
        demo.send_signal(signal.SIGINT)
        assert (demo.wait(10), "Traceback" in demo.stderr.read()) == (0, False)


def test_a_save_is_reloaded_under_a_connected_player_and_a_bad_one_changes_nothing(short_dir):
    def alpha_hp():
        return orjson.loads(run(short_dir, "admin", "--json", "inspect", "alpha").stdout)["max_hp"]

    def save(old, new):
        (short_dir / "next").write_text((short_dir / "world.yaml").read_text().replace(old, new))
        (short_dir / "next").replace(short_dir / "world.yaml")

    run(short_dir, "init", ".")
    (short_dir / "stay.py").write_text(
        "async def main(bot):\n"
        "    await bot.join()\n"
        "    print('joined', flush=True)\n"
        "    await bot.wait_until(lambda: bot.find('alpha').max_hp == 900, timeout=30)\n"
    )
    with (
        running(short_dir, "serve", ".", "--guests", "--watch", "--port", "0") as server,
        running(short_dir, "bots", "stay.py", "--url", url_in(server.stderr.readline())) as bots,
    ):
        assert bots.stdout.readline() == "joined\n"
        save("max_hp: 300", "max_hp: -1")
        assert any("max_hp: should be at least 1" in line for line in server.stderr)
        done = run(short_dir, "admin", "reload")
        assert (done.returncode, "world.yaml:" in done.stderr, alpha_hp()) == (2, True, 300)
        save("max_hp: -1", "max_hp: 900")
        assert (bots.wait(30), alpha_hp()) == (0, 900)
        assert run(short_dir, "admin", "reload").stdout.startswith("reloaded")
        server.send_signal(signal.SIGTERM)
        assert server.wait(10) == 0
