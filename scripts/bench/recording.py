"""What a recording and its checkpoints cost, and how long it takes to reach a moment in one."""

import asyncio
import json
import math
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from unittest import mock

from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from actors.players.character import Arrival, Character
from actors.world.inputs import Inputs
from actors.world.world import World
from actors.zone.outbox import Outbox
from aggro.content.bundle import load_bundle
from combat.loadout import Loadout
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND, to_seconds
from net.replay import moments
from net.replay.recorder import CHECKPOINT_SECONDS, recording
from net.storage.kill_feed import UnsavedKills
from protocol import admin, commands
from scripts.bench import idle
from scripts.bench.result import CannotMeasure, Result

PLAYERS = 100
_CHECKPOINT_TICKS = CHECKPOINT_SECONDS * TICKS_PER_SECOND


def hour() -> Iterator[Result]:
    """`field` for an hour, on a virtual clock and without sockets."""
    yield from _seeks("an hour of field 100", minutes=60, camp_players=5, camp_monsters=10, roam=3)
    yield from _seeks("crowd 100", minutes=3, camp_players=PLAYERS, camp_monsters=1, roam=12)


def resting() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "world.yaml")).write_text(idle.world_text(idle.MONSTERS))
        world = World(load_bundle(path, None, with_source=False).content, 1)
    world.populate()
    began = time.process_time()
    data = save(world)
    saved = time.process_time()
    restore(data, world.content)
    for what, total in (
        ("µs to read", 1e6 * (time.process_time() - saved)),
        ("µs to write", 1e6 * (saved - began)),
        ("bytes, packed", len(zlib.compress(data))),
    ):
        yield Result(f"a resting monster in a checkpoint: {what}", f"{total / idle.MONSTERS:.1f}")


def _seeks(name: str, *, minutes: int, **workload: int) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        path, last_tick = Path(folder, "night.rec"), minutes * 60 * TICKS_PER_SECOND
        kill_id, kill_time = asyncio.run(_record(path, last_tick, **workload))
        yield Result(f"{name}: MB an hour", f"{path.stat().st_size / 1e6 * 60 / minutes:.1f}")
        # Each is as far as can be from the checkpoint before it.
        for what, *moment in (
            ("the first minute's last tick", "--tick", str(_CHECKPOINT_TICKS)),
            ("the last tick", "--tick", str(last_tick)),
            ("a time of day", "--at", moments.clock_text(kill_time).split()[1]),
            ("a kill", "--at", kill_id),
        ):
            seconds = _replay_seconds(path, moment)
            yield Result(f"{name}: seconds to {what}", f"{seconds:.1f}", "at most 5", seconds <= 5)


def _replay_seconds(path: Path, options: list[str]) -> float:
    began = time.monotonic()
    command = [sys.executable, "-m", "aggro", "replay", str(path), *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise CannotMeasure(f"the replay failed:\n{done.stdout}{done.stderr}")
    return time.monotonic() - began


async def _record(
    path: Path, last_tick: int, camp_players: int, camp_monsters: int, roam: int
) -> tuple[str, float]:
    """Returns the id and the time of the last kill. A monster is killed late in each minute."""
    centres = [(100.0 * camp, 0.0) for camp in range(PLAYERS // camp_players)]
    path.with_name("world.yaml").write_text(_content(centres, camp_monsters))
    bundle = load_bundle(path.with_name("world.yaml"), None, with_source=True)
    world, rng, kills, began = World(bundle.content, 1), Random(1), UnsavedKills(), time.time()
    world.populate()
    world.kill_listeners.append(kills.add)
    inputs = Inputs(world)
    with (
        mock.patch("time.time", lambda: began + to_seconds(world.tick)),
        recording(inputs, path, bundle.source, {}) as recorder,
    ):
        kills.id_listeners.append(recorder.note_kill)
        while world.tick < last_tick:
            world.advance()
            for number in range(PLAYERS):
                camp, seat = divmod(number, camp_players)
                monster = f"m{camp * camp_monsters + seat % camp_monsters}"
                _play(inputs, number, _near(centres[camp], roam, rng), monster)
            if (world.tick + 5) % _CHECKPOINT_TICKS == 0:
                inputs.admin(admin.Kill(name="spare"))
            recorder.end_tick()
            # A real server's minute is long enough for any checkpoint.
            while recorder.saving:
                await asyncio.sleep(0.01)
    kill = kills.peek()[-1]
    return kill["id"], kill["time"]


def _play(inputs: Inputs, number: int, spot: Point, monster: str) -> None:
    """Four moves and one cast a second."""
    world, name = inputs.world, f"p{number}"
    if name not in world.players:
        inputs.enter(Arrival(Character(name, Loadout("hero"), at=spot)), Outbox())
    player, turn = world.players[name], world.tick + number
    if turn % 5 == 0:
        inputs.command(player, commands.Move(to=spot))
    if turn % TICKS_PER_SECOND == 2:
        target = player.zone.names[monster].id
        inputs.command(player, commands.Cast(skill="strike", target=target, ref=turn))
    if player.outbox is not None:
        player.outbox.clear()


def _near(centre: Point, metres: float, rng: Random) -> Point:
    radius, angle = metres * math.sqrt(rng.random()), math.tau * rng.random()
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def _content(centres: list[Point], camp_monsters: int) -> str:
    ring = [math.tau * seat / camp_monsters for seat in range(camp_monsters)]
    spots = [(x + 8 * math.cos(a), y + 8 * math.sin(a)) for x, y in centres for a in ring]
    spawns = [{"unit": "ogre", "name": f"m{n}", "at": at} for n, at in enumerate(spots)]
    hero = {"kind": "player", "faction": "heroes", "stats": {"max_hp": 10**6}, "skills": ["strike"]}
    ogre = {"kind": "monster", "faction": "beasts", "stats": {"max_hp": 10**7, "attack": 10}}
    spare = {"unit": "ogre", "name": "spare", "at": [0, 500]}
    return json.dumps(
        {
            "factions": {"heroes": {"hostile": ["beasts"]}, "beasts": {}},
            "skills": {"strike": {"effects": [{"damage": 100}]}},
            "units": {"hero": hero, "ogre": ogre},
            "zones": {"field": {"view": 30, "spawns": [*spawns, spare]}},
        }
    )
