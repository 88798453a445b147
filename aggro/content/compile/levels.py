"""Compiles a skill at a level that no unit in the content has, when a player is given one."""

from collections.abc import Callable

from aggro.content.compile.abilities import Abilities
from aggro.content.compile.checker import Checker
from aggro.content.source.document import Document, Mapping
from aggro.content.source.problems import ContentError
from combat.definitions import Skill
from protocol.errors import Refusal


def skill_compiler(loaded: Abilities, added: list[tuple[str, int]]) -> Callable[[str, int], Skill]:
    """It keeps neither the files' text nor their spawns, which are most of a large world."""
    file = loaded.file.model_copy(update={"zones": {}, "spawns": []})
    stats, extensions = loaded.stats, loaded.extensions
    skills, buffs, fields, units = loaded.skills, loaded.buffs, loaded.fields, loaded.units

    def skill_at(id_: str, level: int) -> Skill:
        if (id_, level) not in skills:
            check = Checker(Document("the content", Mapping()))
            abilities = Abilities(check, file, stats, extensions)
            abilities.buffs, abilities.fields, abilities.units = buffs, fields, units
            skill = abilities.named_skill(id_, level)
            abilities.compile_wanted()
            try:
                check.finish()
            except ContentError as error:
                raise Refusal("bad_content", f"{id_} cannot have level {level}: {error}") from None
            skills[id_, level] = skill
            added.append((id_, level))
        return skills[id_, level]

    return skill_at
