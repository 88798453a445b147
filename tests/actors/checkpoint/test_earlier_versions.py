"""Checkpoints that earlier code wrote still open. A failure here needs an entry in `UPGRADES`.

Each file in `earlier/` is `save(fight())`, by the code of its version. Never write one again.
"""

import lzma
from pathlib import Path

import pytest

from actors.checkpoint.reader import restore
from actors.world.checksum import checksum
from tests.support.arena import Arena

EARLIER = sorted((Path(__file__).parent / "earlier").glob("version-*.json.xz"))
BUFFS = {
    "banner": {"aura": {"buff": "brave", "radius": 14}},
    "brave": {"modifiers": [{"to": "damage_dealt", "percent": 10}]},
}
UNITS = {"imp": {"kind": "npc", "faction": "heroes", "stats": {"attack": 15}}}


def fight():
    """With a walk, a chase, a pet, an aura, a poison, a cast and a projectile under way."""
    a = Arena(seed=1, buffs=BUFFS, units=UNITS).heroes("ab", client=True)
    a.add("m", "runner", (9, 0), aggressive=True, stats={"move_speed": 5, "attack": 9})
    a.buff("a", "banner")
    a.cast("a", None, {"summon": "imp", "pet": True})
    a.cast("a", "m", {"damage": 5}, {"buff": "poison"})
    a.cast("a", "m", {"damage": 7}, speed=4)
    a.cast("b", "m", {"damage": 300}, cast_time=2)
    a.move("a", (-20, 0))
    return a.until(0.5).world


@pytest.mark.parametrize("path", EARLIER, ids=lambda path: path.name)
def test_it_plays_on_as_the_fight_would(path):
    world = fight()
    restored = restore(lzma.decompress(path.read_bytes()), world.content)
    for _ in range(60):
        assert checksum(restored) == checksum(world)
        world.advance()
        restored.advance()
    assert restored.health_lost == world.health_lost > 300
