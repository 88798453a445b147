"""The options of `join`: `compact`, `immediate` and `max_frame_bytes`. And liberal decoding."""

import asyncio
import contextlib
from functools import partial

import orjson
import pytest
from jsonschema import Draft202012Validator

from aggro.cli.main import main
from aggro.content.bundle import load_bundle
from net.replay.recorder import recording
from protocol.compact import LAYOUTS
from protocol.events import COMPACT, SHAPES
from protocol.schema import protocol_schema
from tests.support.client import dial, enter
from tests.support.compact import enter_with
from tests.support.server import SECTIONS

BOLT = {"speed": 9, "cooldown": 1, "area": {"circle": 2}, "effects": [{"damage": 5}]}
SKILLS = SECTIONS["skills"] | {
    "strike": BOLT,
    "bless": {"targets": "self", "effects": [{"heal": 5}]},
}
WOLF = SECTIONS["units"]["wolf"] | {"stats": {"max_hp": 9000, "attack": 30}}
UNITS = SECTIONS["units"] | {"wolf": WOLF}


async def hear_all(client):
    """With the tick of each. It ends at the answer to a ping."""
    await client.send({"op": "ping", "ref": 99})
    heard = []
    while not heard or heard[-1][1] != {"ev": "ok", "ref": 99}:
        heard += [(client.ticks[-1], event) for event in await client.frame()]
    return heard[:-1]


@pytest.mark.parametrize("ev", COMPACT)
def test_a_layout_has_exactly_the_fields_that_its_event_always_has(ev):
    names, kinds = zip(*(field.partition(":")[::2] for field in COMPACT[ev].split()), strict=True)
    assert {"ev", *names} == SHAPES[ev].__required_keys__
    assert " ".join(kinds).strip() in ("", "point", "point offset")
    assert list(kinds) == sorted(kinds, key=["", "point", "offset"].index)


async def test_compact_frames_say_the_same_in_fewer_bytes(start, stack):
    server = await start(skills=SKILLS, units=UNITS)
    full = await enter_with(stack, server.url, name="full")
    small = await enter_with(stack, server.url, name="small", compact=True)
    await hear_all(full), await hear_all(small)
    sizes = [-len(b"".join(each.texts)) for each in (full, small)]
    await small.send({"op": "move", "to": [-1.234, 0.5]}, {"op": "stop"})
    await small.send({"op": "cast", "skill": "nova", "target": small.ids["alpha"]})
    await asyncio.sleep(1.5)
    await small.send({"op": "cast", "skill": "strike", "target": small.ids["alpha"]})
    await small.send({"op": "cast", "skill": "bless"})
    await asyncio.sleep(12)

    seen, own = await hear_all(full), await hear_all(small)
    assert {event["ev"] for _, event in own} >= COMPACT.keys()
    private = [e for _, e in own if e["ev"] in ("cooldown", "standing") or e.get("stat") == "mana"]
    assert [pair for pair in own if pair[1] not in private][: len(seen)] == seen
    sizes = [size + len(b"".join(e.texts)) for size, e in zip(sizes, (full, small), strict=True)]
    assert sizes[1] < 0.6 * sizes[0]
    assert (small.welcome["layouts"], "layouts" in full.welcome) == (LAYOUTS, False)
    schema = Draft202012Validator(protocol_schema())
    assert all(schema.is_valid(orjson.loads(text)) for text in small.texts[:20])
    assert not schema.is_valid([5, [0, 1, 5.0, 0.5, 0, 0, 0]])


async def test_an_immediate_command_is_answered_at_once_and_falls_in_the_next_frames_tick(
    server, stack
):
    ann = await enter_with(stack, server.url, name="ann", immediate=True)
    bob = await enter(stack, server.url, name="bob")
    await asyncio.sleep(0.01)
    began = asyncio.get_running_loop().time()
    await ann.send({"op": "move", "to": [-9, 0]})
    assert await ann.ask("move", to=[0, -9]) is None
    assert asyncio.get_running_loop().time() == began
    assert [event["to"] for event in ann.heard if event["ev"] == "move"] == [[-9, 0], [0, -9]]
    assert await ann.ask("cast", skill="none") == "unknown_skill"
    assert asyncio.get_running_loop().time() == began

    assert [event["to"] for event in await bob.until("move")] == [[-9, 0], [0, -9]]
    assert bob.ticks[-1] == ann.ticks[-1]
    assert await bob.ask("stop") is None
    assert asyncio.get_running_loop().time() > began


async def test_a_fight_of_immediate_commands_replays(start, stack, tmp_path, capsys):
    world, path = tmp_path / "world.yaml", tmp_path / "fight.rec"
    world.write_text("""
        factions: {heroes: {hostile: [beasts]}, beasts: {}}
        skills: {hit: {effects: [damage: 25]}, potion: {targets: self, effects: [heal: 9]}}
        units:
          hero: {kind: player, faction: heroes, skills: [hit], stats: {crit_chance: 50}}
          wolf: {kind: monster, faction: beasts, stats: {max_hp: 5000, attack: 3}}
        spawns: [{unit: wolf, name: alpha, at: [6, 0]}]
    """)
    bundle = load_bundle(world, None, with_source=True)
    record = partial(recording, path=path, source=bundle.source, extensions={})
    async with contextlib.AsyncExitStack() as running:
        server = await start(bundle.content, record=record, on=running)
        ann = await enter_with(stack, server.url, name="ann", immediate=True, compact=True)
        for _ in range(60):
            await asyncio.sleep(0.037)
            assert await ann.ask("cast", skill="hit", target=ann.ids["alpha"]) is None
        lost = server.world.health_lost
    assert lost > 60 * 25
    assert await asyncio.to_thread(main, ["replay", str(path)]) == 0, capsys.readouterr()


@pytest.mark.parametrize("compact", [False, True])
async def test_early_frames_keep_to_the_byte_budget_and_the_picture_comes_right(
    start, stack, compact
):
    server = await start(limits={"max_bytes_per_second": 1024})
    options = {"immediate": True, "compact": compact}
    ann, bob = [await enter_with(stack, server.url, name=n, **options) for n in ("ann", "bob")]
    moves = []
    for step in range(150):
        await ann.ask("move", to=[-9, step / 10])
        await ann.ask("move", to=[-8, step / 10]) if step < 40 else None
        await bob.ask("ping")
        moves += [event["to"] for event in bob.heard if event["ev"] == "move"]
    assert len(moves) < 100
    assert (await bob.until("move"))[-1]["to"] == [-9, 14.9]


@pytest.mark.parametrize("compact", [False, True])
async def test_a_ticks_events_are_split_over_frames_of_the_size_asked_for(start, stack, compact):
    spawns = [{"unit": "wolf", "at": [n % 20, n // 20]} for n in range(300)]
    server = await start(zones={"field": {"spawns": spawns}})
    ann = await enter_with(stack, server.url, name="ann", max_frame_bytes=4096, compact=compact)
    assert len(ann.ids) == 300
    assert 3700 < max(map(len, ann.texts)) <= 4096
    assert len(set(ann.ticks)) == 1 < len(ann.ticks)
    tiny = await dial(stack, server.url)
    assert await tiny.join(name="bob", max_frame_bytes=100) == "bad_value"


async def test_commands_may_be_written_as_other_engines_write_them(server, stack):
    ann = await dial(stack, server.url)
    join = {"op": "join", "protocol": 1.0, "name": "ann", "token": None, "compact": None}
    await ann.socket.send(orjson.dumps(join | {"ref": 2.0}))
    heard = await ann.until("ok")
    alpha = next(event["id"] for event in heard if event.get("name") == "alpha")
    assert heard[-1] == {"ev": "ok", "ref": 2}
    assert await ann.ask("attack", target=float(alpha), chase=None) is None
    for bad in ({"target": 1.5}, {"target": None}, {"target": alpha, "chace": None}):
        await ann.send({"op": "attack", "ref": 3.0, **bad})
        error = next(event for event in await ann.until("error") if event["ev"] == "error")
        assert (error["code"], error["ref"]) == ("bad_value", 3)
