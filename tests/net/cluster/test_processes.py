"""The cluster's commands, as real processes that get killed."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import orjson
import pytest
import trustme

from aggro import Bot
from aggro.cli.main import main
from aggro.cli.supervision.private_broker import free_port
from aggro.client.admin import connect_admin
from net.cluster.urls import logins, split_urls, without_credentials
from scripts.server_process import serving
from tests.net.cluster.rig import GAME, until, wait_for_port
from tests.support.client import dial, enter
from tests.support.command import run, running

WORLD = {
    **GAME,
    "factions": {"heroes": {"hostile": ["beasts"]}, "beasts": {}},
    "buffs": {"blessed": {}},
    # On a busy machine, restarting two children can take as long as H18's default.
    "rules": {"hate": {"idle_seconds": 120}},
    "zones": {"field": {"spawns": [{"unit": "wolf", "name": "alpha", "at": [8, 0]}]}, "cave": {}},
}


def children(pid):
    found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return {int(each): Path(f"/proc/{each}/cmdline").read_bytes() for each in found}


def alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_serve_with_workers_survives_the_death_of_each_child(short_dir, stack):
    async def ask(op, **fields):
        with contextlib.suppress(OSError):
            async with connect_admin(server.admin_path) as admin:
                return await admin.request(op, **fields)

    async def whole():
        stats = await ask("stats")
        return stats and len(stats["workers"]) == 2 and not stats["problems"] and stats

    world, record = short_dir / "world.yaml", short_dir / "run"
    world.write_bytes(orjson.dumps(WORLD))
    with serving(short_dir, world) as alone:
        async with Bot(alone.url, token=alone.token("ann"), reconnect_seconds=0) as ann:
            await ann.join()
            await ann.cast("bleed")
            alone.process.terminate()
            assert alone.process.wait(10) == 0
    flags = ("--workers", 2, "--lease-seconds", 2, "--save-seconds", 0.2, "--record", record)
    with serving(short_dir, world, *flags) as server:
        assert "imported 1 characters" in server.log.read_text()
        assert "another server" in run(short_dir, "serve", "--workers", 1, "--data", "data").stderr
        ann = await stack.enter_async_context(Bot(server.url, token=server.token("ann")))
        assert (await ann.join()).hp == 750
        # An edit that nobody has reloaded must not keep a child from coming back.
        world.write_text("units: [")

        (doomed,) = [w["pid"] for w in (await whole())["workers"] if w["zones"] == ["field"]]
        os.kill(doomed, signal.SIGKILL)
        await ann.wait_for("welcome", timeout=10)
        assert (ann.reconnects, ann.me.hp) == (0, 750)
        await until(whole)
        await ann.cast("poke", "alpha")
        for part in (b"nats-server", b"gateway"):
            (pid,) = [pid for pid, line in children(server.process.pid).items() if part in line]
            os.kill(pid, signal.SIGKILL)
            await until(lambda pid=pid: not alive(pid))
            await until(whole)
            await until(lambda part=part: ann.connected and ann.reconnects == (part == b"gateway"))
            assert (await ask("inspect", name="alpha"))["hate"] == {"ann": 10}
        assert (await ask("teleport", name="ann", zone="cave"))["zone"] == "cave"

        family = children(server.process.pid)
        server.process.terminate()
        assert (await asyncio.to_thread(server.process.wait, 5), len(family)) == (0, 4)
        assert not any(map(alive, family))
        assert "Traceback" not in server.log.read_text()
    recordings = sorted(short_dir.glob("run.worker*"))
    assert [main(["replay", str(path)]) for path in recordings] == [0, 0, 0]

    world.write_bytes(orjson.dumps(WORLD | {"rules": {"linger_seconds": 1}}))
    with serving(short_dir, world, "--workers", 1) as server:
        character, family = await ask("character", name="ann"), children(server.process.pid)
        assert (character["zone"], character["hp_percent"]) == ("cave", 75)
    await until(lambda: not any(map(alive, family)))
    alone = run(short_dir, "serve", "--port", 0, "--data", "data")
    assert (alone.returncode, "last saved under --workers" in alone.stderr) == (2, True)


HANGS = """
import time
def register(game):
    @game.effect
    def hang(context):
        time.sleep(600)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_zone_that_keeps_hanging_workers_is_set_aside_until_a_reload(short_dir, stack):
    async def ask(op, **fields):
        async with connect_admin(server.admin_path) as admin:
            return await admin.request(op, **fields)

    async def refusal(name, zone):
        client = await dial(stack, server.url)
        return await client.join(token=server.token(name, zone=zone)) and client.message

    async def admitted(name, zone):
        return not await refusal(name, zone)

    world, rules = short_dir / "world.yaml", short_dir / "rules.py"
    trap = {"kind": "monster", "faction": "beasts", "ai": [{"cast": "hang"}]}
    trapped = WORLD | {
        "units": WORLD["units"] | {"trap": trap | {"aggressive": True, "sight": 10}},
        "skills": WORLD["skills"] | {"hang": {"effects": [{"custom": "hang"}]}},
        "zones": WORLD["zones"] | {"cave": {"spawns": [{"unit": "trap", "at": [1, 0]}]}},
    }
    world.write_bytes(orjson.dumps(trapped))
    rules.write_text(HANGS)
    with serving(
        short_dir, world, "--workers", 3, "--lease-seconds", 2, "--extend", rules
    ) as server:
        bob = await enter(stack, server.url, token=server.token("bob", zone="field"))
        first = await ask("stats")
        (hung,) = [each["pid"] for each in first["workers"] if "cave" in each["zones"]]
        entering = asyncio.create_task(refusal("ann", "cave"))
        await until(lambda: "cave keeps stalling workers" in server.log.read_text())
        assert "time.sleep(600)" in server.log.read_text()
        await until(lambda: not alive(hung))
        await until(lambda: _has_problem(ask("stats"), "set aside for stalling workers: cave"))
        entering.cancel()
        assert "cave is set aside" in await refusal("cy", "cave")
        assert await admitted("ann", "field")
        assert await bob.ask("ping") is None

        world.write_bytes(orjson.dumps(WORLD))
        await ask("reload")
        assert await until(lambda: admitted("cy", "cave"))


async def _has_problem(stats, problem):
    return problem in (await stats)["problems"].values()


def test_a_broker_with_tls_and_a_password(short_dir, nats_server):
    authority, port = trustme.CA(), free_port("127.0.0.1")
    authority.cert_pem.write_to_path(short_dir / "ca.pem")
    for name in ("broker", "client"):
        pair = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        pair.write_to_path(short_dir / f"{name}.pem")
    command = f"{nats_server} -a 127.0.0.1 -p {port} -js -sd . --tlsverify"
    command += " --user game --pass hunter/2,#@%41"
    command += " --tlscert broker.pem --tlskey broker.pem --tlscacert ca.pem"
    tls = ("--nats-ca", "ca.pem", "--nats-cert", "client.pem")
    with subprocess.Popen(command.split(), cwd=short_dir, stderr=subprocess.DEVNULL) as broker:
        try:
            wait_for_port(port)
            good, bad = (
                f"tls://game:{word}@127.0.0.1:{port}" for word in ("hunter/2,#@%41", "hunter/3")
            )
            with running(short_dir, "worker", "--nats", good, *tls) as worker:
                done = run(short_dir, "worker", "--nats", bad, *tls)
                assert (done.returncode, "Authorization" in done.stderr) == (2, True)
                assert "hunter" not in done.stderr
                assert any("in the cluster aggro" in line for line in worker.stderr)
                worker.terminate()
                assert worker.wait(5) == 0
        finally:
            broker.kill()


def test_a_password_may_be_written_with_escapes_or_as_it_is():
    urls = split_urls("nats://u:a%2Fb,c@one:1 , nats://u:a%2Fb,c@two:2")
    assert [without_credentials(url) for url in urls] == ["nats://one:1", "nats://two:2"]
    assert [login["password"] for login in logins(urls)] == ["a/b,c", "a%2Fb,c"]
    assert logins(("nats://a/b@host",)) == [{"token": "a/b"}]


def test_tls_is_never_given_up_for_a_broker_that_lacks_it(short_dir, broker_port):
    done = run(short_dir, "worker", "--nats", f"tls://127.0.0.1:{broker_port}")
    assert (done.returncode, "secure connection" in done.stderr) == (2, True), done.stderr


def test_what_is_missing_is_explained(short_dir, monkeypatch, capsys):
    def complaint(*arguments):
        assert main([*arguments, "--port", "0", "--data", str(short_dir)]) == 2
        return capsys.readouterr().err

    assert "AGGRO_NATS" in complaint("gateway")
    assert "nats://HOST:PORT" in complaint("gateway", "--nats", "localhost")
    junk = ("--nats", "nats://127.0.0.1:1", "--nats-creds", __file__)
    assert "not a NATS credentials file" in complaint("gateway", *junk)
    monkeypatch.setattr("aggro.cli.supervision.private_broker.find_nats_server", lambda: None)
    assert "apt install nats-server" in complaint("serve", "--workers", "1")
    monkeypatch.setitem(sys.modules, "nats", None)
    assert '".[cluster]"' in complaint("serve", "--workers", "1")
