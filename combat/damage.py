"""N5: from a blow's base value to the damage that reaches shields and health."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from combat.definitions import UnitType
from combat.formula import StatSnapshot
from combat.modifiers import School
from combat.rounding import whole
from combat.stats import Sheet

# Equal to no unit's epoch, so whatever is launched under it gives no hate.
NO_EPOCH = -1

_PHYSICAL = "armor", "armor_pen_percent", "armor_pen"
_MAGIC = "magic_resist", "magic_pen_percent", "magic_pen"


class Redirect(NamedTuple):
    """A share of a unit's hate that goes to another."""

    unit: int
    epoch: int
    percent: float
    end_tick: int


class CasterSnapshot(NamedTuple):
    """The caster at the moment of launch, so that the target can finish the work alone."""

    id: int
    life: int
    epoch: int
    # Launches are numbered in order, so that a furious taunt can tell which came before it.
    launch: int
    type: UnitType
    figures: StatSnapshot
    extra_damage_percent: float
    # Whether it has triggers that wait to hear how its hits turn out.
    listens: bool
    redirect: Redirect | None
    # How many triggers lie between this and something that a unit chose to do.
    depth: int = 0

    def hate_for(self, amount: float) -> float:
        return self.figures.sheet.groups.apply("hate_dealt", amount)


@dataclass(slots=True)
class Hit:
    """A hit between steps 4 and 5. A hit modifier may change the first four fields."""

    amount: float
    school: School
    crit_chance: float
    flags: set[str]
    skill: str | None
    attacker: StatSnapshot
    defender: StatSnapshot


class Blow(NamedTuple):
    """What step 5 leaves of a hit."""

    amount: int
    school: School
    critical: bool = False
    blocked: bool = False


def form_hit(
    base: float,
    school: School,
    flags: set[str],
    skill: str | None,
    attacker: StatSnapshot,
    defender: StatSnapshot,
) -> Hit:
    """Apply the attacker's `damage_dealt` (step 4)."""
    stats, groups = attacker.sheet.stats, attacker.sheet.groups
    amount = groups.apply_to_school("damage_dealt", school, base) if groups else base
    return Hit(
        amount if amount > 0 else 0.0,
        school,
        stats["crit_chance"],
        flags,
        skill,
        attacker,
        defender,
    )


def resolve_hit(hit: Hit, rng: Random) -> Blow:
    """Apply a critical hit, a block, armor and `damage_taken` (step 5)."""
    amount, school, attacker = hit.amount, hit.school, hit.attacker.sheet.stats
    defender, groups = hit.defender.sheet.stats, hit.defender.sheet.groups
    critical = blocked = False
    if hit.crit_chance and roll(hit.crit_chance, rng):
        critical = True
        amount *= attacker["crit_damage"] / 100
    if school != "pure":
        chance = defender["block_chance"]
        if chance and "unblockable" not in hit.flags and roll(chance, rng):
            blocked = True
            amount = max(0.0, amount - defender["block_amount"])
        if armor := armor_left(school, attacker, defender):
            amount *= mitigation(armor)
    if groups:
        amount = groups.apply_to_school("damage_taken", school, amount)
    return Blow(whole(amount), school, critical, blocked)


def resolve_heal(base: float, healer: Sheet, patient: Sheet) -> int:
    return whole(patient.groups.apply("heal_taken", healer.groups.apply("heal_dealt", base)))


def share_of(amount: int, percent: float) -> int:
    return whole(amount * percent / 100)


def roll(percent: float, rng: Random) -> bool:
    return percent > 0 and rng.random() * 100 < percent


def armor_left(
    school: School, attacker: Mapping[str, float], defender: Mapping[str, float]
) -> float:
    """Penetration takes its percentage and then its flat amount, and never goes below 0."""
    armor, percent, flat = _PHYSICAL if school == "physical" else _MAGIC
    full = defender[armor]
    return full if full <= 0 else max(0.0, full * (100 - attacker[percent]) / 100 - attacker[flat])


def mitigation(armor: float) -> float:
    return 100 / (100 + armor) if armor >= 0 else 2 - 100 / (100 - armor)
