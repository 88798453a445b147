"""What a game may choose for each player, over the player's unit in the content."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from combat.definitions import Content, Item, Skill, UnitType
from combat.formula import StatSnapshot
from combat.formula.variables import estimate


@dataclass(frozen=True, slots=True)
class Loadout:
    """None stands for whatever the unit has."""

    unit: str
    level: int | None = None
    equipment: tuple[str, ...] | None = None
    skills: tuple[str, ...] | None = None
    skill_levels: dict[str, int] | None = None
    label: str | None = None
    meta: Any = None
    party: str | None = None

    def changed_by(self, wishes: object) -> "Loadout":
        """`wishes` is a token or a request. None keeps a value, and an empty text removes it."""
        given = {each.name: getattr(wishes, each.name) for each in fields(self)[1:]}
        changes = {name: value for name, value in given.items() if value is not None}
        changes.update(dict.fromkeys(name for name in changes if changes[name] == ""))
        return replace(self, **changes)


def outfit(base: UnitType, loadout: Loadout, content: Content) -> UnitType:
    """Items and skills that the content no longer has are passed over."""
    if loadout == Loadout(loadout.unit):
        return base
    bare = base.unequipped or base
    level = base.level if loadout.level is None else loadout.level
    levels = {**base.skill_levels, **(loadout.skill_levels or {})}
    known = bare.skills if loadout.skills is None else loadout.skills
    growth = {stat: step * (level - 1) for stat, step in base.growth.items()}
    sources = replace(bare.sources, level_bonus=growth)
    chosen = replace(
        bare,
        level=level,
        sources=sources,
        sheet=sources.sheet(),
        skills={
            id_: content.skill_at(id_, levels.get(id_, 1)) for id_ in known if id_ in content.skills
        },
        skill_levels=levels,
        label=loadout.label,
        meta=loadout.meta,
        party=loadout.party,
    )
    wanted = base.equipment if loadout.equipment is None else loadout.equipment
    items = [content.items[item] for item in wanted if item in content.items]
    return equip(chosen, items, content.skill_at)


def equip(bare: UnitType, items: list[Item], skill_at: Callable[[str, int], Skill]) -> UnitType:
    """Add the items' modifiers, skills and passives. Their formulas read the unit without them."""
    if not items:
        return bare
    stats = bare.sheet.stats
    figures = StatSnapshot(bare.sheet, int(stats["max_hp"]), int(stats["max_mana"]), bare.level)
    worn = tuple(estimate(item, figures) for item in items)
    sources = replace(bare.sources, equipment=tuple(m for item in worn for m in item.modifiers))
    given = (id_ for item in worn for id_ in item.skills)
    return replace(
        bare,
        equipment=tuple(item.id for item in worn),
        worn=worn,
        unequipped=bare,
        sources=sources,
        sheet=sources.sheet(),
        skills={
            **bare.skills,
            **{id_: skill_at(id_, bare.skill_levels.get(id_, 1)) for id_ in given},
        },
        buffs=(*bare.buffs, *(buff for item in worn for buff in item.buffs)),
    )
