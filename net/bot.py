"""Bot: an async game client with a live view of its surroundings."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeVar

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from combat.ticks import TICK_SECONDS
from net.bot_errors import BadTarget, Disconnected, refusal
from net.mirror import Mirror, UnitView
from protocol.errors import unknown
from protocol.values import PROTOCOL_VERSION

DEFAULT_PORT = 8765
DEFAULT_URL = f"ws://127.0.0.1:{DEFAULT_PORT}/play"
DEFAULT_TIMEOUT = 10.0

_EVENTS_KEPT = 10_000

T = TypeVar("T")
Event = dict[str, Any]
Target = UnitView | int | str


class Bot:
    """Use as `async with Bot(url) as bot`.

    A command returns once the server has accepted it, and raises a kind of Refused if it has not.
    """

    def __init__(self, url: str = DEFAULT_URL, *, name: str = "bot", index: int = 0) -> None:
        self.url = url
        self.name = name
        self.index = index
        self.commands_sent = 0
        self.refusals: Counter[str] = Counter()
        self._mirror = Mirror(lambda: self._loop.time())
        self._socket: ClientConnection | None = None
        self._reader: asyncio.Task[None] | None = None
        self._end_reason: str | None = None
        self._answers: dict[int, Event | None] = {}
        self._events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self._frame_arrived = asyncio.Event()

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def connect(self) -> None:
        if self._socket is not None:
            return
        self._loop = asyncio.get_running_loop()
        try:
            self._socket = await connect(
                self.url, proxy=None, compression=None, max_size=None, close_timeout=1
            )
        except (OSError, ValueError, WebSocketException) as error:
            cause = str(error) or type(error).__name__
            raise Disconnected(f"cannot connect to {self.url}: {cause}") from None
        self._reader = asyncio.create_task(self._read(self._socket))

    async def close(self) -> None:
        if self._socket is not None and self._reader is not None:
            await self._socket.close()
            await self._reader

    # The live view

    @property
    def me(self) -> UnitView:
        if self._mirror.you is None:
            raise refusal("not_joined", "the bot has not joined yet")
        return self._mirror.units[self._mirror.you]

    @property
    def units(self) -> Mapping[int, UnitView]:
        """Everything in view by id, with the bot itself and the dead."""
        return self._mirror.units

    @property
    def zone(self) -> str:
        return self._mirror.zone

    @property
    def mana(self) -> int:
        return self._mirror.mana()

    @property
    def stats(self) -> Mapping[str, float]:
        return self._mirror.stats

    @property
    def skills(self) -> Mapping[str, Mapping[str, Any]]:
        return self._mirror.skills

    def find(self, name: str) -> UnitView | None:
        return next((unit for unit in self.units.values() if unit.name == name), None)

    def enemies(self) -> list[UnitView]:
        """The living hostile units in view, nearest first."""
        return [unit for unit in self._living(self._mirror.hostile) if unit is not self.me]

    def allies(self) -> list[UnitView]:
        """The living units of the bot's faction in view, with itself, nearest first."""
        return self._living([self.me.faction])

    def ready(self, skill: str) -> bool:
        """Whether the bot is alive and not casting, and the skill has cooled and can be paid."""
        self._require_connection()
        if skill not in self.skills:
            raise refusal("unknown_skill", unknown("skill", skill, self.skills))
        free = self.me.alive and not self.me.casting and not self._mirror.cooling(skill)
        return free and self.mana >= self.skills[skill]["cost"]

    def _living(self, factions: Sequence[str]) -> list[UnitView]:
        # Or a script that only looks and sleeps would go on for ever in a frozen world.
        self._require_connection()
        units = [unit for unit in self.units.values() if unit.alive and unit.faction in factions]
        return sorted(units, key=self.me.distance_to)

    # Commands

    async def join(
        self,
        name: str | None = None,
        unit: str | None = None,
        *,
        zone: str | None = None,
        instance: str | None = None,
        entry: str | None = None,
    ) -> UnitView:
        """Enter the world as a guest. What is left out is the bot's name, or the world's first."""
        await self.connect()
        name = self.name if name is None else name
        await self._command(
            "join",
            protocol=PROTOCOL_VERSION,
            name=name,
            unit=unit,
            zone=zone,
            instance=instance,
            entry=entry,
        )
        self.name = name
        return self.me

    async def move(self, to: Sequence[float]) -> None:
        """Start walking. `me.moving` tells when the walk is over."""
        await self._command("move", to=list(to))

    async def steer(self, direction: Sequence[float]) -> None:
        await self._command("steer", direction=list(direction))

    async def stop(self) -> None:
        await self._command("stop")

    async def attack(self, target: Target, *, chase: bool = False) -> None:
        await self._command("attack", target=self._id_of(target), chase=chase)

    async def cast(
        self, skill: str, target: Target | None = None, *, at: Sequence[float] | None = None
    ) -> None:
        """Start a cast. `me.casting` tells when one with a cast time is over."""
        target_id = None if target is None else self._id_of(target)
        await self._command("cast", skill=skill, target=target_id, at=at and list(at))

    async def release(self) -> None:
        """Let go of a skill that is being charged."""
        await self._command("release")

    async def revive(self) -> None:
        await self._command("revive")

    async def ping(self) -> float:
        """The seconds that a command takes to be answered."""
        await self.connect()
        started = self._loop.time()
        await self._command("ping")
        return self._loop.time() - started

    # Waiting

    async def wait_for(
        self,
        event: str | Callable[[Event], object],
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
        **fields: object,
    ) -> Event:
        """The first event of this name, or that passes this test, and has these fields.

        It looks from the bot's last command onwards, so that it cannot miss what that command
        caused. No event is returned twice. A field may be given as a unit, for its id.
        """
        wanted = {k: v.id if isinstance(v, UnitView) else v for k, v in fields.items()}

        def take_match() -> Event | None:
            for index, each in enumerate(self._events):
                passes = each["ev"] == event if isinstance(event, str) else event(each)
                if passes and all(each.get(key) == value for key, value in wanted.items()):
                    del self._events[index]
                    return each
            return None

        what = f"{event!r} event" if isinstance(event, str) else "matching event"
        what += f" with {wanted}" if wanted else ""
        return await self._wait(take_match, timeout, f"no {what}")

    async def wait_until(
        self, condition: Callable[[], T | None], *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> T:
        """The first true value of `condition`, which is tried at least once a tick."""
        return await self._wait(condition, timeout, "the condition was not met", TICK_SECONDS)

    async def _wait(
        self,
        look: Callable[[], T | None],
        timeout: float | None,
        failure: str,
        every: float | None = None,
    ) -> T:
        try:
            async with asyncio.timeout(timeout) as limit:
                while not (found := look()):
                    self._require_connection()
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(every):
                            await self._frame_arrived.wait()
                return found
        except TimeoutError:
            if not limit.expired():
                raise
            raise TimeoutError(f"{failure} within {timeout:g} s") from None

    # The socket

    def _id_of(self, target: Target) -> int:
        unit = self.find(target) if isinstance(target, str) else target
        if unit is None:
            names = (each.name for each in self.units.values())
            raise BadTarget("unknown_target", unknown("name in view", str(target), names))
        return unit.id if isinstance(unit, UnitView) else unit

    def _require_connection(self) -> ClientConnection:
        if self._socket is None or self._end_reason is not None:
            raise Disconnected(self._end_reason or "the bot is not connected")
        return self._socket

    async def _command(self, op: str, **fields: object) -> None:
        socket = self._require_connection()
        ref = self.commands_sent = self.commands_sent + 1
        given = {key: value for key, value in fields.items() if value is not None}
        self._events.clear()
        self._answers[ref] = None
        try:
            with contextlib.suppress(ConnectionClosed):
                await socket.send(orjson.dumps({"op": op, "ref": ref, **given}), text=True)
            failure = f"no answer to {op}"
            answer = await self._wait(lambda: self._answers[ref], DEFAULT_TIMEOUT, failure)
        finally:
            del self._answers[ref]
        if answer["ev"] == "error":
            self.refusals[answer["code"]] += 1
            raise refusal(answer["code"], answer["message"])

    async def _read(self, socket: ClientConnection) -> None:
        try:
            while True:
                frame = orjson.loads(await socket.recv(decode=False))
                self._mirror.apply_frame(frame["tick"], frame["events"])
                for event in frame["events"]:
                    if event.get("ref") in self._answers:
                        self._answers[event["ref"]] = event
                    else:
                        self._events.append(event)
                self._wake_waiters()
        except ConnectionClosed as closed:
            reason = closed.rcvd and closed.rcvd.reason
            self._end_reason = f"the connection ended: {reason or 'no reason given'}"
        except (ValueError, LookupError, TypeError, AttributeError):
            self._end_reason = f"{self.url} does not speak aggro's protocol"
        finally:
            self._wake_waiters()

    def _wake_waiters(self) -> None:
        self._frame_arrived.set()
        self._frame_arrived.clear()
