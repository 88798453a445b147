"""aggro, an authoritative combat server. Only the names here are public."""

from aggro.content.problems import ContentError
from aggro.sim.runner import ExpectationError, Simulation, simulate
from net.bot import Bot
from net.bot_errors import (
    BadCommand,
    BadTarget,
    CannotAct,
    Disconnected,
    JoinRefused,
    NotEnoughMana,
    OnCooldown,
    OutOfRange,
    Refused,
)
from net.mirror import UnitView

__all__ = [
    "BadCommand",
    "BadTarget",
    "Bot",
    "CannotAct",
    "ContentError",
    "Disconnected",
    "ExpectationError",
    "JoinRefused",
    "NotEnoughMana",
    "OnCooldown",
    "OutOfRange",
    "Refused",
    "Simulation",
    "UnitView",
    "simulate",
]
