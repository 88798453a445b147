"""What a run's actions act on: the world, its clients and its store, and the choices among them."""

from random import Random
from typing import TypeVar

from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from actors.players.character import Character
from actors.units import orders
from actors.units.kill_credit import Kill
from actors.units.unit import Unit
from actors.world.inputs import Inputs
from actors.world.world import World
from actors.zone.outbox import Outbox
from combat.definitions import Skill
from combat.space.geometry import Point
from combat.ticks import to_seconds
from net.auth.admission import Saved
from protocol.errors import Refusal

from . import content, promises
from .clients import Client
from .dice import Dice
from .invariants import check_settled
from .leaks import check_registers

U = TypeVar("U", bound=Unit)

ENDLESS_MAIL = 100_000

_MOST_SUMMONS = 12
_ZONES = ("field",) * 9 + ("cave", "crypt:1", "crypt:2")


class Stage:
    def __init__(self, seed: int) -> None:
        self.dice = dice = Dice(seed)
        self.sections = content.draw(dice)
        self.world = World(content.compiled(self.sections), seed, shuffle=Random(dice.random()))
        self.clients: dict[str, Client] = {}
        self.store: dict[str, Saved] = {}
        self.kills = 0
        self.bytes_per_second = dice.one(3000, 30_000, 10**9)
        self._listen()

    def _listen(self) -> None:
        self.inputs = Inputs(self.world)
        self.world.departure_listeners.append(self._save)
        self.world.kill_listeners.append(self._check_kill)
        self.world.trace.listeners.append(self._check_event)

    @property
    def now(self) -> float:
        """The wall clock, by which a character rests."""
        return to_seconds(self.world.tick)

    def _save(self, character: Character, reason: str) -> None:
        assert 0 <= character.health <= 1 and 0 <= character.mana <= 1, character
        self.store[character.name] = Saved(character, self.now)

    def _check_kill(self, kill: Kill) -> None:
        self.kills += 1
        assert all(each["damage"] >= 0 for each in kill["contributors"]), kill

    def _check_event(self, event: dict[str, object]) -> None:
        promises.check_event(self.world, event)

    def settle(self) -> None:
        """Handle all the mail, and check all that must then hold."""
        world = self.world
        for _ in range(ENDLESS_MAIL // 1000):
            if world.runtime.run(1000):
                self._thin_out()
        assert not world.runtime.queue, "the mail does not come to an end"
        check_settled(world)
        check_registers(world)
        promises.check_settled(world)
        self._send_frames()
        for name, client in list(self.clients.items()):
            if client.outbox.end_reason is None:
                client.check_against(world.players[name])
            else:
                del self.clients[name]

    def advance(self) -> None:
        self._send_frames()
        self.world.advance()
        self._thin_out()

    def _send_frames(self) -> None:
        for zone in self.world.zones.values():
            zone.end_tick(self.world.tick, self.bytes_per_second)
        for client in self.clients.values():
            client.read(self.world.tick)

    def _thin_out(self) -> None:
        """Drawn content may summon a crowd, which would only make the run slow."""
        summons = [unit for unit in self.world.units.values() if unit.presence.owner is not None]
        for unit in summons[:-_MOST_SUMMONS]:
            self.world.tell(unit.id, orders.Leave("thinned out"))

    def go_on_from_a_checkpoint(self) -> None:
        old, outboxes = self.world, list[Outbox]()
        self.world = restore(save(old, outboxes), old.content, outboxes)
        self._listen()
        self.world.trace.listeners[:] = old.trace.listeners

    def drop(self, name: str) -> None:
        if self.clients.pop(name).outbox.end_reason is None and name in self.world.players:
            self.inputs.disconnect(self.world.players[name].id)

    # Choices

    def anyone(self, kind: type[U]) -> U:
        units = [unit for unit in self.world.units.values() if isinstance(unit, kind)]
        if not units:
            raise Refusal("unknown_target", "there is nobody")
        return self.dice.choice(units)

    def other(self, unit: Unit, hostile: bool) -> int:
        """Mostly a fitting target; sometimes anybody at all, or nobody."""
        enemies = unit.presence.type.enemies
        fitting = [
            id_
            for id_, each in unit.zone.units.items()
            if (each.type.faction in enemies) == hostile
        ]
        if fitting and self.dice.random() < 0.95:
            return self.dice.choice(fitting)
        return self.dice.randrange(max(self.world.units) + 2)

    def aim(self, caster: Unit, skill: Skill) -> tuple[int | None, Point | None]:
        if skill.targets == "ground":
            return None, self.spot()
        if skill.targets == "self":
            return None, None
        return self.other(caster, skill.targets == "enemy"), None

    def zone(self) -> str:
        return self.dice.choice(_ZONES)

    def spot(self) -> Point:
        """Mostly one of a few, so that units meet."""
        if self.dice.random() < 0.8:
            return self.dice.choice(content.SPOTS)
        return self.dice.uniform(-20, 30), self.dice.uniform(-12, 18)
