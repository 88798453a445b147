"""Warnings: content that is valid, and probably not what was meant."""

import math
from collections.abc import Collection

from aggro.content.compile.checker import Checker
from aggro.content.schema import abilities, world
from aggro.content.source.document import Route
from combat.definitions import UnitType
from combat.pool import MANA


def skill(check: Checker, written: abilities.Skill, route: Route) -> None:
    taunts = any(effect.furious_taunt for effect in written.effects)
    if taunts and not written.hate and not any(e.damage or e.taunt for e in written.effects):
        message = "a furious taunt with no hate removes its own caster, unless that is on top (H19)"
        check.complain(route, message, warning=True)


def buff(check: Checker, written: abilities.Buff, route: Route) -> None:
    if written.control == "slow" and not written.modifiers:
        check.complain(route, "a slow with no move_speed modifier slows nobody", warning=True)
    if written.duration is None and any(trigger.on == "expire" for trigger in written.triggers):
        check.complain(route, "with no duration, its expire trigger never fires", warning=True)


def unit(
    check: Checker, written: world.Unit, made: UnitType, route: Route, own_keys: Collection[str]
) -> None:
    """A spawn is warned only about the keys that it overrides."""

    def warn(keys: tuple[str, ...], message: str) -> None:
        if own := [key for key in keys if key in own_keys]:
            check.complain((*route, own[0]), message, warning=True)

    stats, hunts = made.sheet.stats, made.aggressive and made.kind != "player"
    too_far = made.sight > made.leash and made.sight_formula is None
    if made.kind != "player" and too_far and (hunts or "sight" in own_keys):
        message = f"sight ({made.sight:g}) is longer than the leash ({made.leash:g})"
        warn(("sight", "leash", "aggressive"), f"{message}, so it sees units that it cannot keep")
    if hunts and not made.enemies:
        warn(("aggressive", "faction"), f"it is aggressive, but {made.faction} has no enemies")
    for stat in ("crit_chance", "block_chance", "lifesteal"):
        if 0 < (value := written.stats.get(stat, 0)) < 1:
            warn(("stats",), f"{stat} is {value:g}%; for {100 * value:g}%, write {100 * value:g}")
    if not stats["max_mana"]:
        for each in made.skills.values():
            if each.cost(MANA):
                warn(("skills", "stats"), f"{each.id} costs mana, but max_mana is 0")
    for node in (*written.ai, *written.idle_ai):
        points = node.patrol or []
        if points and max(math.dist(points[0], point) for point in points) > 2 * made.leash:
            warn(("ai", "idle_ai", "leash"), "part of its patrol lies beyond the leash")
