"""Tells the operator when a world is running out of instances."""

import logging

from actors.world.world import World
from combat.ticks import TICKS_PER_SECOND

logger = logging.getLogger("aggro.server")

_WARN_EVERY_TICKS = 60 * TICKS_PER_SECOND


class InstanceWatch:
    def __init__(self, world: World) -> None:
        self._world = world
        self._next_warning = 0

    def problem(self) -> str | None:
        if not self._world.instances_are_full:
            return None
        return (
            f"all {self._world.max_instances} instances are open, so a new one closes an empty one "
            "early, or is refused if none is empty"
        )

    def tick(self) -> None:
        if self._world.tick >= self._next_warning and (problem := self.problem()):
            self._next_warning = self._world.tick + _WARN_EVERY_TICKS
            logger.warning("%s", problem)
