import asyncio

import pytest

import aggro
from aggro.bots.runner import BotRun, BotRunner, load_script
from aggro.content.loader import load
from aggro.demo import BRAWLER, DEMO_WORLD, DUNGEON, PARTY


async def test_the_view_follows_a_fight_as_the_server_sees_it(join, admin):
    ann, bob = await join("ann"), await join("bob")
    await ann.cast("nova", "alpha")
    assert (ann.me.casting, ann.ready("strike")) == ("nova", False)
    await bob.wait_for("cast")
    assert bob.find("ann").casting == "nova"
    await ann.wait_for("cast_end", outcome="done")
    await ann.move((-12, 5))
    for _ in range(12):
        await asyncio.sleep(0.7)
        for name in ("ann", "alpha"):
            seen, true = bob.find(name), await admin.request("inspect", name=name)
            assert seen.at == pytest.approx(true["at"], abs=0.3)
            assert seen.hp == pytest.approx(true["hp"], abs=1)
            assert (seen.state, seen.buffs) == (true["state"], true["buffs"])
    wolf = ann.find("alpha")
    assert (wolf.hate, wolf.top_hate, wolf.rank, wolf.target) == (60, 60, 1, ann.me.id)
    assert ann.mana == pytest.approx((await admin.request("inspect", name="ann"))["mana"], abs=1)
    assert [unit.name for unit in bob.enemies()] == ["alpha", "post"]
    assert [unit.name for unit in bob.allies()] == ["bob", "ann"]


async def test_refusals_are_typed(join, admin):
    ann = await join("ann")
    await ann.cast("strike", "alpha")
    await ann.cast("nova", "alpha")
    with pytest.raises(aggro.CannotAct, match="already casting nova"):
        await ann.cast("bless")
    await ann.stop()
    for error, command in [
        (aggro.OnCooldown, lambda: ann.cast("strike", "alpha")),
        (aggro.OutOfRange, lambda: ann.cast("strike", "post")),
        (aggro.BadTarget, lambda: ann.attack(ann.me)),
        (aggro.BadTarget, lambda: ann.attack("nobody")),
        (aggro.BadCommand, lambda: ann.cast("strik", "alpha")),
        (aggro.BadCommand, lambda: ann.move((float("nan"), 0))),
        (aggro.JoinRefused, lambda: join("ann", zone="cave")),
    ]:
        with pytest.raises(error):
            await command()
    await ann.cast("nova", "post")
    await ann.wait_for("cast_end")
    with pytest.raises(aggro.NotEnoughMana) as caught:
        await ann.cast("nova", "post")
    assert (caught.value.code, ann.ready("nova")) == ("not_enough_mana", False)


async def test_wait_for_sees_what_the_command_caused_but_only_once(join):
    ann = await join("ann")
    await ann.cast("strike", "alpha")
    assert (await ann.wait_for("damage", source=ann.me))["amount"] == 40
    assert (await ann.wait_for(lambda event: event.get("amount") == 30))["target"] == ann.me.id
    with pytest.raises(TimeoutError, match=r"no 'damage' event with \{'source': 3\} within 2 s"):
        await ann.wait_for("damage", source=ann.me, timeout=2)


async def test_wait_until_follows_a_walk_between_frames(join):
    ann = await join("ann")
    await ann.move((0, -10))
    await ann.wait_until(lambda: not ann.me.moving)
    assert ann.me.at == (0, -10)
    with pytest.raises(TimeoutError, match="not met within 1 s"):
        await ann.wait_until(lambda: ann.me.moving, timeout=1)


async def test_commands_from_several_tasks_get_their_own_answers(join):
    ann = await join("ann")
    answers = await asyncio.gather(ann.revive(), ann.stop(), ann.attack(99), return_exceptions=True)
    assert [type(answer) for answer in answers] == [aggro.CannotAct, type(None), aggro.BadTarget]


async def test_a_loop_with_no_sleep_stays_within_the_servers_limit(join):
    ann = await join("ann")
    for _ in range(250):
        await ann.stop()
        with pytest.raises(aggro.CannotAct):
            await ann.revive()


async def test_no_server_is_a_clear_error(start, stack):
    url = (await start()).url
    await stack.aclose()
    for address in (url, "nonsense"):
        with pytest.raises(aggro.Disconnected, match=f"cannot connect to {address}"):
            await aggro.Bot(address).join()


async def play(start, scripts):
    server = await start(load(DEMO_WORLD).content)
    events = []
    server.world.trace.listeners.append(events.append)
    runs = [BotRun(load_script(path), aggro.Bot(server.url, name=n)) for n, path in scripts.items()]
    await BotRunner(runs).run()
    assert [run.failure for run in runs] == [None] * len(runs)
    return events


async def test_the_party_scripts_clear_the_camp(start):
    events = await play(start, PARTY)
    dead = {e["who"] for e in events if e["ev"] == "death"}
    assert dead - {"raider-1"} == {"alpha", "wolf-1", "wolf-2"}
    on_alpha = [e for e in events if e["ev"] == "hate" and e["who"] == "alpha"]
    assert {("tank", "sight"), ("healer", "heal"), ("mage", "skill")} <= {
        (e["target"], e["reason"]) for e in on_alpha
    }
    bitten = [e["target"] for e in events if e["ev"] == "swing" and e["who"] == "alpha"]
    assert bitten.count("tank") >= 0.8 * len(bitten)


async def raid(start, size, seed):
    server = await start(load(DEMO_WORLD).content, seed=seed)
    events = []
    server.world.trace.listeners.append(events.append)
    script = load_script(DUNGEON)
    runner = BotRunner(
        [BotRun(script, aggro.Bot(server.url, name=f"p{n}", index=n)) for n in range(size)]
    )
    await runner.run()
    return runner, events


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
async def test_a_party_beats_the_boss_while_one_without_a_healer_wipes_next_door(start, seed):
    runner, events = await raid(start, 7, seed)
    assert [run.status for run in runner.runs] == ["finished"] * 4 + ["failed"] * 3
    assert runner.failures()[0].endswith("the party wiped")
    assert len({run.bot.zone for run in runner.runs}) == 2
    won, lost = (runner.runs[n].bot.find("king") for n in (0, 4))
    assert (won.alive, lost.hp, lost.phase) == (False, 9000, None)
    assert {e["phase"] for e in events if e["ev"] == "phase"} == {
        "awake",
        "summoning",
        "frenzy",
        None,
    }
    dead = {e["who"] for e in events if e["ev"] == "death"}
    assert {name[:2] for name in dead if name[0] == "p"} == {"p4", "p5", "p6"}
    # The king throws his tank about, and the bots are out of each puddle before it hurts.
    hurt_by = [e.get("field") or e["skill"] for e in events if e["ev"] == "damage"]
    puddles = [e for e in events if e["ev"] == "field" and e["name"] == "rot"]
    assert "backhand" in hurt_by and hurt_by.count("rot") < 3 <= len(puddles)


async def test_ground_casts_charges_and_pets_over_the_wire(start):
    url = (await start(load(DEMO_WORLD).content)).url
    async with aggro.Bot(url) as mage, aggro.Bot(url) as hunter:
        await mage.join("mage", "mage")
        await mage.cast("ice_lance", "boar-1")
        assert not mage.ready("firebolt")
        await asyncio.sleep(1)
        await mage.release()
        assert 160 <= (await mage.wait_for("damage", skill="ice_lance"))["amount"] <= 340
        await mage.cast("blizzard", at=(-13, -7))
        assert await mage.wait_for("buff", buff="chilled", id=mage.find("boar-4"))
        await hunter.join("hunter", "fighter")
        await hunter.cast("call_hound")
        assert hunter.find("hound-1").owner == hunter.me.id


async def test_the_default_bot_kills_something(start):
    events = await play(start, {"solo": BRAWLER})
    assert any(event["ev"] == "death" and event["source"] == "solo" for event in events)
