"""Recording a real server, and `aggro replay`."""

import asyncio
import contextlib
import gzip
import shutil
from functools import partial

import orjson
import pytest

from aggro import Refused
from aggro.cli.main import main
from aggro.client.admin import connect_admin
from aggro.content.bundle import build, load_bundle
from aggro.content.compile.extensions import Extensions
from net.replay.recorder import recording
from tests.released import DATA
from tests.support.client import enter
from tests.support.recordings import edit, lines_of
from tests.support.server import token_for

WORLD = """
rules: {linger_seconds: 2}
factions: {heroes: {hostile: [beasts]}, beasts: {}}
skills:
  1.10: {cooldown: 1.50, effects: [damage: 25]}
units:
  hero: {kind: player, faction: heroes, skills: [1.10], growth: {attack: 5},
         stats: {max_hp: 900, attack: 9, attack_interval: 0.3, crit_chance: 50}}
  wolf: {kind: monster, faction: beasts, aggressive: yes, stats: {max_hp: 5000, attack: 11}}
zones:
  field: {spawns: [{unit: wolf, name: alpha, at: [6, 0]}]}
  crypt: {instanced: true, spawns: [{unit: wolf, at: [2, 0]}]}
"""


@pytest.fixture
async def recorded(start, stack, tmp_path):
    """The file, the secrets that were used, and alpha as it was inspected at some tick."""
    world, path = tmp_path / "world.yaml", tmp_path / "fight.rec"
    world.write_text(WORLD)
    path.write_text("an earlier recording")
    load = partial(load_bundle, world, None, with_source=True)
    record = partial(
        recording, path=path, source=load().source, extensions={}, checkpoint_seconds=2.5
    )
    async with contextlib.AsyncExitStack() as running:
        server = await start(load().content, load=load, record=record, on=running)
        admin = await running.enter_async_context(connect_admin(server.admin_path))
        token = token_for("ann", level=2)
        ann = await enter(stack, server.url, token=token)
        gus = await enter(stack, server.url, name="gus")
        for client in (ann, gus):
            await client.ask("attack", target=ann.ids["alpha"], chase=True)
        await ann.ask("cast", skill="1.10")
        gus.socket.transport.abort()
        await asyncio.sleep(1)
        await enter(stack, server.url, resume=gus.welcome["resume"])
        await admin.request("set_character", name="ann", level=9)
        with pytest.raises(Refused):
            await admin.request("teleport", name="gus", zone="crypt", instance="a", entry="none")
        await admin.request("teleport", name="gus", zone="crypt", instance="b")
        world.write_text(WORLD.replace("attack: 9", "attack: 30"))
        await admin.request("reload")
        await asyncio.sleep(2)
        seen = server.world.tick, await admin.request("inspect", name="alpha")
        await asyncio.sleep(2)
    world.unlink()
    return path, [token, ann.welcome["resume"], gus.welcome["resume"]], seen


def replay(capsys, path, *options):
    status = main(["replay", str(path), *map(str, options)])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


async def test_a_recording_replays_and_holds_no_secret(recorded, capsys):
    path, secrets, (tick, alpha) = recorded
    status, printed = replay(capsys, path)
    assert (status, "matches" in printed, "cut off" in printed) == (0, True, False)
    text = gzip.decompress(path.read_bytes()).decode()
    assert text.count('"aggro-world"') == 2
    assert not [secret for secret in secrets if secret[:20] in text]
    assert path.with_name("fight.rec.1").read_text() == "an earlier recording"
    status, printed = replay(capsys, path, "--tick", tick, "--inspect", "alpha", "--json")
    result = orjson.loads(printed)
    assert (status, result["from_tick"], result["unit"]) == (0, 50, alpha)
    assert "ann" in replay(capsys, path, "--tick", tick, "--why", "alpha")[1]
    assert replay(capsys, path, "--inspect", "nobody")[0] == 2


async def test_a_file_cut_anywhere_replays_up_to_the_cut(recorded, capsys):
    path, whole = recorded[0], recorded[0].read_bytes()
    for size in (*range(5, len(whole) - 50, len(whole) // 12), 41, 200, len(whole) - 40):
        path.write_bytes(whole[:size])
        status, printed = replay(capsys, path)
        assert (status, "cut off" in printed) == (0, True), size


async def test_a_difference_is_named_by_its_first_tick(recorded, capsys):
    path, whole, lines = recorded[0], recorded[0].read_bytes(), lines_of(recorded[0])
    (tick,) = [line["tick"] for line in lines if "'op': 'cast'" in str(line)]
    edit(path, '"skill":"1.10"', '"skill":"other"')
    status, printed = replay(capsys, path)
    assert (status, f"first differs at tick {tick} " in printed) == (1, True)
    assert "earlier version" not in printed
    path.write_bytes(whole)
    edit(path, f'"checksum":"{lines[-1]["checksum"]}"', '"checksum":"0"')
    status, printed = replay(capsys, path)
    assert (status, f"first differs at tick {lines[-1]['end']} " in printed) == (1, True)


def test_a_recording_of_format_1_that_differs_is_put_down_to_its_version(tmp_path, capsys):
    path = shutil.copyfile(DATA / "session.rec", tmp_path / "session.rec")
    lines = path.read_text().splitlines(True)
    (number, *_) = [n for n, line in enumerate(lines) if '"health_lost":' in line]
    # As if a rule had dealt more damage then.
    lines[number] = lines[number].replace('"health_lost":', '"health_lost":1')
    path.write_text("".join(lines))
    status, printed = replay(capsys, path)
    assert (status, "an earlier version of aggro made it" in printed) == (1, True)
    assert f"first differs at tick {orjson.loads(lines[number])['tick']} " in printed
    assert replay(capsys, path, "--at", "12:00") == (
        2,
        f"aggro: {path}: a recording of format 1 has no times or kills; give a tick\n",
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":2', '"version":3', "is in format 3"),
        ('["resume"', '["dance"', "does not know"),
        ('{"tick":40,', '{"tick":40', "damaged in line"),
        ('{"tick":40,', '{"tick":40000000,', "follows tick"),
        ('"extensions":{}', '"extensions":{"game.py":"00"}', "give --extend"),
        (r"\"kind\":\"player\"", r"\"kind\":7", "does not load"),
    ],
)
async def test_a_damaged_or_foreign_file_is_bad_input(recorded, capsys, old, new, cause):
    path = recorded[0]
    edit(path, old, new)
    status, printed = replay(capsys, path)
    assert (status, cause in printed) == (2, True), printed


async def test_a_damaged_checkpoint_or_byte_is_named(recorded, capsys):
    path, whole = recorded[0], recorded[0].read_bytes()
    edit(path, "actors.monsters.monster.Monster", "subprocess.Popen")
    status, printed = replay(capsys, path, "--tick", 60)
    assert status == 2
    assert "checkpoint of tick 50" in printed and "subprocess.Popen" in printed
    assert replay(capsys, path)[0] == 0
    path.write_bytes(whole[:-20] + bytes([whole[-20] ^ 1]) + whole[-19:])
    status, printed = replay(capsys, path)
    assert (status, "is damaged in the part at byte" in printed) == (2, True)


def test_content_from_tables_survives_being_recorded(tmp_path):
    (tmp_path / "factions.csv").write_text("id\nbeasts")
    (tmp_path / "units.csv").write_text(
        "ID;Kind;Faction;Stats.Max HP;stats.crit_chance;aggressive\n007;monster;beasts;250;2,5%;yes"
    )
    edition = load_bundle(tmp_path, None, with_source=True)
    assert build(edition.source, "test", Extensions()).units == edition.content.units
