"""What must hold wherever two features meet, whatever the content."""

from collections.abc import Mapping

from actors.monsters.monster import Monster
from actors.players.player import Player
from actors.units.unit import Unit
from actors.world.checksum import checksum
from actors.world.world import World
from aggro import EffectContext
from combat.definitions import Aura
from combat.relations import AFFECTED, ENEMIES, relation

Timers = dict[tuple[object, ...], float]


def check_settled(world: World) -> None:
    """Once the mailboxes are empty."""
    for unit in world.units.values():
        me = unit.presence
        assert unit.zone.ground.is_free(me.at), f"{unit.name} is in a wall, at {me.at}"
        _check_enemies(unit, world)
        _check_auras(unit, world)
        if _is_stunned(unit):
            assert unit.casting.current is None, f"{unit.name} casts while stunned"
            walks = me.walk is not None and unit.movement.mode != "forced"
            assert not walks, f"{unit.name} walks while stunned"


def _check_enemies(unit: Unit, world: World) -> None:
    for hated in unit.table.entries if isinstance(unit, Monster) else ():
        other = world.units[hated]
        stance = relation(unit.presence, other.presence)
        assert stance in ENEMIES, f"{unit.name} hates its {stance} {other.name}"


# An aura's buff matches the geometry


def _check_auras(unit: Unit, world: World) -> None:
    owners = (world.units[id_] for id_ in unit.zone.units)
    auras = ((owner, each.buff.aura) for owner in owners for each in owner.vitals.buffs)
    reaching = [(owner, aura) for owner, aura in auras if aura and _reaches(owner, aura, unit)]
    held = {(each.buff.id, each.source.id): each for each in unit.vitals.buffs}
    for owner, aura in reaching:
        buff = aura.gives.definition
        if not _keeps_out(unit, aura):
            assert (buff.id, owner.id) in held, f"{unit.name} lacks {owner.name}'s aura {buff.id}"
    given = {(aura.gives.buff, owner.id) for owner, aura in reaching}
    for key, active in held.items():
        assert key in given or not active.from_aura, f"{unit.name} has {key} outside its aura"


def _reaches(owner: Unit, aura: Aura, unit: Unit) -> bool:
    one, other = owner.presence, unit.presence
    seen = aura.ignores_walls or unit.zone.ground.sees(one.at, other.at)
    inside = owner is unit or (one.near(other, aura.radius) and seen)
    affected = relation(one, other) in AFFECTED[aura.affects]
    return inside and affected and one.in_play and other.in_play


def _keeps_out(unit: Unit, aura: Aura) -> bool:
    tags, groups = aura.gives.definition.tags, unit.vitals.sheet.groups
    if any(groups.apply(f"{each}_duration", 1) <= 0 for each in tags & {"stun", "slow"}):
        return True
    return bool(unit.presence.type.immune & tags) or any(
        each.buff.immune & tags for each in unit.vitals.buffs
    )


# A stunned unit does nothing


def _is_stunned(unit: Unit) -> bool:
    return any(each.buff.control == "stun" for each in unit.vitals.buffs)


def check_event(world: World, event: Mapping[str, object]) -> None:
    """For each line of the trace."""
    if event["ev"] in ("swing", "cast", "move") and not event.get("forced"):
        unit = world.units[world.trace.subjects[0] or 0]
        assert not _is_stunned(unit), f"{unit.name} is stunned, and yet: {event}"


def witness(context: EffectContext) -> None:
    """An effect on the caster, which comes first in each drawn tree node and stage."""
    unit = context._unit
    assert not _is_stunned(unit), f"a tree of {unit.name} runs effects while it is stunned"


# Logging out and in never brings a timer forward


def timers(player: Player) -> Timers:
    """The tick at which each thing that the player waits for will come."""
    found: Timers = {("swing",): player.auto_attack.next_swing}

    def note(tick: float, *what: object) -> None:
        found[what] = max(tick, found.get(what, 0))

    for timer, ticks in player.casting.cooldowns.timers.items():
        for charge, tick in enumerate(reversed(ticks)):
            note(tick, "cooldown", timer, charge)
    for (buff, index), tick in player.vitals.triggers_wait.items():
        note(tick, "trigger", buff, index)
    for each in player.vitals.buffs:
        for index, tick in each.ready_ticks.items():
            note(tick, "trigger", each.buff.id, index)
        if each.hostile and not each.from_aura:
            note(each.end, "end of the debuff", each.buff.id)
    if player.presence.state == "dead":
        note(player.revive_tick, "revive")
    return found


def check_no_timer_came_forward(player: Player, before: Timers) -> None:
    now, after = player.runtime.tick, timers(player)
    for what, tick in before.items():
        tick_now = max(now, after.get(what, now))
        assert tick_now >= tick - 1e-6, f"{player.name}'s {what} came at {tick_now}, not {tick}"


# A reload of the same files changes nothing


def somebody_is_about_to_look_round(world: World) -> bool:
    """As a monster does on the tick after its fight. A reload may have it do so a tick sooner."""
    return any(name == "look" for _, name in world.runtime.alarms.get(world.tick + 1, ()))


def observable(world: World) -> dict[object, object]:
    """The checksum, and the timers and shields that it leaves out."""
    state: dict[object, object] = {}
    for unit in world.units.values():
        state[unit.name, unit.id, "cooldowns"] = unit.casting.cooldowns.in_progress()
        state[unit.name, unit.id, "walk"] = unit.presence.walk, unit.ai.doing()
        for each in unit.vitals.buffs:
            figures = each.stacks, each.shield, each.end, each.next_period, dict(each.ready_ticks)
            state[unit.name, unit.id, each.buff.id, each.source.id] = figures
    return state | {"checksum": checksum(world)}


def check_unchanged(world: World, before: dict[object, object]) -> None:
    after = observable(world)
    for what in (*before, *after):
        old, new = before.get(what), after.get(what)
        assert old == new, f"a reload of the same files changed {what} from {old} to {new}"
