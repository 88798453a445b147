"""Burns down the demo world's wolf camp, and fades when a wolf turns on it.

aggro bots scripts/tank.py scripts/healer.py scripts/damage.py

The code is in aggro/demo/damage.py, so that an installed `aggro demo` has it too.
"""

from aggro.demo.damage import main

__all__ = ["main"]
