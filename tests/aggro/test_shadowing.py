"""A game whose own modules have the names of the engine's packages, in real processes."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import aggro
from aggro.bots.runner import load_script
from aggro.client.bot import PROTOCOL_VERSION
from aggro.shadowing import ENGINE_PACKAGES
from protocol import values

PLAY = """
import asyncio, sys
import actors, combat, net, protocol
from aggro import BadCommand, Bot, ContentError, Refused, UnitView

async def play():
    async with Bot(sys.argv[1]) as bot:
        await bot.join()
        await bot.move((1, 1))
        await bot.wait_for("move", id=bot.me)
        try:
            bot.ready("no such skill")
        except BadCommand as refused:
            print(refused.code)

asyncio.run(play())
print(actors.OWN, combat.OWN, net.OWN, protocol.OWN)
"""


def python(folder, *args):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


def write(folder, name, text="OWN = 1\n"):
    (file := folder / name).parent.mkdir(exist_ok=True)
    file.write_text(text)
    return file


def test_every_public_name_is_there_and_the_client_speaks_the_servers_protocol():
    assert all(getattr(aggro, name).__name__ == name for name in aggro.__all__)
    assert values.PROTOCOL_VERSION == PROTOCOL_VERSION


@pytest.mark.slow
def test_a_bot_plays_beside_modules_of_every_one_of_those_names(tmp_path):
    for name in ("net.py", "protocol/__init__.py", "actors.py", "combat/__init__.py"):
        write(tmp_path, name)
    with tempfile.TemporaryDirectory() as data:
        serve = [sys.executable, "-P", "-m", "aggro", "serve", "--guests", "--port", "0"]
        with subprocess.Popen(
            [*serve, "--data", data], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as server:
            try:
                url = next(w for line in server.stdout for w in line.split() if "ws://" in w)
                done = python(tmp_path, write(tmp_path, "play.py", PLAY), url.rstrip(",;"))
            finally:
                server.terminate()
    assert (done.stdout, done.stderr) == ("unknown_skill\n1 1 1 1\n", "")


@pytest.mark.parametrize("name", ENGINE_PACKAGES)
@pytest.mark.parametrize("form", ["{}.py", "{}/__init__.py"])
def test_the_engine_names_the_file_that_hides_it_and_does_not_run_it(tmp_path, name, form):
    file = write(tmp_path, form.format(name), "print('it ran')")
    done = python(tmp_path, "-c", "from aggro import simulate")
    assert f"ImportError: {file} hides aggro's own package {name!r}" in done.stderr
    assert not done.stdout


def test_the_command_says_so_in_one_line(tmp_path):
    file = write(tmp_path, "net.py")
    done = python(tmp_path, "-m", "aggro", "--version")
    assert done.returncode == 2
    assert done.stderr.startswith(f"aggro: {file} hides")
    assert done.stderr.count("\n") == 1


def test_a_folder_of_assets_hides_nothing(tmp_path):
    write(tmp_path, "actors/wolf.png")
    assert python(tmp_path, "-c", "from aggro import Hit").returncode == 0


@pytest.mark.parametrize(
    ("own", "use", "named"),
    [
        ("net.py", "from net import OWN", "net.py"),
        ("protocol.py", "import protocol\nprotocol.OWN", "protocol.py"),
        ("combat/rules.py", "import combat.rules", "combat"),
        ("actors/__init__.py", "import helper", "actors/__init__.py"),
    ],
)
def test_a_script_that_gets_the_engines_module_for_its_own_is_told(
    tmp_path, monkeypatch, own, use, named
):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write(tmp_path, own)
    write(tmp_path, "helper.py", "from actors import OWN")
    script = write(tmp_path, "bot.py", f"{use}\nasync def main(bot): ...")
    with pytest.raises(aggro.ContentError) as raised:
        load_script(script)
    assert f"{tmp_path / Path(named)} cannot be imported here" in str(raised.value)
    write(tmp_path, "bot.py", "async def main(bot): ...")
    assert load_script(script).path == script
