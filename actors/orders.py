"""What operators, scenarios and the gateway may tell a unit, beyond a client's own commands."""

from typing import NamedTuple

from combat.definitions import Buff, Skill, Spawn
from combat.geometry import Point


class CastAny(NamedTuple):
    """Cast a skill, whether or not the unit has it."""

    skill: Skill
    target: int | None
    at: Point | None = None


class Kill(NamedTuple):
    pass


class Relocate(NamedTuple):
    zone: str
    to: Point


class GiveBuff(NamedTuple):
    buff: Buff


class TakeBuff(NamedTuple):
    buff: str


class SetHate(NamedTuple):
    unit: int
    value: int


class Reset(NamedTuple):
    pass


class Redefine(NamedTuple):
    """Reloaded content says that you are now this, or with None that you are to go."""

    spawn: Spawn | None


class Leave(NamedTuple):
    reason: str


class ConnectionLost(NamedTuple):
    pass
