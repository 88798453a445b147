"""The bundled world and its bots. In a checkout, the party's scripts are links to `scripts/`."""

from pathlib import Path

_HERE = Path(__file__).parent

DEMO_WORLD = _HERE / "world"
BRAWLER = _HERE / "brawler.py"
WARDENS = _HERE / "wardens.py"
DUNGEON = _HERE / "dungeon.py"
PARTY = {"tank": _HERE / "tank.py", "healer": _HERE / "healer.py", "mage": _HERE / "damage.py"}
