"""The states that buffs put a unit in, and what each keeps it from doing (S7)."""

from typing import Literal

Control = Literal["stun", "root", "slow", "silence"]
# Those that a buff lists under `states`.
ListedState = Literal[
    "invulnerable", "untargetable", "disarmed", "feared", "taunted", "casts_moving"
]
# A unit is `pushed` while a push or a pull carries it.
State = Control | ListedState | Literal["hidden", "pushed"]

Action = Literal["act", "command", "move", "cast", "dash", "swing"]

_HELPLESS: tuple[State, ...] = ("stun", "feared", "pushed")
# `act` is a tree's effects, and `command` a player's choice of target. `taunted` binds only a
# player: a monster is held by its hate table instead, and casts as usual.
PREVENTED_BY: dict[Action, tuple[State, ...]] = {
    "act": _HELPLESS,
    "command": ("feared", "pushed", "taunted"),
    "move": (*_HELPLESS, "root", "taunted"),
    "cast": (*_HELPLESS, "silence", "taunted"),
    "dash": (*_HELPLESS, "root"),
    "swing": (*_HELPLESS, "disarmed"),
}
RESTRAINTS = frozenset(state for states in PREVENTED_BY.values() for state in states)

_ADJECTIVES = {"stun": "stunned", "root": "rooted", "silence": "silenced", "slow": "slowed"}


def adjective(state: State) -> str:
    return "being pushed or pulled" if state == "pushed" else _ADJECTIVES.get(state, state)
