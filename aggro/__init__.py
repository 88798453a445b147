"""aggro, an authoritative combat server. Only the names here are public."""

import importlib
import typing

if typing.TYPE_CHECKING:
    from actors.skills.extension_api import EffectContext, NodeContext
    from aggro.client.bot import Bot
    from aggro.client.errors import (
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
    from aggro.client.mirror import UnitView
    from aggro.content.compile.extensions import Extensions
    from aggro.content.source.problems import ContentError
    from aggro.sim.simulation import ExpectationError, Simulation, simulate
    from combat.damage import Hit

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

_HOMES = (
    *(
        "aggro.client.errors",
        "aggro.client.bot",
        "aggro.client.mirror",
        "aggro.content.source.problems",
        "combat.damage",
    ),
    "aggro.content.compile.extensions",
    "actors.skills.extension_api",
    "aggro.sim.simulation",
)

if not typing.TYPE_CHECKING:
    # On first use, since they bring in the whole engine, which `aggro admin` never needs.
    def __getattr__(name: str) -> object:
        for home in map(importlib.import_module, _HOMES if name in __all__ else ()):
            if name in vars(home):
                return vars(home)[name]
        raise AttributeError(f"module 'aggro' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
