"""N5: from a blow's base value to the damage that reaches shields and health."""

from random import Random
from typing import NamedTuple

from combat.definitions import School
from combat.formula import Figures
from combat.rounding import whole
from combat.stats import Sheet

# Equal to no unit's epoch, so whatever is launched under it gives no hate.
NO_EPOCH = -1


class Source(NamedTuple):
    """The caster at the moment of launch, so that the target can finish the work alone."""

    id: int
    life: int
    epoch: int
    # Launches are numbered in order, so that a furious taunt can tell which came before it.
    launch: int
    figures: Figures
    extra_damage_percent: float

    def hate_for(self, amount: float) -> int:
        return whole(self.figures.sheet.groups.apply("hate_dealt", amount))


class Hit(NamedTuple):
    amount: int
    school: School
    critical: bool = False
    blocked: bool = False


def resolve_hit(base: float, school: School, attacker: Sheet, defender: Sheet, rng: Random) -> Hit:
    """Steps 4 and 5."""
    amount = max(0.0, attacker.groups.apply("damage_dealt", base))
    critical = _roll(attacker.stats["crit_chance"], rng)
    if critical:
        amount *= attacker.stats["crit_damage"] / 100
    blocked = False
    if school != "pure":
        blocked = _roll(defender.stats["block_chance"], rng)
        if blocked:
            amount = max(0.0, amount - defender.stats["block_amount"])
        amount *= _mitigation(defender.stats["armor" if school == "physical" else "magic_resist"])
    return Hit(whole(defender.groups.apply("damage_taken", amount)), school, critical, blocked)


def resolve_heal(base: float, healer: Sheet, patient: Sheet) -> int:
    return whole(patient.groups.apply("heal_taken", healer.groups.apply("heal_dealt", base)))


def share_of(amount: int, percent: float) -> int:
    return whole(amount * percent / 100)


def _mitigation(armor: float) -> float:
    return 100 / (100 + armor) if armor >= 0 else 2 - 100 / (100 - armor)


def _roll(percent: float, rng: Random) -> bool:
    return percent > 0 and rng.random() * 100 < percent
