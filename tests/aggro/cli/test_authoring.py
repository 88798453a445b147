"""`aggro init`, `check` and `schema`."""

import jsonschema
import orjson
import pytest

from aggro import Bot
from aggro.bots.runner import load_script
from aggro.cli.main import main
from aggro.content.loader import load
from aggro.content.source.yaml_reader import read_yaml
from aggro.demo import DEMO_WORLD
from tests.support.arena import CASES


@pytest.fixture
def starter(tmp_path, capsys):
    assert main(["init", str(tmp_path / "game")]) == 0
    capsys.readouterr()
    return tmp_path / "game"


def test_the_starter_checks_and_simulates_without_a_warning(starter, capsys):
    for command, path in (("check", ""), ("check", "fight.yaml"), ("sim", "fight.yaml")):
        assert main([command, str(starter / path)]) == 0
    assert "warning" not in capsys.readouterr().err


async def test_the_starter_bot_kills_a_wolf(starter, start):
    async with Bot((await start(load(starter).content)).url) as bot:
        await load_script(starter / "bot.py").main(bot)
        assert (bot.find("alpha").alive, bot.me.alive) == (False, True)


def test_init_overwrites_nothing(starter, capsys):
    (starter / "world.yaml").write_text("mine")
    assert main(["init", str(starter)]) == 2
    assert ((starter / "world.yaml").read_text(), "already has" in capsys.readouterr().err) == (
        "mine",
        True,
    )


def test_check_and_sim_give_the_same_messages(starter, capsys):
    def messages(*arguments):
        status = main([str(each) for each in arguments])
        return status, [line for line in capsys.readouterr().err.splitlines() if ".csv" in line]

    (starter / "skills.csv").write_text("id,effects.0.furious_taunt\nroar,yes\n")
    status, (warning,) = messages("check", starter)
    assert (status, "skills.csv:2: warning:" in warning) == (0, True)
    assert messages("sim", starter / "fight.yaml") == (0, [warning])
    (starter / "buffs.csv").write_text("id,duration\nb,-1\n")
    status, lines = messages("check", starter)
    assert (status, len(lines)) == (2, 2)
    assert messages("sim", starter / "fight.yaml") == (2, lines)
    assert messages("serve", starter, "--port", "0", "--data", starter) == (2, lines)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("content", [CASES / "arena.yaml", *DEMO_WORLD.glob("*.yaml")]),
        ("scenario", CASES.glob("*-*.yaml")),
    ],
)
def test_the_json_schema_takes_real_files_and_catches_mistakes(capsys, name, files):
    assert main(["schema", name]) == 0
    schema = orjson.loads(capsys.readouterr().out)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for file in files:
        validator.validate(read_yaml(file, []))
    validator.validate({"factions": {"f": None}, "trees": {"t": {"if": 1, "repeat": "forever"}}})
    for wrong in (
        {"unit": {}},
        {"skills": {"s": {"range": -1}}},
        {"units": {"u": {"kind": "npc"}}},
    ):
        assert not validator.is_valid(wrong)
