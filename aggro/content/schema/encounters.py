"""The format of encounters, portals, and the rules for resetting and for rising again."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from aggro.content.schema.fields import FormulaText, Id, Interval, Record, Seconds, key
from aggro.content.schema.terrain import Outlined
from aggro.content.schema.trees import Node
from combat.encounters import RevivePlace
from protocol.values import Flag

MAX_MEMBERS = 100
MAX_PORTALS = 200


class Encounter(Record):
    """A fight that begins and ends as one. It has `members`, or else `when`."""

    members: Annotated[list[Id], Field(max_length=MAX_MEMBERS)] = key(
        list, "The names of spawns in this zone. Pulling one pulls them all (E1)."
    )
    share_health: Flag = key(False, "Whether all lose or regain what one member does (E3).")
    when: FormulaText | None = key(None, "Starts an encounter that has no members.")
    again: Interval = key(60, "How soon after its end it starts again, if `when` holds all along.")
    ai: list[Node] = key(list, "Nodes that run side by side while it is on.")
    won: list[Node] = key(list, "Nodes that run once it is won.")
    wiped: list[Node] = key(list, "Nodes that run after a wipe.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not self.members and self.when is None:
            raise ValueError("an encounter needs 'members', or a 'when' that starts it")
        for name in ("when", "again"):
            if self.members and name in self.model_fields_set:
                raise ValueError(f"{name!r} is only for an encounter without members")
        if self.share_health and not self.members:
            raise ValueError("'share_health' needs 'members'")
        return self


class Portal(Outlined):
    """A shape that teleports a living player who enters it out of combat (E5)."""

    zone: Id | None = key(None, "Where it leads; otherwise to its own zone.")
    entry: Id | None = key(None, "An entry of that zone; otherwise the first.")
    condition: FormulaText | None = key(
        None, "It is shut to a player for whom this is 0.", alias="if"
    )


class Reset(Record):
    """The parts of H3 that a monster carries out when its table empties (E4)."""

    heal: Flag = key(True, "Whether it gets back its health, mana and cooldowns.")
    go_home: Flag = key(
        True, "Whether it walks home. If not, its leash starts wherever a fight begins."
    )


class Revive(Record):
    """How a dead player may rise by its own `revive` (E6)."""

    where: RevivePlace = key("in_place", "Where it rises.")
    entry: Id | None = key(None, "For a zone with `where: entry`; otherwise its first.")
    after: Seconds = key(0, "How long it must have been dead.")
    percent: Annotated[float, Field(strict=True, gt=0, le=100)] = key(
        100, "The share of its health and mana that it has then."
    )
    during_fight: Flag = key(
        True, "Whether it may rise while a monster that hated it is still in that fight."
    )
