"""N5: from a blow's base value to the damage that reaches shields and health."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from combat.formula import StatSnapshot
from combat.modifiers import School
from combat.rounding import whole
from combat.stats import Sheet

if TYPE_CHECKING:
    from combat.definitions import UnitType

# Equal to no unit's epoch, so whatever is launched under it gives no hate.
NO_EPOCH = -1


class Resistance(NamedTuple):
    """The stat that a school of damage meets, and the attacker's stats that pierce it (S8)."""

    resist: str | None
    pen: str | None = None
    pen_percent: str | None = None
    pen_bonus_percent: str | None = None

    def full(self, defender: Sheet) -> float:
        return defender.stats.get(self.resist or "", 0)

    def left(self, attacker: Sheet, defender: Sheet) -> float:
        """Penetration takes its percentages and then its flat amount, and never goes below 0."""
        full, stats = defender.stats.get(self.resist or "", 0), attacker.stats
        if full <= 0:
            return full
        if of_bonus := stats.get(self.pen_bonus_percent or ""):
            base, bonus = defender.base_and_bonus(self.resist or "")
            share = min(1, bonus / (base + bonus)) if bonus > 0 and base + bonus > 0 else 0
            full *= 1 - share * min(max(of_bonus, 0), 100) / 100
        percent, flat = stats.get(self.pen_percent or "", 0), stats.get(self.pen or "", 0)
        return max(0.0, full * (100 - percent) / 100 - flat)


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
    # Its first summoner, or else itself.
    master: int
    # All that one release of a skill does, with its extra damage and its procs, is one blow.
    blow: int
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
    # The world's random source. Use it for chance, so that fights repeat.
    rng: Random = field(default_factory=Random, repr=False, compare=False)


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
    rng: Random,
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
        rng,
    )


def resolve_hit(hit: Hit, resistance: Resistance | None) -> Blow:
    """Apply a critical hit, a block, armor and `damage_taken` (step 5)."""
    amount, school, attacker = hit.amount, hit.school, hit.attacker.sheet.stats
    defender, groups = hit.defender.sheet.stats, hit.defender.sheet.groups
    critical, blocked, rng = False, False, hit.rng
    if hit.crit_chance and roll(hit.crit_chance, rng):
        critical = True
        amount *= attacker["crit_damage"] / 100
    if school != "pure":
        chance = defender["block_chance"]
        if chance and "unblockable" not in hit.flags and roll(chance, rng):
            blocked = True
            amount = max(0.0, amount - defender["block_amount"])
        if resistance and (armor := resistance.left(hit.attacker.sheet, hit.defender.sheet)):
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


def mitigation(armor: float) -> float:
    return 100 / (100 + armor) if armor >= 0 else 2 - 100 / (100 - armor)
