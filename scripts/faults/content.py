"""A run's content: `world.yaml`, with rules, abilities, walls and encounters drawn into it."""

import copy
import math
from pathlib import Path
from typing import Any, cast, get_args

import orjson

from aggro import EffectContext
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.world import Compiler
from aggro.content.schema.validation import validate
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Document
from aggro.content.source.yaml_reader import read_yaml
from combat.definitions import Content
from combat.encounters import RevivePlace
from combat.trees.base import TreeEvent

from . import abilities
from .abilities import BUFFS, FIELDS, SKILLS
from .dice import Dice, Record
from .promises import witness

WORLD = Path(__file__).with_name("world.yaml")
SPOTS = ((0, 0), (6, 0), (0, 14), (-18, 0), (14, 6), (40, 0))
DOORS = ("door0", "door1")

# As plain data, since what is drawn into it is on no line of the file.
_WRITTEN = orjson.loads(orjson.dumps(read_yaml(WORLD, [])))
_ENEMY_SELECTORS = ("current", "second", "random", "random_other", "farthest", "weakest")
# Beyond every shape's own size and a unit's radius.
_CLEARANCE_METRES = 1


def meddle(context: EffectContext, amount: int) -> None:
    """A game's own effect."""
    if context.target.hp_percent < 50:
        context.heal(amount)
    else:
        context.damage(amount, "pure")


_EXTENSIONS = Extensions()
_EXTENSIONS.effect(meddle)
_EXTENSIONS.effect(witness)


def compiled(sections: Record) -> Content:
    document = Document("world.yaml", cast("Any", copy.deepcopy(sections)))
    return Compiler(document, validate(document, ContentFile), _EXTENSIONS).finish()


def draw(dice: Dice) -> Record:
    sections: Record = copy.deepcopy(_WRITTEN)
    sections["rules"] = _rules(dice)
    sections["skills"] |= {id_: abilities.skill(dice) for id_ in SKILLS}
    sections["buffs"] |= {id_: abilities.buff(dice, id_) for id_ in BUFFS}
    sections["fields"] = {id_: abilities.field(dice) for id_ in FIELDS}
    sections["items"]["heart"] |= {"skills": ["tap"], "buffs": [dice.choice(BUFFS)]}
    for unit in sections["units"].values():
        _equip(dice, unit)
    _lay_out(dice, sections["zones"])
    return sections


def edited(dice: Dice, sections: Record) -> Record:
    """As a designer might between two reloads."""
    sections = copy.deepcopy(sections)
    sections["rules"]["linger_seconds"] = dice.one(0, 1, 5)
    sections["units"]["wolf"]["stats"]["max_hp"] = dice.one(100, 400, 2000)
    sections["buffs"] |= {id_: abilities.buff(dice, id_) for id_ in dice.sample(BUFFS, 3)}
    sections["fields"][dice.choice(FIELDS)] = abilities.field(dice)
    if dice.flag():
        sections["zones"] = copy.deepcopy(_WRITTEN["zones"])
        _lay_out(dice, sections["zones"])
    return sections


def _rules(dice: Dice) -> Record:
    hate = {
        "preset": dice.one("default", "trinity"),
        "table_size": dice.one(1, 2, 3, 20, 20),
        "when_full": dice.one("refuse", "replace_lowest"),
        "switch_against": dice.one("second", "current"),
        "cap": dice.one(300, 65535),
        "idle_seconds": 2,
        "return_seconds": 3,
    }
    revive = dice.keys(
        0.2,
        where=lambda: dice.choice(get_args(RevivePlace)),
        after=dice.seconds,
        percent=lambda: 30,
        during_fight=dice.flag,
    )
    timers = {"linger_seconds": dice.one(0, 1, 5), "global_cooldown": dice.one(0, 0, 0.1)}
    options = dice.keys(
        0.4,
        avoid=lambda: {"dodge": "5 + target.agility", "parry": "20 - 20 * cast.behind"},
        diminish=lambda: {
            tag: {"percents": [100, 50, 0], "reset": 2} for tag in abilities.tags(dice)
        },
    )
    return {"hate": hate, "revive": revive, **timers, **options}


# Units


def _equip(dice: Dice, unit: Record) -> None:
    unit["buffs"] = [*unit.get("buffs", ()), *dice.sample(BUFFS, dice.one(0, 0, 0, 1, 2))]
    unit["resources"] = dice.one([], ["rage"], ["rage"])
    if unit["kind"] == "player":
        unit["skills"] = [*SKILLS, *dice.sample(unit["skills"], 12)]
        return
    unit |= dice.keys(0.2, immune=lambda: abilities.tags(dice, "taunt", "interrupt", "push"))
    unit |= dice.keys(0.15, sight=lambda: "4 + target.level - 3 * cast.behind")
    unit |= dice.keys(0.15, reset=lambda: {"heal": dice.flag(), "go_home": dice.flag()})
    unit["ai"] = [*unit.get("ai", ()), *(_node(dice) for _ in range(dice.one(0, 1, 2)))]


def _node(dice: Dice) -> Record:
    moment: Record = dice.choice(
        [{"every": dice.one(0.3, 1)}, {"below": 70}, {"repeat": "forever"}]
    )
    wait = {"wait_for": dice.choice(get_args(TreeEvent))}
    deed: Record = dice.choice(
        [
            {"cast": dice.choice(SKILLS), **abilities.search(dice)},
            abilities.action(dice),
            {"fixate": dice.seconds(), "target": dice.choice(_ENEMY_SELECTORS)},
            {dice.one("close_in", "back_off"): 6},
            {"move_to": list(dice.choice(SPOTS))},
        ]
    )
    return moment | ({"sequence": [wait, {"wait": 0.2}, deed]} if "repeat" in moment else deed)


# Zones


def _lay_out(dice: Dice, zones: Record) -> None:
    field, crypt = zones["field"], zones["crypt"]
    field["view"] = dice.one(10, 20, 40)
    field["spawns"] = [each for each in field["spawns"] if "name" in each or dice.random() < 0.9]
    for zone in (field, crypt):
        if dice.flag():
            zone["terrain"] = {"walls": [_wall(dice, zone) for _ in range(dice.randint(1, 12))]}
            zone["doors"] = {id_: _wall(dice, zone) | {"open": dice.flag()} for id_ in DOORS}
        if dice.flag():
            names = [each["name"] for each in zone["spawns"] if "name" in each]
            zone["encounters"] = {"fight": _encounter(dice, zone, names)}
    if dice.random() < 0.3:
        field["portals"] = {"stairs": {"circle": [-18, 0, 2], "zone": dice.choice(list(zones))}}


def _wall(dice: Dice, zone: Record) -> Record:
    """Anywhere but on a spawn or an entry. It may well shut one in."""
    taken = [*zone["entries"].values(), *(each["at"] for each in zone["spawns"])]
    taken += [[0, 12], [6, 16], [12, 8]]
    while True:
        x, y, size = dice.randint(-20, 30), dice.randint(-12, 18), dice.one(1, 2, 3, 6)
        if all(math.dist((x, y), point) > 1.1 * size + _CLEARANCE_METRES for point in taken):
            break
    shapes: tuple[Record, ...] = (
        {"circle": [x, y, size]},
        {"rect": [x - size, y, 2 * size, 0.3]},
        {"rect": [x, y - size, 0.3, 2 * size]},
        {"polygon": [[x - size, y], [x + size, y + 0.4], [x, y - size]]},
    )
    return dice.choice(shapes) | {"blocks": dice.one("both", "both", "walk", "sight")}


def _encounter(dice: Dice, zone: Record, names: list[str]) -> Record:
    wave = {"spawn": "imp", "at": next(iter(zone["entries"].values())), "count": 2}
    ending = {"sequence": [{"wait": dice.one(1, 4)}, dice.one("win", "wipe")]}
    drawn: Record = {"ai": [{"announce": "Begin."}, wave | dice.keys(0.5, every=lambda: 2)]}
    if dice.random() < 0.25:
        drawn["ai"].append(ending)
        drawn |= {"when": "alive.hero > 0", "again": 2}
    else:
        drawn["ai"] += [ending] if dice.random() < 0.2 else []
        members = dice.sample(names, dice.randint(1, len(names)))
        drawn |= {"members": members, "share_health": dice.flag()}
    if "doors" in zone:
        drawn["ai"].append({"close": DOORS[0]})
        drawn |= {"won": [{"open": DOORS[0]}], "wiped": [{"open": DOORS[0]}]}
    return drawn
