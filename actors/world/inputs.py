"""Everything that the outside does to a running world. What passes here can be recorded."""

from collections.abc import Callable

from actors.players.character import Arrival
from actors.players.player import Player
from actors.units import orders
from actors.world import admin_commands
from actors.world.reload import Changes, reload
from actors.world.world import World
from actors.zone.interest import Outbox
from combat.definitions import Content
from protocol.codec import Request, as_fields
from protocol.commands import Command

# An input's kind, and then its arguments in a form that JSON can hold.
Entry = tuple[object, ...]


class Inputs:
    """Each is noted before it is applied, since even one that is refused may open an instance."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.journal: Callable[[Entry], None] | None = None
        # The text of the world's content, once that is not the one that it started with.
        self.reloaded_source: str | None = None

    def enter(self, arrival: Arrival, outbox: Outbox) -> Player:
        self._note("enter", arrival)
        try:
            return self.world.admit(arrival, outbox)
        finally:
            self.world.drain()

    def resume(self, player: int, outbox: Outbox) -> None:
        self._note("resume", player)
        self._order(player, orders.Resume(outbox))

    def command(self, player: Player, command: Command) -> None:
        if self.journal is not None:
            self.journal(("command", player.id, as_fields(command)))
        runtime = player.runtime
        if runtime.queue or player.actor_inbox.closed:
            player.tell(command)
        else:
            runtime.deliver(player, command)
        if runtime.queue:
            self.world.drain()

    def disconnect(self, player: int) -> None:
        self._note("disconnect", player)
        self._order(player, orders.ConnectionLost())

    def dismiss(self, player: int, reason: str) -> None:
        self._note("dismiss", player, reason)
        self._order(player, orders.Leave(reason))

    def depart(self, player: int, zone: str, to: tuple[float, float]) -> None:
        self._note("depart", player, zone, to)
        self._order(player, orders.Depart(zone, to))

    def admin(self, request: Request) -> admin_commands.Outcome:
        """Apply an operator's command."""
        self._note("admin", as_fields(request))
        return admin_commands.apply(request, self.world)

    def reload(self, content: Content, source: str) -> Changes:
        self._note("reload", source)
        try:
            return reload(self.world, content)
        finally:
            if self.world.content is content:
                self.reloaded_source = source

    def open_zone(self, zone: str) -> None:
        self._note("open_zone", zone)
        self.world.open_zone(zone)
        self.world.drain()

    def close_zone(self, zone: str) -> None:
        self._note("close_zone", zone)
        self.world.close_zone(self.world.zones[zone])
        self.world.drain()

    def checkpoint(self) -> None:
        """One is about to be taken."""
        self._note("checkpoint")
        self.world.checkpoints += 1

    def _order(self, unit: int, order: object) -> None:
        self.world.tell(unit, order)
        self.world.drain()

    def _note(self, *entry: object) -> None:
        if self.journal is not None:
            self.journal(entry)
