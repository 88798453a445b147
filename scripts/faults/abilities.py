"""Draws skills, buffs and fields, so that every effect, control and trigger meets every other.

Whatever the content format gains must be drawn here; a test names the keys that never are.
"""

from collections.abc import Callable
from typing import get_args

from combat.definitions import Targets, TriggerEvent
from combat.modifiers import Stacking
from combat.space.areas import Affects
from combat.states import Control, ListedState

from .dice import Dice, Record

# Few, so that they meet often.
SKILLS = tuple(f"skill{number}" for number in range(12))
BUFFS = tuple(f"buff{number}" for number in range(10))
FIELDS = tuple(f"field{number}" for number in range(3))
# An aura may not give a buff that has an aura or a faction.
_AURAS_GIVE = BUFFS[:6]

_TAGS = ("poison", "curse", *get_args(Control), *get_args(ListedState))
_SCHOOLS = ("physical", "magic", "pure", "fire")
_STATS = ("max_hp", "max_mana", "move_speed", "attack", "attack_interval", "attack_range")
_RATES = ("armor", "crit_chance", "block_chance", "lifesteal", "hp_regen", "agility")
_PASSING = ("damage_dealt", "damage_taken", "mana_cost", "stun_duration", "slow_duration")


# Formulas


def _amount(dice: Dice) -> object:
    return dice.one(
        *(0, 5, 20, 60, "random(1, 40)", "0.3 * target.max_hp", "target.hp", "target.hate / 9"),
        *("caster.attack * cast.hits", "caster.rage - 20", "cast.distance + 30 * cast.behind"),
        f"10 * my_stacks.{dice.choice(BUFFS)} + caster.attack.bonus",
    )


def _condition(dice: Dice) -> str:
    return dice.one(
        *("target.hp_percent < 70", "target.is_player", "not target.is_tanking", "caster.rage > 9"),
        f"not {dice.one('buffs', 'target_buffs')}.{dice.choice(BUFFS)}",
    )


def _duration(dice: Dice) -> object:
    return dice.one("2 * target.hp_percent / 100", *(dice.seconds(),) * 5)


def search(dice: Dice) -> Record:
    return dice.keys(
        0.12,
        where=lambda: dice.one("target.hp_percent < 100", "cast.distance > 2"),
        best=lambda: dice.one("-target.hp", "target.hate", "random(0, 1)"),
    )


def tags(dice: Dice, *more: str) -> list[str]:
    return dice.sample((*_TAGS, *more), dice.randint(1, 3))


# Effects, each with its weight

_EFFECTS: tuple[tuple[float, Callable[[Dice], Record]], ...] = (
    (7, lambda d: {"damage": _amount(d), "school": d.choice(_SCHOOLS), **_on(d)}),
    (2, lambda d: {"heal": _amount(d), **_on(d)}),
    (9, lambda d: {"buff": d.choice(BUFFS), **_on(d)}),
    (1, lambda d: {"dispel": tags(d), **d.keys(0.5, count=lambda: 1), **_on(d)}),
    (1, lambda d: {"interrupt": True}),
    (3, lambda d: _adjust(d) | _on(d)),
    (1, lambda d: {"reduce_hate": _amount(d), **_on(d)}),
    (1, lambda d: {"taunt": _duration(d)}),
    (1, lambda d: {"furious_taunt": True}),
    (2, lambda d: {d.one("push", "pull"): d.one(3, 15), **d.keys(0.5, speed=lambda: 8)}),
    (1.5, lambda d: {"field": d.choice(FIELDS), **_on(d)}),
    (0.5, lambda d: {"drop_hate": True}),
    (0.5, lambda d: {"call_help": 20}),
    (0.5, lambda d: {"rally": True}),
    (1, lambda d: {"fixate": d.seconds()}),
    (1, lambda d: {"dash": d.one(5, 25)}),
    (1, lambda d: {"blink": d.one(4, 30)}),
    (0.7, lambda d: _summon(d)),
    (2, lambda d: {"effects": effects(d, 2), **d.keys(0.7, area=lambda: area(d)), **_on(d)}),
    (0.5, lambda d: {"custom": "meddle", "with": {"amount": d.one(5, 50)}, **_on(d)}),
)


def effects(dice: Dice, most: int = 3) -> list[Record]:
    weights, draws = zip(*_EFFECTS, strict=True)
    return [
        draw(dice) | dice.keys(0.1, if_=lambda: _condition(dice), chance=lambda: 60)
        for draw in dice.choices(draws, weights, k=dice.randint(1, most))
    ]


def _on(dice: Dice) -> Record:
    return dice.keys(0.25, on=lambda: dice.one("caster", "caster", "target"))


def _adjust(dice: Dice) -> Record:
    timer, stacks = f"cooldown.{dice.choice(SKILLS)}", f"stacks.{dice.choice(BUFFS)}"
    what = dice.one("mana", "rage", "hate", "cooldowns", timer, stacks)
    changes: tuple[Record, ...] = (
        {"add": dice.one(-30, -1, 1, 30)},
        {"percent": dice.one(-100, -50, 100)},
        {"set": dice.one(0, 2)},
    )
    return {"adjust": what, **dice.choice(changes)}


def _summon(dice: Dice) -> Record:
    options = dice.keys(0.5, count=lambda: 2, pet=dice.flag)
    return {"summon": dice.one("hound", "imp"), "duration": dice.one(0.5, 3), **options}


def area(dice: Dice, *, chains: bool = True) -> Record:
    aimed = dice.keys(0.2, inner=lambda: 2, turn=lambda: dice.one(90, 180))
    shapes: list[Record] = [
        {"circle": dice.one(3, 10), **dice.keys(0.2, inner=lambda: 2)},
        {"cone": 15, "angle": dice.one(60, 360), **aimed},
        {"line": 25, "width": 5, **aimed},
    ]
    options = dice.keys(
        0.25,
        affects=lambda: dice.choice(get_args(Affects)),
        max_targets=lambda: 2,
        falloff=lambda: 50,
        ignores_walls=dice.flag,
    )
    return dice.choice(shapes + [{"chain": 8}] * chains) | options | search(dice)


# Skills


def skill(dice: Dice) -> Record:
    targets = dice.one("enemy", "enemy", "enemy", *get_args(Targets))
    drawn: Record = {"targets": targets, "effects": effects(dice)}
    drawn |= dice.keys(
        0.25,
        range=lambda: dice.one(4, 15),
        cooldown=lambda: _duration(dice),
        global_cooldown=dice.flag,
        cost=lambda: dice.one(10, 80, {"rage": 20}, {"mana": 5, "rage": "caster.rage"}),
        hate=lambda: dice.one(10, 200),
        area=lambda: area(dice),
        speed=lambda: dice.one(10, 40),
        stages=lambda: dice.some(lambda: _stage(dice), 3),
    )
    drawn |= dice.keys(0.3, **{dice.one("cast_time", "charge"): lambda: dice.one(0.1, 0.4)})
    drawn |= dice.keys(
        0.12,
        channel=lambda: {"duration": 0.6, "period": dice.one(0.1, 0.3)},
        requires=lambda: _condition(dice),
    )
    if dice.random() < 0.2:
        shared = dice.keys(0.5, cooldown_group=lambda: "shared")
        drawn |= {"cooldown": 2, "charges": 2, **shared}
    if targets in ("enemy", "ground"):
        drawn |= dice.keys(0.2, aim=lambda: dice.one("fixed", "follow"))
    if targets == "ground" or drawn.get("aim") == "fixed":
        drawn["area"] = area(dice)
    elif targets == "dead_ally":
        drawn["effects"].insert(dice.one(0, 1), {"resurrect": dice.one(1, 100)})
    elif targets == "ally" and dice.flag():
        drawn["effects"].append({"redirect_hate": dice.one(50, 100), "duration": 2})
    return drawn


def _stage(dice: Dice) -> Record:
    return {"wait": dice.one(0.05, 0.3)} if dice.random() < 0.3 else action(dice)


def action(dice: Dice) -> Record:
    """A tree's or a stage's `effects`. The first of them fails the run if its caster is stunned."""
    return {"effects": [{"custom": "witness", "on": "caster"}, *effects(dice, 2)]} | dice.keys(
        0.25,
        target=lambda: dice.one("self", "nearest", "random"),
        area=lambda: area(dice),
    )


# Buffs


def buff(dice: Dice, id_: str) -> Record:
    drawn = dice.keys(0.85, duration=lambda: _duration(dice)) | dice.keys(
        0.22,
        max_stacks=lambda: dice.one(2, 5),
        modifiers=lambda: dice.some(lambda: _modifier(dice), 2),
        control=lambda: dice.choice(get_args(Control)),
        states=lambda: dice.sample(get_args(ListedState), dice.one(1, 1, 2)),
        tags=lambda: dice.sample(["poison", "curse"], 1),
    )
    drawn |= dice.keys(
        0.1,
        hidden=lambda: True,
        shield=lambda: dice.one(10, "caster.max_hp / 5"),
        reflect_percent=lambda: dice.one(30, 200),
        extra_damage_percent=lambda: 50,
        immune=lambda: tags(dice, "taunt", "interrupt", "push"),
        ends_on=lambda: dice.sample(["attack", "hurt"], dice.one(1, 2)),
        keeps=lambda: dice.sample(["death", "logout"], dice.one(1, 2)),
    )
    if id_ not in _AURAS_GIVE:
        drawn |= dice.keys(0.4, aura=lambda: _aura(dice))
        drawn |= dice.keys(0.15, faction=lambda: dice.one("heroes", "rivals", "beasts"))
    drawn |= dice.keys(0.5, triggers=lambda: dice.some(lambda: _trigger(dice), 2))
    return drawn | _periodic(dice, 0.3)


def _periodic(dice: Dice, chance: float) -> Record:
    if dice.random() >= chance:
        return {}
    return {"period": dice.one(0.2, 0.33, 1), "effects": effects(dice, 2)}


def _modifier(dice: Dice) -> Record:
    to = dice.choice((*_STATS, *_RATES, *_PASSING))
    if to in _RATES:
        drawn = {"to": to, "add": dice.one(-20, 40, "caster.attack")}
    else:
        drawn = {"to": to, "percent": dice.one(-100, -50, 60)}
    drawn |= dice.keys(0.3, stacking=lambda: dice.choice(get_args(Stacking)))
    return drawn | dice.keys(0.5 * to.startswith("damage"), school=lambda: dice.choice(_SCHOOLS))


def _aura(dice: Dice) -> Record:
    reach = {"radius": dice.one(5, 14), "affects": dice.choice(get_args(Affects))}
    return {"buff": dice.choice(_AURAS_GIVE), **reach, **dice.keys(0.3, ignores_walls=dice.flag)}


def _trigger(dice: Dice) -> Record:
    on = dice.choice(get_args(TriggerEvent))
    drawn = {"on": on, "effects": effects(dice, 2)} | dice.keys(
        0.2,
        at=lambda: dice.one("self", "other"),
        if_=lambda: dice.one("event.amount > 9", "event.swing or event.critical", _condition(dice)),
        uses=lambda: dice.one(1, 3),
        chance=lambda: 50,
        cooldown=dice.seconds,
        area=lambda: area(dice),
    )
    drawn |= dice.keys(0.1, skill=lambda: dice.choice(SKILLS))
    return drawn | dice.keys(0.4 * on.startswith("ally_"), at=lambda: "ally", range=lambda: 10)


# Fields


def field(dice: Dice) -> Record:
    drawn: Record = {"area": area(dice, chains=False)}
    drawn |= (
        {"speed": dice.one(8, 40), "range": 20} if dice.flag() else {"duration": _duration(dice)}
    )
    if dice.random() < 0.6:
        drawn |= {"on_enter": effects(dice, 2), **dice.keys(0.5, hits=lambda: dice.one(1, 2))}
    return drawn | _periodic(dice, 0.6)
