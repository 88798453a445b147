"""The JavaScript package, installed, under Node. tests/aggro/web tries it in a browser."""

import re

import orjson
import pytest

from tests.sdk.conftest import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def run(node, served):
    def run(code, url=served.url):
        return orjson.loads(
            node(f"""
              import {{ Connection, catalog }} from "aggro-client";
              const url = "{url}", game = new Connection(url), {{ world }} = game;
              console.log(JSON.stringify(await (async () => {{ {code} }})()));
              game.close();
            """)
        )

    return run


def test_the_guide_gets_its_first_kill(node, served):
    guide = (ROOT / "docs/javascript.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```js\n(.*?)```", guide, re.DOTALL))
    code = code.replace("ws://127.0.0.1:8765/play", served.url).replace("first-blood", "js")
    name = re.search(r"(\S+) is dead\n$", node(code))[1]
    assert served.admin("inspect", name=f"yard/{name}")["state"] == "dead"


def test_a_walk_begins_before_the_answer_and_ends_where_the_server_says(run):
    assert run("""
      const me = await game.join({ name: "kim", zone: "maze" });
      await game.waitFor(() => world.terrain);
      const sent = game.send({ op: "move", to: [6, 0] });
      const guessed = [me.moving, me.path.at(-1).map((metres) => +metres.toFixed(1))];
      await sent;
      const corners = me.path.length;
      await game.waitFor(() => me.distanceTo([6, 0]) === 0);
      return [guessed, corners > 1, Object.fromEntries(world.doors)];
    """) == [[True, [1.6, 0]], True, {"gate": False}]


def test_the_catalog_before_and_after_a_join(run):
    assert (
        run("""
      const before = await catalog(url);
      await game.join({ name: "lou", zone: "den" });
      return [before, await game.catalog()].map(({ skills }) => [...skills.keys()].sort());
    """)
        == [["strike", "zap"]] * 2
    )


def test_a_join_in_small_frames_ends_with_the_whole_view_and_nonsense_is_refused(run):
    assert run("""
      await game.join({ name: "max", zone: "den", max_frame_bytes: 1024 });
      const seen = world.units.size, codeOf = (command) => game.send(command).catch((e) => e.code);
      const nonsense = [{ op: "steer" }, { op: "move", to: "up" }, { op: "move", to: [NaN, 1] }];
      return [seen, await Promise.all(nonsense.map(codeOf)), world.me.at];
    """) == [2, ["bad_value"] * 3, [0, 0]]


def test_it_joins_a_server_that_is_too_old_for_its_options(run, old_server):
    assert run('return (await game.join({ name: "old" })).name;', old_server) == "old"
