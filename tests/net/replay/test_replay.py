"""Recording a real server, and `aggro replay`."""

import asyncio
import contextlib
from functools import partial

import orjson
import pytest

from aggro import Refused
from aggro.cli.main import main
from aggro.client.admin import connect_admin
from aggro.content.bundle import build, load_bundle
from aggro.content.compile.extensions import Extensions
from net.replay.recorder import recording
from tests.support.client import enter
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
    record = partial(recording, path=path, source=load().source, extensions={})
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
    assert not [secret for secret in secrets if secret[:20] in path.read_text()]
    assert path.with_name("fight.rec.1").read_text() == "an earlier recording"
    status, printed = replay(capsys, path, "--tick", tick, "--inspect", "alpha", "--json")
    assert (status, orjson.loads(printed)["unit"]) == (0, alpha)
    assert "ann" in replay(capsys, path, "--tick", tick, "--why", "alpha")[1]
    assert replay(capsys, path, "--inspect", "nobody")[0] == 2


async def test_a_file_cut_anywhere_replays_up_to_the_cut(recorded, capsys):
    path, whole = recorded[0], recorded[0].read_bytes()
    for size in (*range(5, len(whole), len(whole) // 15), whole.index(b"\n") + 1, len(whole) - 1):
        path.write_bytes(whole[:size])
        status, printed = replay(capsys, path)
        assert (status, "cut off" in printed) == (0, True), size


async def test_a_difference_is_named_by_its_first_tick(recorded, capsys):
    path, lines = recorded[0], recorded[0].read_text().splitlines(True)
    (number,) = [n for n, line in enumerate(lines) if '"op":"cast"' in line]
    tick = orjson.loads(lines[number])["tick"]
    path.write_text("".join(lines).replace('"skill":"1.10"', '"skill":"other"'))
    status, printed = replay(capsys, path)
    assert (status, f"first differs at tick {tick} " in printed) == (1, True)
    last = orjson.loads(lines[-1])
    path.write_text("".join(lines[:-1]) + lines[-1].replace(last["checksum"], "0"))
    status, printed = replay(capsys, path)
    assert (status, f"first differs at tick {last['end']} " in printed) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1', '"version":2', "is in format 2"),
        ('{"format":"aggro', '{"format":"other', "not a recording"),
        ('["resume"', '["dance"', "does not know"),
        ('{"tick":40,', '{"tick":40', "damaged in line"),
        ('{"tick":40,', '{"tick":40000000,', "follows tick"),
        ('"extensions":{}', '"extensions":{"game.py":"00"}', "give --extend"),
        (r"\"kind\":\"player\"", r"\"kind\":7", "does not load"),
    ],
)
async def test_a_damaged_or_foreign_file_is_bad_input(recorded, capsys, old, new, cause):
    path = recorded[0]
    path.write_text(path.read_text().replace(old, new, 1))
    status, printed = replay(capsys, path)
    assert (status, cause in printed) == (2, True), printed


def test_content_from_tables_survives_being_recorded(tmp_path):
    (tmp_path / "factions.csv").write_text("id\nbeasts")
    (tmp_path / "units.csv").write_text(
        "ID;Kind;Faction;Stats.Max HP;stats.crit_chance;aggressive\n007;monster;beasts;250;2,5%;yes"
    )
    edition = load_bundle(tmp_path, None, with_source=True)
    assert build(edition.source, "test", Extensions()).units == edition.content.units
