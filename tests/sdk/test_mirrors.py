"""One set of fixtures, from events to state, for the mirrors in all three languages."""

import orjson
import pytest

from tests.sdk.cases import CASES, as_json, differences
from tests.sdk.conftest import HERE
from tests.sdk.python_mirror import play


@pytest.fixture(params=["python", "javascript", pytest.param("csharp", marks=pytest.mark.slow)])
def mirror(request):
    """Gives, for each case, a snapshot after each step. None is for a case that it cannot play."""

    def python(cases):
        return [
            None if any("send" in step for step in steps) else [*map(as_json, play(steps))]
            for steps in cases
        ]

    def javascript(cases):
        code = (HERE / "javascript_mirror.mjs").read_text(encoding="utf-8")
        return orjson.loads(request.getfixturevalue("node")(code, orjson.dumps(cases).decode()))

    def csharp(cases):
        run = request.getfixturevalue("dotnet")
        return orjson.loads(run("Checks", "Fixtures", text_in=orjson.dumps(cases).decode()))

    return {"python": python, "javascript": javascript, "csharp": csharp}[request.param]


def test_the_fixtures(mirror):
    assert [
        f"{name}, at {step['time']} s: {difference}"
        for (name, steps), snapshots in zip(CASES.items(), mirror([*CASES.values()]), strict=True)
        if snapshots is not None
        for step, snapshot in zip(steps, snapshots, strict=True)
        if "see" in step
        for difference in differences(step["see"], snapshot)
    ] == []
