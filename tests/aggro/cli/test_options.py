"""How a command line and the environment become a command's values."""

from pathlib import Path

import pytest

from aggro.cli.main import find_command, main


def parsed(line):
    name, *words = line.split()
    command = find_command(name)
    if name == "admin":
        command = command.commands[words.pop(0)]
    # A command keeps the help option of its first context, and other tests read it.
    return command.make_context(name, words, help_option_names=["-h", "--help"]).params


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("serve --gue --max-rest=0 w", {"guests": True, "max_restarts": 0, "content": Path("w")}),
        ("serve --extend a --ext b", {"extend": (Path("a"), Path("b"))}),
        ("serve -- --port", {"content": Path("--port")}),
        ("admin spawn wolf -5 -.5 --zo z", {"x": -5, "y": -0.5, "zone": "z"}),
        ("admin drain --seconds -1 w", {"seconds": -1, "worker": "w"}),
        ("bots --prefix=", {"prefix": ""}),
        ("sim a b --see 3", {"scenarios": (Path("a"), Path("b")), "seed": 3}),
    ],
)
def test_spellings_that_scripts_use(line, values):
    assert parsed(line).items() >= values.items()


def test_the_environment_fills_in_what_the_command_line_leaves_out(monkeypatch):
    for name, text in {
        "PORT": "nonsense",
        "GUESTS": "Yes",
        "WATCH": "off",
        "HOST": "",
        "CONTENT": "w",
        "EXTEND": "a b.py, c.py",
        "SECONDS": "1",
    }.items():
        monkeypatch.setenv(f"AGGRO_{name}", text)
    wanted = {"port": 5, "guests": True, "watch": False, "host": "127.0.0.1", "content": Path("w")}
    wanted["extend"] = (Path("a b.py"), Path("c.py"))
    assert parsed("serve --port 5").items() >= wanted.items()
    assert (parsed("token ann")["seconds"], parsed("check w")["extend"]) == (600, ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Usage"),
        ("serv", "No such command"),
        ("serve --port 70000", "from 0 to 65535"),
        ("serve --max-conn 5", "--max-connections or --max-connections-per-address"),
        ("serve --data --guests", "requires an argument"),
        ("serve --guests=1", "does not take a value"),
        ("sim", "SCENARIO"),
        ("sim s --json --quiet", "not allowed with"),
        ("admin", "REQUEST"),
        ("admin units --kind cat", "player, monster, npc"),
    ],
)
def test_a_wrong_command_line_exits_2_and_says_why(capsys, line, cause):
    assert main(line.split()) == 2
    assert cause in capsys.readouterr().err
