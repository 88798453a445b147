"""Pulls the demo world's wolf camp and keeps every wolf on itself.

aggro bots scripts/tank.py scripts/healer.py scripts/damage.py

The code is in aggro/demo/tank.py, so that an installed `aggro demo` has it too.
"""

from aggro.demo.tank import main

__all__ = ["main"]
