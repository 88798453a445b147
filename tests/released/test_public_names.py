"""A program that was written against the released `aggro` package still runs."""

import pytest

import aggro
from tests.released import released
from tests.released.surface import describe, parameters_of

NAMES = released("names.json")


def check_parameters(old, new):
    """Each old one is passed as it was, with its default, and any new one is optional."""
    positional = [each for each in old if each[1].startswith("POSITIONAL")]
    assert [each[:2] for each in new[: len(positional)]] == [each[:2] for each in positional]
    defaults = {name: default for name, _, default in new}
    for name, _, default in old:
        assert name in defaults
        assert default is None or defaults[name] == default, name
    required = {name for name, kind, default in new if default is None and "VAR" not in kind}
    assert required <= {name for name, _, default in old if default is None}


def check_function(old, new):
    assert new["async"] == old["async"]
    check_parameters(old["parameters"], new["parameters"])


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_keeps_its_bases_members_and_arguments(name):
    assert name in aggro.__all__
    old, new = NAMES[name], describe(getattr(aggro, name))
    if "members" not in old:
        check_function(old, new)
        return
    assert set(old["bases"]) <= set(new["bases"])
    assert set(old["members"]) <= set(new["members"])
    for member, function in old["members"].items():
        if function:
            check_function(function, new["members"][member])


def test_a_bot_is_made_as_it_was():
    check_parameters(NAMES["Bot"]["parameters"], parameters_of(aggro.Bot))
    assert set(NAMES["Bot"]["attributes"]) <= set(dir(aggro.Bot("ws://127.0.0.1/play")))
