"""The released commands, flags and environment variables are still taken."""

import re

import pytest

from tests.released import released

FLAGS, VARIABLES = released("flags.json").values()


def words_in(text):
    return set(re.findall(r"[\w-]+", text))


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_still_has_its_flags_and_their_choices(name, command):
    status, text = command(*name.split(), "--help")
    assert status == 0
    assert set(FLAGS[name]) <= words_in(text)
    for flag, choices in FLAGS[name].items():
        if choices:
            status, text = command(*name.split(), flag, "nonsense")
            assert (status, set(choices) - words_in(text)) == (2, set()), flag


@pytest.mark.parametrize("name", VARIABLES)
def test_each_variable_is_still_read_and_a_bad_value_names_it(name, command, monkeypatch):
    # With content that is missing, nothing starts even if the variable is passed over.
    broker = [] if name == "serve" else ["--nats", "nats://127.0.0.1:1"]
    for variable in VARIABLES[name]:
        with monkeypatch.context() as patch:
            patch.setenv(variable, "-?")
            status, text = command(name, "missing.yaml", *broker)
        assert (status, variable in text) == (2, True), (variable, text)


def test_the_exit_statuses_are_as_they_were(command, tmp_path):
    assert command("--version")[0] == 0
    assert command("init", "game")[0] == 0
    assert command("sim", "game/fight.yaml", "--seed", 3, "--quiet")[0] == 0
    fight = tmp_path / "game/fight.yaml"
    fight.write_text(fight.read_text() + "  - {t: 4, expect: {tank: {hp: 1}}}\n")
    assert command("sim", fight, "--json")[0] == 1
    for bad in (["nonsense"], ["sim"], ["sim", fight, "--nonsense"], ["check", "missing.yaml"]):
        assert command(*bad)[0] == 2, bad
