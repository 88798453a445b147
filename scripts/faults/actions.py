"""What players, operators and faults do in a run. One that is refused is passed over."""

from collections.abc import Callable

from actors.monsters.monster import Monster
from actors.players.character import Arrival, Character
from actors.players.player import Player
from actors.units import orders
from actors.units.unit import Unit
from combat.loadout import Loadout
from net.auth.admission import Ticket, character_for, rested
from net.auth.tokens import Claims
from protocol import admin, commands

from . import content, promises
from .abilities import BUFFS, SKILLS
from .clients import Client
from .crashes import crash_after
from .stage import ENDLESS_MAIL, Stage

Action = Callable[[Stage], None]

_PLAYERS = ("ann", "bob", "cy", "dee", "eve", "flo")


# Players


def command(stage: Stage) -> None:
    dice = stage.dice
    playing = [name for name, each in stage.clients.items() if each.outbox.end_reason is None]
    player = stage.world.players.get(dice.choice(playing)) if playing else None
    if player is None:
        return join(stage)
    chosen: commands.Command
    if player.presence.state == "dead" and dice.random() < 0.5:
        chosen = commands.Revive()
    elif dice.random() < 0.7:
        skill = dice.choice(list(player.presence.type.skills.values()))
        target, at = stage.aim(player, skill)
        chosen = commands.Cast(skill=skill.id, target=target, at=at)
    elif dice.random() < 0.4:
        chosen = commands.Attack(target=stage.other(player, True), chase=dice.random() < 0.7)
    else:
        move, steer = commands.Move(to=stage.spot()), commands.Steer(direction=stage.spot())
        chosen = dice.choice([move, move, move, steer, commands.Stop(), commands.Release()])
    return stage.inputs.command(player, stage.clients[player.name].numbered(chosen))


def immediate_command(stage: Stage) -> None:
    """Its client is sent the answer at once, before the tick has ended."""
    _settle(stage)
    command(stage)
    for name, client in stage.clients.items():
        player = stage.world.players.get(name)
        if player is not None and player.outbox is client.outbox and stage.dice.flag():
            zone, tick = player.zone, stage.world.tick
            zone.interest.ration_early(player.id, zone.units, tick, stage.bytes_per_second)
            client.read(tick)


def join(stage: Stage) -> None:
    """As a new character, or as the one that was saved."""
    dice, world = stage.dice, stage.world
    name = dice.choice([each for each in _PLAYERS if each not in world.players] or _PLAYERS)
    if name in stage.store and dice.random() < 0.7:
        _enter(stage, rested(stage.store[name], stage.now))
    else:
        loadout = Loadout(dice.one("hero", "hero", "priest", "rival"), party=dice.one(None, "1"))
        _enter(stage, Character(name, loadout, zone=stage.zone()))


def _enter(stage: Stage, character: Character) -> Player:
    client = Client()
    player = stage.inputs.enter(Arrival(character), client.outbox)
    stage.clients[character.name] = client
    return player


def disconnect(stage: Stage) -> None:
    if stage.clients:
        stage.drop(stage.dice.choice(list(stage.clients)))


def take_over(stage: Stage) -> None:
    """Of a player who is connected, or who lingers."""
    player = stage.anyone(Player)
    client = stage.clients[player.name] = Client()
    stage.inputs.resume(player.id, client.outbox)


def hand_off(stage: Stage) -> None:
    """As to another worker. The player comes back at its next join."""
    stage.inputs.depart(stage.anyone(Player).id, stage.zone(), stage.spot())


def come_straight_back(stage: Stage) -> None:
    """By a logout or a hand-off, neither of which may bring a timer forward."""
    _settle(stage)
    player, handed_off = stage.anyone(Player), stage.dice.flag()
    name, before = player.name, promises.timers(player)
    if handed_off:
        stage.inputs.depart(player.id, player.zone.id, player.presence.at)
    else:
        stage.inputs.dismiss(player.id, "logout")
    stage.settle()
    saved, ticket = stage.store[name], Ticket(Claims(sub=name), "token")
    signed_in = character_for(ticket, saved, stage.world.content, stage.now)
    # Before its mail, in which an aura or a passive may give it some fair gain.
    stage.world.messages_per_tick = 0
    player = _enter(stage, rested(saved, stage.now) if handed_off else signed_in)
    promises.check_no_timer_came_forward(player, before)


# Operators


def monster_casts(stage: Stage) -> None:
    monster = stage.anyone(Monster)
    skill = stage.dice.choice(list(stage.world.content.skills.values()))
    stage.world.tell(monster.id, orders.CastAny(skill, *stage.aim(monster, skill)))


def backend_request(stage: Stage) -> None:
    dice, name, key = stage.dice, _label(stage, Unit), stage.dice.one(None, None, "a", "b")
    aim = dice.choice([{}, {"at": stage.spot()}, {"target": stage.anyone(Unit).name}])
    stage.inputs.admin(
        dice.one(
            admin.Cast(name=name, skill=dice.choice(SKILLS), key=key, **aim),  # type: ignore[arg-type]
            admin.Buff(name=name, buff=dice.choice(BUFFS), key=key),
            admin.Unbuff(name=name, buff=dice.choice(BUFFS), key=key),
            admin.Revive(name=name, percent=dice.one(1, 100), key=key),
        )
    )


def set_loadout(stage: Stage) -> None:
    dice = stage.dice
    items = tuple(dice.sample(["shield", "heart"], dice.randrange(3)))
    name, level, party = stage.anyone(Player).name, dice.randint(1, 20), dice.one(None, "1", "2")
    stage.inputs.admin(admin.SetCharacter(name=name, level=level, equipment=items, party=party))


def kick(stage: Stage) -> None:
    stage.inputs.dismiss(stage.anyone(Player).id, "kicked")


def teleport(stage: Stage) -> None:
    zone = stage.world.open_zone(stage.zone())
    stage.world.tell(stage.anyone(Unit).id, orders.Relocate(zone.id, stage.spot()))


def kill(stage: Stage) -> None:
    stage.inputs.admin(admin.Kill(name=_label(stage, Unit)))


def reset(stage: Stage) -> None:
    stage.inputs.admin(admin.Reset(name=_label(stage, Monster)))


def work_a_door(stage: Stage) -> None:
    door, zone = stage.dice.choice(content.DOORS), stage.zone()
    stage.inputs.admin(stage.dice.one(admin.Open, admin.Close)(door=door, zone=zone))


def set_hate(stage: Stage) -> None:
    monster, value = stage.anyone(Monster), stage.dice.one(0, 1, 299, 300)
    stage.world.tell(monster.id, orders.SetHate(stage.other(monster, True), value))


def _label(stage: Stage, kind: type[Unit]) -> str:
    return stage.world.label(stage.anyone(kind))


def reload(stage: Stage) -> None:
    sections = content.edited(stage.dice, stage.sections)
    stage.inputs.reload(content.compiled(sections), "")
    stage.sections = sections


def reload_unchanged(stage: Stage) -> None:
    if stage.world.crashes:
        # A reload mends a unit whose change of definition was cut short.
        stage.inputs.reload(content.compiled(stage.sections), "")
    _settle(stage)
    if promises.somebody_is_about_to_look_round(stage.world):
        return
    before = promises.observable(stage.world)
    # It also brings back monsters that were removed, or were taken to another zone.
    changes = stage.inputs.reload(content.compiled(stage.sections), "")
    stage.settle()
    if not changes.added and not changes.removed:
        promises.check_unchanged(stage.world, before)


def _settle(stage: Stage) -> None:
    stage.world.messages_per_tick = ENDLESS_MAIL
    stage.settle()


# Faults


def crash(stage: Stage) -> None:
    world = stage.world
    before, world.messages_per_tick = world.crashes, 5000
    with crash_after(stage.dice.randrange(stage.dice.one(10, 100, 400)), world):
        world.runtime.run(20)
        if world.crashes == before:
            stage.advance()


def restore(stage: Stage) -> None:
    stage.go_on_from_a_checkpoint()


# How often each is chosen. A run has all of the first, and of the others a mix of its own.
ALWAYS: dict[Action, float] = {command: 55, monster_casts: 8, join: 4}
SOMETIMES: dict[Action, float] = {
    immediate_command: 3,
    disconnect: 2,
    take_over: 2,
    hand_off: 0.5,
    come_straight_back: 1,
    backend_request: 4,
    set_loadout: 0.5,
    kick: 0.5,
    teleport: 4,
    kill: 2,
    reset: 1,
    work_a_door: 2,
    set_hate: 2,
    reload: 0.1,
    reload_unchanged: 0.15,
    crash: 3,
    restore: 0.15,
}
