"""N5 steps 6 and 7: shields and health, and what goes back to the attacker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.messages import Backlash, Dealt
from combat.damage import Hit, Source, share_of
from combat.rounding import whole
from protocol import events

if TYPE_CHECKING:
    from actors.unit import Unit


def reaches(unit: Unit, life: int, source: int, skill: str | None) -> bool:
    """Whether something aimed at this life of the unit lands. One going home evades it (H3)."""
    me = unit.presence
    if life != me.life or me.state == "dead":
        return False
    if me.state == "returning":
        unit.publish({"ev": "evade", "source": source, "target": me.id, "skill": skill})
        return False
    return True


def take_hit(unit: Unit, hit: Hit, source: Source, skill: str | None, buff: str | None) -> None:
    if hit.amount and source.id != unit.id:
        _answer(unit, hit, source, skill)
    event = _damage_event(unit, hit, source, skill)
    if buff is not None:
        event["buff"] = buff
    _lose_health(unit, event)


def take_backlash(unit: Unit, backlash: Backlash) -> None:
    _, life, source, skill, amount, school, cause = backlash
    if source.id in unit.zone.units and reaches(unit, life, source.id, skill):
        event = _damage_event(unit, Hit(amount, school), source, skill)
        event["cause"] = cause
        _lose_health(unit, event)
        unit.provoked(source, source.hate_for(amount), "backlash")


def follow_through(unit: Unit, dealt: Dealt) -> None:
    """Step 7, back at the attacker: lifesteal and extra damage."""
    victim, life, source, skill, amount, school = dealt
    if source.life != unit.presence.life or not unit.presence.in_play:
        return
    if stolen := share_of(amount, source.figures.sheet.stats["lifesteal"]):
        healing = whole(unit.body.sheet.groups.apply("heal_taken", stolen))
        unit.publish({**_restore(unit, healing, unit.id, skill), "cause": "lifesteal"})
    if extra := share_of(amount, source.extra_damage_percent):
        unit.world.post(victim, Backlash(unit.id, life, source, skill, extra, school, "extra"))


def heal(unit: Unit, amount: int, source: int, skill: str | None, buff: str | None) -> int:
    """Returns the health restored, which leaves out overhealing."""
    event = _restore(unit, amount, source, skill)
    if buff is not None:
        event["buff"] = buff
    unit.publish(event)
    return event["amount"]


def _answer(unit: Unit, hit: Hit, source: Source, skill: str | None) -> None:
    me, buffs = unit.presence, unit.body.buffs
    if source.extra_damage_percent or source.figures.sheet.stats["lifesteal"]:
        unit.world.post(source.id, Dealt(me.id, me.life, source, skill, hit.amount, hit.school))
    if buffs and (amount := share_of(hit.amount, buffs.reflect_percent())):
        backlash = Backlash(me.id, source.life, unit.source(), None, amount, hit.school, "reflect")
        unit.world.post(source.id, backlash)


def _damage_event(unit: Unit, hit: Hit, source: Source, skill: str | None) -> events.Damage:
    event: events.Damage = {
        "ev": "damage",
        "source": source.id,
        "target": unit.id,
        "skill": skill,
        "amount": hit.amount,
        "hp": 0,
    }
    if hit.school != "physical":
        event["school"] = hit.school
    if hit.critical:
        event["critical"] = True
    if hit.blocked:
        event["blocked"] = True
    return event


def _lose_health(unit: Unit, event: events.Damage) -> None:
    """Take the event's amount from shields and then health, complete the event and publish it."""
    body = unit.body
    absorbed, spent_shields = body.buffs.absorb(event["amount"])
    if absorbed:
        event["absorbed"] = absorbed
    event["hp"] = body.health.change(absorbed - event["amount"], unit.runtime.tick)
    unit.publish(event)
    if event["hp"] == 0:
        unit.die(event["source"])
    elif spent_shields:
        body.remove_buffs(spent_shields)


def _restore(unit: Unit, amount: int, source: int, skill: str | None) -> events.Heal:
    health, now = unit.body.health, unit.runtime.tick
    before = health.current(now)
    hp = health.change(amount, now)
    return {
        "ev": "heal",
        "source": source,
        "target": unit.id,
        "skill": skill,
        "amount": hp - before,
        "overheal": amount - (hp - before),
        "hp": hp,
    }
