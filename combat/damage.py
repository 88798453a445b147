"""N5: from a blow's base value to the damage that reaches shields and health."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from combat.definitions import UnitType
from combat.formula import Figures
from combat.modifiers import School
from combat.rounding import whole
from combat.stats import Sheet

# Equal to no unit's epoch, so whatever is launched under it gives no hate.
NO_EPOCH = -1


class Redirect(NamedTuple):
    """A share of a unit's hate that goes to another."""

    unit: int
    epoch: int
    percent: float
    end_tick: int


class Source(NamedTuple):
    """The caster at the moment of launch, so that the target can finish the work alone."""

    id: int
    life: int
    epoch: int
    # Launches are numbered in order, so that a furious taunt can tell which came before it.
    launch: int
    type: UnitType
    figures: Figures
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
    attacker: Figures
    defender: Figures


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
    attacker: Figures,
    defender: Figures,
) -> Hit:
    """Step 4."""
    amount = max(0.0, attacker.sheet.groups.apply_to_school("damage_dealt", school, base))
    return Hit(amount, school, attacker.stats["crit_chance"], flags, skill, attacker, defender)


def resolve_hit(hit: Hit, rng: Random) -> Blow:
    """Step 5."""
    amount, school, attacker, defender = hit.amount, hit.school, hit.attacker, hit.defender.sheet
    critical = roll(hit.crit_chance, rng)
    if critical:
        amount *= attacker.stats["crit_damage"] / 100
    blocked = False
    if school != "pure":
        blocked = "unblockable" not in hit.flags and roll(defender.stats["block_chance"], rng)
        if blocked:
            amount = max(0.0, amount - defender.stats["block_amount"])
        amount *= mitigation(armor_left(school, attacker.stats, defender.stats))
    amount = defender.groups.apply_to_school("damage_taken", school, amount)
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
    if school == "physical":
        armor, percent, flat = (
            defender["armor"],
            attacker["armor_pen_percent"],
            attacker["armor_pen"],
        )
    else:
        armor = defender["magic_resist"]
        percent, flat = attacker["magic_pen_percent"], attacker["magic_pen"]
    return armor if armor <= 0 else max(0.0, armor * (100 - percent) / 100 - flat)


def mitigation(armor: float) -> float:
    return 100 / (100 + armor) if armor >= 0 else 2 - 100 / (100 - armor)
