"""What a reader refuses, and how a checkpoint of an earlier version is upgraded."""

import orjson
import pytest

from actors.checkpoint import format
from actors.checkpoint.format import CheckpointError, add_field, rename_class, rename_field
from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from tests.support.arena import Arena, compile_content
from tests.support.twins import assert_same

POOL, SUMMONS = "combat.pool.Pool", "actors.units.summons.Summons"


@pytest.fixture(scope="module")
def fight():
    world = Arena().heroes("ab").dummies("mn").hits("m", a=5).world
    return world, save(world)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (POOL, "subprocess.Popen", "it holds a subprocess.Popen, which this aggro does not know"),
        (POOL, "actors.world.world.Random", "does not know"),
        (POOL, "combat.nowhere.Pool", "does not know"),
        ('"_share"', '"_portion"', f"its {POOL} lacks the field _share"),
        ('"_share"', '"more":[1],"_share"', "has an unknown field more"),
        ('"crashes"', '"__class__"', "has an unknown field __class__"),
        ('"tell"', '"__init__"', "World has no method __init__"),
        ('"count":1,', '"count":100000001,', "more than 100000000 values"),
        ('"count":1,', '"count":2,', "."),
        ('"version":', '"version":99,"was":', "it is in version 99"),
        ("aggro-world", "other", "it is not a checkpoint"),
        ("{", "", "it is damaged"),
    ],
)
def test_what_is_not_a_world_of_this_engine_is_refused(fight, old, new, cause):
    world, data = fight
    assert old.encode() in data
    with pytest.raises(CheckpointError, match=cause):
        restore(data.replace(old.encode(), new.encode(), 1), world.content)


def test_other_content_is_refused():
    world = Arena(units={"imp": {"kind": "monster", "faction": "beasts"}}).add("i", "imp", (0, 0))
    with pytest.raises(CheckpointError, match="'imp', which is not in the content"):
        restore(save(world.world), compile_content().content)


def test_an_earlier_version_is_upgraded(fight, monkeypatch):
    world, data = fight
    earlier = orjson.loads(data)
    for step in (
        rename_field(POOL, "_share", "_portion"),
        rename_field(POOL, "_since_tick", None),
        rename_field(SUMMONS, "members", None),
        add_field(SUMMONS, "gone", None),
        rename_class(POOL, "combat.well.Well"),
    ):
        step(earlier["tables"])
    upgrade = [
        rename_class("combat.well.Well", POOL),
        rename_field(POOL, "_portion", "_share"),
        add_field(POOL, "_since_tick", 0),
        add_field(SUMMONS, "members", dict),
        rename_field(SUMMONS, "gone", None),
    ]
    monkeypatch.setattr(format, "UPGRADES", [*format.UPGRADES, upgrade])
    assert_same(world, restore(orjson.dumps(earlier), world.content))
    assert orjson.loads(save(world))["version"] == earlier["version"] + 1
