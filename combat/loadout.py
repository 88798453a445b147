"""What a game may choose for each player, over the player's unit in the content."""

from dataclasses import dataclass, fields, replace
from typing import Any

from combat.definitions import Content, UnitType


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
    level = base.level if loadout.level is None else loadout.level
    wanted = base.equipment if loadout.equipment is None else loadout.equipment
    equipment = tuple(item for item in wanted if item in content.items)
    sources = replace(
        base.sources,
        level_bonus={stat: step * (level - 1) for stat, step in base.growth.items()},
        equipment=tuple(each for item in equipment for each in content.items[item]),
    )
    skills = base.skills
    if loadout.skills is not None:
        found = (base.skills.get(id_) or content.skills.get(id_) for id_ in loadout.skills)
        skills = {skill.id: skill for skill in found if skill is not None}
    if levels := loadout.skill_levels:
        skills = {
            id_: content.skill_at(id_, levels[id_]) if id_ in levels else skill
            for id_, skill in skills.items()
        }
    return replace(
        base,
        level=level,
        equipment=equipment,
        sources=sources,
        sheet=sources.sheet(),
        skills=skills,
        label=loadout.label,
        meta=loadout.meta,
        party=loadout.party,
    )
