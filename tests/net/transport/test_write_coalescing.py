"""What a server does to keep its ticks short."""

import asyncio
import gc
import weakref
from itertools import count
from types import SimpleNamespace

from net.hosting import world_host
from net.process import gc_schedule
from net.process.gc_schedule import Collector
from tests.support.client import enter


async def test_a_busy_server_pairs_an_onlookers_frames_and_answers_at_once(
    server, stack, monkeypatch
):
    monkeypatch.setattr(server.host.ticker, "load", lambda: 0.5)
    ann, bob = [await enter(stack, server.url, name=name) for name in ("ann", "bob")]
    await asyncio.sleep(1)
    bob.ticks.clear()
    heard_at = []

    async def look_on():
        while len(heard_at) < 5:
            if any(event["ev"] == "move" for event in await bob.frame()):
                heard_at.append(server.world.tick - bob.ticks[-1])

    looking = asyncio.create_task(look_on())
    for step in range(5):
        sent = server.world.tick
        assert await ann.ask("move", to=[-9, step]) is None
        assert server.world.tick == ann.ticks[-1] == sent + 1
    await looking
    assert heard_at == [1, 0, 1, 0, 1]


async def test_an_immediate_clients_frames_are_paired_sooner_but_never_its_answers(
    server, stack, monkeypatch
):
    monkeypatch.setattr(server.host.ticker, "load", lambda: 0.2)
    ann, bob = [await enter(stack, server.url, name=name) for name in ("ann", "bob")]
    cat = await enter(stack, server.url, name="cat", immediate=True)
    await asyncio.sleep(1)
    await ann.send({"op": "move", "to": [-9, 0]})
    for client, ticks_late in ((bob, 0), (cat, 1)):
        await client.until("move")
        assert server.world.tick - client.ticks[-1] == ticks_late

    await ann.ask("stop")
    began = asyncio.get_running_loop().time()
    await cat.ask("ping")
    assert [event["ev"] for event in cat.heard] == ["stop", "ok"]
    assert asyncio.get_running_loop().time() == began

    await asyncio.sleep(1)
    await cat.send({"op": "move", "to": [-9, 1]})
    await cat.until("move")
    assert server.world.tick - cat.ticks[-1] == 1


async def test_immediate_commands_count_as_load_and_once(server, stack, monkeypatch):
    cat, ticker = await enter(stack, server.url, name="cat", immediate=True), server.host.ticker
    clock = SimpleNamespace(perf_counter=count(step=1000).__next__)
    monkeypatch.setattr(world_host, "time", clock)
    await cat.ask("ping")
    await cat.ask("ping")
    await asyncio.sleep(0.2)
    assert ticker.load() > 1000
    stats = ticker.stats()
    assert stats["busy_seconds"] // 1000 == 2
    assert stats["tick_ms_max"] < 1_000_000


async def test_a_frame_that_is_waiting_goes_before_the_close(server, stack, monkeypatch):
    ann, bob = [await enter(stack, server.url, name=name) for name in ("ann", "bob")]
    monkeypatch.setattr(server.host.ticker, "load", lambda: 0.5)
    await ann.ask("move", to=[-9, 0])
    server.gateway.close_all()
    assert (await bob.until("move"))[-1]["to"] == [-9, 0]
    assert (await bob.close_frame())[0] == 1001


def test_young_garbage_goes_each_tick_and_old_garbage_once_the_heap_has_doubled(monkeypatch):
    class Cycle:
        def __init__(self):
            self.itself = self

    blocks, usual = [3_000_000], gc.get_threshold()
    monkeypatch.setattr(gc_schedule.sys, "getallocatedblocks", lambda: blocks[0])
    sweeper, kept = Collector(), Cycle()
    young, old = weakref.ref(Cycle()), weakref.ref(kept)
    sweeper.after_tick(1)
    del kept
    blocks[0] = 5_000_000
    sweeper.after_tick(200)
    assert (young(), old() is None) == (None, False)
    blocks[0] = 6_000_001
    sweeper.after_tick(400)
    sweeper.close()
    assert (old(), gc.get_threshold()) == (None, usual)


async def test_the_limit_on_bytes_merges_a_bystanders_moves(start, stack):
    server = await start(limits={"max_bytes_per_second": 1024})
    ann, bob = [await enter(stack, server.url, name=name) for name in ("ann", "bob")]
    await ann.send(*({"op": "move", "to": [-9, step]} for step in range(100)))
    goals = [
        [event["to"][1] for event in await each.until("move") if event["ev"] == "move"]
        for each in (ann, bob)
    ]
    assert goals == [list(range(100)), [99]]
