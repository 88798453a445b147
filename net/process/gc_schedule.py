"""Runs Python's garbage collector between ticks, a little at a time.

Left alone, it waits until more objects have been made than freed. A busy server replaces as many as
it makes, so young objects pile up, and the collection that comes at last takes half a tick.
"""

import gc
import sys

from combat.ticks import TICKS_PER_SECOND

_NEVER = 2**31 - 1
_WEIGH_EVERY_TICKS = 10 * TICKS_PER_SECOND
# About 80 MB.
_LEAST_GROWTH_BLOCKS = 1_000_000


class Collector:
    def __init__(self) -> None:
        self._usual_thresholds = gc.get_threshold()
        self._blocks = sys.getallocatedblocks()
        # An interpreter that cannot count its blocks has to decide on full collections itself.
        if self._blocks:
            gc.set_threshold(10_000, 10, _NEVER)

    def after_tick(self, tick: int) -> None:
        # Loading content pauses it, and may be going on in a thread.
        if not gc.isenabled():
            return
        gc.collect(1)
        if tick % _WEIGH_EVERY_TICKS == 0 and self._has_doubled():
            gc.collect()
            self._blocks = sys.getallocatedblocks()

    def close(self) -> None:
        gc.set_threshold(*self._usual_thresholds)

    def _has_doubled(self) -> bool:
        """A full collection can take more than a tick, so it waits until there is much to gain."""
        return sys.getallocatedblocks() > self._blocks + max(self._blocks, _LEAST_GROWTH_BLOCKS)
