"""Mail from one unit to another, and from the zone. Traces call each by its class's name."""

from typing import Literal, NamedTuple

from combat.damage import CasterSnapshot
from combat.hate.changes import RefusalReason
from combat.hate.entry import HateSnapshot


class Establish(NamedTuple):
    """Add me to your hated-by table."""

    sender: int
    link: int
    epoch: int


class Accept(NamedTuple):
    sender: int
    link: int


class Refuse(NamedTuple):
    sender: int
    link: int
    reason: RefusalReason


class Clear(NamedTuple):
    """Remove me from your hated-by table."""

    sender: int
    link: int


class Farewell(NamedTuple):
    """Remove me from your hate table."""

    sender: int
    link: int


class Death(Farewell):
    __slots__ = ()


class Logout(Farewell):
    __slots__ = ()


class Teleport(Farewell):
    __slots__ = ()


class Forget(Farewell):
    __slots__ = ()


class Assist(NamedTuple):
    """`caster` healed or buffed me, and so gains hate in your table."""

    sender: int
    link: int
    caster: CasterSnapshot
    restored: int
    skill_hate: float
    haters: int
    reason: Literal["heal", "buff"]
    skill: str | None = None


class AdjustHate(NamedTuple):
    """Change your entry for me. With a link, only if it is still that entry."""

    sender: int
    link: int | None
    epoch: int
    how: Literal["add", "percent", "set", "reduce"]
    amount: float


class PetFell(NamedTuple):
    """From a dying pet to its haters: this is my owner."""

    sender: int
    owner: int


class Help(NamedTuple):
    sender: int
    entries: tuple[HateSnapshot, ...]


class Rally(NamedTuple):
    sender: int
    entries: tuple[HateSnapshot, ...]


class Engage(NamedTuple):
    """To a pet: I attack this unit, or it has attacked me."""

    sender: int
    enemy: int
    epoch: int
    attack: bool


class Fallen(NamedTuple):
    """To a summoner: I am dead or gone."""

    sender: int


class SidesChanged(NamedTuple):
    """To itself, its haters and its summons: my faction or my party has changed."""

    sender: int


class AurasChanged(NamedTuple):
    """From the zone: you have entered or left an aura."""


class Sighted(NamedTuple):
    """From the zone: a hostile unit has come into your sight."""

    unit: int
    epoch: int


class Nudge(NamedTuple):
    """From the zone: your target has crossed your reach or leash, or its presence has changed."""


class GroundChanged(NamedTuple):
    """From the zone: a door has moved or the walls are new, and you may be in the way."""


class Introduce(NamedTuple):
    """From the zone: this player's client has you in view."""

    viewer: int


class PortalEntered(NamedTuple):
    """From the zone: you have stepped into a portal."""
