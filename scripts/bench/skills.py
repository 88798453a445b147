"""What moving fields cost, and a crowd of auras. The world runs in this process alone."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

import orjson

from actors.players.character import Arrival, Character
from actors.world.world import World
from actors.zone.bandwidth import BYTES_PER_SECOND
from actors.zone.outbox import Outbox
from aggro.content.loader import load
from aggro.demo import DEMO_WORLD
from combat.definitions import Content
from combat.loadout import Loadout
from combat.ticks import TICKS_PER_SECOND
from protocol import commands
from scripts.bench.result import CannotMeasure, Result

FIELDS, UNITS, SQUARE_METRES = 500, 1000, 100
CROWD, PLAY_SECONDS, PAIRS = 200, 8, 3


def fields() -> Iterator[Result]:
    rng, world = Random(1), World(_shooting_range(), 1)
    world.populate()
    gunner = world.admit(Arrival(Character("gunner", Loadout("gunner"))), outbox := Outbox())
    active, ticks = gunner.zone.fields.active, []
    for _ in range(10 * TICKS_PER_SECOND):
        for _ in range(FIELDS - len(active)):
            gunner.teleport(_anywhere(rng))
            world.ask(gunner, commands.Cast(skill="shoot", at=_anywhere(rng)))
        started = time.process_time()
        world.advance()
        ticks.append(1000 * (time.process_time() - started))
        outbox.clear()
    if world.crashes or not world.health_lost:
        raise CannotMeasure("the fields hit nobody, or an actor crashed")
    usual = median(ticks)
    what = f"fields: a tick with {FIELDS} moving among {UNITS:,} units"
    yield Result(what, f"{usual:.1f} ms", "under 10 ms", usual < 10)


def _anywhere(rng: Random) -> tuple[float, float]:
    return rng.uniform(0, SQUARE_METRES), rng.uniform(0, SQUARE_METRES)


def _shooting_range() -> Content:
    rng, shot = Random(2), {"area": {"circle": 0.5}, "speed": 20, "range": 40}
    post = {"kind": "monster", "faction": "posts", "stats": {"max_hp": 10**9, "move_speed": 0}}
    content = {
        "factions": {"gunners": {"hostile": ["posts"]}, "posts": {}},
        "fields": {"shot": {**shot, "hits": 1, "on_enter": [{"damage": 1}]}},
        "skills": {"shoot": {"targets": "ground", "range": 200, "effects": [{"field": "shot"}]}},
        "units": {
            "gunner": {"kind": "player", "faction": "gunners", "skills": ["shoot"]},
            "post": post,
        },
        "spawns": [{"unit": "post", "at": _anywhere(rng)} for _ in range(UNITS)],
    }
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "range.yaml")).write_bytes(orjson.dumps(content))
        return load(path).content


def auras() -> Iterator[Result]:
    content = load(DEMO_WORLD).content
    pairs = [(_crowd(content, "healer"), _crowd(content, "fighter")) for _ in range(PAIRS)]
    ratio = median(healers / fighters for (healers, _), (fighters, _) in pairs)
    what = f"auras: CPU of {CROWD} healers against {CROWD} fighters"
    yield Result(what, f"{ratio:.1f} times", "at most 3", ratio <= 3)
    yield Result("auras: the last healer's first frame", f"{pairs[0][0][1] / 1024:.0f} KiB")


def _crowd(content: Content, unit: str) -> tuple[float, int]:
    """They join at one entry and mill about. Returns the CPU, and the last one's first frame."""
    rng, world, first_frame = Random(1), World(content, 1), 0
    outboxes: list[Outbox] = []
    world.populate()
    started = time.process_time()

    def tick() -> None:
        for zone in world.zones.values():
            zone.end_tick(world.tick, BYTES_PER_SECOND)
        for outbox in outboxes:
            outbox.clear()
        world.advance()

    for number in range(CROWD):
        outboxes.append(Outbox())
        world.admit(Arrival(Character(f"p{number}", Loadout(unit))), outboxes[-1])
        world.drain()
        first_frame = sum(map(len, outboxes[-1]))
        if number % 10 == 9:
            tick()
    players = list(world.players.values())
    for _ in range(PLAY_SECONDS * TICKS_PER_SECOND):
        for player in rng.sample(players, CROWD // TICKS_PER_SECOND):
            x, y = player.presence.home
            world.ask(player, commands.Move(to=(x + rng.uniform(-5, 5), y + rng.uniform(-5, 5))))
        tick()
    return time.process_time() - started, first_frame
