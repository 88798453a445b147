"""aggro, an authoritative combat server. Only the names here are public."""

from actors.custom import EffectContext, NodeContext
from aggro.content.problems import ContentError
from aggro.extensions import Extensions
from aggro.sim.simulation import ExpectationError, Simulation, simulate
from combat.damage import Hit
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
    Unanswered,
)
from net.mirror import UnitView

__all__ = [
    "BadCommand",
    "BadTarget",
    "Bot",
    "CannotAct",
    "ContentError",
    "Disconnected",
    "EffectContext",
    "ExpectationError",
    "Extensions",
    "Hit",
    "JoinRefused",
    "NodeContext",
    "NotEnoughMana",
    "OnCooldown",
    "OutOfRange",
    "Refused",
    "Simulation",
    "Unanswered",
    "UnitView",
    "simulate",
]
