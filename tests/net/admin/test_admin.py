import asyncio
import copy
import socket
import stat
import threading

import orjson
import pytest

from aggro import Bot, CannotAct, Disconnected, Refused
from aggro.client.admin import connect_admin
from net.errors import StartError
from net.hosting.reloader import ContentBundle


async def test_the_socket_is_its_owners_alone(server):
    assert stat.S_IMODE(server.admin_path.stat().st_mode) == 0o600


async def test_observing(admin, join):
    for name, amount in (("ann", 1), ("bob", 2)):
        bot = await join(name)
        for _ in range(amount):
            await bot.wait_until(lambda bot=bot: bot.ready("strike"))
            await bot.cast("strike", "alpha")
    stats = await admin.request("stats")
    assert [stats[key] for key in ("players", "monsters", "in_combat", "backlog")] == [2, 2, 3, 0]
    fighting = await admin.request("units", kind="monster", state="combat", zone="field")
    assert [(unit["name"], unit["hp"], unit["target"]) for unit in fighting] == [
        ("alpha", 80, "bob")
    ]
    assert await admin.request("units", zone="cave") == []
    wolf = await admin.request("inspect", name="alpha")
    assert (wolf["hate"], wolf["hated_by"], wolf["mailbox"]) == ({"bob": 80, "ann": 40}, [], 0)
    assert [wolf[key] for key in ("top", "top_value", "second_value", "ratio")] == [
        "bob",
        80,
        40,
        2,
    ]
    assert (await admin.request("inspect", name="field/ann"))["hated_by"] == ["alpha"]


async def test_inspect_shows_mail_that_is_waiting(server, admin, join):
    ann = await join("ann")
    server.world.messages_per_tick = 1
    await ann.cast("strike", "alpha")
    assert (await admin.request("inspect", name="alpha"))["mailbox"] == 1
    assert (await admin.request("kill", name="alpha"))["state"] == "dead"
    server.world.messages_per_tick = 1000
    await ann.wait_until(lambda: ann.me.state == "idle")
    await ann.ping()


async def test_spawn_kill_and_revive(admin, join):
    ann = await join("ann")
    wolf = await admin.request("spawn", unit="wolf", at=[3, 4])
    assert (await ann.wait_for("appear", name="wolf-1"))["id"] == wolf["id"]
    await admin.request("kill", name="ann")
    await ann.wait_for("death", id=ann.me)
    with pytest.raises(CannotAct, match="ann is dead"):
        await ann.move((1, 1))
    await ann.revive()
    assert (ann.me.hp, ann.me.state) == (1000, "idle")


async def test_teleport_within_and_between_zones(admin, join):
    ann = await join("ann")
    await ann.cast("strike", "alpha")
    assert (await admin.request("teleport", name="ann", entry="hill"))["hated_by"] == []
    await ann.wait_for("teleport", at=[200, 0])
    assert list(ann.units) == [ann.me.id]
    await admin.request("teleport", name="ann", zone="cave")
    await ann.wait_for("zone")
    assert (ann.zone, ann.me.at) == ("cave", (5, 5))
    assert (await admin.request("teleport", name="ann", to=[1, 2]))["zone"] == "cave"


async def test_teleport_into_an_instance(start, stack):
    server = await start(zones={"field": {}, "tomb": {"instanced": True}})
    admin = await stack.enter_async_context(connect_admin(server.admin_path))
    await admin.request("spawn", unit="wolf", at=[0, 0], name="w")
    with pytest.raises(Refused, match="tomb has instances: name one"):
        await admin.request("teleport", name="w", zone="tomb")
    await admin.request("teleport", name="w", zone="tomb", instance="red")
    assert (await admin.request("inspect", name="tomb:red/w"))["zone"] == "tomb:red"


async def test_set_hate_and_reset(admin, join):
    ann, bob = await join("ann"), await join("bob")
    for target, value, chosen in [("ann", 100, "ann"), ("bob", 110, "ann"), ("ann", 0, "bob")]:
        wolf = await admin.request("set_hate", name="alpha", target=target, value=value)
        assert (wolf["hate"].get(target, 0), wolf["target"]) == (value, chosen)
    await bob.wait_for("damage")
    assert (await admin.request("reset", name="alpha"))["state"] == "returning"
    await ann.cast("strike", "alpha")
    assert await ann.wait_for("evade", source=ann.me)
    assert bob.me.state == "idle"


async def test_kick_is_an_immediate_logout(admin, join):
    ann = await join("ann")
    await admin.request("kick", name="ann")
    with pytest.raises(Disconnected, match="kicked"):
        await ann.wait_for("damage")
    with pytest.raises(Disconnected, match="kicked"):
        ann.enemies()
    assert (await join("ann")).me.id != ann.me.id


@pytest.mark.parametrize(
    ("op", "fields", "cause"),
    [
        ("inspect", {"name": "alpah"}, "did you mean 'alpha'"),
        ("units", {"zone": "moon"}, "unknown zone 'moon'"),
        ("spawn", {"unit": "hero", "at": [0, 0]}, "unknown monster or NPC unit 'hero'"),
        ("spawn", {"unit": "wolf", "at": [0, 0], "name": "ann"}, "'ann' is taken"),
        ("teleport", {"name": "ann"}, "give a position, a zone or an entry"),
        ("teleport", {"name": "ann", "to": [1e30, 0]}, "'to.0'"),
        ("kick", {"name": "alpha"}, "alpha is not a player"),
        ("reset", {"name": "ann"}, "ann is not a monster"),
        ("set_hate", {"name": "alpha", "target": "alpha", "value": 1}, "only others"),
        ("set_hate", {"name": "alpha", "target": "ann", "value": 65536}, "to 65535"),
        ("set_hate", {"name": "alpha", "target": "ann", "value": 5}, "beyond the leash"),
        ("watch", {"kinds": ["establsh"]}, "did you mean 'establish'"),
        ("reboot", {}, "unknown op 'reboot'"),
    ],
)
async def test_a_bad_request_names_its_cause(admin, join, op, fields, cause):
    await join("ann", entry="hill")
    with pytest.raises(Refused, match=cause):
        await admin.request(op, **fields)
    assert (await admin.request("stats"))["crashes"] == 0


async def test_malformed_lines_are_answered(server):
    reader, writer = await asyncio.open_unix_connection(server.admin_path)
    writer.write(b'nonsense\n\n{"op":"stats","ref":7}\n' + b"x" * 70_000 + b"\n")
    replies = [orjson.loads(await reader.readline()) for _ in range(3)]
    assert [(reply["ok"], reply["ref"]) for reply in replies] == [
        (False, None),
        (True, 7),
        (False, None),
    ]
    assert "at most 65536 bytes" in replies[2]["message"]
    writer.close()


async def test_watch_filters_by_unit_and_kind(server, admin, join):
    ann, bob = await join("ann"), await join("bob")
    async with connect_admin(server.admin_path) as watcher:
        await watcher.request("watch", units=["bob"], kinds=["establish", "hate", "clear"])
        await ann.cast("strike", "alpha")
        await bob.cast("strike", "alpha")
        await admin.request("kill", name="alpha")
        events = [await watcher.next_line() for _ in range(4)]
    assert [
        (e["ev"], e.get("kind") or e["reason"], e.get("to") or e["target"]) for e in events
    ] == [
        ("mail", "establish", "bob"),
        ("hate", "skill", "bob"),
        ("mail", "clear", "bob"),
        ("hate", "own_death", "bob"),
    ]
    await ann.ping()
    assert server.world.trace.listeners == []


@pytest.mark.parametrize("limits", [{"max_admin_unsent_bytes": 1000}, {"max_unsent_seconds": 2}])
async def test_a_watcher_that_stops_reading_is_cut_off(server, join):
    ann = await join("ann")
    with socket.socket(socket.AF_UNIX) as watcher:
        watcher.connect(str(server.admin_path))
        watcher.sendall(b'{"op":"watch"}\n')
        await ann.wait_until(lambda: server.world.trace.listeners)
        for step in range(3000):
            if server.world.trace.listeners:
                await ann.move((step % 2, 1))
        assert not server.world.trace.listeners


async def test_a_stale_socket_is_replaced_but_a_live_one_or_a_file_is_not(start, short_dir):
    path = short_dir / "admin.sock"
    path.write_text("precious")
    with pytest.raises(StartError, match="not a socket"):
        await start()
    assert path.read_text() == "precious"
    path.unlink()
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(path))
    await start()
    (short_dir / "other").mkdir()
    with pytest.raises(StartError, match="another server is using it"):
        await start(data=short_dir / "other")
    async with connect_admin(path) as admin:
        assert (await admin.request("stats"))["monsters"] == 2


async def test_ticks_go_on_while_a_reload_reads_its_files(start, stack):
    may_finish = threading.Event()

    def slow_load():
        assert may_finish.wait(30)
        return ContentBundle(copy.copy(server.world.content), ["a warning"])

    server = await start(load=slow_load)
    admin = await stack.enter_async_context(connect_admin(server.admin_path))
    bot = await stack.enter_async_context(Bot(server.url))
    await bot.join()
    asyncio.get_running_loop().threads_take_time = True
    reloading = asyncio.create_task(admin.request("reload"))
    await bot.attack("post", chase=True)
    await bot.wait_for("damage", source=bot.me)
    assert not reloading.done()
    asyncio.get_running_loop().threads_take_time = False
    may_finish.set()
    assert await reloading == {"added": 0, "removed": 0, "deferred": 0, "warnings": ["a warning"]}
    assert await bot.wait_for("reload")
