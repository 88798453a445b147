"""Keeps the party alive at the demo world's wolf camp. Every wolf hates it for that (H9).

aggro bots scripts/tank.py scripts/healer.py scripts/damage.py

The code is in aggro/demo/healer.py, so that an installed `aggro demo` has it too.
"""

from aggro.demo.healer import main

__all__ = ["main"]
