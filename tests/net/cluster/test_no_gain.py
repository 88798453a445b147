"""Neither a logout nor a hand-off to another worker brings a timer forward, or sheds a debuff."""

import asyncio

import pytest

from tests.net.cluster.rig import GAME, bundle, until

SLOW_HERO = GAME["units"]["hero"] | {
    "stats": {"max_hp": 1000, "attack": 10, "attack_interval": 600, "attack_range": 20},
    "skills": ["trap"],
    "resources": ["rage"],
    "buffs": ["barrier", "proc"],
}
SECTIONS = {
    "resources": {"rage": {"max": 100}},
    "units": GAME["units"] | {"hero": SLOW_HERO},
    "skills": {
        "trap": {"targets": "self", "charges": 2, "cooldown": 600, "cost": {"rage": 30}},
        "hex": {"effects": [{"damage": 60}, {"buff": "hexed"}]},
    },
    "buffs": {
        "barrier": {"shield": 100},
        "proc": {"triggers": [{"on": "hit", "cooldown": 600, "effects": [{"damage": 50}]}]},
        "hexed": {"duration": 600, "control": "root"},
    },
}


def kept(cluster):
    """Each timer to the nearest hundred seconds."""
    (ann,) = (each.world.players["ann"] for each in cluster.workers if "ann" in each.world.players)
    buffs = {each.buff.id: each for each in ann.vitals.buffs}
    proc = [*ann.vitals.triggers_wait.values(), *buffs["proc"].ready_ticks.values()]
    timers = [ann.auto_attack.next_swing, max(proc), buffs["hexed"].end]
    timers += ann.casting.cooldowns.pending("trap")
    seconds = [round((tick - ann.runtime.tick) / 20, -2) for tick in timers]
    return seconds, buffs["barrier"].shield, ann.vitals.figures().resources


@pytest.mark.parametrize("way", ["a logout", "a hand-off", "a lost worker"])
async def test_nothing_is_gained_by(cluster, way):
    files = bundle(**SECTIONS)
    await asyncio.gather(*(cluster.worker(files, expected_workers=2) for _ in range(2)))
    admin = (await cluster.gateway(files, expected_workers=2)).admin
    ann, old = await cluster.enter("ann"), cluster.owner("field")
    for _ in range(2):
        assert await ann.ask("cast", skill="trap") is None
    assert await ann.ask("attack", target=ann.ids["alpha"]) is None
    await admin.request("cast", name="alpha", skill="hex", target="ann")
    await asyncio.sleep(0.5)
    expected = [600, 600, 600, 600, 1200], 40, {"rage": 40}
    assert kept(cluster) == expected

    if way == "a logout":
        await ann.socket.close()
        await until(lambda: not cluster.zones_with("ann"))
        ann = await cluster.enter("ann", zone="cave")
    elif way == "a hand-off":
        await admin.request("teleport", name="ann", zone="cave")
    else:
        old.cable.cut()
        await ann.until("welcome")
        old.cable.mend()
    await until(lambda: "ann" not in old.world.players)
    assert kept(cluster) == expected
    assert await ann.ask("move", to=[0, 0]) == "controlled"
