"""Who has taken part in an encounter, and the record of its outcome for the kill feed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from actors.units.kill_credit import Kill
from actors.zone.presence import Presence
from combat.ticks import to_seconds

if TYPE_CHECKING:
    from actors.encounters.encounter import Encounter

# An encounter in a shared zone may go on for days.
MAX_PARTICIPANTS = 1000


class Participant(NamedTuple):
    name: str
    # player or guest
    kind: str
    unit: str
    party: str | None


def note_participant(encounter: Encounter, unit_id: int) -> None:
    """Only players count, and a pet counts as its owner."""
    credit, known = encounter.world.credit(unit_id), encounter.participants
    if credit.kind in ("player", "guest") and len(known) < MAX_PARTICIPANTS:
        player = encounter.zone.names.get(credit.name)
        known[credit.name] = Participant(*credit, player.party if player else None)


def survivors(encounter: Encounter) -> list[Presence]:
    """The participants who are alive in its zone."""
    here = (encounter.zone.names.get(name) for name in encounter.participants)
    return [each for each in here if each is not None and each.state != "dead"]


def report(encounter: Encounter, fought_ticks: int) -> Kill:
    """It has every field of a kill, so that a reader of the feed needs no second shape."""
    id_, members = encounter.plan.id, encounter.presences(members=True)
    x, y = members[0].at if members else encounter.zone.plan.entry_point(None)
    level = max((each.type.level for each in members), default=1)
    return {
        "t": to_seconds(encounter.runtime.tick),
        "zone": encounter.zone.id,
        "at": [round(x, 2), round(y, 2)],
        "victim": {"name": id_, "kind": "encounter", "unit": id_, "level": level},
        "killer": None,
        "contributors": [],
        "participants": [each._asdict() for each in encounter.participants.values()],
        "encounter": id_,
        "outcome": encounter.state,
        "seconds": to_seconds(fought_ticks),
    }
