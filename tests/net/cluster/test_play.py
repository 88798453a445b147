"""A healthy cluster: the same protocol and admin requests as one process."""

import asyncio
import contextlib
import gc

import pytest

from actors.players.character import Character
from aggro import Refused
from aggro.client.admin import connect_admin
from combat.loadout import Loadout
from net.auth.admission import Saved
from net.cluster.broker import connect
from net.cluster.importer import import_store
from net.errors import StartError
from net.storage.sqlite import Store
from tests.net.cluster.rig import GAME, bundle, until
from tests.support.arena import check_settled
from tests.support.client import dial, enter
from tests.support.server import token_for


async def test_a_hand_off_is_a_teleport_on_the_same_socket(cluster):
    admin = (await cluster.start()).admin
    assert cluster.owner("field") is not cluster.owner("cave")
    watcher = await cluster.stack.enter_async_context(connect_admin(cluster.gateways[0].admin_path))
    await watcher.request("watch", kinds=["teleport"])
    ann = await cluster.enter("ann", level=2)
    you = ann.welcome["you"]
    assert await ann.ask("cast", skill="bleed") is None
    assert await ann.ask("cast", skill="poke", target=ann.ids["alpha"]) is None

    moving = asyncio.create_task(admin.request("teleport", name="ann", zone="cave"))
    for ref in range(20):
        await ann.send({"op": "stop", "ref": ref})
        await asyncio.sleep(0.015)
    there, heard = await moving, await ann.until("zone")
    while sum(event["ev"] == "ok" for event in heard) < 20:
        heard += await ann.frame()

    assert [event["ref"] for event in heard if "ref" in event] == list(range(20))
    assert {"ev": "zone", "id": you, "zone": "cave", "view": 30, "at": [5, 5]} in heard
    assert {e["id"] for e in heard if e["ev"] == "vanish"} == set(ann.ids.values())
    assert [e["name"] for e in heard if e["ev"] in ("appear", "welcome")] == ["beta"]
    assert ann.ticks == sorted(set(ann.ticks))
    kept = [there[key] for key in ("id", "zone", "hp", "mana", "buffs", "hated_by")]
    assert kept == [you, "cave", 850, 70, {"blessed": 1}, []]
    assert await ann.ask("cast", skill="bleed") == "on_cooldown"
    mail = await watcher.next_line()
    assert (mail["kind"], mail["from"], mail["to"]) == ("teleport", "ann", "alpha")
    assert cluster.zones_with("ann") == ["cave"]
    for worker in cluster.workers:
        check_settled(worker.world)


async def test_one_view_of_every_worker(cluster):
    admin = (await cluster.start()).admin
    await cluster.enter("ann", zone="cave")
    stats = await admin.request("stats")
    assert sorted(worker["zones"] for worker in stats["workers"]) == [["cave"], ["field"]]
    assert (stats["players"], stats["monsters"], stats["problems"]) == (1, 3, {})
    assert [u["name"] for u in await admin.request("units")] == ["alpha", "post", "beta", "ann"]
    assert (await admin.request("set_hate", name="beta", target="ann", value=9))["target"] == "ann"
    assert "ann" in str(await admin.request("why", name="beta"))
    assert (await admin.request("map", zone="cave"))["zone"] == "cave"
    await admin.request("spawn", unit="wolf", at=[0, 0], zone="cave", name="alpha")
    await admin.request("spawn", unit="wolf", at=[0, 0], name="ann")
    assert (await admin.request("inspect", name="cave/alpha"))["zone"] == "cave"
    for request, cause in (
        ({"op": "inspect", "name": "alpha"}, "several zones"),
        ({"op": "kill", "name": "betta"}, "did you mean 'beta'"),
        ({"op": "units", "zone": "moon"}, "unknown zone"),
        ({"op": "teleport", "name": "beta", "zone": "field"}, "only a player"),
        ({"op": "teleport", "name": "cave/ann", "zone": "field"}, "is taken"),
        ({"op": "drain", "worker": "nobody"}, "unknown worker"),
    ):
        with pytest.raises(Refused, match=cause):
            await admin.request(**request)
    name = cluster.owner("cave").name
    assert f'aggro_players{{worker="{name}"}} 1.0' in await admin.request("metrics")


async def test_names_and_characters_are_the_whole_clusters(cluster):
    admin = (await cluster.start()).admin
    other = await cluster.gateway()
    guest = await enter(cluster.stack, other.url, name="ann", zone="cave")
    stranger = await dial(cluster.stack, other.url)
    assert await stranger.join(name="ann", zone="field") == "name_taken"
    first = await cluster.enter("ann")
    assert await guest.close_frame() == (1008, "replaced")
    await first.ask("cast", skill="bleed")
    second = await cluster.enter("ann", gateway=1, zone="cave")
    assert await first.close_frame() == (1008, "replaced")
    assert (second.welcome["you"], second.welcome["zone"]) == (first.welcome["you"], "field")
    assert (await admin.request("set_character", name="ann", level=3))["saved"]
    await second.socket.close()
    await until(lambda: not cluster.zones_with("ann"))
    assert await stranger.join(name="ann") == "name_taken"
    assert await stranger.join(resume=second.welcome["resume"]) == "unauthorized"
    assert not (await admin.request("set_character", name="ann", level=11))["online"]
    assert await stranger.join(token=token_for("ann", zone="cave")) is None
    assert [stranger.welcome[key] for key in ("zone", "hp", "max_hp")] == ["cave", 1500, 2000]
    await admin.request("kick", name="ann")
    assert await stranger.close_frame() == (1008, "kicked")


async def test_an_instance_opens_once_on_the_least_loaded_worker_and_is_given_up(cluster):
    await cluster.start()
    await cluster.gateway()
    for name in ("a", "b", "c"):
        await cluster.enter(name)
    await asyncio.sleep(0.4)
    party = await asyncio.gather(
        *(cluster.enter(f"p{n}", gateway=n % 2, zone="crypt", instance="red") for n in range(4))
    )
    owner = cluster.owner("crypt:red")
    assert owner is cluster.owner("cave")
    assert owner.world.zones["crypt:red"].player_count == 4
    fence = str(owner.lease.zones["crypt:red"])
    await asyncio.sleep(0.3)
    for client in party:
        await client.socket.close()
    async with connect(cluster.settings(), "test") as broker:

        async def forgotten():
            claim, checkpoint = (
                await broker.zones.read("crypt:red"),
                await broker.checkpoints.read(fence),
            )
            return claim.value is None and checkpoint == (None, 0)

        await until(forgotten)
    assert not cluster.live_owners("crypt:red")


async def test_other_content_is_refused_and_a_reload_is_everybodys_or_nobodys(cluster):
    admin = (await cluster.start()).admin
    wolf = GAME["units"]["wolf"] | {"stats": {"max_hp": 999}}
    changed = bundle(units=GAME["units"] | {"wolf": wolf})
    with pytest.raises(StartError, match="not the cluster's"):
        await cluster.worker(changed)
    await cluster.workers.pop().stop()
    second = await cluster.gateway()
    cluster.gateways[0].files = second.files = cluster.workers[0].files = changed
    with pytest.raises(Refused, match=f"{cluster.workers[1].name}: its files are not"):
        await admin.request("reload")
    assert {unit["max_hp"] for unit in await admin.request("units") if unit["unit"] == "wolf"} == {
        200
    }
    cluster.workers[1].files = changed
    await admin.request("reload")
    assert {unit["max_hp"] for unit in await admin.request("units") if unit["unit"] == "wolf"} == {
        999
    }
    await until(lambda: second.backend.content is changed.content)


async def test_a_data_folder_is_imported_and_its_cursors_stay_good(cluster, tmp_path):
    old = Character("ann", Loadout("hero", 2), zone="cave", at=(1, 2), health=0.5)
    with contextlib.closing(Store(tmp_path / "store")) as store:
        store.write([Saved(old, 0)], [{"id": f"k{n}"} for n in range(1, 1201)], 10_000)
        async with connect(cluster.settings(), "test") as broker:
            assert await import_store(broker, store, 10_000) == (1, 0, 1200)
            assert await import_store(broker, store, 10_000) == (0, 1, 0)
    admin = (await cluster.start()).admin
    me = (await cluster.enter("ann")).welcome
    assert (me["zone"], me["at"], me["hp"]) == ("cave", [1, 2], 550)
    for after in (0, 499, 500, 1100):
        page = await admin.request("kills", after=after, limit=2)
        assert [kill["id"] for kill in page["kills"]] == [f"k{after + 1}", f"k{after + 2}"]
    cursor = 1200
    for name in ("alpha", "beta"):
        await admin.request("kill", name=name)
        page = await admin.request("kills", after=cursor, wait=10)
        assert [kill["victim"]["name"] for kill in page["kills"]] == [name]
        cursor = page["cursor"]
    assert await admin.request("kills", after=cursor) == {"kills": [], "cursor": cursor}


async def test_a_visit_leaves_nothing_for_the_garbage_collector(cluster):
    """Full collections are rare, so cycles would make a gateway grow with every join."""

    async def visit(name):
        async with contextlib.AsyncExitStack() as stack:
            await enter(stack, cluster.gateways[0].url, token=token_for(name))

    await cluster.start(1)
    gc.collect()
    gc.disable()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        await asyncio.gather(*(visit(f"p{number}") for number in range(5)))
        await until(lambda: not cluster.workers[0].world.players)
        gc.collect()
        garbage = {f"{type(each).__module__}.{type(each).__name__}" for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
    assert not {kind for kind in garbage if kind.startswith(("net.", "websockets.server"))}
