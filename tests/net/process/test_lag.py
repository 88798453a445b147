"""A process that falls behind makes up for 2 s, and no more."""

import asyncio

import pytest


@pytest.mark.parametrize(("pause", "played", "stood_still"), [(1.5, 1.5, 0), (60, 2, 58)])
async def test_game_time_stands_still_beyond_two_seconds_of_lag(
    server, admin, join, caplog, pause, played, stood_still
):
    ann = await join("ann")
    await ann.cast("strike", "alpha")
    before = server.world.tick
    asyncio.get_running_loop().jump(pause)
    await asyncio.sleep(0.5)
    assert (server.world.tick - before) / 20 == pytest.approx(played + 0.5, abs=0.11)
    assert ann.me.hp > 900
    stats = await admin.request("stats")
    assert stats["paused_seconds"] == pytest.approx(stood_still, abs=0.06)
    assert stats["problems"] == {}
    assert f"aggro_paused_seconds_total {stats['paused_seconds']}" in await admin.request("metrics")
    assert caplog.text.count("game time stood still for 5") == bool(stood_still)
