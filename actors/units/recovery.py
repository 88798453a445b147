"""What becomes of a unit whose handler has raised: it restarts, or it is removed."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from actors.runtime.scheduler import Alarm
from actors.units import orders
from combat.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.actors")

_LINGER = Alarm("linger")
_PARTINGS = (orders.Leave, orders.ConnectionLost, orders.Depart)
_CRASHES_COUNT_FOR_TICKS = 60 * TICKS_PER_SECOND


def recover(unit: Unit, message: object, error: Exception) -> None:
    world, now = unit.world, unit.runtime.tick
    logger.error("%s crashed on %.300r", unit.name, message, exc_info=error)
    world.crashes += 1
    world.bounce(unit.id, message)
    unit.report({"ev": "crash", "error": repr(error)})
    recent = [tick for tick in unit.crash_ticks if now - tick < _CRASHES_COUNT_FOR_TICKS]
    unit.crash_ticks = (*recent, now)
    if not unit.actor_ref.is_alive():
        return
    try:
        if len(recent) >= world.max_restarts:
            logger.error("%s has crashed too often in a minute, and is removed", unit.name)
            unit.leave("internal error")
        else:
            unit.restart()
        if unit.actor_ref.is_alive():
            unit.show_afresh()
    except Exception:
        logger.exception("%s could not restart, and is removed", unit.name)
        unit.despawn("internal error")
    if (isinstance(message, _PARTINGS) or message == _LINGER) and unit.actor_ref.is_alive():
        unit.despawn("logout")
