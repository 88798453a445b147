"""Hunts the boars west of the demo world's gate, with skillshots and a pull, until it is stopped.

aggro bots scripts/harpooner.py --seconds 30

The code is in aggro/demo/harpooner.py, so that an installed `aggro demo` has it too.
"""

from aggro.demo.harpooner import main

__all__ = ["main"]
