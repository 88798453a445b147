"""Tooltips in English, for the records that have no `description` of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from combat import effects
from combat.definitions import Buff, Content, Skill, Trigger, UnitType
from combat.formula import Formula
from combat.modifiers import Modifier
from combat.space.areas import Area
from combat.ticks import to_seconds

_CONTROLS = {"stun": "stuns", "root": "roots", "slow": "slows", "silence": "silences"}
_MOMENTS = {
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
_AFFECTED = {"enemy": "enemies", "ally": "allies", "party": "the party"}


class Describer:
    """Each method gives a clause, unless it says that it gives sentences."""

    def __init__(self, content: Content) -> None:
        self._content = content
        # A buff that is given is described in brackets, but not the buffs that it gives in turn.
        self._in_brackets = False

    def label(self, section: str, id_: str) -> str:
        display = self._content.displays.get((section, id_))
        return (display and display.label) or id_

    def written(self, section: str, id_: str) -> str | None:
        """The content's own description."""
        display = self._content.displays.get((section, id_))
        return display.description if display else None

    def skill(self, skill: Skill) -> str:
        """Sentences."""
        does = self.does(skill.effects)
        if skill.hate:
            does = _listed([does, f"adds {number(skill.hate)} hate"])
        if does and skill.area:
            does = f"to {_area(skill.area)}: {does}"
        if does and skill.channel:
            every, whole = skill.channel.period_seconds, skill.channel.seconds
            does = f"every {number(every)} s for {number(whole)} s, {does}"
        return _sentences([does, "it goes on in stages" if skill.stages else ""])

    def buff(self, buff: Buff) -> str:
        """Sentences."""
        return _sentences(self._buff_clauses(buff))

    def item(self, modifiers: Iterable[Modifier]) -> str:
        """Sentences."""
        return _sentences([_listed(map(_modifier, modifiers))])

    def unit(self, unit: UnitType) -> str:
        """Sentences."""
        kind, health = "NPC" if unit.kind == "npc" else unit.kind, unit.sheet.stats["max_hp"]
        skills = _listed(self.label("skills", id_) for id_ in unit.skills)
        what = f"a level {unit.level} {kind} with {number(health)} health"
        return _sentences([what, skills and f"has {skills}"])

    def does(self, listed: Iterable[effects.Effect]) -> str:
        return _listed(PHRASES[type(effect)](effect, self) for effect in listed)

    def given(self, gives: effects.ApplyBuff) -> str:
        """A buff's label, with what it does."""
        label = self.label("buffs", gives.buff)
        if self._in_brackets:
            return label
        self._in_brackets = True
        does = "; ".join(filter(None, self._buff_clauses(gives.definition)))
        self._in_brackets = False
        return f"{label} ({does})" if does else label

    def _buff_clauses(self, buff: Buff) -> list[str]:
        aura, stacks = buff.aura, buff.max_stacks
        clauses: list[tuple[object, Callable[[], str]]] = [
            (buff.control, lambda: _CONTROLS[buff.control or ""]),
            ("hidden" in buff.states, lambda: "hides its bearer"),
            (buff.modifiers, lambda: _listed(map(_modifier, buff.modifiers))),
            (
                buff.effects,
                lambda: f"{self.does(buff.effects)} every {number(buff.period_seconds)} s",
            ),
            (buff.shield, lambda: f"absorbs {number(buff.shield)} damage"),
            (buff.reflect_percent, lambda: f"reflects {number(buff.reflect_percent)}% of damage"),
            (
                buff.extra_damage_percent,
                lambda: f"deals {number(buff.extra_damage_percent)}% of its damage again",
            ),
            (buff.immune, lambda: f"gives immunity to {_listed(sorted(buff.immune))}"),
        ]
        said = [say() for applies, say in clauses if applies]
        if aura:
            near = f"{_AFFECTED[aura.affects]} within {number(aura.radius)} m"
            said.append(f"gives {near} {self.given(aura.gives)}")
        said += map(self._trigger, buff.triggers)
        if buff.duration_seconds is not None:
            said.append(f"lasts {number(buff.duration_seconds)} s")
        if "attack" in buff.ends_on:
            said.append("ends on attacking")
        if "hurt" in buff.ends_on:
            said.append("ends on taking damage")
        if stacks != 1:
            said.append(f"stacks {number(stacks)} times")
        return said

    def _trigger(self, trigger: Trigger) -> str:
        when, area = _MOMENTS[trigger.on], trigger.skill.area
        if trigger.chance != 100:
            when += f", {number(trigger.chance)}% of the time"
        whom = f", to {_area(area)}" if area else ""
        return f"{when}{whom}: {self.does(trigger.skill.effects)}"


def number(value: float | Formula | None) -> str:
    """A formula that depends on the fight is shown as it is written, in brackets."""
    if isinstance(value, Formula):
        return f"({value.text})" if value.constant is None else number(value.constant)
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _for(ticks: int | None) -> str:
    return "" if ticks is None else f" for {number(to_seconds(ticks))} s"


def _summons(effect: effects.Summon, words: Describer) -> str:
    count = "" if effect.count == 1 else f"{number(effect.count)} of "
    unit = words.label("units", effect.unit)
    return f"summons {count}{unit}{' as a pet' * effect.pet}{_for(effect.ticks)}"


def _dispels(effect: effects.Dispel, _: Describer) -> str:
    count = "all" if effect.count is None else number(effect.count)
    return f"removes {count} {' or '.join(sorted(effect.tags))} effect{'s' * (count != '1')}"


def _adjusts(effect: effects.Adjust, _: Describer) -> str:
    amount = number(effect.amount)
    if effect.how == "reduce":
        return f"lowers the caster's hate by {amount}"
    what = effect.name if effect.what == "pool" else f"{effect.name} {effect.what}".strip()
    if effect.how == "set":
        return f"sets {what} to {amount}"
    return f"changes {what} by {amount}{'%' * (effect.how == 'percent')}"


def _on_condition(effect: effects.Conditional, words: Describer) -> str:
    when = f" if {effect.condition.text}" if effect.condition else ""
    chance = f" {number(effect.chance)}% of the time" if effect.chance < 100 else ""
    return f"{words.does(effect.parts)}{chance}{when}"


# What each of `combat.effects` does, as a clause whose subject is the skill.
PHRASES: dict[type[effects.Effect], Callable[[Any, Describer], str]] = {
    effects.Damage: lambda e, _: f"deals {number(e.amount)} {e.school} damage",
    effects.Heal: lambda e, _: f"restores {number(e.amount)} health",
    effects.ApplyBuff: lambda e, words: f"applies {words.given(e)}",
    effects.Dispel: _dispels,
    effects.Interrupt: lambda e, _: "interrupts",
    effects.Resurrect: lambda e, _: f"raises the dead with {number(e.percent)}% health",
    effects.Adjust: _adjusts,
    effects.Conditional: _on_condition,
    effects.Group: lambda e, words: (
        f"{words.does(e.effects)} to {_area(e.area)}" if e.area else words.does(e.effects)
    ),
    effects.Push: lambda e, _: f"pushes {number(e.metres)} m",
    effects.Pull: lambda e, _: f"pulls up to {number(e.metres)} m",
    effects.Blink: lambda e, _: f"blinks up to {number(e.metres)} m",
    effects.PlaceField: lambda e, words: f"makes {words.label('fields', e.name)}",
    effects.FuriousTaunt: lambda e, _: "makes the enemy forget all but its target",
    effects.TimedTaunt: lambda e, _: f"taunts{_for(e.ticks)}",
    effects.CustomEffect: lambda e, _: e.name.replace("_", " "),
    effects.OnCaster: lambda e, words: f"{words.does([e.effect])} on the caster",
    effects.DropHate: lambda e, _: "makes every enemy forget the caster",
    effects.CallHelp: lambda e, _: f"calls for help within {number(e.radius)} m",
    effects.RallyTeam: lambda e, _: "rallies the team",
    effects.Fixate: lambda e, _: f"keeps to the target{_for(e.ticks)}",
    effects.RedirectHate: lambda e, _: (
        f"passes {number(e.percent)}% of the caster's hate to the target{_for(e.ticks)}"
    ),
    effects.Dash: lambda e, _: f"dashes at {number(e.speed)} m/s",
    effects.Summon: _summons,
}


def _area(area: Area) -> str:
    whom = _AFFECTED[area.affects]
    if area.max_targets is not None:
        whom = f"up to {number(area.max_targets)} {whom}"
    size = number(area.size)
    if area.shape == "cone":
        return f"{whom} in a {size} m cone of {number(area.angle_degrees)}°"
    if area.shape == "line":
        return f"{whom} in a line {size} m long and {number(area.width)} m wide"
    return f"{whom} within {size} m"


def _modifier(modifier: Modifier) -> str:
    amounts = [
        f"{number(amount)}{unit}"
        for amount, unit in ((modifier.add, ""), (modifier.percent, "%"))
        if amount
    ]
    signed = " and ".join(each if each.startswith("-") else f"+{each}" for each in amounts)
    what = " ".join(reversed(modifier.to.replace("_", " ").split(".")))
    return signed and " ".join(filter(None, (signed, modifier.school, what)))


def _listed(parts: Iterable[str]) -> str:
    *most, last = list(filter(None, parts)) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def _sentences(clauses: Iterable[str]) -> str:
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in clauses if each)
