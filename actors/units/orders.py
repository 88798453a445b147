"""What operators, scenarios and the gateway may tell a unit, beyond a client's own commands."""

from typing import NamedTuple

from actors.zone.interest import Outbox
from combat.definitions import Buff, Skill, Spawn
from combat.loadout import Loadout
from combat.space.geometry import Point


class CastAny(NamedTuple):
    """Cast a skill, whether or not the unit has it."""

    skill: Skill
    target: int | None
    at: Point | None = None


class Kill(NamedTuple):
    pass


class Raise(NamedTuple):
    """Rise in place with this share of health and mana, whatever the rules for players say."""

    share: float


class Once(NamedTuple):
    """Carry out an order, unless one with this key has been carried out. A refusal uses no key."""

    key: str
    order: object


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


class Resume(NamedTuple):
    """A client takes the player over, from a lost connection or from one that is still open."""

    outbox: Outbox


class Refit(NamedTuple):
    loadout: Loadout


class Depart(NamedTuple):
    """Teleport to a zone by way of the store, since another process may have it."""

    zone: str
    to: Point
