"""The report, opened from disk in real Chromium."""

import csv
from pathlib import Path

import orjson
import pytest

from aggro.cli.main import main
from tests.support.browser import chromium

TANK = "<img src=x onerror=alert(1)>"
MAGE = '<a href="https:example.invalid">$x$ %{y} &lt;'
BOSS = "=1+1 <!--<script>"
SKILL, BUFF, NUMBER = "__proto__", '"><b>constructor', "1e3"
# A name has no slash, but a path has.
SCENARIO = Path("x<", "script><h2>y.yaml")


def scenario(damage):
    def hero(ai):
        return {"unit": "hero", "at": [0, 0], "stats": {"attack": 9, "crit_chance": 40}, "ai": [ai]}

    return {
        "content": "../world.yaml",
        "skills": {SKILL: {"effects": [{"damage": damage}, {"buff": BUFF}]}},
        "buffs": {BUFF: {"duration": 1}},
        "scene": {
            TANK: hero({"attack": "nearest"}),
            MAGE: hero({"cast": SKILL, "target": "nearest", "every": 2}),
            NUMBER: hero({"attack": "nearest"}),
            BOSS: {"unit": "ogre", "at": [3, 0], "stats": {"attack": 30}},
        },
    }


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


def test_the_report_draws_sorts_and_saves_and_names_stay_text(folder, capsys, browser):
    SCENARIO.parent.mkdir()
    SCENARIO.write_bytes(orjson.dumps(scenario(100)))
    Path("x</b.yaml").write_bytes(orjson.dumps(scenario(150)))
    arguments = [str(SCENARIO), "--runs", "8", "--jobs", "1", "--report", "r.html", "--json"]
    assert main(["sim", *arguments, "--compare", "x</b.yaml"]) == 0
    document = orjson.loads(capsys.readouterr().out)

    page, problems, addresses = browser.new_page(), [], []
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto((folder / "r.html").as_uri())
    page.wait_for_selector("body[data-drawn]")

    def texts(selector):
        return page.locator(selector).all_text_contents()

    def saved(name):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        return download.value.path().read_text(encoding="utf-8-sig")

    assert texts("h1") == [str(SCENARIO)]
    assert texts("h2") == ["Outcome", "Units", "Skills", "Buffs", "Seeds"]
    kill = document["versions"][0]["figures"]["time_to_kill"]
    assert texts("#time_to_kill .estimate")[0] == (
        f"{kill['value']:.1f} s{kill['low']:.1f} to {kill['high']:.1f}"
    )
    assert page.locator(".plot").count() == page.locator(".plot:has(.trace)").count() > 10
    assert texts("#units tbody th") == [TANK, MAGE, NUMBER, BOSS]
    assert texts("#buffs tbody th") == [BOSS, BUFF]
    assert {TANK, MAGE[:33] + "…", NUMBER, BOSS} == set(texts("#units .ytick text"))
    assert document["versions"][0]["best"][0]["command"] in texts("#seeds code")

    bar = page.locator("#units .plot").first.locator(".point").first
    bar.hover(force=True)
    assert page.locator(".hovertext").first.text_content().startswith(f"{MAGE}: ")
    assert page.locator("img, svg a").count() == 0

    page.locator("#units").get_by_role("button", name="Taken/s").click()
    assert texts("#units tbody th")[0] == BOSS

    assert orjson.loads(saved("results.json")) == document
    rows = list(csv.DictReader(saved("figures.csv").splitlines()))
    assert {row["unit"] for row in rows} == {"", TANK, MAGE, NUMBER, f"'{BOSS}"}
    assert next(float(r["value"]) for r in rows if r["figure"] == "time_to_kill") == kill["value"]
    assert len(saved("runs.csv").splitlines()) == 1 + 8 * 2
    assert (problems, addresses) == ([], [page.url])
