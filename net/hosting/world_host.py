"""Runs a world on the clock. Inputs wait here, and enter the world on the next tick.

A command that is hurried does not wait: it begins that tick early, and the clock then completes it.
So it falls in the same tick as it would have, and a recording needs to know nothing of this.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from actors.players.player import Player
from actors.units import client_state
from actors.world.inputs import Inputs
from actors.world.world import World
from actors.zone.bandwidth import unmeasured_events
from actors.zone.outbox import Outbox
from combat.ticks import TICK_SECONDS
from net.gateway.catalog import catalog_of
from net.hosting.messages import MessageCount, MessageRelay
from net.limits import Limits
from net.process.ticker import Ticker
from protocol.commands import Catalog, Command, Join, Lobby, Message, Ping, decode_command
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")

T = TypeVar("T")

# Entering or leaving a crowd costs far more than an empty field, so a count is not enough.
_PACED_UNTIL_SECONDS = TICK_SECONDS / 2
# While ticks run late, comings and goings get only this much of each, on average.
_PACED_WHEN_LATE_SECONDS = TICK_SECONDS / 10

_NOT_FOR_THE_UNIT = frozenset({Join, Ping, Lobby, Catalog, Message})


class PlayerHandle:
    """One connection's hold on a player."""

    __slots__ = ("_host", "outbox", "player", "recent_messages")

    def __init__(self, host: Host, player: Player, outbox: Outbox) -> None:
        self._host = host
        self.player = player
        self.outbox = outbox
        self.recent_messages = MessageCount()
        outbox.unmeasured = unmeasured_events(host.limits.max_bytes_per_second)

    def receive(self, data: bytes) -> None:
        self._host.inbox.setdefault(self, []).append(data)

    def hurry(self) -> bool:
        self._host.hurry(self)
        return True

    def leave(self) -> None:
        self._host.leaving.append(self)

    def disconnect(self) -> None:
        if self.player.outbox is self.outbox and self.player.actor_ref.is_alive():
            self._host.inputs.disconnect(self.player.id)


class Host:
    def __init__(self, world: World, ticker: Ticker, limits: Limits, *, guests: bool) -> None:
        world.max_restarts, world.max_coordinate = limits.max_restarts, limits.max_coordinate
        self.world = world
        self.ticker = ticker
        self.inputs = Inputs(world)
        self.inbox: dict[PlayerHandle, list[bytes]] = {}
        self.messages = MessageRelay(world, limits)
        self.leaving: deque[PlayerHandle] = deque()
        self.tick_begun = False
        self.limits = limits
        self._guests = guests
        self._orders: deque[Callable[[], None]] = deque()
        self._joining: deque[Callable[[], None]] = deque()
        self._overspent_seconds = 0.0

    @property
    def joins_waiting(self) -> int:
        return len(self._joining)

    async def on_next_tick(self, apply: Callable[[], T]) -> T:
        """Wait for what an input returns or raises."""
        return await _in_turn(self._orders, apply)

    async def when_admitted(self, apply: Callable[[], T]) -> T:
        """As `on_next_tick`, but in the queue of joins, of which a tick takes only a few."""
        return await _in_turn(self._joining, apply)

    def _begin_tick(self) -> None:
        if not self.tick_begun:
            self.tick_begun = True
            _guarded(self.world.advance)

    def hurry(self, handle: PlayerHandle) -> None:
        """Carry out one client's commands now, and hold its outbox to its budget."""
        began = time.perf_counter()
        self._begin_tick()
        for data in self.inbox.pop(handle, ()):
            self._carry_out(handle, _decode(data))
        player = handle.player
        if player.outbox is handle.outbox:
            rate = self.limits.max_bytes_per_second
            player.zone.interest.ration_early(player.id, player.zone.units, self.world.tick, rate)
        self.ticker.early_seconds += time.perf_counter() - began

    def tick(self) -> None:
        """Apply all that has waited. The outboxes then hold the tick's frames."""
        self._begin_tick()
        self.tick_begun = False
        inbox, self.inbox = self.inbox, {}
        # All are decoded first, since each kind of work is faster while its code is in the cache.
        decoded = [(handle, _decode(data)) for handle, frames in inbox.items() for data in frames]
        for handle, command in decoded:
            self._carry_out(handle, command)
        for _ in range(len(self._orders)):
            self._orders.popleft()()
        self._let_come_and_go()
        # Nobody reads these, and they would be measured against the budget again on every tick.
        for handle in self.leaving:
            handle.outbox.clear()
        for zone in self.world.zones.values():
            zone.end_tick(self.world.tick, self.limits.max_bytes_per_second)

    def _let_come_and_go(self) -> None:
        """In a great crowd even one takes most of a tick, so a late server lets some ticks pass."""
        ticker = self.ticker
        self._overspent_seconds -= _PACED_WHEN_LATE_SECONDS
        if ticker.lag_seconds > _PACED_WHEN_LATE_SECONDS and self._overspent_seconds > 0:
            return
        began = ticker.elapsed()
        self._take_paced(len(self.leaving), lambda: self.leaving.popleft().disconnect())
        joins = min(len(self._joining), self.limits.max_joins_per_tick)
        self._take_paced(joins, lambda: self._joining.popleft()())
        self._overspent_seconds = ticker.elapsed() - began

    def _take_paced(self, most: int, take_one: Callable[[], None]) -> None:
        for _ in range(most):
            if self.world.overloaded:
                return
            _guarded(take_one)
            if self.ticker.elapsed() > _PACED_UNTIL_SECONDS:
                return

    def _carry_out(self, handle: PlayerHandle, command: Command | Refusal) -> None:
        try:
            if isinstance(command, Refusal):
                handle.outbox.answer(command.ref, command)
            elif self.world.overloaded:
                raise Refusal("busy", "the server is overloaded; try again")
            elif type(command) in _NOT_FOR_THE_UNIT:
                self._answer(handle, command)
            elif handle.outbox.end_reason is None:
                self.inputs.command(handle.player, command)
            else:
                raise self._player_gone(command)
        except Refusal as refusal:
            handle.outbox.answer(command.ref, refusal)
        except Exception:
            logger.exception("a command of %s failed outside its actor", handle.player.name)

    def _answer(self, handle: PlayerHandle, command: Command) -> None:
        """These change no fight, and so are not recorded."""
        content, outbox = self.world.content, handle.outbox
        match command:
            case Join():
                raise Refusal("already_joined", f"this connection is {handle.player.name}'s")
            case Lobby():
                outbox.push(client_state.lobby(content, guests=self._guests))
            case Catalog():
                outbox.push(catalog_of(content).page(command, outbox.delivery.room))
            case Message() if outbox.end_reason is not None:
                raise self._player_gone(command)
            case Message():
                self.messages.pass_on(handle.player, command, handle.recent_messages)
        outbox.answer(command.ref, None)

    def _player_gone(self, command: Command) -> Refusal:
        if self.world.owns_all_zones:
            return Refusal("not_joined", f"{command.op} needs a join first")
        return Refusal("busy", "the player has left the zone; try again")


def _decode(data: bytes) -> Command | Refusal:
    try:
        return decode_command(data)
    except Refusal as refusal:
        return refusal.with_traceback(None)
    except Exception:
        logger.exception("a command could not be decoded")
        return Refusal("internal", "the server failed on this command")


def _guarded(work: Callable[[], None]) -> None:
    try:
        work()
    except Exception:
        logger.exception("part of a tick failed; the rest goes on")


async def _in_turn(queue: deque[Callable[[], None]], apply: Callable[[], T]) -> T:
    outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    queue.append(partial(_settle, outcome, apply))
    return await outcome


def _settle(outcome: asyncio.Future[T], apply: Callable[[], T]) -> None:
    if not outcome.cancelled():
        try:
            outcome.set_result(apply())
        except Exception as error:
            outcome.set_exception(error)
