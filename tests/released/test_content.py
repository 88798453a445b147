"""Content, scenarios, extensions and bot scripts of the release load and do what they did."""

import json
import runpy

import pytest

from aggro import Bot, simulate
from aggro.content.loader import load
from tests.released import DATA, released

CONTENT = DATA / "content"


@pytest.mark.parametrize("name", ["demo", "game", "starter", "raid/raid"])
def test_content_passes_the_check(name, command):
    status, text = command("check", CONTENT / name)
    assert (status, "warning" in text) == (0, False), text


def test_the_exported_workbook_is_still_the_same_world(tmp_path):
    def fight(content):
        scene = {"ann": {"unit": "mage", "zone": "meadow", "at": [18, 0]}}
        text = {"content": str(content), "scene": scene, "steps": [{"t": 20, "snapshot": True}]}
        (tmp_path / "fight.yaml").write_text(json.dumps(text), encoding="utf-8")
        return simulate(tmp_path / "fight.yaml").events

    events = fight(CONTENT / "demo.xlsx")
    assert events == fight(CONTENT / "demo")
    assert any(event["ev"] == "damage" for event in events)


def test_scenarios_meet_their_expectations():
    assert simulate(CONTENT / "starter/fight.yaml").units["healer"]["hated_by"] == ["alpha"]
    extended = simulate(CONTENT / "extended/fight.yaml", extend=[CONTENT / "extended/rules.py"])
    assert extended.units["m"]["state"] == "dead"


def test_the_raid_is_still_won():
    assert simulate(CONTENT / "raid/raid.yaml").outcome == "won"


async def test_the_starter_bot_kills_a_wolf(start, capsys):
    server = await start(load(CONTENT / "starter")[0])
    async with Bot(server.url, name="ann") as bot:
        await runpy.run_path(CONTENT / "starter/bot.py")["main"](bot)
    assert "ann saw alpha die" in capsys.readouterr().out


def words_of(schema):
    """Each key of a record, and each word that a key takes, as (key, word)."""
    for key, value in schema.get("properties", {}).items():
        yield key, None
        for option in value.get("anyOf", [value]):
            yield from ((key, word) for word in option.get("enum", ()))


def test_every_key_of_content_and_scenarios_is_still_there(command):
    old, new = released("scenario.schema.json"), json.loads(command("schema", "scenario")[1])
    records = [set(words_of(each)) for each in (new, *new["$defs"].values())]
    for name, record in {"the file": old, **old["$defs"]}.items():
        # A record may have been renamed, and a fixed set of words opened to any.
        words = set(words_of(record))
        keys = {each for each in words if each[1] is None}
        nearest = max(records, key=lambda each: (len(keys & each), len(words & each)))
        closed = {key for key, word in nearest if word is not None}
        assert {each for each in words if each in keys or each[0] in closed} <= nearest, name
