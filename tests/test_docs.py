"""The docs' examples run, and their tables agree with the code."""

import dataclasses
import re
from pathlib import Path
from typing import get_args

import click
import pytest

from actors.tracing.trace import EVENT_KINDS, MAIL_KINDS
from aggro import Bot, simulate
from aggro.cli.main import find_command
from aggro.codegen.reference import markdown
from aggro.content.loader import load
from aggro.demo import DEMO_WORLD
from combat.hate.changes import GainReason, RetargetCause
from combat.trees.agent import Selector
from net.auth.tokens import TokenKey
from net.limits import Limits
from net.process import metrics
from protocol import admin, commands
from protocol.errors import ErrorCode

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    found = re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
    assert found
    return found


def example(name, language):
    return examples(name, language)[0]


def undocumented(words, text):
    return set(words) - set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))


@pytest.mark.parametrize("rule", [f"H{n}" for n in range(1, 22)] + [f"N{n}" for n in range(1, 10)])
def test_each_rule_is_mapped_to_code_and_tests_that_exist(rule):
    before, file, name = re.search(
        rf"(?s)(.*)\n\| {rule} \|[^\n]*`(\S+\.py)` `(\w+)` \|", page("rules")
    ).groups()
    assert re.search(rf"(def |class |\n){name}\b", (ROOT / file).read_text(encoding="utf-8"))
    tests = re.findall(r"Tests: `(\S+)`", before)[-1]
    assert rule[0] == "N" or f"def test_{rule.lower()}_" in (ROOT / tests).read_text()


def test_every_other_name_is_documented():
    for name, requests in (("protocol", commands.COMMANDS), ("admin", admin.REQUESTS)):
        words = [word for each in requests for word in (each.op, *each.__slots__)]
        assert not undocumented(words, page(name) + (page("console") if name == "admin" else ""))
    assert not undocumented(get_args(ErrorCode), page("protocol"))
    assert not undocumented([*EVENT_KINDS, *get_args(GainReason)], page("admin") + page("protocol"))
    assert not undocumented([*MAIL_KINDS, *get_args(RetargetCause)], page("rules"))
    assert not undocumented(get_args(Selector), page("trees"))


def test_every_flag_limit_and_metric_is_documented():
    text = page("production") + page("cluster")
    for command in ("serve", "gateway", "worker"):
        for param in find_command(command).params:
            if isinstance(param, click.Option) and not param.hidden:
                assert re.search(f"`{param.opts[0]}[ `]", text), param.opts
    for limit in dataclasses.fields(Limits):
        assert f"| `--{limit.name.replace('_', '-')}` | {limit.default or ''}" in text
    names = [row[0] for row in metrics.GAUGES] + [f"{row[0]}_total" for row in metrics.COUNTERS]
    assert not undocumented(names, text)


def test_the_login_example_makes_a_good_token():
    exec(example("backend", "python"), service := {})
    assert TokenKey(b"s" * 32).verify(service["token_for"]("ann", "s" * 32)).level == 3


def test_the_reference_is_up_to_date():
    assert page("reference") == markdown()


def test_every_link_between_pages_leads_somewhere():
    for source in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for file, anchor in re.findall(
            r"\]\(([\w/.]*)#?([\w-]*)\)", source.read_text(encoding="utf-8")
        ):
            text = (source.parent / file if file else source).read_text("utf-8", errors="replace")
            titles = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
            assert anchor in ("", *anchors), f"{source.name}: {file}#{anchor}"


def test_the_table_examples_load(tmp_path):
    (tmp_path / "factions.csv").write_text("id\nbeasts")
    for name, text in zip(("units", "skills", "spawns"), examples("tables", "csv"), strict=True):
        (tmp_path / f"{name}.csv").write_text(text)
    (spawn,) = load(tmp_path).content.zones["world"].spawns
    assert (spawn.name, spawn.type.sheet.stats["crit_chance"], len(spawn.type.skills)) == (
        "alpha",
        5,
        2,
    )


@pytest.mark.parametrize("name", ["content", "skills", "buffs", "formulas", "trees"])
def test_the_content_examples_load(tmp_path, name):
    for text in examples(name, "yaml"):
        (tmp_path / "world.yaml").write_text(text)
        content = load(tmp_path).content
        assert content.skills or content.buffs


def test_the_terrain_example_loads(tmp_path):
    (tmp_path / "world.yaml").write_text(examples("terrain", "yaml")[0])
    assert [*load(tmp_path).content.zones["yard"].terrain.doors] == ["gate"]


def test_the_extension_example_passes(tmp_path):
    (tmp_path / "game.py").write_text(example("extending", "python"))
    (tmp_path / "s.yaml").write_text(example("extending", "yaml"))
    events = simulate(tmp_path / "s.yaml", extend=[tmp_path / "game.py"]).events
    assert [event["amount"] for event in events if event["ev"] == "damage"] == [90, 10, 10, 10, 15]


def test_the_tutorials_files_pass_and_hold_its_examples():
    files = re.findall(r"aggro sim (\S+)", page("tutorial"))
    assert [ROOT / file for file in files] == sorted((ROOT / "docs/tutorial").iterdir())
    for file in files:
        assert any(event["ev"] == "met" for event in simulate(ROOT / file).events)
    last = ROOT / files[-1]
    assert all(text in last.read_text() for text in examples("tutorial", "yaml"))


def test_the_simulator_examples_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fight.yaml").write_text(example("simulator", "yaml"))
    assert simulate("fight.yaml").units["boss"]["hp"] == 4900
    exec(example("simulator", "python") + "test_the_tank_holds_the_boss()", {})


async def test_the_bot_example_kills_a_boar(start):
    exec(example("bots", "python"), script := {})
    async with Bot((await start(load(DEMO_WORLD).content)).url) as bot:
        await script["main"](bot)
        assert [unit.unit for unit in bot.units.values() if not unit.alive] == ["boar"]
