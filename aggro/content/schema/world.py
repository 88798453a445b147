"""The content format: every section, with its keys' types, ranges and defaults."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from aggro.content.schema.abilities import Buff, Modifier, Skill
from aggro.content.schema.abilities import Field as FieldKeys
from aggro.content.schema.display import Displayed
from aggro.content.schema.encounters import MAX_PORTALS, Encounter, Portal, Reset, Revive
from aggro.content.schema.fields import (
    AS_INT,
    Amount,
    Count,
    FormulaText,
    Id,
    Interval,
    Metres,
    OrFormula,
    Percent,
    Real,
    Record,
    Seconds,
    Several,
    Whole,
    key,
    required,
)
from aggro.content.schema.terrain import MAX_DOORS, Door, Terrain
from aggro.content.schema.trees import Node
from combat.definitions import UnitKind
from combat.rounding import MAX_AMOUNT
from protocol.values import Flag, Position

MAX_SIGHT_BY_FORMULA = 60

Margin = Annotated[float, Field(strict=True, ge=100, le=MAX_AMOUNT)]


class HateOptions(Record):
    """The hate rules' numbers, for the world or for one unit."""

    preset: Literal["default", "trinity"] | None = key(
        None,
        "Sets the options beyond the defaults all at once. Options written beside it override it.",
    )
    initial: Whole = key(100, "The hate for being seen, and for a call for help (H5, H11).")
    cap: Annotated[int, Field(strict=True, ge=2, le=MAX_AMOUNT), AS_INT] = key(
        65535, "The value at which all are halved (H14)."
    )
    table_size: Count = key(
        20,
        "The places in each of the unit's two tables (H4). For a player, the only option that "
        "matters.",
    )
    when_full: Literal["refuse", "replace_lowest"] = key(
        "refuse", "What a full hate table does with a newcomer (H4)."
    )
    switch_percent: Margin = key(110, "The margin that a rival must pass (H21.2).")
    switch_percent_ranged: Margin | None = key(
        None, "The margin for a rival outside `attack_range`, if it differs."
    )
    switch_against: Literal["second", "current"] = key(
        "second", "What the margin is measured against (H21.2)."
    )
    idle_seconds: Interval = key(10, "How long the target may go without a gain (H18).")
    idle_pauses: Flag = key(
        False, "Whether that count stands still while the target is stunned, rooted or silenced."
    )
    return_seconds: Seconds = key(30, "How long the way home may take (H3).")
    heal_percent: Amount = key(100, "What H9 counts of the health restored.")
    heal_split: Flag = key(False, "Whether H9 and H10 are divided among the haters.")
    evade_refused: Flag = key(False, "Whether a monster evades an attacker that H4 refuses.")

    def over(self, base: "HateOptions") -> "HateOptions":
        """These options where they were written, then their preset's, then the base's."""
        preset = {name: getattr(DEFAULT_HATE, name) for name in _TRINITY} if self.preset else {}
        preset = _TRINITY if self.preset == "trinity" else preset
        return base.model_copy(update=preset | self.model_dump(exclude_unset=True))


DEFAULT_HATE = HateOptions()
_TRINITY = {
    "switch_against": "current",
    "switch_percent": 110,
    "switch_percent_ranged": 130,
    "heal_percent": 50,
    "heal_split": True,
    "idle_pauses": True,
    "evade_refused": True,
}


class Diminishing(Record):
    """How each further buff of one tag on one unit is shortened."""

    percents: Several[Percent] = required("Of the duration, for each in a row. The last one holds.")
    reset: Interval = required("The time without such a buff, after which the count starts again.")


class Rules(Record):
    """What holds for the whole world."""

    linger_seconds: Seconds = key(0, "How long a player stays after losing its connection.")
    global_cooldown: Seconds = key(0, "The wait between any two skills.")
    hate: HateOptions = key(DEFAULT_HATE, "The world's hate options.")
    avoid: dict[Id, FormulaText] = key(
        dict, "The percent chance of each way to avoid a swing or a skill: `{dodge: 5}`."
    )
    diminish: dict[Id, Diminishing] = key(dict, "By tag, control or state.")
    revive: Revive = key(Revive, "How dead players rise again.")


class Faction(Record):
    """A side. Only a faction's own members are allies."""

    hostile: list[Id] = key(list, "Its enemies. Hostility is mutual.")


class Stat(Record):
    """One of the game's own stats, which starts at 0, or limits and grants for a built-in one."""

    grants: dict[Id, Real] = key(
        dict, "The bonus that each point gives to other stats: `{max_hp: 20}`."
    )
    min: Real | None = key(None, "Its lowest value, after modifiers.")
    max: Real | None = key(None, "Its highest value, after modifiers.")


class Resource(Record):
    """A pool of the game's own, such as rage. Mana is built in."""

    max: Annotated[Whole, Field(ge=1)] = required("The most that it holds.")
    start: Whole | None = key(None, "What a unit begins with; otherwise the most.")
    regen: Real = key(0, "Its change each second. Below 0, it drains.")

    @model_validator(mode="after")
    def _starts_within_bounds(self) -> Self:
        if self.start is not None and self.start > self.max:
            raise ValueError("'start' cannot be more than 'max'")
        return self


class School(Record):
    """A kind of damage of the game's own, such as fire."""

    resist: Id | None = key(None, "The target's stat that lessens it, as armor does (N5).")
    pen: Id | None = key(None, "The attacker's stat that takes a flat amount from that.")
    pen_percent: Id | None = key(None, "The attacker's stat that first takes a percentage.")


class Item(Displayed):
    """Equipment."""

    modifiers: list[Modifier] = key(list, "What it does for its wearer.")
    skills: list[Id] = key(list, "Skills that its wearer has.")
    buffs: list[Id] = key(list, "Passives that its wearer has.")


class UnitOptions(Displayed):
    level: Count = key(1, "Its level.")
    stats: dict[Id, Real] = key(dict, "Base values, by stat.")
    growth: dict[Id, Real] = key(dict, "The bonus for each level above 1, by stat.")
    equipment: list[Id] = key(list, "Item ids.")
    resources: list[Id] = key(list, "The game's own resources that it has.")
    skills: list[Id] = key(list, "The skills that a player may cast.")
    skill_levels: dict[Id, Count] = key(dict, "Its level in each skill; otherwise 1.")
    buffs: list[Id] = key(list, "Passives, which it gets whenever it spawns, rises or comes home.")
    immune: list[Id] = key(list, "Buff tags, controls, states, `taunt`, `interrupt` or `push`.")
    aggressive: Flag = key(False, "Whether it attacks on sight.")
    sight: OrFormula[Metres] = key(
        10, f"How far it sees (H5). A formula may give up to {MAX_SIGHT_BY_FORMULA} m."
    )
    leash: Metres = key(40, "How far from its spawn point it keeps a target (H17).")
    answers_help: Flag = key(True, "Whether it answers calls for help (H11).")
    respawn: Seconds = key(30, "How long a monster stays dead.")
    reset: Reset = key(Reset(), "What a monster does when its table empties.")
    hate: HateOptions = key(DEFAULT_HATE, "Its exceptions to `rules.hate`.")
    ai: list[Node] = key(
        list, "Nodes that run side by side in a fight. A player's run only in scenarios."
    )
    idle_ai: list[Node] = key(list, "Nodes that run side by side between a monster's fights.")


class Unit(UnitOptions):
    """A kind of player, monster or NPC."""

    kind: UnitKind = required("NPCs follow the same rules as monsters.")
    faction: Id = required("Its faction's id.")


class Spawn(UnitOptions):
    """One unit in a zone. It may override any key of its unit: `stats` is merged, and the others
    are replaced.
    """

    unit: Id = required("The unit's id.")
    at: Position = required("Its spawn point.")
    name: Id | None = key(None, "Unique in the zone; otherwise one such as `wolf-3`.")
    team: Id | None = key(None, "Those who answer each other's rallies (H12).")
    kind: UnitKind | None = key(None, "In place of the unit's.")
    faction: Id | None = key(None, "In place of the unit's.")


class ListedSpawn(Spawn):
    """A spawn that is listed outside its zone, as in a table."""

    zone: Id | None = key(None, "Needed if there is more than one zone.")


class Zone(Record):
    """A flat place, open unless it has terrain. Combat never crosses from one to another."""

    view: Metres = key(30, "How far clients see.")
    entries: dict[Id, Position] = key(
        dict,
        "Named positions where players come in. The first is the default; with none, it is `[0, "
        "0]`.",
    )
    spawns: list[Spawn] = key(list, "Its monsters and NPCs.")
    portals: Annotated[dict[Id, Portal], Field(max_length=MAX_PORTALS)] = key(dict, "By id.")
    encounters: dict[Id, Encounter] = key(dict, "By id.")
    revive: Revive = key(Revive, "Its exceptions to `rules.revive`.")
    instanced: Flag = key(False, "Whether each party gets its own copy.")
    empty_seconds: Interval = key(60, "How long an instance lasts with no player in it.")
    terrain: Terrain | None = key(None, "Its walls.")
    doors: dict[Id, Door] = key(dict, "By id.", max_length=MAX_DOORS)


class ContentFile(Record):
    """A world. Distances are metres, times are seconds, and 35% is written `35`."""

    format: Literal[1] = key(1, "The version of this format.")
    rules: Rules = key(Rules, "Options for the whole world.")
    factions: dict[Id, Faction] = key(dict, "By id.")
    stats: dict[Id, Stat] = key(dict, "By id.")
    resources: dict[Id, Resource] = key(dict, "By id.")
    schools: dict[Id, School] = key(dict, "By id.")
    units: dict[Id, Unit] = key(dict, "By id.")
    items: dict[Id, Item] = key(dict, "By id.")
    buffs: dict[Id, Buff] = key(dict, "By id.")
    skills: dict[Id, Skill] = key(dict, "By id.")
    fields: dict[Id, FieldKeys] = key(dict, "By id.")
    trees: dict[Id, Node] = key(dict, "Nodes by id, for several trees to share.")
    zones: dict[Id, Zone] = key(
        dict, "By id. The first is the default; with none, there is an empty one named `world`."
    )
    spawns: list[ListedSpawn] = key(list, "More spawns, after each zone's own.")
