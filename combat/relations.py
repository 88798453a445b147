"""How one unit stands to another. Every test of friend or foe is made here."""

from typing import Literal, Protocol

from combat.definitions import UnitType

# A rival is a member of one's own faction, where that faction is hostile to itself.
Relation = Literal["self", "party", "ally", "rival", "neutral", "enemy"]

ALLIES: frozenset[Relation] = frozenset({"self", "party", "ally", "rival"})
ENEMIES: frozenset[Relation] = frozenset({"rival", "enemy"})
# The relations that each value of `affects` takes in.
AFFECTED = {"ally": ALLIES, "enemy": ENEMIES}


class Sided(Protocol):
    """A unit's presence, or a snapshot of a caster."""

    @property
    def id(self) -> int: ...

    @property
    def type(self) -> UnitType: ...


def relation(a: Sided, b: Sided) -> Relation:
    if a.id == b.id:
        return "self"
    mine, faction = a.type, b.type.faction
    if faction == mine.faction:
        return "rival" if faction in mine.enemies else "ally"
    return "enemy" if faction in mine.enemies else "neutral"
