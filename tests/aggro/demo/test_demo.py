"""The demo's bots are there for whoever walks in."""

import asyncio

import pytest

from aggro import Bot
from aggro.content.loader import load
from aggro.demo import DEMO_WORLD
from aggro.demo.population import DemoPopulation


@pytest.fixture
async def newcomer(start):
    server, complaints = await start(load(DEMO_WORLD).content), []
    company = DemoPopulation(server.url, complaints.append)
    server.world.trace.listeners.append(company.hear)
    playing = asyncio.create_task(company.run())
    async with Bot(server.url, name="newcomer") as bot:
        yield bot
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)
    assert complaints == []


async def test_a_newcomer_at_the_gate_finds_the_wardens_fighting_again_and_again(newcomer):
    await newcomer.join()
    ogre = await newcomer.wait_until(lambda: newcomer.find("ogre"))
    for _ in range(2):
        await newcomer.wait_until(
            lambda: ogre.target and newcomer.me.distance_to(ogre) < 12, timeout=15
        )
        assert newcomer.units[ogre.target].name == "warden"
        await newcomer.wait_until(lambda: not ogre.alive, timeout=70)
    assert len(newcomer.allies()) == 5


async def test_a_player_who_enters_the_tomb_alone_gets_a_party(newcomer):
    await newcomer.join(zone="tomb")
    king = await newcomer.wait_until(lambda: newcomer.find("king"))
    await newcomer.wait_until(lambda: king.phase == "summoning", timeout=40)
    assert {ally.unit for ally in newcomer.allies()} == {
        "fighter",
        "tank",
        "mage",
        "rogue",
        "healer",
    }
