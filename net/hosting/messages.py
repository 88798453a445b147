"""Messages between clients and the game's backend. They change no fight, and are not recorded."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import orjson

from actors.players.player import Player
from actors.world.world import World
from actors.zone.outbox import deliver
from actors.zone.zone import Zone
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND
from net.limits import Limits
from protocol import admin, commands
from protocol.errors import Refusal
from protocol.events import wire_point

# Takes a line of JSON with no newline.
Listener = Callable[[bytes], None]


@dataclass(slots=True)
class MessageCount:
    """How many messages one connection has sent in the second that began at `tick`."""

    tick: int = -TICKS_PER_SECOND
    count: int = 0

    def add(self, tick: int) -> int:
        if tick >= self.tick + TICKS_PER_SECOND:
            self.tick, self.count = tick, 0
        self.count += 1
        return self.count


class MessageRelay:
    def __init__(self, world: World, limits: Limits) -> None:
        self._world = world
        self._limits = limits
        self._listeners: list[Listener] = []

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Until what it returns is called."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def pass_on(self, sender: Player, message: commands.Message, recent: MessageCount) -> None:
        """From a client to the backend. Raises Refusal."""
        most, rate = self._limits.max_message_bytes, self._limits.max_messages_per_second
        if recent.add(self._world.tick) > rate:
            raise Refusal("rate_limited", f"more than {rate} messages in a second")
        if (size := len(orjson.dumps(message.data))) > most:
            raise Refusal("bad_value", f"message: 'data' has {size} bytes, and may have {most}")
        me = sender.presence
        line = {
            "ev": "message",
            "type": message.type,
            "data": message.data,
            "name": me.name,
            "kind": sender.role,
            "party": me.party,
            "zone": sender.zone.id,
            "at": wire_point(*me.at),
            **_about_target(sender, message.target),
        }
        if not self._listeners:
            raise Refusal("no_listener", "the game's backend is not listening for messages")
        encoded = orjson.dumps(line)
        for listener in self._listeners[:]:
            listener(encoded)

    def send(self, request: admin.Send) -> list[str]:
        """From the backend to the connected players that it names. Returns their names."""
        players = [each for each in self._addressed(request) if each.outbox is not None]
        outboxes = {each.id: each.outbox for each in players if each.outbox is not None}
        deliver({"ev": "message", "type": request.type, "data": request.data}, outboxes)
        return [each.name for each in players]

    def _addressed(self, request: admin.Send) -> Iterable[Player]:
        world, players = self._world, self._world.players
        if request.to is not None:
            return [players[name] for name in dict.fromkeys(request.to) if name in players]
        if request.party is not None:
            return [each for each in players.values() if each.presence.party == request.party]
        if isinstance(request.near, str):
            centre = world.find(request.near)
            return self._near(centre.zone, centre.presence.at, request.radius)
        zone = world.zone(request.zone)
        if request.near is not None:
            return self._near(zone, request.near, request.radius)
        return [each for each in players.values() if each.zone is zone]

    def _near(self, zone: Zone, at: Point, radius: float | None) -> list[Player]:
        nearby = zone.grid.near(*at, zone.plan.view if radius is None else radius)
        return [self._world.players[each.name] for each in nearby if each.type.kind == "player"]


def _about_target(sender: Player, target_id: int | None) -> dict[str, object]:
    if target_id is None:
        return {"target": None, "target_unit": None, "distance": None}
    if target_id != sender.id and not sender.zone.interest.aware(sender.id, target_id):
        raise Refusal("unknown_target", "there is no such unit in view")
    target = sender.zone.units[target_id]
    distance = round(math.dist(sender.presence.at, target.at), 2)
    return {"target": target.name, "target_unit": target.type.id, "distance": distance}
