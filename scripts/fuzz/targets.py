"""Each target takes any bytes, and raises if the code under test does anything but answer them."""

import asyncio
import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import jwt
import orjson

from actors.players.character import Arrival, Character
from actors.world.world import World
from actors.zone.outbox import Outbox
from aggro.content.loader import load
from combat.definitions import Content
from combat.formula import Formula, FormulaError, Scope, StatSnapshot, Vocabulary
from combat.loadout import Loadout
from net.auth.admission import Ticket, character_for, check_join
from net.auth.tokens import TokenKey
from net.gateway.backend import Client
from net.gateway.gateway import Gateway
from net.gateway.settings import Settings
from net.hosting.world_host import Host, PlayerHandle
from net.limits import Limits
from net.process.health import Health
from net.process.ticker import Ticker
from protocol import admin
from protocol.codec import encode
from protocol.commands import Join, decode_command
from protocol.errors import Refusal, quote

from ..faults.content import WORLD
from ..faults.invariants import check_settled
from ..faults.run import raising_what_is_logged
from . import examples

_SECRET = b"a secret for the fuzzer, and for no server"
_KEY = TokenKey(_SECRET)
_ADMIN_COMMANDS = (
    *(admin.Spawn, admin.Kill, admin.Kick, admin.Reset),
    *(admin.Teleport, admin.SetHate, admin.SetCharacter),
)


class Target(NamedTuple):
    run: Callable[[bytes], None]
    examples: tuple[bytes, ...]


@functools.cache
def _content() -> Content:
    return load(WORLD).content


@contextlib.contextmanager
def _small_game() -> Iterator[tuple[Host, PlayerHandle]]:
    """A fresh world for each input, so that one that fails does so alone too."""
    world, outbox = World(_content(), 1), Outbox()
    world.populate()
    host = Host(world, Ticker(250), Limits(), guests=True)
    player = host.inputs.enter(Arrival(Character("ann", Loadout("hero"))), outbox)
    with raising_what_is_logged():
        yield host, PlayerHandle(host, player, outbox)
        for _ in range(3):
            host.tick()
    check_settled(world)
    assert all(math.isfinite(sum(unit.presence.at)) for unit in world.units.values())


def commands(data: bytes) -> None:
    """Lines of commands from a player who has joined."""
    lines, decoded = data.split(b"\n")[:10], False
    for line in lines:
        with _refusable():
            decode_command(line)
            decoded = True
    if decoded:
        with _small_game() as (host, handle):
            for line in lines:
                handle.receive(line)
                host.tick()


def admin_requests(data: bytes) -> None:
    """Lines of admin requests. Those that change the world are carried out."""
    requests = []
    for line in data.split(b"\n")[:10]:
        with _refusable():
            requests.append(admin.decode_request(line))
    if commands := [each for each in requests if isinstance(each, _ADMIN_COMMANDS)]:
        with _small_game() as (host, _):
            for request in commands:
                with _refusable():
                    host.inputs.admin(request)


def token(data: bytes) -> None:
    """The bytes as a token, and then as the claims of one that is well signed."""
    for text in (data.decode(errors="replace"), jwt.api_jws.encode(data, _SECRET, "HS256")):
        with _refusable():
            key = TokenKey(_SECRET, max_lifetime_seconds=2**40)
            ticket = check_join(Join(protocol=1, token=text), key, Limits(), guests=False)
            character = character_for(ticket, None, _content(), 0)
            with _small_game() as (host, _):
                host.inputs.enter(Arrival(character, ticket.claims.entry), Outbox())


def formula(data: bytes) -> None:
    figures = _figures()
    for tree_values in ((), ["board.rage", "fight.enemies"]):
        with contextlib.suppress(FormulaError):
            words = Vocabulary(figures.stats, 2, tree_values)
            value = Formula(data.decode(errors="replace"), words).evaluate(Scope(figures, figures))
            assert isinstance(value, int | float) and math.isfinite(value)


@functools.cache
def _figures() -> StatSnapshot:
    with _small_game() as (_, handle):
        return handle.player.vitals.figures()


def http(data: bytes) -> None:
    """The first bytes of a connection to the game port."""
    _loop().run_until_complete(_converse(b"", data))


def websocket(data: bytes) -> None:
    """The bytes that follow a good handshake."""
    _loop().run_until_complete(_converse(examples.HANDSHAKE, data))


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    return asyncio.new_event_loop()


def close() -> None:
    _loop().close()
    _loop.cache_clear()


async def _converse(opening: bytes, data: bytes) -> None:
    settings = Settings(
        host="",
        port=0,
        admin_path=Path(),
        token_key=_KEY,
        guests=True,
        origins=("https://game.example",),
        trusted_proxies=examples.PROXIES,
    )
    gateway = Gateway(_Doorway(), settings, Health())
    session, cut = gateway.new_session(), len(data) // 3
    with raising_what_is_logged():
        session.connection_made(_Transport())
        for second, piece in enumerate((opening, data[:cut], data[cut:]), 1):
            session.data_received(piece)
            await asyncio.sleep(0)
            for event in session.outbox:
                orjson.loads(bytes(event))
            gateway.end_tick(20 * second)
        session.connection_lost(None)
        await asyncio.gather(*gateway.joins)
    assert not gateway.sessions


class _Doorway:
    """A realm with no world behind it, since `commands` covers that."""

    @property
    def content(self) -> Content:
        return _content()

    async def join(self, ticket: Ticket, client: Client, ref: int | None) -> "_Doorway":
        character_for(ticket, None, self.content, 0)
        return self

    def receive(self, data: bytes) -> None:
        assert len(data) <= Limits().max_frame_bytes

    def hurry(self) -> bool:
        return True

    def leave(self) -> None:
        pass


class _Transport(asyncio.Transport):
    def __init__(self) -> None:
        super().__init__({"peername": ("127.0.0.1", 1)})
        self._closing = False

    def write(self, data: object) -> None:
        pass

    def get_write_buffer_size(self) -> int:
        return 0

    def pause_reading(self) -> None:
        pass

    def can_write_eof(self) -> bool:
        return False

    def is_closing(self) -> bool:
        return self._closing

    def close(self) -> None:
        self._closing = True

    abort = close


@contextlib.contextmanager
def _refusable() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        # It has to be fit to send, and must not hand a long input back.
        assert len(encode({"message": refusal.message})) < 4096, quote(refusal.message)


TARGETS = {
    "http": Target(http, examples.HTTP),
    "websocket": Target(websocket, examples.FRAMES),
    "commands": Target(commands, examples.COMMANDS),
    "admin": Target(admin_requests, examples.ADMIN_REQUESTS),
    "token": Target(token, examples.CLAIMS),
    "formula": Target(formula, examples.FORMULAS),
}
