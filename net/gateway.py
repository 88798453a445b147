"""Game clients: frames become messages to each player's actor, and events become frames."""

from __future__ import annotations

import asyncio
from functools import partial

from websockets.frames import CloseCode

from actors import orders
from actors.unit import Unit
from actors.views import Feed
from combat.definitions import Spawn
from combat.ticks import TICKS_PER_SECOND
from net.ticker import Ticker
from net.websocket import WebSocket
from protocol.codec import encode_frame
from protocol.commands import Command, Join, Ping, decode_command
from protocol.errors import Refusal
from protocol.values import PROTOCOL_VERSION

MAX_COMMANDS_PER_SECOND = 200
JOIN_SECONDS = 30


class Gateway:
    def __init__(self, ticker: Ticker, *, guests: bool) -> None:
        self.ticker = ticker
        self.world = ticker.world
        self.guests = guests
        self.sessions: dict[Session, None] = {}
        ticker.after_tick.append(self._send_frames)

    def new_session(self) -> Session:
        return Session(self)

    def _send_frames(self) -> None:
        tick = self.world.tick
        for session in [each for each in self.sessions if each.feed or each.feed.end_reason]:
            session.send_frame(tick)
        if tick % TICKS_PER_SECOND == 0:
            for session in list(self.sessions):
                session.each_second()


class Session(WebSocket):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__()
        self.feed = Feed()
        self._gateway = gateway
        self._world = gateway.world
        self._player: Unit | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._gateway.sessions[self] = None

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        del self._gateway.sessions[self]

    def on_message(self, data: bytes, *, text: bool) -> None:
        try:
            if not text:
                raise Refusal("bad_frame", "commands go in text frames, not binary ones")
            command = decode_command(data)
            if self.frames_this_second > MAX_COMMANDS_PER_SECOND:
                message = f"more than {MAX_COMMANDS_PER_SECOND} commands in a second"
                raise Refusal("rate_limited", message, command.ref)
        except Refusal as refusal:
            self.feed.answer(refusal.ref, refusal)
        else:
            self._gateway.ticker.submit(partial(self._carry_out, command))

    def on_end(self) -> None:
        self._gateway.ticker.submit(self._lose_player)

    def each_second(self) -> None:
        super().each_second()
        if self._player is None and self.age_seconds > JOIN_SECONDS:
            self.close(CloseCode.POLICY_VIOLATION, f"no join within {JOIN_SECONDS} s")

    def send_frame(self, tick: int) -> None:
        feed = self.feed
        if feed:
            self.send_text(encode_frame(tick, feed))
            feed.clear()
        if feed.end_reason is not None:
            self.close(CloseCode.POLICY_VIOLATION, feed.end_reason)

    def _carry_out(self, command: Command) -> None:
        world, player = self._world, self._player
        try:
            if world.overloaded:
                raise Refusal("busy", "the server is overloaded; try again")
            if isinstance(command, Join):
                self._join(command)
                self.feed.answer(command.ref, None)
            elif isinstance(command, Ping):
                self.feed.answer(command.ref, None)
            elif player is None or self.feed.end_reason:
                raise Refusal("not_joined", f"{command.op} needs a join first")
            else:
                player.actor_ref.tell(command)
        except Refusal as refusal:
            self.feed.answer(command.ref, refusal)
        world.drain()

    def _join(self, join: Join) -> None:
        if self._player is not None:
            raise Refusal("already_joined", f"this connection is {self._player.name}'s")
        if join.protocol != PROTOCOL_VERSION:
            raise Refusal("bad_protocol", f"this server speaks protocol {PROTOCOL_VERSION}")
        if join.token is not None:
            raise Refusal("unauthorized", "this server has no key to check a token with")
        if not self._gateway.guests:
            raise Refusal("unauthorized", "this server takes no guests; it would need --guests")
        if join.name is None:
            raise Refusal("bad_value", "join: 'name' is missing")
        unit_type = self._world.unit_type(join.unit, player=True)
        zone = self._world.zone(join.zone, join.instance or join.name)
        spawn = Spawn(unit_type, zone.entry(join.entry), join.name)
        self._player = self._world.spawn(spawn, zone, self.feed)

    def _lose_player(self) -> None:
        if self._player is not None:
            self._world.tell(self._player.id, orders.ConnectionLost())
            self._world.drain()
