"""The C# client, against a real server. The scenes are in csharp/Scenes.cs."""

import re
import socket

import orjson
import pytest

from tests.sdk.conftest import ROOT

pytestmark = pytest.mark.slow
PACKAGE = ROOT / "sdk" / "csharp"


@pytest.fixture
def scene(dotnet, served):
    return lambda name, url=served.url: orjson.loads(dotnet("Checks", name, url))


def test_the_sample_kills_a_monster(dotnet, served):
    *_, last_hit, verdict = dotnet("FirstKill", served.url).splitlines()
    assert last_hit.endswith("leaving 0")
    name = re.fullmatch(r"(\S+) is dead", verdict)[1]
    assert served.admin("inspect", name=f"yard/{name}")["state"] == "dead"


def test_the_guide_shows_the_sample():
    sample = (PACKAGE / "Samples~/FirstKill/Program.cs").read_text(encoding="utf-8")
    assert sample in (ROOT / "docs/csharp.md").read_text(encoding="utf-8")


def test_unity_finds_a_meta_file_for_every_asset():
    """It passes over any other file of a package that comes from git."""
    names = [path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*")]
    assets = {name for name in names if "~" not in name and not name.endswith(".meta")}
    metas = {name for name in names if name.endswith(".meta")}
    assert metas == {f"{name}.meta" for name in assets}
    assert len({(PACKAGE / name).read_text() for name in metas}) == len(metas)


def test_after_a_break_it_resumes_the_same_unit_with_its_cooldowns(scene):
    assert scene("Resumes") == [
        ["Connecting", "Playing", "Reconnecting", "Playing"],
        *("disconnected", "disconnected", True, False),
    ]


def test_a_link_that_goes_silent_is_given_up_for_a_new_one(scene):
    assert scene("GivesUpASilentLink") == "the server does not answer"


def test_it_does_not_come_back_when_replaced_or_refused(scene):
    assert scene("StaysAwayWhenReplacedOrRefused") == [
        *("Closed", "replaced", "unknown_unit", "Closed", 3)
    ]


def test_only_the_prediction_moves_until_it_is_polled_and_then_on_the_callers_thread(scene):
    assert scene("ActsOnlyWhenPolled") == [
        *("伊娃", [False, 0, [0, -5], [0, 0]], "a listener's bug", True)
    ]


def test_the_lobby_the_terrain_the_catalog_and_a_message(scene):
    assert scene("AsksWhatTheServerOffers") == [
        *(["fighter", "adept"], {"gate": False}, ["strike", "zap"], "no_listener")
    ]


def test_it_joins_a_server_that_is_too_old_for_its_options(scene, old_server):
    assert scene("Joins", old_server) == "old"


def test_it_waits_longer_after_each_failure_up_to_a_limit(scene):
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        code, pauses = scene("SaysWhyItCannotJoin", f"ws://127.0.0.1:{nobody.getsockname()[1]}/")
    assert code == "disconnected"
    limits = (0.02, 0.04, 0.08, 0.08)
    assert all(most / 2 <= pause <= most for pause, most in zip(pauses, limits, strict=True))
