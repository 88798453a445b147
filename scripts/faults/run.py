"""One seed's run: volleys of actions with only some of the mail handled between them."""

import contextlib
import copy
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import TypeVar

from actors.units import orders
from actors.units.character import Arrival, Character
from actors.units.kill_credit import Kill
from actors.units.monster import Monster
from actors.units.player import Player
from actors.units.unit import Unit
from actors.world.inputs import Inputs
from actors.world.world import World
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.world import Compiler
from aggro.content.schema.validation import validate
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Document
from aggro.content.source.yaml_reader import read_yaml
from combat.definitions import Content, Skill
from combat.loadout import Loadout
from combat.space.geometry import Point
from combat.ticks import to_ticks
from protocol import commands
from protocol.errors import Refusal

from .clients import Client
from .crashes import InjectedCrash, crash_after
from .invariants import check_bounds, check_settled
from .leaks import check_nothing_is_kept, check_registers

U = TypeVar("U", bound=Unit)

ACTIONS_PER_RUN = 2000
WORLD = Path(__file__).with_name("world.yaml")

_SECTIONS = read_yaml(WORLD, [])
_PLAYERS = ("ann", "bob", "cy", "dee", "eve", "flo")
_SPOTS = ((0, 0), (6, 0), (0, 14), (-18, 0), (14, 6), (40, 0))
_ZONES = ("field",) * 9 + ("cave", "crypt:1", "crypt:2")
_ENDLESS_MAIL = 100_000
_PEACE_SECONDS = 20


class Run:
    def __init__(self, seed: int, *, crashes: bool = True) -> None:
        self.counts: Counter[str] = Counter()
        self.kills = 0
        self._rng = rng = Random(seed)
        self._hate = {
            "preset": rng.choice(["default", "trinity"]),
            "table_size": rng.choice([1, 2, 3, 20]),
            "when_full": rng.choice(["refuse", "replace_lowest"]),
            "switch_against": rng.choice(["second", "current"]),
            "cap": rng.choice([300, 65535]),
            "idle_seconds": 2,
            "return_seconds": 3,
        }
        self.world = World(self._content(), seed, shuffle=Random(rng.random()))
        self._bytes_per_second = rng.choice([3000, 30_000, 10**9])
        self._inputs = Inputs(self.world)
        self._clients: dict[str, Client] = {}
        self._saved: dict[str, Character] = {}
        self.world.departure_listeners.append(self._save)
        self.world.kill_listeners.append(self._check_kill)
        weights: dict[Callable[[], None], float] = {
            self._command: 55,
            self._monster_casts: 8,
            self._join: 4,
            self._disconnect: 2,
            self._take_over: 2,
            self._hand_off: 0.5,
            self._set_loadout: 0.5,
            self._kick: 0.5,
            self._teleport: 4,
            self._kill: 2,
            self._reset: 1,
            self._set_hate: 2,
            self._reload: 0.1,
            self._crash: 3 * crashes,
        }
        # Some runs lack some actions, so that what those would cut short can go on for longer.
        for action in list(weights)[3:]:
            weights[action] *= rng.choice([0, 0.3, 1, 2])
        self._actions, self._weights = list(weights), list(weights.values())

    def play(self, actions: int = ACTIONS_PER_RUN) -> None:
        """Raises AssertionError, or whatever else the world raised, at the first thing amiss."""
        with raising_what_is_logged() as check_log:
            self.world.populate()
            while actions > 0:
                # An input is followed by as much mail as the tick's budget allows: mostly none.
                self.world.messages_per_tick = self._rng.choice([0, 0, 0, 5000])
                size = min(actions, self._rng.randint(1, 6))
                for action in self._rng.choices(self._actions, self._weights, k=size):
                    self.counts[action.__name__.lstrip("_")] += 1
                    with contextlib.suppress(Refusal):
                        action()
                actions -= size
                self._let_things_happen()
                check_log()
            self._wind_down()

    def _content(self) -> Content:
        """Each call may differ, as a designer's edits would."""
        rng, sections = self._rng, copy.deepcopy(_SECTIONS)
        rules = {"hate": self._hate, "linger_seconds": rng.choice([0, 1, 5])}
        sections["units"]["wolf"]["stats"]["max_hp"] = rng.choice([100, 400, 2000])
        field = sections["zones"]["field"]
        field["view"] = rng.choice([10, 20, 40])
        field["spawns"] = [spawn for spawn in field["spawns"] if rng.random() < 0.9]
        sections["rules"] = rules
        document = Document("world.yaml", sections)
        return Compiler(document, validate(document, ContentFile), Extensions()).finish()

    # Time and mail

    def _let_things_happen(self) -> None:
        world, rng = self.world, self._rng
        world.runtime.run(rng.randrange(25))
        check_bounds(world)
        if rng.random() < 0.3:
            # With a small budget, mail stays in flight from one tick to the next.
            world.messages_per_tick = rng.choice([5, 50, 5000, 5000])
            for _ in range(rng.choice([1, 1, 1, 2, 10])):
                world.advance()
            check_bounds(world)
        if rng.random() < 0.25:
            self._settle()

    def _settle(self) -> None:
        world = self.world
        assert world.runtime.run(_ENDLESS_MAIL) < _ENDLESS_MAIL, "the mail does not come to an end"
        check_settled(world)
        check_registers(world)
        for zone in world.zones.values():
            zone.end_tick(world.tick, self._bytes_per_second)
        for name, client in list(self._clients.items()):
            client.read(world.tick)
            if client.outbox.end_reason is None:
                client.check_against(world.players[name])
            else:
                del self._clients[name]

    def _wind_down(self) -> None:
        """Once nothing provokes anybody, every fight has to end by the rules' own timers."""
        world = self.world
        world.messages_per_tick = _ENDLESS_MAIL
        self._settle()
        for name in list(self._clients):
            self._drop(name)
        meek = orders.GiveBuff(world.content.buffs["meek", 1])
        for _ in range(to_ticks(_PEACE_SECONDS)):
            for unit in world.units.values():
                unit.zone.sight.remove_observer(unit.presence)
                if unit.presence.state == "combat" and "meek" not in unit.vitals.buffs.stacks():
                    world.tell(unit.id, meek)
            world.advance()
        self._settle()
        for unit in world.units.values():
            assert isinstance(unit, Monster), f"{unit.name} has not logged out"
            assert unit.presence.state == "idle", f"{unit.name} is still {unit.presence.state}"
            assert "sick" not in unit.vitals.buffs.stacks(), (
                f"{unit.name} is in an aura that is over"
            )
        assert not any(zone.plan.instanced for zone in world.zones.values()), "an instance is open"
        check_nothing_is_kept(world)

    # Players

    def _join(self) -> None:
        """As a new character, or as the one that was saved."""
        rng, world = self._rng, self.world
        name = rng.choice([each for each in _PLAYERS if each not in world.players] or _PLAYERS)
        character = self._saved.get(name)
        if character is None or rng.random() < 0.3:
            loadout = Loadout(rng.choice(["hero", "hero", "priest", "rival"]))
            character = Character(name, loadout, zone=self._zone())
        client = Client()
        self._inputs.enter(Arrival(character), client.outbox)
        self._clients[name] = client

    def _save(self, character: Character, reason: str) -> None:
        assert 0 <= character.health <= 1 and 0 <= character.mana <= 1, character
        self._saved[character.name] = character

    def _check_kill(self, kill: Kill) -> None:
        self.kills += 1
        assert all(each["damage"] >= 0 for each in kill["contributors"]), kill

    def _take_over(self) -> None:
        """Of a player who is connected, or who lingers."""
        player = self._anyone(Player)
        client = self._clients[player.name] = Client()
        self._inputs.resume(player.id, client.outbox)

    def _hand_off(self) -> None:
        """As to another worker. The player comes back, with its buffs, at its next join."""
        self._inputs.depart(self._anyone(Player).id, self._zone(), self._spot())

    def _disconnect(self) -> None:
        if self._clients:
            self._drop(self._rng.choice(list(self._clients)))

    def _drop(self, name: str) -> None:
        if self._clients.pop(name).outbox.end_reason is None and name in self.world.players:
            self._inputs.disconnect(self.world.players[name].id)

    def _command(self) -> None:
        rng = self._rng
        playing = [name for name, each in self._clients.items() if each.outbox.end_reason is None]
        player = self.world.players.get(rng.choice(playing)) if playing else None
        if player is None:
            return self._join()
        command: commands.Command
        if player.presence.state == "dead" and rng.random() < 0.3:
            command = commands.Revive()
        elif rng.random() < 0.7:
            skill = rng.choice(list(player.presence.type.skills.values()))
            target, at = self._aim(player, skill)
            command = commands.Cast(skill=skill.id, target=target, at=at)
        elif rng.random() < 0.4:
            command = commands.Attack(target=self._other(player, True), chase=rng.random() < 0.7)
        else:
            move, steer = commands.Move(to=self._spot()), commands.Steer(direction=self._spot())
            command = rng.choice([move, move, move, steer, commands.Stop(), commands.Release()])
        return self._inputs.command(player, self._clients[player.name].numbered(command))

    # Operators and faults

    def _monster_casts(self) -> None:
        monster = self._anyone(Monster)
        skill = self._rng.choice(list(self.world.content.skills.values()))
        self.world.tell(monster.id, orders.CastAny(skill, *self._aim(monster, skill)))

    def _kick(self) -> None:
        self._inputs.dismiss(self._anyone(Player).id, "kicked")

    def _set_loadout(self) -> None:
        player, rng = self._anyone(Player), self._rng
        items = tuple(rng.sample(["shield", "heart"], rng.randrange(3)))
        loadout = Loadout(player.loadout.unit, rng.randint(1, 20), items)
        self.world.tell(player.id, orders.Refit(loadout))

    def _teleport(self) -> None:
        zone = self.world.open_zone(self._zone())
        self.world.tell(self._anyone(Unit).id, orders.Relocate(zone.id, self._spot()))

    def _kill(self) -> None:
        self.world.tell(self._anyone(Unit).id, orders.Kill())

    def _reset(self) -> None:
        self.world.tell(self._anyone(Monster).id, orders.Reset())

    def _set_hate(self) -> None:
        monster, value = self._anyone(Monster), self._rng.choice([0, 1, 299, 300])
        self.world.tell(monster.id, orders.SetHate(self._other(monster, True), value))

    def _reload(self) -> None:
        self._inputs.reload(self._content(), "")

    def _crash(self) -> None:
        world = self.world
        before, world.messages_per_tick = world.crashes, 5000
        with crash_after(self._rng.randrange(self._rng.choice([10, 100, 400])), world):
            world.runtime.run(20)
            if world.crashes == before:
                world.advance()

    # Choices

    def _anyone(self, kind: type[U]) -> U:
        units = [unit for unit in self.world.units.values() if isinstance(unit, kind)]
        if not units:
            raise Refusal("unknown_target", "there is nobody")
        return self._rng.choice(units)

    def _other(self, unit: Unit, hostile: bool) -> int:
        """Mostly a fitting target; sometimes anybody at all, or nobody."""
        enemies = unit.presence.type.enemies
        fitting = [
            id_
            for id_, each in unit.zone.units.items()
            if (each.type.faction in enemies) == hostile
        ]
        if fitting and self._rng.random() < 0.95:
            return self._rng.choice(fitting)
        return self._rng.randrange(max(self.world.units) + 2)

    def _aim(self, caster: Unit, skill: Skill) -> tuple[int | None, Point | None]:
        if skill.targets == "ground":
            return None, self._spot()
        if skill.targets == "self":
            return None, None
        return self._other(caster, skill.targets == "enemy"), None

    def _zone(self) -> str:
        return self._rng.choice(_ZONES)

    def _spot(self) -> Point:
        return self._rng.choice(_SPOTS)


@contextlib.contextmanager
def raising_what_is_logged() -> Iterator[Callable[[], None]]:
    """The server logs what goes wrong, and goes on. This raises it at the end, or when called."""
    errors: list[BaseException] = []

    def note(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error is not None and not isinstance(error, InjectedCrash):
            errors.append(error)
        return False

    def check() -> None:
        if errors:
            raise errors[0]

    loggers = [logging.getLogger(name) for name in ("aggro.actors", "aggro.server")]
    for logger in loggers:
        logger.addFilter(note)
    try:
        yield check
    finally:
        for logger in loggers:
            logger.removeFilter(note)
        # Also in place of another failure, of which it may well be the cause.
        check()
