"""The catalog, and the descriptions that are written for it."""

from typing import get_args

import pytest

from aggro import ContentError
from combat.definitions import TriggerEvent
from combat.display.descriptions import MOMENTS, STATES, Describer
from combat.states import Control, ListedState
from tests.support.arena import compile_content
from tests.support.client import dial, enter
from tests.support.compact import enter_with
from tests.support.server import SECTIONS

SHOWN = {"label": "Fire <b>", "description": "Hot.", "icon": "fire.png", "meta": {"rank": [1.5]}}
FIELDS = {
    "pool": {"label": "Pool", "area": {"circle": 4}, "duration": 9, "on_enter": [{"push": 3}]}
}
SECTION_NAMES = ("units", "skills", "buffs", "items", "fields")


async def page(client, **fields):
    assert await client.ask("catalog", **fields) is None, client.message
    return next(event for event in client.heard if event["ev"] == "catalog")


async def test_the_catalog_shows_each_record_and_is_cached_by_its_hash(start, stack):
    skills = SECTIONS["skills"] | {"fire": {**SHOWN, "area": {"cone": 8}}}
    buffs, items = {"dazed": {"control": "stun", "states": ["disarmed"]}}, {"ring": SHOWN}
    server = await start(skills=skills, buffs=buffs, items=items, fields=FIELDS)
    ann = await dial(stack, server.url)
    first = await page(ann)
    found = {(name, each["id"]): each for name in SECTION_NAMES for each in first[name]}
    assert found["items", "ring"] == {"id": "ring", **SHOWN}
    assert SHOWN.items() < found["skills", "fire"].items()
    assert [found["skills", "fire"]["area"][key] for key in ("shape", "size")] == ["cone", 8]
    strike = found["skills", "strike"]
    assert (strike["label"], strike["description"]) == ("strike", "Deals 40 physical damage.")
    assert [found["buffs", "dazed"][key] for key in ("control", "states")] == ["stun", ["disarmed"]]
    assert (found["fields", "pool"]["label"], found["fields", "pool"]["area"]["size"]) == (
        "Pool",
        4,
    )
    assert found["units", "wolf"]["description"] == "A level 1 monster with 200 health."

    await ann.join(name="ann")
    assert await page(ann) == await page(ann, hash="older") == first
    cached = await page(ann, hash=first["hash"])
    assert (cached["pages"], cached["skills"]) == (0, [])
    assert await ann.ask("catalog", page=1) == "bad_value"


async def test_without_guests_the_catalog_needs_a_join(start, stack):
    server = await start(guests=False)
    assert await (await dial(stack, server.url)).ask("catalog") == "not_joined"


async def test_a_large_catalog_comes_in_pages_that_fit_the_clients_frames(start, stack):
    server = await start(items={f"i{n}": {"label": f"Item {n}"} for n in range(1500)})
    ann = await enter_with(stack, server.url, name="ann", max_frame_bytes=8192)
    pages = [await page(ann, page=n) for n in range((await page(ann))["pages"])]
    assert [each["id"] for one in pages for each in one["items"]][-1500:] == [
        f"i{n}" for n in range(1500)
    ]
    assert max(map(len, ann.texts)) <= 8192
    assert 1 < (await page(await enter(stack, server.url, name="bob")))["pages"] < len(pages)


BUFFS = {
    "burn": {"label": "Burn", "duration": 6, "period": 2, "effects": [{"damage": [10, 15]}]},
    "ping": {"triggers": [{"on": "hit", "chance": 20, "effects": [{"buff": "ping"}]}]},
    "ward": {"states": ["invulnerable"], "shield": "caster.max_mana"},
    "slow": {"control": "slow", "modifiers": [{"to": "move_speed", "percent": -30}]},
}


@pytest.mark.parametrize(
    ("skill", "level", "text"),
    [
        (
            {"effects": [{"damage": "20 * skill.level", "school": "magic"}, {"buff": "burn"}]},
            2,
            "Deals 40 magic damage and applies Burn (deals 15 physical damage every 2 s;"
            " lasts 6 s).",
        ),
        (
            {"area": {"circle": 8, "max_targets": 3}, "effects": [{"damage": "2 * caster.attack"}]},
            1,
            "To up to 3 enemies within 8 m: deals (2 \N{MULTIPLICATION SIGN} attack)"
            " physical damage.",
        ),
        (
            {"channel": {"duration": 3, "period": 0.5}, "effects": [{"heal": 7, "on": "caster"}]},
            1,
            "Every 0.5 s for 3 s, restores 7 health on the caster.",
        ),
        (
            {"effects": [{"heal": "by_level(40, 60) + caster.attack", "if": "target.hp < 50"}]},
            3,
            "Restores (60 + attack) health if the target's hp < 50.",
        ),
        (
            {"effects": [{"buff": "ward"}, {"taunt": "caster.level"}]},
            1,
            "Applies ward (prevents all damage; absorbs (max mana) damage) and taunts for"
            " (level) s.",
        ),
        (
            {"effects": [{"field": "pool"}, {"adjust": "cooldowns", "add": -2}]},
            1,
            "Makes Pool (affects enemies within 4 m; pushes the target 3 m on contact; lasts 9 s)"
            " and lowers all cooldowns by 2 s.",
        ),
        ({"hate": 500}, 1, "Adds 500 hate."),
        ({"effects": [{"buff": "slow"}]}, 1, "Applies slow (slows; -30% move speed)."),
        (
            {"effects": [{"buff": "ping"}]},
            1,
            "Applies ping (on a hit, 20% of the time: applies ping).",
        ),
    ],
)
def test_a_description_is_written_from_the_effects(skill, level, text):
    content = compile_content(skills={"s": skill}, buffs=BUFFS, fields=FIELDS).content
    assert Describer(content).skill(content.skill_at("s", level)) == text


def test_every_state_and_moment_has_words():
    assert STATES.keys() == {*get_args(Control), *get_args(ListedState), "hidden"}
    assert MOMENTS.keys() == set(get_args(TriggerEvent))


def test_meta_is_bounded():
    with pytest.raises(ContentError, match="at most 4096 bytes"):
        compile_content(items={"ring": {"meta": {"lore": "x" * 5000}}})
