"""Warnings about effects that cannot apply where they are written, or that feed on themselves."""

from collections.abc import Iterable, Iterator

from aggro.content.compile.checker import Checker
from aggro.content.source.document import Route
from combat import effects
from combat.compare import parts_of
from combat.definitions import Buff, Content, Skill, UnitType
from combat.effects import flatten
from combat.pool import MANA

_NEED_A_TABLE = {
    effects.Fixate: "fixate",
    effects.CallHelp: "call_help",
    effects.RallyTeam: "rally",
}


def unit(check: Checker, kind: UnitType, content: Content, route: Route) -> None:
    """Of its skills, its trees and its passives' triggers."""
    passives = [
        content.buffs[key] for each in kind.buffs if (key := (each.buff, 1)) in content.buffs
    ]
    parts = parts_of((tuple(kind.skills.values()), kind.ai, kind.idle_ai, tuple(passives)))
    others = (each for each in content.units.values() if each.kind != "player")
    meets_tables = kind.kind == "player" or any(each.faction in kind.enemies for each in others)
    skills = (each for each in parts if isinstance(each, Skill))
    found = (
        f"{skill.id}: {each}" for skill in skills for each in _no_ops(skill, kind, meets_tables)
    )
    for message in dict.fromkeys(found):
        check.complain(route, message, warning=True)


def _no_ops(skill: Skill, kind: UnitType, meets_tables: bool) -> Iterator[str]:
    pools = {MANA, *(each.id for each in kind.resources)}
    for pool, _ in skill.costs:
        if pool not in pools:
            yield f"it costs {pool}, which is not among this unit's resources"
    for effect in flatten(skill.effects):
        if kind.kind == "player" and (verb := _NEED_A_TABLE.get(type(effect))):
            yield f"{verb} does nothing, since a player has no hate table"
        if not meets_tables and (verb := _on_a_table(effect)):
            yield f"{verb} does nothing, since this unit's only enemies are players"
    for effect in _on_the_caster(
        skill.effects, aimed_at_it=skill.targets == "self" and not skill.area
    ):
        if (
            isinstance(effect, effects.Adjust)
            and effect.what == "pool"
            and effect.name not in pools
        ):
            yield f"adjust does nothing, since {effect.name} is not among this unit's resources"


def _on_a_table(effect: effects.Effect) -> str | None:
    """The verb, for an effect that works only on a monster's hate for its caster."""
    if isinstance(effect, effects.Adjust) and effect.how == "reduce":
        return "reduce_hate"
    return {effects.TimedTaunt: "taunt", effects.FuriousTaunt: "furious_taunt"}.get(type(effect))


def _on_the_caster(
    listed: Iterable[effects.Effect], *, aimed_at_it: bool
) -> Iterator[effects.Effect]:
    for effect in listed:
        if aimed_at_it:
            yield effect
        searches = isinstance(effect, effects.Group) and effect.area is not None
        inside = isinstance(effect, effects.OnCaster) or (aimed_at_it and not searches)
        yield from _on_the_caster(effect.parts, aimed_at_it=inside)


def buff(check: Checker, made: Buff, route: Route) -> None:
    def warn(message: str) -> None:
        check.complain(route, message, warning=True)

    if _gives(made.effects, made.id):
        grows = f", and runs up to {made.max_stacks:,} times each period" * (made.max_stacks > 1)
        warn(f"its period applies the buff itself, so it never ends{grows}")
    for effect in made.effects:
        if isinstance(
            effect, effects.Fixate | effects.RedirectHate | effects.Dash | effects.Resurrect
        ):
            warn(
                "a period is aimed at its living bearer, so a fixate, redirect_hate, dash or "
                "resurrect in it does nothing"
            )
            break
    for trigger in made.triggers:
        skill = trigger.skill
        groups = (each for each in flatten(skill.effects) if isinstance(each, effects.Group))
        spread = [skill.effects] if skill.area else [each.effects for each in groups if each.area]
        if trigger.on == "expire" and any(_gives(each, made.id) for each in spread):
            warn(
                "its expire trigger applies the buff itself to an area, which multiplies in a crowd"
            )


def _gives(listed: Iterable[effects.Effect], buff_id: str) -> bool:
    return any(isinstance(e, effects.ApplyBuff) and e.buff == buff_id for e in flatten(listed))
