"""Tooltips in English, for the records that have no `description` of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from combat import effects
from combat.definitions import Buff, Content, FieldPlan, Item, Skill, Trigger, UnitType
from combat.display import wording
from combat.display.wording import as_written, formula, listed, number, seconds, sentences

STATES = {
    "stun": "stuns",
    "root": "roots",
    "slow": "slows",
    "silence": "silences",
    "hidden": "hides its bearer",
    "invulnerable": "prevents all damage",
    "untargetable": "prevents being targeted",
    "disarmed": "disarms",
    "feared": "makes its bearer flee",
    "taunted": "makes its bearer attack the caster",
    "casts_moving": "allows casting on the move",
}
MOMENTS = {
    "hit": "on a hit",
    "hurt": "when hurt",
    "kill": "on a kill",
    "expire": "when it ends",
    "cast": "on a cast",
    "healed": "when healed",
    "avoid": "on avoiding a blow",
    "death": "on death",
    "ally_hurt": "when an ally is hurt",
    "ally_death": "when an ally dies",
}
_ENDINGS = {"attack": "ends on attacking", "hurt": "ends on taking damage"}


class Describer:
    def __init__(self, content: Content) -> None:
        self._content = content
        # A buff or a field is described in brackets, but not those that it brings in turn.
        self._in_brackets = False

    def label(self, section: str, id_: str) -> str:
        display = self._content.displays.get((section, id_))
        return (display and display.label) or id_

    def written(self, section: str, id_: str) -> str | None:
        """The content's own description."""
        display = self._content.displays.get((section, id_))
        return display.description if display else None

    # Whole descriptions

    def skill(self, skill: Skill) -> str:
        skill = as_written(skill)
        does = listed(
            [self.does(skill.effects), f"adds {number(skill.hate)} hate" * bool(skill.hate)]
        )
        if does and skill.area:
            does = f"to {wording.area(skill.area)}: {does}"
        if does and skill.channel:
            every, whole = skill.channel.period_seconds, skill.channel.seconds
            does = f"every {number(every)} s for {number(whole)} s, {does}"
        needs = f"requires {formula(skill.requires)}" if skill.requires else ""
        return sentences([does, "it goes on in stages" if skill.stages else "", needs])

    def buff(self, buff: Buff) -> str:
        return sentences(self._buff_clauses(as_written(buff)))

    def field(self, plan: FieldPlan) -> str:
        return sentences(self._field_clauses(as_written(plan)))

    def item(self, item: Item) -> str:
        gives = [self.label("skills", id_) for id_ in item.skills]
        gives += map(self.given, item.buffs)
        changes = listed(map(wording.modifier, as_written(item).modifiers))
        return sentences([changes, f"gives {listed(gives)}" if gives else ""])

    def unit(self, unit: UnitType) -> str:
        kind, health = "NPC" if unit.kind == "npc" else unit.kind, unit.sheet.stats["max_hp"]
        skills = listed(self.label("skills", id_) for id_ in unit.skills)
        what = f"a level {unit.level} {kind} with {number(health)} health"
        return sentences([what, skills and f"has {skills}"])

    # Clauses

    def does(self, written: Iterable[effects.Effect]) -> str:
        return listed(PHRASES[type(effect)](as_written(effect), self) for effect in written)

    def given(self, gives: effects.ApplyBuff) -> str:
        clauses = self._buff_clauses(as_written(gives.definition))
        return self._explained(self.label("buffs", gives.buff), clauses)

    def placed(self, places: effects.PlaceField) -> str:
        clauses = self._field_clauses(as_written(places.definition))
        return self._explained(self.label("fields", places.name), clauses)

    def _explained(self, label: str, clauses: Iterator[str]) -> str:
        """The clauses are worded only if they are wanted, so buffs may give each other."""
        if self._in_brackets:
            return label
        self._in_brackets = True
        does = "; ".join(filter(None, clauses))
        self._in_brackets = False
        return f"{label} ({does})" if does else label

    def _buff_clauses(self, buff: Buff) -> Iterator[str]:
        yield listed(words for state, words in STATES.items() if state in buff.states)
        yield listed(map(wording.modifier, buff.modifiers))
        if buff.effects:
            yield f"{self.does(buff.effects)} every {number(buff.period_seconds)} s"
        if buff.shield:
            yield f"absorbs {number(buff.shield)} damage"
        if buff.reflect_percent:
            yield f"reflects {number(buff.reflect_percent)}% of damage"
        if buff.extra_damage_percent:
            yield f"deals {number(buff.extra_damage_percent)}% of its damage again"
        if buff.immune:
            yield f"gives immunity to {listed(sorted(buff.immune))}"
        if buff.faction:
            yield f"puts its bearer on the side of {buff.faction.id}"
        if aura := buff.aura:
            near = f"{wording.AFFECTED[aura.affects]} within {number(aura.radius)} m"
            yield f"gives {near} {self.given(aura.gives)}"
        yield from (self._trigger(as_written(each)) for each in buff.triggers)
        if buff.duration_seconds is not None:
            yield f"lasts {number(buff.duration_seconds)} s"
        yield from (words for event, words in _ENDINGS.items() if event in buff.ends_on)
        if buff.keeps:
            yield f"lasts through {listed(sorted(buff.keeps))}"
        if buff.max_stacks != 1:
            yield f"stacks {number(buff.max_stacks)} times"

    def _trigger(self, trigger: Trigger) -> str:
        skill, only = as_written(trigger.skill), trigger.only_skill
        parts = [
            MOMENTS[trigger.on] + (f" with {self.label('skills', only)}" if only else ""),
            f"if {formula(trigger.condition)}" if trigger.condition else "",
            f"{number(trigger.chance)}% of the time" if trigger.chance != 100 else "",
            f"at most every {seconds(trigger.cooldown_ticks)}" if trigger.cooldown_ticks else "",
            "" if trigger.uses is None else _times(number(trigger.uses)),
            f"to {wording.area(skill.area)}" if skill.area else "",
        ]
        return f"{', '.join(filter(None, parts))}: {self.does(skill.effects)}"

    def _field_clauses(self, plan: FieldPlan) -> Iterator[str]:
        if plan.speed:
            yield f"flies {number(plan.range)} m at {number(plan.speed)} m/s"
        yield f"affects {wording.area(plan.area)}"
        if plan.on_enter:
            yield f"{self.does(plan.on_enter)} on contact"
        if plan.effects:
            yield f"{self.does(plan.effects)} every {number(plan.period_seconds)} s"
        if plan.hits is not None:
            yield f"hits {_times(number(plan.hits))}"
        if plan.duration_seconds is not None:
            yield f"lasts {number(plan.duration_seconds)} s"


def _times(count: str) -> str:
    return "once" if count == "1" else f"{count} times"


def _for(ticks: int | None) -> str:
    return "" if ticks is None else f" for {seconds(ticks)}"


def _summons(effect: effects.Summon, words: Describer) -> str:
    count = "" if effect.count == 1 else f"{number(effect.count)} of "
    unit = words.label("units", effect.unit)
    return f"summons {count}{unit}{' as a pet' * effect.pet}{_for(effect.ticks)}"


def _dispels(effect: effects.Dispel, _: Describer) -> str:
    count = "all" if effect.count is None else number(effect.count)
    return f"removes {count} {' or '.join(sorted(effect.tags))} effect{'s' * (count != '1')}"


def _adjusts(effect: effects.Adjust, words: Describer) -> str:
    what, unit = {
        "pool": (wording.plain(effect.name), ""),
        "cooldown": (f"the cooldown of {words.label('skills', effect.name)}", " s"),
        "cooldowns": ("all cooldowns", " s"),
        "stacks": (f"the stacks of {words.label('buffs', effect.name)}", ""),
        "hate": ("hate", ""),
    }[effect.what]
    amount = number(effect.amount) + ("%" if effect.how == "percent" else unit)
    if effect.how == "set":
        return f"sets {what} to {amount}"
    if effect.how == "reduce":
        return f"lowers the caster's hate by {amount}"
    verb = "changes" if amount[0] == "(" else "lowers" if amount[0] == "-" else "raises"
    return f"{verb} {what} by {amount.removeprefix('-')}"


def _on_condition(effect: effects.Conditional, words: Describer) -> str:
    chance = f" {number(effect.chance)}% of the time" if effect.chance != 100 else ""
    when = f" if {formula(effect.condition)}" if effect.condition else ""
    return f"{words.does(effect.parts)}{chance}{when}"


def _together(effect: effects.Group, words: Describer) -> str:
    does = words.does(effect.effects)
    return f"{does} to {wording.area(effect.area)}" if effect.area else does


# What each of `combat.effects` does, as a clause whose subject is the skill.
PHRASES: dict[type[effects.Effect], Callable[[Any, Describer], str]] = {
    effects.Conditional: _on_condition,
    effects.Group: _together,
    effects.OnCaster: lambda e, words: f"{words.does(e.parts)} on the caster",
    effects.Damage: lambda e, _: f"deals {number(e.amount)} {e.school} damage",
    effects.Heal: lambda e, _: f"restores {number(e.amount)} health",
    effects.ApplyBuff: lambda e, words: f"applies {words.given(e)}",
    effects.Dispel: _dispels,
    effects.Interrupt: lambda e, _: "interrupts",
    effects.Resurrect: lambda e, _: f"raises the dead with {number(e.percent)}% health",
    effects.Adjust: _adjusts,
    effects.FuriousTaunt: lambda e, _: "makes the enemy forget all but its target",
    effects.TimedTaunt: lambda e, _: f"taunts{_for(e.ticks)}",
    effects.Push: lambda e, _: f"pushes the target {number(e.metres)} m",
    effects.Pull: lambda e, _: f"pulls the target up to {number(e.metres)} m",
    effects.CustomEffect: lambda e, _: wording.plain(e.name),
    effects.PlaceField: lambda e, words: f"makes {words.placed(e)}",
    effects.DropHate: lambda e, _: "makes every enemy forget the caster",
    effects.CallHelp: lambda e, _: f"calls for help within {number(e.radius)} m",
    effects.RallyTeam: lambda e, _: "rallies the team",
    effects.Fixate: lambda e, _: f"keeps to the target{_for(e.ticks)}",
    effects.RedirectHate: lambda e, _: (
        f"passes {number(e.percent)}% of the caster's hate to the target{_for(e.ticks)}"
    ),
    effects.Dash: lambda e, _: f"dashes at {number(e.speed)} m/s",
    effects.Blink: lambda e, _: f"blinks up to {number(e.metres)} m",
    effects.Summon: _summons,
}
