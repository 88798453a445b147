import orjson
import pytest

from aggro.cli.main import main

WORLD = """
factions: {heroes: {hostile: [beasts]}, beasts: {}}
units:
  hero: {kind: player, faction: heroes, stats: {max_hp: 1000}}
  ogre: {kind: monster, faction: beasts, stats: {max_hp: 800}}
"""

# One swing, which kills only if it is critical.
GAMBLE = """
content: world.yaml
scene:
  a: {unit: hero, at: [0, 0], stats: {attack: 500, crit_chance: 30}, ai: [attack: nearest]}
  m: {unit: ogre, at: [3, 0]}
fight: {limit: 1}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "world.yaml").write_text(WORLD)
    (tmp_path / "gamble.yaml").write_text(GAMBLE)
    return tmp_path


@pytest.fixture
def results(folder, capsys):
    """What `aggro sim --json` prints for these arguments, in this process unless they say more."""

    def run(*arguments, status=0):
        assert main(["sim", "--json", "--jobs", "1", *map(str, arguments)]) == status
        return orjson.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def figures(folder, results):
    def run(text, runs=2):
        (folder / "s.yaml").write_text("content: world.yaml\n" + text)
        return results("s.yaml", "--runs", runs)["versions"][0]["figures"]

    return run
