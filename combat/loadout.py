"""What a game may choose for each player, over the player's unit in the content."""

from dataclasses import dataclass, replace

from combat.definitions import Content, UnitType


@dataclass(frozen=True, slots=True)
class Loadout:
    """None stands for whatever the unit has."""

    unit: str
    level: int | None = None
    equipment: tuple[str, ...] | None = None
    skills: tuple[str, ...] | None = None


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
    sheet = sources.sheet()
    return replace(
        base, level=level, equipment=equipment, sources=sources, sheet=sheet, skills=skills
    )
