"""Partitions, lost batches, drains, and faults in the middle of a hand-off."""

import asyncio
import time

import pytest

from net.cluster import batches
from net.cluster.broker import Broker, connect
from net.cluster.character_store import CharacterStore
from net.cluster.errors import Unreachable
from net.cluster.kill_stream import KillStream
from net.cluster.leases import Lease
from tests.net.cluster.rig import LEASE_SECONDS, until
from tests.support.client import dial


async def welcome(client):
    return next(event for event in await client.until("welcome") if event["ev"] == "welcome")


async def fighter(cluster, name, zone, monster):
    client = await cluster.enter(name, zone=zone)
    assert await client.ask("cast", skill="bleed") is None
    assert await client.ask("cast", skill="poke", target=client.ids[monster]) is None
    return client


async def test_a_worker_that_is_cut_off_stops_before_another_takes_over(cluster):
    admin = (await cluster.start()).admin
    ann, bob = (
        await fighter(cluster, "ann", "field", "alpha"),
        await fighter(cluster, "bob", "cave", "beta"),
    )
    old, other = cluster.owner("field"), cluster.owner("cave")
    fence = old.lease.zones["field"]
    await asyncio.sleep(0.5)
    old.cable.cut()
    await ann.send({"op": "stop", "ref": 1})
    await until(lambda: "field" in other.lease.zones)
    assert (cluster.owner("field"), other.lease.zones["field"] > fence) == (other, True)
    frozen_at = old.world.tick

    heard = await ann.until("welcome")
    (me,) = [event for event in heard if event["ev"] == "welcome"]
    assert (me["you"], me["hp"], me["state"]) == (ann.welcome["you"], 750, "idle")
    assert [event["code"] for event in heard if event.get("ref") == 1] == ["busy"]
    assert [e["hp"] for e in heard if e.get("name") == "alpha"] == [200]
    assert (await admin.request("inspect", name="beta"))["hate"] == {"bob": 10}
    assert await bob.ask("ping") is None and "welcome" not in str(bob.heard)
    await admin.request("set_character", name="ann", level=5)
    assert old.world.tick == frozen_at

    old.cable.mend()
    await until(lambda: old.lease.valid and not old.world.players)
    assert (cluster.zones_with("ann"), list(old.world.zones)) == (["field"], [])
    await ann.socket.close()
    await until(lambda: not cluster.zones_with("ann"))
    assert (await admin.request("character", name="ann"))["level"] == 5


async def test_when_all_lose_the_broker_the_fights_wait_and_go_on(cluster):
    admin = (await cluster.start()).admin
    ann = await fighter(cluster, "ann", "field", "alpha")
    parts = (*cluster.workers, *cluster.gateways)
    for part in parts:
        part.cable.cut()
    await asyncio.sleep(1.5 * LEASE_SECONDS)
    assert await ann.ask("stop") == "busy"
    for part in parts:
        part.cable.mend()
    assert (await welcome(ann))["state"] == "combat"
    assert (await admin.request("inspect", name="alpha"))["hate"] == {"ann": 10}


@pytest.mark.parametrize("to", ["worker", "gateway"])
async def test_a_lost_batch_costs_a_fresh_view_and_nothing_else(cluster, monkeypatch, to):
    await cluster.start(1)
    ann = await fighter(cluster, "ann", "field", "alpha")
    send, lost = Broker.send, []

    def lossy(broker, subject, data):
        if f".{to}." in subject and b'"ref":1' in data and not lost:
            lost.append(data)
        else:
            send(broker, subject, data)

    monkeypatch.setattr(Broker, "send", lossy)
    await ann.send({"op": "stop", "ref": 1})
    heard = await ann.until("welcome")
    assert [event["code"] for event in heard if event.get("ref") == 1] == ["busy"]
    assert [e["state"] for e in heard if e["ev"] == "welcome"] == ["combat"]
    assert await ann.ask("stop") is None


async def test_a_client_resumes_through_another_gateway_and_the_old_one_cannot_take_it_back(
    cluster,
):
    await cluster.start(1)
    second = await cluster.gateway()
    ann = await fighter(cluster, "ann", "field", "alpha")
    cluster.gateways[0].cable.cut()
    await asyncio.sleep(1.2 * LEASE_SECONDS)
    back = await dial(cluster.stack, second.url)
    assert await back.join(token="expired", resume=ann.welcome["resume"]) is None
    assert (back.welcome["you"], back.welcome["state"]) == (ann.welcome["you"], "combat")
    cluster.gateways[0].cable.mend()
    assert await ann.close_frame() == (1008, "replaced")
    assert await back.ask("stop") is None


@pytest.mark.parametrize(
    ("step", "victim", "ends_in"),
    [
        ("before the release", "field", "field"),
        ("after the release", "field", "cave"),
        ("after the release", "cave", "cave"),
        ("after the claim", "cave", "cave"),
    ],
)
async def test_a_fault_in_a_hand_off_leaves_the_player_in_one_zone(
    cluster, monkeypatch, step, victim, ends_in
):
    admin = (await cluster.start()).admin
    ann = await fighter(cluster, "ann", "field", "alpha")
    await asyncio.sleep(0.5)
    doomed, swap, cuts = cluster.owner(victim), CharacterStore.swap, []

    def reached(moment):
        if moment == step and not cuts:
            cuts.append(doomed.cable.cut())

    async def watched(records, name, record, revision):
        write = "the claim" if record.holder else "the release"
        reached(f"before {write}")
        done = await swap(records, name, record, revision)
        reached(f"after {write}")
        return done

    monkeypatch.setattr(CharacterStore, "swap", watched)
    moving = asyncio.create_task(admin.request("teleport", name="ann", zone="cave"))
    await until(lambda: cuts and cluster.live_owners(victim) not in ([], [doomed]))
    await until(lambda: cluster.zones_with("ann"))
    moving.cancel()
    doomed.cable.mend()
    await until(lambda: doomed.lease.valid and not doomed.world.zones)
    assert await ann.ask("cast", skill="bleed") == "on_cooldown"
    assert cluster.zones_with("ann") == [ends_in]
    assert cluster.owner(ends_in).world.players["ann"].vitals.figures().hp == 750


async def test_a_drain_waits_for_the_fight_and_then_moves_the_zone(cluster):
    admin = (await cluster.start()).admin
    ann = await fighter(cluster, "ann", "field", "alpha")
    old = cluster.owner("field")
    assert (await admin.request("drain", worker=old.name))["draining"]
    await cluster.enter("bob", zone="crypt")
    await asyncio.sleep(0.6)
    assert (cluster.owner("field"), cluster.owner("crypt:bob") is old) == (old, False)
    await admin.request("reset", name="alpha")
    await old.drained.wait()
    await ann.until("zone")
    assert (await admin.request("inspect", name="ann"))["hp"] == 750
    assert [sorted(each["zones"]) for each in (await admin.request("stats"))["workers"]] == [
        ["cave", "crypt:bob", "field"]
    ]


async def test_a_worker_that_starts_late_is_given_a_zone_that_nobody_is_in(cluster):
    await cluster.start(1)
    await cluster.enter("ann")
    late = await cluster.worker()
    await until(lambda: late.lease.zones)
    assert (list(late.lease.zones), cluster.owner("field")) == (["cave"], cluster.workers[0])


async def test_a_claim_whose_answer_was_lost_does_not_block_an_instance(cluster):
    await cluster.start()
    await cluster.enter("ann")
    await asyncio.sleep(0.4)
    busier = cluster.owner("field")
    async with connect(cluster.settings(), "test") as broker:
        await broker.zones.swap("crypt:bob", b'{"worker":"%b"}' % busier.name.encode(), 0)
    await cluster.enter("bob", zone="crypt")
    assert cluster.owner("crypt:bob") is busier


async def test_of_many_rivals_one_gets_a_zone_and_a_returning_owner_beats_a_slow_one(cluster):
    async with connect(cluster.settings(), "test") as broker:
        leases = [Lease(broker, f"w{number}") for number in range(8)]
        await asyncio.gather(*(lease.renew() for lease in leases))
        await asyncio.gather(*(lease.claim("z") for lease in leases))
        (owner,) = [lease for lease in leases if lease.zones]
        rival, swap = next(each for each in leases if each is not owner), broker.zones.swap
        await owner.give_up()

        async def slow_swap(*arguments):
            broker.zones.swap = swap
            await owner.renew()
            return await swap(*arguments)

        broker.zones.swap = slow_swap
        assert await rival.claim("z") == (None, None)
        assert (list(owner.zones), rival.zones) == (["z"], {})


async def test_a_lost_batch_is_made_good_while_the_store_has_no_leader(cluster, monkeypatch):
    async def no_answer(*_):
        raise Unreachable("the broker")

    await cluster.start(1)
    ann = await fighter(cluster, "ann", "field", "alpha")
    monkeypatch.setattr(CharacterStore, "read", no_answer)
    backend = cluster.gateways[0].backend
    backend._end(*backend._by_worker.values())
    assert (await welcome(ann))["state"] == "combat"
    monkeypatch.undo()


async def test_a_renewal_whose_answer_was_lost_does_not_break_the_lease(cluster):
    async with connect(cluster.settings(), "test") as broker:
        lease = Lease(broker, "w")
        await lease.renew()
        await asyncio.sleep(0.1)
        await broker.leases.put("worker w", b"alive")
        await lease.renew()
        assert lease.held_seconds() >= 0.1


async def test_a_checkpoint_counts_though_the_clock_has_stepped_back(cluster, monkeypatch):
    admin = (await cluster.start()).admin
    ann, now = await cluster.enter("ann"), time.time
    await admin.request("set_character", name="ann", level=1)
    monkeypatch.setattr(time, "time", lambda: now() - 3600)
    assert await ann.ask("cast", skill="bleed") is None
    await asyncio.sleep(0.5)
    cluster.owner("field").cable.cut()
    assert (await welcome(ann))["hp"] == 750


async def test_a_kill_is_stored_once_however_late_it_is_sent_again(cluster, monkeypatch):
    async def unanswered(*arguments, **keys):
        monkeypatch.undo()
        await broker.jetstream.publish(*arguments, **keys)
        # Far longer than the broker remembers messages for, as set below.
        await asyncio.sleep(0.3)
        raise TimeoutError

    async with connect(cluster.settings(), "test") as broker:
        stream = KillStream(broker)
        await stream.open(10)
        config = (await broker.jetstream.stream_info(f"{cluster.name}_kills")).config
        await broker.jetstream.update_stream(config.evolve(duplicate_window=0.1))
        for number in range(2):
            monkeypatch.setattr(broker.jetstream, "publish", unanswered)
            stream.add({"number": number})
            await stream.flush()
        assert [kill["number"] for kill in (await stream.read(0, 10))[0]] == [0, 1]


def test_a_batch_too_large_for_one_message_is_split_and_loses_nothing():
    events = [b'{"n":"%b"}' % (b"\n" * 1000)] * 2000
    items = [(7, batches.EVENTS, payload) for payload in batches.join_events(events)]
    items += [(number, batches.FRAME, b"") for number in range(100_000)]
    sent = [batches.Batch("g", "l", 1, 0, True, part).encode() for part in batches.split(items)]
    assert max(map(len, sent)) < 2**20 < sum(map(len, sent))
    assert [item for data in sent for item in batches.decode(data).items] == items
    assert b",".join(payload for _, _, payload in items if payload) == b",".join(events)
