"""Every recipe of the cookbook checks its own figures, and the docs list them all."""

import re
from pathlib import Path
from random import Random

import pytest

from aggro import simulate
from aggro.content.loader import load
from aggro.sim.runner import Runner
from aggro.sim.scenario import load_scenario
from tests.support.arena import check_settled
from tests.support.client import enter

ROOT = Path(__file__).parent.parent
COOKBOOK = ROOT / "examples" / "cookbook"
RECIPES = sorted(COOKBOOK.glob("*/*.yaml"))


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_a_recipe_gives_its_figures_with_any_seed_and_order_of_mail(recipe, caplog):
    scenario = load_scenario(recipe)
    assert any(step.expect for step in scenario.steps)
    assert not scenario.document.warnings()
    refusals = re.findall(r"# refused: (\w+)", recipe.read_text(encoding="utf-8"))
    for seed, shuffle in ((0, None), (1, Random(1)), (2, Random(2))):
        events = []
        runner = Runner(scenario, seed, events.append, shuffle)
        assert not [str(miss) for miss in runner.run()]
        assert [event["code"] for event in events if event["ev"] == "refused"] == refusals
        check_settled(runner.world)
    assert not caplog.records


def test_the_index_lists_every_recipe():
    page = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
    rows = re.findall(r"\(\.\./examples/cookbook/(\S+)\) \|", page)
    assert {COOKBOOK / row for row in rows} == set(RECIPES)
    assert f"has {len(rows)} mechanics" in page


def test_a_telegraph_tells_clients_its_shape():
    events = simulate(COOKBOOK / "telegraphs" / "ground-circle.yaml").events
    (cast,) = [each for each in events if each["ev"] == "cast" and each["who"] == "boss"]
    assert (cast["at"], cast["seconds"]) == ([10, 0], 2)
    assert (cast["area"]["shape"], cast["area"]["size"]) == ("circle", 4)


async def test_tooltips_reach_a_client(start, stack):
    server = await start(load_scenario(COOKBOOK / "rules" / "tooltips.yaml").content)
    client = await enter(stack, server.url, name="ann")
    assert await client.ask("catalog") is None
    (catalog,) = [event for event in client.heard if event["ev"] == "catalog"]
    (ignite,) = [skill for skill in catalog["skills"] if skill["id"] == "ignite"]
    assert (ignite["label"], ignite["icon"]) == ("Ignite", "icons/ignite.png")
    assert "10" in catalog["buffs"][0]["description"]


def test_the_examples_of_the_encounters_page_load(tmp_path):
    page = (ROOT / "docs" / "encounters.md").read_text(encoding="utf-8")
    for text in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL):
        (tmp_path / "world.yaml").write_text(text)
        assert any(zone.encounters for zone in load(tmp_path).content.zones.values())
