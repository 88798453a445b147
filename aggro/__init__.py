"""aggro, an authoritative combat server. Only the names here are public."""

import importlib
import typing

if typing.TYPE_CHECKING:
    from actors.ai.custom_nodes import NodeContext
    from actors.skills.extension_api import EffectContext
    from aggro.client.areas import AreaView
    from aggro.client.backend import Admin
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
    from aggro.client.unit import UnitView
    from aggro.content.compile.extensions import Extensions
    from aggro.content.source.problems import ContentError
    from aggro.serving import serve, sign_token
    from aggro.sim.simulation import ExpectationError, Simulation, simulate
    from combat.damage import Hit

__all__ = [
    "Admin",
    "AreaView",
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
    "serve",
    "sign_token",
    "simulate",
]

# The client needs nothing of the engine, so it works beside a game's own net.py or protocol.py.
_CLIENT_MODULES = {
    "Admin": "aggro.client.backend",
    "AreaView": "aggro.client.areas",
    "Bot": "aggro.client.bot",
    "UnitView": "aggro.client.unit",
    **dict.fromkeys(
        (
            *("BadCommand", "BadTarget", "CannotAct", "Disconnected", "JoinRefused"),
            *("NotEnoughMana", "OnCooldown", "OutOfRange", "Refused", "Unanswered"),
        ),
        "aggro.client.errors",
    ),
    "ContentError": "aggro.content.source.problems",
}
_ENGINE_MODULES = {
    "EffectContext": "actors.skills.extension_api",
    "ExpectationError": "aggro.sim.simulation",
    "Extensions": "aggro.content.compile.extensions",
    "Hit": "combat.damage",
    "NodeContext": "actors.ai.custom_nodes",
    "Simulation": "aggro.sim.simulation",
    "serve": "aggro.serving",
    "sign_token": "aggro.serving",
    "simulate": "aggro.sim.simulation",
}

if not typing.TYPE_CHECKING:
    # Each name is imported on first use, so that a program loads only what it needs.
    def __getattr__(name: str) -> object:
        if name in _ENGINE_MODULES:
            importlib.import_module("aggro.shadowing").require_engine()
        module = _CLIENT_MODULES.get(name) or _ENGINE_MODULES.get(name)
        if module is None:
            raise AttributeError(f"module 'aggro' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(module), name)
        return value

    def __dir__() -> list[str]:
        return __all__
