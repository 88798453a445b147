"""What a game's backend does to units, and what it learns from kills."""

import asyncio
import contextlib

import orjson
import pytest

from aggro import Admin, OnCooldown, Refused
from tests.support.client import dial, enter
from tests.support.server import SECTIONS, token_for

SKILLS = SECTIONS["skills"] | {
    "strike": {"effects": [{"damage": "40 * skill.level"}, {"buff": "mark"}]},
    "cut": {"targets": "self", "effects": [{"damage": 100}]},
    "potion": {"targets": "self", "cooldown": 5, "effects": [{"heal": 30}]},
    "mend": {"targets": "ally", "effects": [{"heal": 60}]},
    "doom": {"effects": [{"damage": 10**9}]},
    "call": {"targets": "self", "effects": [{"summon": "wolf", "pet": True}]},
}
HERO = SECTIONS["units"]["hero"] | {"label": "Hero", "stats": {"max_hp": 1000}}
GAME = {
    "skills": SKILLS,
    "units": SECTIONS["units"] | {"hero": HERO},
    "buffs": {"mark": {"max_stacks": [1, 1, 5]}},
    "items": {"ring": {}},
}


@pytest.fixture
async def server(start):
    return await start(**GAME)


@pytest.fixture
async def backend(server, stack):
    return await stack.enter_async_context(Admin(socket=server.admin_path))


async def test_a_change_of_character_has_events_and_nobody_vanishes(server, stack, backend):
    shown = {"label": "Sir Ann", "meta": {"hat": 2}, "party": "red"}
    ann = await enter(stack, server.url, token=token_for("ann", level=2.0, **shown))
    bob = await enter(stack, server.url, name="bob")
    assert shown.items() < next(e for e in bob.heard if e.get("name") == "ann").items()
    assert not shown.keys() & bob.welcome.keys()

    result = await backend.set_character("ann", level=3, equipment=["ring"], party="", label="Ann")
    assert [result[key] for key in shown] == ["Ann", {"hat": 2}, None]
    you = ann.welcome["you"]
    assert await bob.until("label") == [
        {"ev": "level", "id": you, "level": 3},
        {"ev": "equipment", "id": you, "equipment": ["ring"]},
        {"ev": "party", "id": you, "party": None},
        {"ev": "label", "id": you, "label": "Ann", "meta": {"hat": 2}},
    ]
    assert "vanish" not in {event["ev"] for event in await ann.until("reload")}


async def test_a_skill_may_have_a_level_that_no_unit_has(server, stack, backend):
    ann = await enter(stack, server.url, token=token_for("ann", skill_levels={"strike": 3}))
    strike = ann.welcome["skills"][0]
    assert strike["description"] == "Deals 120 physical damage and applies mark (stacks 5 times)."
    await ann.ask("cast", skill="strike", target=ann.ids["alpha"])
    await backend.set_character("ann", skill_levels={"strike": 1})
    await backend.cast("ann", "strike", "alpha")
    assert (await backend.request("inspect", name="alpha"))["hp"] == 200 - 120 - 40
    with pytest.raises(Refused, match="did you mean 'strike'"):
        await backend.set_character("ann", skill_levels={"strik": 2})
    late = await dial(stack, server.url)
    assert await late.join(token=token_for("bob", skill_levels={"none": 2})) == "unknown_skill"


async def test_a_key_makes_a_retry_safe_even_after_a_restart(start, stack):
    async with contextlib.AsyncExitStack() as running:
        server = await start(**GAME, on=running)
        backend = await stack.enter_async_context(Admin(socket=server.admin_path))
        await enter(stack, server.url, token=token_for("ann", party="red", meta=[1]))
        await backend.cast("ann", "cut")
        twice = await asyncio.gather(*(backend.cast("ann", "potion", key="a") for _ in "ab"))
        assert sorted((each["hp"], each["repeat"]) for each in twice) == [(930, False), (930, True)]
        with pytest.raises(OnCooldown):
            await backend.cast("ann", "potion", key="b")
        await asyncio.sleep(5)
    server = await start(**GAME)
    ann = await enter(stack, server.url, token=token_for("ann"))
    assert (ann.welcome["party"], ann.welcome["meta"]) == ("red", [1])
    assert (await backend.cast("ann", "potion", key="a"))["hp"] == 930
    assert (await backend.cast("ann", "potion", key="b"))["hp"] == 960


async def test_buff_unbuff_and_revive_have_the_usual_refusals(server, stack, backend):
    await enter(stack, server.url, name="ann")
    assert (await backend.buff("ann", "mark", key="1"))["buffs"] == {"mark": 1}
    assert (await backend.unbuff("ann", "mark"))["buffs"] == {}
    assert (await backend.buff("ann", "mark", key="1"))["buffs"] == {}
    for request, code in [
        (backend.revive("ann"), "not_dead"),
        (backend.buff("ann", "marc"), "bad_value"),
        (backend.unbuff("ann", "marc"), "bad_value"),
        (backend.cast("ann", "strike"), "invalid_target"),
        (backend.cast("ann", "strik", "alpha"), "unknown_skill"),
        (backend.cast("nobody", "potion"), "unknown_target"),
    ]:
        with pytest.raises(Refused, match=code):
            await request
    await backend.request("kill", name="ann")
    with pytest.raises(Refused, match="dead"):
        await backend.buff("ann", "mark")
    assert (await backend.revive("ann", percent=25))["hp"] == 250


async def test_a_kill_lists_healers_and_counts_a_pet_for_its_owner(server, stack, backend):
    for name in ("ann", "bob"):
        await enter(stack, server.url, token=token_for(name, party="red"))
    for cast in [("ann", "cut"), ("ann", "call"), ("ann", "strike", "alpha")]:
        await backend.cast(*cast)
    await backend.cast("bob", "mend", "ann")
    await asyncio.sleep(2)
    hate = (await backend.request("inspect", name="alpha"))["hate"]
    await backend.request("kill", name="alpha")
    await backend.cast("bob", "doom", "post")
    kills = backend.kills()
    first, second = await anext(kills), await anext(kills)
    ann, bob = first["participants"]
    assert len(hate) == 3
    assert (ann["name"], ann["hate"]) == ("ann", sum(hate.values()) - 60)
    assert [ann["damage"]] == [each["damage"] for each in first["contributors"]] > [40]
    assert bob == {
        "name": "bob",
        "kind": "player",
        "unit": "hero",
        "party": "red",
        "damage": 0,
        "healing": 60,
        "hate": 60,
    }
    assert [each["name"] for each in second["participants"]] == ["bob"]


async def test_a_waiting_kills_holds_up_only_requests_without_a_ref(server):
    reader, writer = await asyncio.open_unix_connection(server.admin_path)
    for request in [
        {"op": "kills", "wait": 30, "ref": 1},
        {"op": "zones"},
        {"op": "zones", "ref": 2},
        {"op": "kill", "name": "alpha", "ref": 3},
    ]:
        writer.write(orjson.dumps(request) + b"\n")
    writer.write_eof()
    answers = [orjson.loads(line) for line in (await reader.read()).splitlines()]
    writer.close()
    assert [answer["ref"] for answer in answers] == [2, 3, 1, None]
    assert answers[2]["result"]["kills"][0]["victim"]["name"] == "alpha"
