"""N5 steps 6 and 7: shields and health, and what goes back to the attacker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.skills import triggers
from actors.skills.messages import Dealt, Impact, SecondaryDamage
from actors.tracing.history import DamageRecord, Steps
from combat.damage import Blow, CasterSnapshot, share_of
from combat.rounding import whole
from protocol import events

if TYPE_CHECKING:
    from actors.units.unit import Unit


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


def take_hit(unit: Unit, blow: Blow, impact: Impact, steps: Steps) -> None:
    me, buffs, source, direct = unit.presence, unit.vitals.buffs, impact.source, impact.buff is None
    life, by_another = me.life, source.id != me.id
    percent = buffs.reflect_percent() if by_another and buffs.active else 0
    if percent and (amount := share_of(blow.amount, percent)):
        secondary = SecondaryDamage(
            me.id, source.life, unit.source(), None, amount, blow.school, "reflect"
        )
        unit.world.post(source.id, secondary)
    event = _damage_event(unit, blow, source, impact.skill)
    if impact.buff is not None:
        event["buff"] = impact.buff
    killed = _lose_health(unit, event, impact.buff, steps)
    if not by_another:
        return
    if source.listens or source.extra_damage_percent or source.figures.sheet.stats["lifesteal"]:
        dealt = Dealt(me.id, life, source, impact.skill, blow.amount, blow.school, direct, killed)
        unit.world.post(source.id, dealt)
    if direct and not killed:
        if unit.summons.members:
            unit.summons.engage(source.id, source.epoch, attack=False)
        if buffs.active:
            triggers.fire(unit, "hurt", source.id, source.life, source.depth)


def take_secondary(unit: Unit, secondary: SecondaryDamage) -> None:
    _, life, source, skill, amount, school, cause = secondary
    if source.id in unit.zone.units and reaches(unit, secondary):
        event = _damage_event(unit, Blow(amount, school), source, skill)
        event["cause"] = cause
        if _lose_health(unit, event, cause, None) and source.listens:
            unit.world.post(source.id, Dealt(unit.id, life, source, skill, 0, school, False, True))
        if unit.hate is not None:
            unit.hate.add(source, amount, "backlash", skill)


def follow_through(unit: Unit, dealt: Dealt) -> None:
    """Step 7, back at the attacker: lifesteal, extra damage and triggers."""
    victim, life, source, skill, amount, school, direct, killed = dealt
    if source.life != unit.presence.life or not unit.presence.in_play:
        return
    if stolen := share_of(amount, source.figures.stats["lifesteal"]):
        healing = whole(unit.vitals.sheet.groups.apply("heal_taken", stolen))
        unit.publish({**_restore(unit, healing, unit.id, skill), "cause": "lifesteal"})
    if extra := share_of(amount, source.extra_damage_percent):
        unit.world.post(
            victim, SecondaryDamage(unit.id, life, source, skill, extra, school, "extra")
        )
    if direct:
        triggers.fire(unit, "hit", victim, life, source.depth)
    if killed:
        triggers.fire(unit, "kill", victim, life, source.depth)


def heal(unit: Unit, amount: int, impact: Impact) -> int:
    """Returns the health restored, which leaves out overhealing."""
    event = _restore(unit, amount, impact.source.id, impact.skill)
    if impact.buff is not None:
        event["buff"] = impact.buff
    unit.publish(event)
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


def _lose_health(unit: Unit, event: events.Damage, means: str | None, steps: Steps | None) -> bool:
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
        unit.die(source)
        return True
    if amount:
        if spent_shields:
            vitals.remove_buffs(spent_shields)
        vitals.end_buffs_on("hurt")
        unit.ai.notice("hurt")
    return False


def _restore(unit: Unit, amount: int, source: int, skill: str | None) -> events.Heal:
    health, now = unit.vitals.health, unit.runtime.tick
    before = health.current(now)
    hp = health.change(amount, now)
    unit.ai.notice("healed")
    if unit.membership is not None:
        unit.membership.health_changed(hp - before, source)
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
