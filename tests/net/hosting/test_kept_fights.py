"""`serve --keep-fights`."""

import asyncio
import contextlib
import gzip
import shutil
from functools import partial
from types import SimpleNamespace

import orjson
import pytest

from aggro.client.admin import connect_admin
from aggro.content.bundle import build, load_bundle
from aggro.content.compile.extensions import Extensions
from net.hosting.kept_fights import FILE_NAME, KeptFights
from net.replay.recorder import recording
from tests.net.replay.test_replay import WORLD, replay
from tests.support.client import enter
from tests.support.server import token_for


@pytest.fixture
def run(start, short_dir, tmp_path):
    @contextlib.asynccontextmanager
    async def run(text=WORLD, keep=True):
        (world := tmp_path / "world.yaml").write_text(text)
        bundle = load_bundle(world, None, with_source=True)
        earlier = partial(build, origin="kept", extensions=Extensions())
        fights = KeptFights(short_dir, bundle, earlier) if keep else None
        record = partial(recording, path=tmp_path / "run.rec", source=bundle.source, extensions={})
        async with contextlib.AsyncExitStack() as running:
            server = await start(bundle.content, fights=fights, record=record, on=running)
            admin = await running.enter_async_context(connect_admin(server.admin_path))
            yield SimpleNamespace(url=server.url, world=server.world, ask=admin.request)

    return run


@pytest.fixture
async def stopped(run, stack):
    """ann and a guest were fighting alpha, after one kill, when their server stopped."""
    async with run() as first:
        ann = await enter(stack, first.url, token=token_for("ann", level=2))
        gus = await enter(stack, first.url, name="gus")
        await first.ask("spawn", unit="wolf", name="beta", at=[300, 0])
        await first.ask("kill", name="beta")
        for client in (ann, gus):
            await client.ask("attack", target=ann.ids["alpha"], chase=True)
        await asyncio.sleep(3)
        alpha = await first.ask("inspect", name="alpha")
    keys = {"ann": ann.welcome["resume"], "gus": gus.welcome["resume"]}
    return SimpleNamespace(keys=keys, alpha=alpha, tick=first.world.tick)


async def victims(server):
    return [kill["victim"]["name"] for kill in (await server.ask("kills", wait=1))["kills"]]


async def test_the_fight_goes_on_for_those_who_come_back(
    stopped, run, stack, short_dir, tmp_path, capsys
):
    async with run() as second:
        assert not (short_dir / FILE_NAME).exists()
        alpha = await second.ask("inspect", name="alpha")
        assert (second.world.tick, alpha["hp"], alpha["hate"]) == (
            stopped.tick,
            stopped.alpha["hp"],
            stopped.alpha["hate"],
        )
        gus = await enter(stack, second.url, resume=stopped.keys["gus"])
        assert gus.welcome["state"] == "combat"
        await asyncio.sleep(2.5)
        # ann has stayed away for longer than the linger.
        assert list((await second.ask("inspect", name="alpha"))["hate"]) == ["gus"]
        saved = await second.ask("character", name="ann")
        assert (saved["online"], saved["level"], saved["hp_percent"] < 100) == (False, 2, True)
        await second.ask("kill", name="alpha")
        await asyncio.sleep(0.5)
        assert await victims(second) == ["beta", "alpha"]
        (kill,) = (await second.ask("kills", after=1))["kills"]
        dealt = {each["name"]: each["damage"] for each in kill["contributors"]}
        assert dealt["ann"] >= stopped.alpha["hate"]["ann"] - 1
    status, printed = replay(capsys, tmp_path / "run.rec", "--json")
    assert (status, orjson.loads(printed)["from_tick"]) == (0, stopped.tick)


async def test_changed_content_applies_as_a_reload(stopped, run, stack):
    changed = WORLD.replace("max_hp: 900", "max_hp: 1800").replace("max_hp: 5000", "max_hp: 7000")
    async with run(changed) as second:
        ann = await enter(stack, second.url, resume=stopped.keys["ann"], token=token_for("ann"))
        alpha = await second.ask("inspect", name="alpha")
        assert (ann.welcome["max_hp"], alpha["max_hp"], alpha["state"]) == (1800, 5000, "combat")
    # It is kept a second time, with a monster whose definition is in neither start's content.
    async with run(changed) as third:
        assert (await third.ask("inspect", name="alpha"))["max_hp"] == 5000
        await asyncio.sleep(10)
        assert (await third.ask("inspect", name="alpha"))["max_hp"] == 7000


def rewrite(path, old, new):
    text = gzip.decompress(path.read_bytes())
    assert old in text
    path.write_bytes(gzip.compress(text.replace(old, new)))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut", "it is damaged"),
        ("newer", "it is in version 99"),
        ("zone", "the zone field would go"),
        ("stale", "the store has changed"),
        ("flag", "without --keep-fights"),
    ],
)
async def test_one_that_cannot_be_used_is_set_aside_and_nothing_is_lost(
    stopped, run, stack, short_dir, tmp_path, caplog, fault, cause
):
    path = short_dir / FILE_NAME
    if fault == "cut":
        path.write_bytes(path.read_bytes()[:-100])
    elif fault == "newer":
        rewrite(path, b'"aggro-world","version":', b'"aggro-world","version":99,"was":')
    elif fault == "stale":
        shutil.copy(path, tmp_path / "backup")
        async with run():
            await asyncio.sleep(3)
        shutil.copy(tmp_path / "backup", path)
    text = WORLD.replace("  field:", "  plain:") if fault == "zone" else WORLD
    async with run(text, keep=fault != "flag") as second:
        assert cause in caplog.text and "set aside as" in caplog.text
        assert (path.exists(), path.with_name(f"{FILE_NAME}.unused").exists()) == (False, True)
        assert (await second.ask("inspect", name="alpha"))["hp"] == 5000
        saved = await second.ask("character", name="ann")
        assert (saved["level"], saved["hp_percent"] < 100) == (2, True)
        assert await victims(second) == ["beta"]
