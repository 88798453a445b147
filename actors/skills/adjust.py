"""The `adjust` effect, which changes a pool, cooldowns, a buff's stacks or hate (S3)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from actors.messages import AdjustHate
from combat.effects import Adjust
from combat.modifiers import Change
from combat.relations import ALLIES, relation
from combat.rounding import whole
from combat.ticks import MAX_SECONDS, to_seconds, to_ticks

if TYPE_CHECKING:
    from actors.skills.impacts import EffectApplication


def apply(effect: Adjust, at: EffectApplication) -> None:
    amount = effect.amount.evaluate(at.scope(effect.amount))
    change = Change(effect.how, whole(amount) if effect.how == "reduce" else amount)
    if effect.what != "hate":
        at.count_cast()
    _ADJUSTERS[effect.what](effect, change, at)


def _note(at: EffectApplication, what: str, change: Change, old: float, new: float) -> None:
    shown = at.unit.name, what, old, new, change.how, change.amount
    at.note("S3", "{0}'s {1} goes from {2} to {3} ({4} {5})", shown)


def _pool(effect: Adjust, change: Change, at: EffectApplication) -> None:
    vitals = at.unit.vitals
    if effect.name not in vitals.pools:
        at.refuse(f"{at.unit.name} has no {effect.name}")
        return
    old = vitals.pools[effect.name].current(at.world.tick)
    _note(
        at, effect.name, change, old, vitals.change_pool(effect.name, whole(change.of(old)) - old)
    )


def _cooldowns(effect: Adjust, change: Change, at: EffectApplication) -> None:
    """It changes the time until the next charge, once for all the skills of a group."""
    unit, cooldowns = at.unit, at.unit.casting.cooldowns
    skills = unit.presence.type.skills
    timers = [*(skill.timer for skill in skills.values()), *cooldowns.running()]
    if effect.what == "cooldown":
        skill = skills.get(effect.name) or unit.world.content.skills.get(effect.name)
        timers = [skill.timer] if skill else []
    for timer in dict.fromkeys(timers):
        old = to_seconds(cooldowns.ticks_to_next_charge(timer))
        ticks = to_ticks(min(max(0, change.of(old)), MAX_SECONDS))
        if to_seconds(ticks) != old:
            cooldowns.set_next_charge(timer, ticks)
            _note(at, f"cooldown of {timer.lstrip('/')}", change, old, to_seconds(ticks))


def _stacks(effect: Adjust, change: Change, at: EffectApplication) -> None:
    """It changes the caster's own copy of the buff, or if there is none, everybody else's."""
    vitals, what = at.unit.vitals, f"stacks of {effect.name}"
    copies = [each for each in vitals.buffs if each.buff.id == effect.name and not each.from_aura]
    copies = [each for each in copies if each.source.id == at.source.id] or copies
    for active in copies:
        old, new = active.stacks, min(whole(change.of(active.stacks)), active.buff.max_stacks)
        vitals.set_stacks(active, new)
        _note(at, what, change, old, new)
    if not copies and effect.gives and (stacks := whole(change.of(0))):
        at.buff(effect.gives.definition, stacks)
        _note(at, what, change, 0, vitals.buffs.totals.stacks.get(effect.name, 0))


def _hate(effect: Adjust, change: Change, at: EffectApplication) -> None:
    """Between enemies it changes the entry that either has for the other. On oneself or an ally, it
    changes that unit's entry with every monster that hates it.
    """
    unit, source, only_lowers = at.unit, at.source, effect.how == "reduce"
    at.gain_hate()
    stance = relation(source, unit.presence)
    if stance == "self" or (stance in ALLIES - {"rival"} and not only_lowers):
        for monster, link in unit.hated_by.links.items():
            unit.world.post(monster, AdjustHate(unit.id, link, unit.presence.epoch, *change))
        return
    casters_own = source.type.kind != "player" and not only_lowers
    if unit.hate is not None:
        unit.hate.adjust_for(source, change)
    elif not casters_own:
        at.refuse(f"{unit.name} is a player, and has no hate to change")
    if casters_own:
        unit.world.post(source.id, AdjustHate(unit.id, None, unit.presence.epoch, *change))


_ADJUSTERS: dict[str, Callable[[Adjust, Change, EffectApplication], None]] = {
    "pool": _pool,
    "cooldown": _cooldowns,
    "cooldowns": _cooldowns,
    "stacks": _stacks,
    "hate": _hate,
}
