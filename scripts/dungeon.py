"""Four bots fight the boss of the demo world's tomb. Three have no healer, and wipe.

aggro bots scripts/dungeon.py --count 4

The code is in aggro/demo/dungeon.py, so that an installed `aggro demo` has it too.
"""

from aggro.demo.dungeon import main

__all__ = ["main"]
