"""The demo's bots are there for whoever walks in."""

import asyncio

import pytest

from actors.units import orders
from aggro import Bot, Refused
from aggro.content.loader import load
from aggro.demo import DEMO_WORLD, dungeon, harpooner
from aggro.demo.population import DemoPopulation


@pytest.fixture
async def server(start):
    return await start(load(DEMO_WORLD).content)


@pytest.fixture
async def newcomer(server):
    complaints = []
    company = DemoPopulation(server.url, complaints.append)
    server.world.trace.listeners.append(company.hear)
    playing = asyncio.create_task(company.run())
    async with Bot(server.url, name="newcomer") as bot:
        yield bot
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)
    assert complaints == []


@pytest.mark.slow
async def test_a_newcomer_at_the_gate_finds_the_wardens_fighting_again_and_again(newcomer):
    await newcomer.join()
    ogre = await newcomer.wait_until(lambda: newcomer.find("ogre"))
    for _ in range(2):
        await newcomer.wait_until(
            lambda: ogre.target and newcomer.me.distance_to(ogre) < 12, timeout=15
        )
        assert newcomer.units[ogre.target].name == "warden"
        await newcomer.wait_until(lambda: not ogre.alive, timeout=70)
    assert len(newcomer.allies()) >= 6


@pytest.mark.slow
async def test_a_newcomer_walks_into_the_tomb_fights_through_it_and_rises_after_a_wipe(
    newcomer, server
):
    def party():
        return {ally.unit for ally in newcomer.allies()} == {"fighter", *dungeon.ROLES}

    await newcomer.join()
    await newcomer.move(dungeon.PORTAL)
    await newcomer.wait_until(lambda: newcomer.zone == "tomb:newcomer" and party())
    assert [enemy.state for enemy in newcomer.enemies()] == ["idle"] * 4
    await newcomer.terrain()
    async with asyncio.timeout(120):
        while newcomer.doors["gate"]:
            if foes := [enemy for enemy in newcomer.enemies() if enemy.state == "combat"]:
                await newcomer.attack(foes[0], chase=True)
            else:
                await newcomer.move(dungeon.HALL)
            await asyncio.sleep(0.5)
    tomb = server.world.zones["tomb:newcomer"]
    monsters = [unit for unit in tomb.units.values() if unit.type.kind == "monster"]
    assert [unit.name for unit in monsters if unit.state != "dead"] == ["king"]
    with pytest.raises(Refused, match="no_path"):
        await newcomer.move(dungeon.STAIRS)

    await asyncio.sleep(5)
    for unit in [each for each in tomb.units.values() if each.type.kind == "player"]:
        server.world.tell(unit.id, orders.Kill())
    await newcomer.wait_until(lambda: newcomer.encounters["bone_king"] == "wiped")
    await newcomer.revive()
    assert newcomer.me.at == dungeon.STAIRS and newcomer.doors["gate"]
    await asyncio.sleep(15)
    assert party() and all(newcomer.me.distance_to(ally) < 6 for ally in newcomer.allies())


async def test_the_harpooner_pulls_a_boar_in_earns_grit_and_spends_it(server):
    async with Bot(server.url) as bot:
        hunting = asyncio.create_task(harpooner.main(bot))
        await bot.wait_for("field", name="flying_harpoon")
        boar = bot.units[(await bot.wait_for("move", forced=True))["id"]]
        await bot.wait_until(lambda: bot.me.distance_to(boar) < 2.1 and not boar.moving)
        assert 25 <= bot.resources["grit"] <= 30
        assert (await bot.wait_for("damage", skill="whirl"))["target"] == boar.id
        assert bot.resources["grit"] < 50
        await bot.wait_until(lambda: not boar.alive)
        hunting.cancel()
