"""How one unit stands to another. Every test of friend or foe is made here."""

from typing import Literal, Protocol

from combat.definitions import UnitType

# A rival is a member of one's own faction, where that faction is hostile to itself.
Relation = Literal["self", "party", "ally", "rival", "neutral", "enemy"]

PARTY: frozenset[Relation] = frozenset({"self", "party"})
ALLIES: frozenset[Relation] = PARTY | {"ally", "rival"}
ENEMIES: frozenset[Relation] = frozenset({"rival", "enemy"})
# The relations that each value of `affects` takes in.
AFFECTED = {"party": PARTY, "ally": ALLIES, "enemy": ENEMIES}


class Sided(Protocol):
    """A unit's presence, or a snapshot of a caster."""

    @property
    def id(self) -> int: ...

    @property
    def master(self) -> int:
        """A summon's first summoner, or else the unit itself."""

    @property
    def type(self) -> UnitType: ...


def relation(a: Sided, b: Sided) -> Relation:
    """A party is the players who name the same one, with their summons, within one faction."""
    if a.id == b.id:
        return "self"
    mine, theirs = a.type, b.type
    if theirs.faction != mine.faction:
        return "enemy" if theirs.faction in mine.enemies else "neutral"
    if a.master == b.master or (mine.party is not None and mine.party == theirs.party):
        return "party"
    return "rival" if mine.faction in mine.enemies else "ally"
