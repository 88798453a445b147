"""The bundled world and its bots."""

from pathlib import Path

_HERE = Path(__file__).parent

DEMO_WORLD = _HERE / "world"
BRAWLER = _HERE / "brawler.py"
WARDENS = _HERE / "gate_guards.py"
HARPOONER = _HERE / "harpooner.py"
DUNGEON = _HERE / "dungeon.py"
PARTY = {"tank": _HERE / "tank.py", "healer": _HERE / "healer.py", "mage": _HERE / "damage.py"}
