"""Mail between an encounter and its units.

The encounter numbers its orders to each unit, and a unit's reports carry the last number that it
has seen. So the encounter can wait until it has heard the result of all that it has ordered.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from combat.encounters import EncounterPlan
from combat.hate.entry import HateSnapshot

if TYPE_CHECKING:
    from actors.encounters.encounter import Encounter

# To a unit


class Enlist(NamedTuple):
    """You are a member of this encounter from now on, or no longer."""

    encounter: Encounter
    joins: bool


class Pull(NamedTuple):
    """The fight is on: hate these units."""

    number: int
    enemies: tuple[HateSnapshot, ...]


class ShareHealth(NamedTuple):
    """Another member has lost or regained health."""

    number: int
    change: int
    source: int | None
    # If the change killed that member, its greatest health.
    fatal_for: int | None


class Regroup(NamedTuple):
    """The fight is over: reset, and with `rise` come back to life."""

    number: int
    rise: bool


Order = Pull | ShareHealth | Regroup


# To an encounter


class Report(NamedTuple):
    """I have begun or stopped fighting, died, risen, or carried out an order."""

    sender: int
    seen: int
    fighting: bool
    dead: bool
    # Whom to set the other members on.
    pulled_by: tuple[HateSnapshot, ...]
    # I have reset, and could not heal by myself.
    wounded: bool


class Met(NamedTuple):
    """These units have come into my hate table."""

    sender: int
    units: tuple[int, ...]


class HealthChanged(NamedTuple):
    sender: int
    seen: int
    change: int
    source: int | None
    fatal_for: int | None = None


class Left(NamedTuple):
    """I am no longer in the zone."""

    sender: int


class Wipe(NamedTuple):
    """From an operator, or from a member whom one has reset."""


class Replan(NamedTuple):
    """The content says that you are now this, or with None that you are to go."""

    plan: EncounterPlan | None
