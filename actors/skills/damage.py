"""N5 steps 6 and 7: shields and health, and what goes back to the attacker."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from actors.buffs import triggers
from actors.skills.messages import CombatEvent, Dealt, Impact, SecondaryDamage
from actors.tracing.decisions import Decision
from actors.tracing.history import DamageRecord, Steps
from combat.damage import Blow, CasterSnapshot, share_of
from combat.rounding import whole
from protocol import events

if TYPE_CHECKING:
    from actors.skills.impacts import EffectApplication
    from actors.units.unit import Unit


class Wound(NamedTuple):
    """One damage effect that has landed."""

    blow: Blow
    life: int
    killed: bool


def reaches(unit: Unit, hit: Impact | SecondaryDamage) -> bool:
    """Whether something aimed at one life of the unit lands. One going home evades it (H3)."""
    me = unit.presence
    if hit.life != me.life or me.state == "dead":
        return False
    if me.state == "returning":
        evade(unit, hit)
        return False
    return True


def evade(unit: Unit, hit: Impact | SecondaryDamage) -> None:
    unit.publish({"ev": "evade", "source": hit.source.id, "target": unit.id, "skill": hit.skill})


def is_invulnerable(unit: Unit, source: CasterSnapshot, means: str | None) -> bool:
    """If it is, that is announced."""
    if "invulnerable" not in unit.vitals.buffs.totals.states:
        return False
    unit.publish({"ev": "immune", "source": source.id, "target": unit.id, "what": "damage"})
    decision = Decision(source.id, unit.id, means, "S7", "no damage: {target} is invulnerable")
    unit.world.trace.decided(decision, traced=False)
    return True


def take_hit(at: EffectApplication, blow: Blow, steps: Steps) -> None:
    unit, source = at.unit, at.source
    me, percent = unit.presence, unit.vitals.buffs.totals.reflect_percent
    if percent and source.id != me.id and (amount := share_of(blow.amount, percent)):
        secondary = SecondaryDamage(
            me.id, source.life, unit.source(), None, amount, blow.school, "reflect"
        )
        unit.world.post(source.id, secondary)
    event = _damage_event(unit, blow, source, at.impact.skill)
    if at.impact.buff is not None:
        event["buff"] = at.impact.buff
    elif at.field is not None:
        event["field"] = at.field
    life, means = me.life, at.impact.buff or at.field
    killed = _lose_health(unit, event, source, means, steps, periodic=at.periodic)
    if source.id != me.id:
        at.wounds.append(Wound(blow, life, killed))


def report_wounds(at: EffectApplication) -> None:
    """Tell the attacker, and set off triggers. A skill is one hit, however many wounds it makes."""
    unit, source, wounds, at.wounds = at.unit, at.source, at.wounds, []
    is_hit = not at.periodic
    if is_hit and at.impact.shot is not None:
        struck = at.impact.shot.launch.struck
        is_hit = unit.id not in struck
        struck.add(unit.id)
    attacker = unit.zone.units.get(source.id)
    answered = attacker is not None and _wants_to_hear(source, attacker.moments)
    if not (answered or unit.presence.moments or unit.summons.members or unit.zone.ally_range):
        return
    last, total = wounds[-1], sum(wound.blow.amount for wound in wounds)
    event = at.combat_event(total, critical=any(wound.blow.critical for wound in wounds))
    if answered:
        for wound in wounds:
            (amount, school, _, _), life, killed = wound
            hit = is_hit and wound is last
            unit.world.post(
                source.id,
                Dealt(unit.id, life, source, event.skill, amount, school, hit, killed, event),
            )
    if is_hit and not last.killed:
        if unit.summons.members:
            unit.summons.engage(source.id, source.epoch, attack=False)
        triggers.fire(unit, "hurt", source.id, source.life, event)
        triggers.tell_allies(unit, "ally_hurt", source.id, event)


def _wants_to_hear(source: CasterSnapshot, moments: frozenset[str]) -> bool:
    """The attacker's triggers count as they are now, and its stats as they were at launch."""
    shares = source.extra_damage_percent or source.figures.sheet.stats["lifesteal"]
    return bool(shares) or "hit" in moments or "kill" in moments


def take_secondary(unit: Unit, secondary: SecondaryDamage) -> None:
    _, life, source, skill, amount, school, cause = secondary
    attacker = unit.zone.units.get(source.id)
    if attacker is None or not reaches(unit, secondary) or is_invulnerable(unit, source, skill):
        return
    event = _damage_event(unit, Blow(amount, school), source, skill)
    event["cause"] = cause
    if _lose_health(unit, event, source, cause, None) and "kill" in attacker.moments:
        kill = CombatEvent(skill, amount, depth=source.depth, blow=source.blow)
        unit.world.post(
            source.id, Dealt(unit.id, life, source, skill, 0, school, False, True, kill)
        )
    if unit.hate is not None:
        unit.hate.add(source, amount, "backlash", skill)


def follow_through(unit: Unit, dealt: Dealt) -> None:
    """Step 7, back at the attacker: lifesteal, extra damage and triggers."""
    victim, life, source, skill, amount, school, hit, killed, event = dealt
    if source.life != unit.presence.life or not unit.presence.in_play:
        return
    if stolen := share_of(amount, source.figures.stats["lifesteal"]):
        healing = whole(unit.vitals.sheet.groups.apply("heal_taken", stolen))
        unit.publish({**_restore(unit, healing, unit.id, skill), "cause": "lifesteal"})
    if extra := share_of(amount, source.extra_damage_percent):
        unit.world.post(
            victim, SecondaryDamage(unit.id, life, source, skill, extra, school, "extra")
        )
    if hit:
        triggers.fire(unit, "hit", victim, life, event)
    if killed:
        triggers.fire(unit, "kill", victim, life, event)


def heal(at: EffectApplication, amount: int) -> int:
    """Returns the health restored, which leaves out overhealing."""
    unit, source = at.unit, at.source
    event = _restore(unit, amount, source.id, at.impact.skill)
    if at.impact.buff is not None:
        event["buff"] = at.impact.buff
    elif at.field is not None:
        event["field"] = at.field
    unit.publish(event)
    if "healed" in unit.presence.moments and not at.periodic:
        triggers.fire(unit, "healed", source.id, source.life, at.combat_event(event["amount"]))
    return event["amount"]


def _damage_event(
    unit: Unit, blow: Blow, source: CasterSnapshot, skill: str | None
) -> events.Damage:
    hp = unit.vitals.health.current(unit.runtime.tick)
    event: events.Damage = {
        "ev": "damage",
        "source": source.id,
        "target": unit.id,
        "skill": skill,
        "amount": blow.amount,
        "old_hp": hp,
        "hp": hp,
    }
    if blow.school != "physical":
        event["school"] = blow.school
    if blow.critical:
        event["critical"] = True
    if blow.blocked:
        event["blocked"] = True
    return event


def _lose_health(
    unit: Unit,
    event: events.Damage,
    by: CasterSnapshot,
    means: str | None,
    steps: Steps | None,
    *,
    periodic: bool = False,
) -> bool:
    """Take the event's amount from shields and then health, and publish it. True if it kills."""
    vitals, now, histories = unit.vitals, unit.runtime.tick, unit.world.trace.histories
    source, amount, before = event["source"], event["amount"], event["old_hp"]
    absorbed, spent_shields = vitals.buffs.absorb(amount) if vitals.buffs.active else (0, [])
    if absorbed:
        event["absorbed"] = absorbed
    after = event["hp"] = vitals.health.change(absorbed - amount, now)
    unit.publish(event)
    facts = now, source, unit.id, event["skill"], means, steps, amount, absorbed, before, after
    # A named tuple's own constructor is written in Python, and takes twice as long.
    record = tuple.__new__(DamageRecord, facts)
    histories[unit.id].hits.append(record)
    if source != unit.id:
        histories[source].hits.append(record)
    unit.note_damage(source, before - after)
    if unit.membership is not None:
        unit.membership.health_changed(after - before, source)
    if after == 0:
        skill = event["skill"]
        swing = skill is None and steps is not None and not periodic
        unit.die(source, CombatEvent(skill, amount, swing, "critical" in event, by.depth))
        return True
    if amount:
        if spent_shields:
            vitals.use_up(spent_shields)
        vitals.end_buffs_on("hurt", by.blow)
        unit.ai.notice("hurt")
    return False


def _restore(unit: Unit, amount: int, source: int, skill: str | None) -> events.Heal:
    health, now = unit.vitals.health, unit.runtime.tick
    before = health.current(now)
    hp = health.change(amount, now)
    if unit.membership is not None:
        unit.membership.health_changed(hp - before, source)
    unit.ai.notice("healed")
    return {
        "ev": "heal",
        "source": source,
        "target": unit.id,
        "skill": skill,
        "amount": hp - before,
        "overheal": amount - (hp - before),
        "old_hp": before,
        "hp": hp,
    }
