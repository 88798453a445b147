"""Bot: an async game client with a live view of its surroundings."""

import asyncio
import contextlib
import itertools
import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from aggro.client.areas import AreaView, safe_spots
from aggro.client.connection import Connection, Token
from aggro.client.errors import BadTarget, Refused, refusal, unknown
from aggro.client.frames import Event
from aggro.client.mirror import Mirror
from aggro.client.unit import UnitView

PROTOCOL_VERSION = 1
DEFAULT_PORT = 8765
DEFAULT_URL = f"ws://127.0.0.1:{DEFAULT_PORT}/play"
DEFAULT_TIMEOUT = 10.0
DEFAULT_RECONNECT_SECONDS = 60.0

_EVENTS_KEPT = 10_000
_POLL_SECONDS = 0.05
# Half of what a server allows by default.
_COMMANDS_PER_SECOND = 100
_CATALOG_SECTIONS = ("units", "skills", "buffs", "items", "fields")

T = TypeVar("T")
Target = UnitView | int | str


class Bot:
    """Use as `async with Bot(url) as bot`.

    A command returns once the server has accepted it, and raises a kind of Refused if it has not.
    After a join, a dropped connection is tried again for `reconnect_seconds`.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        name: str = "bot",
        index: int = 0,
        token: Token | None = None,
        ca: str | Path | None = None,
        reconnect_seconds: float = DEFAULT_RECONNECT_SECONDS,
        immediate: bool = True,
        compact: bool = True,
    ) -> None:
        self.url = url
        self.name = name
        self.index = index
        self.refusals: Counter[str] = Counter()
        self._token = token
        ca_file = Path(ca) if ca else None
        options = {"immediate": immediate, "compact": compact}
        self._link = Connection(url, ca_file, reconnect_seconds, self._on_frame, options)
        self._mirror = Mirror(lambda: self._loop.time())
        self._events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self._command_times: deque[float] = deque(maxlen=_COMMANDS_PER_SECOND)
        # The answers to `catalog`, by page. Another task's command may clear the events.
        self._catalog_pages: dict[int, Event] = {}

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def connect(self) -> None:
        self._loop = asyncio.get_running_loop()
        await self._link.open()

    async def close(self) -> None:
        await self._link.close()

    @property
    def connected(self) -> bool:
        """False while it is reconnecting, when the view is as the last frame left it."""
        return self._link.connected

    @property
    def reconnects(self) -> int:
        return self._link.reconnects

    @property
    def commands_sent(self) -> int:
        return self._link.commands_sent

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
        return self._mirror.kit.mana.read(self._mirror.now())

    @property
    def resources(self) -> dict[str, int]:
        """Such as rage. Mana is not among them."""
        now = self._mirror.now()
        return {name: gauge.read(now) for name, gauge in self._mirror.kit.resources.items()}

    @property
    def stats(self) -> Mapping[str, float]:
        return self._mirror.kit.stats

    @property
    def skills(self) -> Mapping[str, Mapping[str, Any]]:
        return self._mirror.kit.skills

    @property
    def fields(self) -> Mapping[int, AreaView]:
        return self._mirror.fields()

    @property
    def doors(self) -> Mapping[str, bool]:
        """Whether each is open. Until `terrain` is called, only those that have moved are known."""
        return self._mirror.doors

    @property
    def encounters(self) -> Mapping[str, str]:
        """The state of each of the zone's encounters that has ever begun."""
        return self._mirror.encounters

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
        self._require_skill(skill)
        return self._mirror.ready(skill)

    def cooldown(self, skill: str) -> float:
        """The seconds that the skill has still to wait."""
        self._require_skill(skill)
        return self._mirror.kit.cooldown(skill, self._mirror.now())

    def charges(self, skill: str) -> int | None:
        """How many are left, or None for a skill that has no charges."""
        self._require_skill(skill)
        return self._mirror.kit.charges(skill, self._mirror.now())

    def hazards(self) -> list[AreaView]:
        """The fields, and the areas of casts in progress, that enemies have aimed at enemies."""
        self._link.require_open()
        return [
            area
            for area in (*self.fields.values(), *self._mirror.telegraphs())
            if area.affects == "enemy" and self._may_be_hostile(area.source)
        ]

    def _may_be_hostile(self, id_: int) -> bool:
        unit = self.units.get(id_)
        return unit is None or (unit is not self.me and unit.faction in self._mirror.hostile)

    def _require_skill(self, skill: str) -> None:
        self._link.require_open()
        if skill not in self.skills:
            raise refusal("unknown_skill", unknown("skill", skill, self.skills))

    def _living(self, factions: Sequence[str]) -> list[UnitView]:
        # Or a script that only looks and sleeps would go on for ever in a frozen world.
        self._link.require_open()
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
        party: str | None = None,
        token: Token | None = None,
    ) -> UnitView:
        """Enter the world. What is left out is the token's, the bot's own, or the world's first.

        Without a token, the bot is a guest. A function is asked for a fresh one at every join.
        """
        await self.connect()
        token = self._token if token is None else token
        if name is None and token is None:
            name = self.name
        fields = {"name": name, "unit": unit, "zone": zone, "instance": instance, "entry": entry}
        fields["party"] = party
        with self._commanding():
            await self._link.join({"protocol": PROTOCOL_VERSION, **fields}, token)
        # An overloaded server can accept a takeover before the unit has got to it.
        await self._wait(lambda: self._mirror.you is not None, DEFAULT_TIMEOUT, "no welcome")
        self.name = self.me.name
        return self.me

    async def move(self, to: Sequence[float]) -> None:
        """Start walking. `me.moving` tells when the walk is over."""
        await self._command("move", to=list(to))

    async def steer(self, direction: Sequence[float]) -> None:
        await self._command("steer", direction=list(direction))

    async def dodge(self, margin: float = 1.0) -> bool:
        """If it stands in a hazard, start walking to the nearest point `margin` clear of them all.

        Returns whether it is now on its way out, so a script can call it in its loop and do
        nothing else meanwhile. A hazard that follows the bot cannot be left, and is passed over.
        """
        hazards = [hazard for hazard in self.hazards() if hazard.follows != self.me.id]

        def unsafe(point: Sequence[float]) -> bool:
            return any(hazard.threatens(point, margin / 2) for hazard in hazards)

        if not self.me.alive or not unsafe(self.me.at):
            return False
        if self.me.moving and not unsafe(self.me.path[-1]):
            return True
        for spot in safe_spots(self.me.at, hazards, margin):
            try:
                await self.move(spot)
            except Refused as refused:
                if refused.code == "no_path":
                    continue
                if refused.code in ("controlled", "dead"):
                    return False
                raise
            # A wall may have cut the walk short, or sent it a long way round.
            route = [self.me.at, *self.me.path]
            length = sum(itertools.starmap(math.dist, itertools.pairwise(route)))
            if not unsafe(route[-1]) and length <= 2 * self.me.distance_to(spot) + margin:
                return True
        return False

    async def stop(self) -> None:
        await self._command("stop")

    async def attack(self, target: Target, *, chase: bool = False) -> None:
        await self._command("attack", target, chase=chase)

    async def cast(
        self, skill: str, target: Target | None = None, *, at: Sequence[float] | None = None
    ) -> None:
        """Start a cast. `me.casting` tells when one with a cast time is over."""
        await self._command("cast", target, skill=skill, at=at and list(at))

    async def release(self) -> None:
        """Let go of a skill that is being charged."""
        await self._command("release")

    async def revive(self) -> None:
        await self._command("revive")

    async def send_message(self, type: str, data: object, target: Target | None = None) -> None:
        """To the game's backend. What it sends back is a `message` event."""
        await self._command("message", target, type=type, data=data)

    async def terrain(self) -> Mapping[str, Any]:
        """The zone's walls and doors, as the `terrain` event gives them."""
        await self._command("terrain")
        # It may have changed zones just then.
        while self._mirror.terrain is None:
            await self._command("terrain")
        return self._mirror.terrain

    async def catalog(self) -> dict[str, dict[str, Event]]:
        """The labels and descriptions of the world's content, by section and then by id."""
        await self.connect()
        pages: list[Event] = []
        while not pages or len(pages) < pages[0]["pages"]:
            await self._command("catalog", page=len(pages))
            page = self._catalog_pages[len(pages)]
            # The content may have been reloaded between two pages.
            pages = [*pages, page] if not pages or page["hash"] == pages[0]["hash"] else []
        return {
            section: {entry["id"]: entry for page in pages for entry in page[section]}
            for section in _CATALOG_SECTIONS
        }

    async def ping(self) -> float:
        """The seconds that a command takes to be answered."""
        await self.connect()
        await self._link.wait_until_up()
        started = self._loop.time()
        with self._commanding():
            await self._link.command("ping", {})
        seconds = self._loop.time() - started
        await self._pace()
        return seconds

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

        def with_ids() -> dict[str, object]:
            return {k: v.id if isinstance(v, UnitView) else v for k, v in fields.items()}

        def take_match() -> Event | None:
            # Afresh each time, since a unit's id can change when the bot reconnects.
            wanted = with_ids()
            for index, each in enumerate(self._events):
                passes = each["ev"] == event if isinstance(event, str) else event(each)
                if passes and all(each.get(key) == value for key, value in wanted.items()):
                    del self._events[index]
                    return each
            return None

        what = f"{event!r} event" if isinstance(event, str) else "matching event"
        what += f" with {with_ids()}" if fields else ""
        return await self._wait(take_match, timeout, f"no {what}")

    async def wait_until(
        self, condition: Callable[[], T | None], *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> T:
        """The first true value of `condition`, which is tried at least once a tick."""
        return await self._wait(condition, timeout, "the condition was not met", _POLL_SECONDS)

    async def _wait(
        self,
        check: Callable[[], T | None],
        timeout: float | None,
        failure: str,
        every: float | None = None,
    ) -> T:
        try:
            async with asyncio.timeout(timeout) as limit:
                while not (found := check()):
                    self._link.require_open()
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(every):
                            await self._link.changed()
                return found
        except TimeoutError:
            if not limit.expired():
                raise
            raise TimeoutError(f"{failure} within {timeout:g} s") from None

    # The connection

    def _id_of(self, target: Target) -> int:
        if isinstance(target, int):
            return target
        if isinstance(target, UnitView):
            # A restarted server may have given its id to another unit.
            if self.units.get(target.id, target).name == target.name:
                return target.id
            target = target.name
        if (unit := self.find(target)) is None:
            names = (each.name for each in self.units.values())
            raise BadTarget("unknown_target", unknown("name in view", target, names))
        return unit.id

    async def _command(self, op: str, target: Target | None = None, **fields: object) -> None:
        await self._link.wait_until_up()
        target_id = None if target is None else self._id_of(target)
        try:
            with self._commanding():
                await self._link.command(op, {**fields, "target": target_id})
        finally:
            await self._pace()

    async def _pace(self) -> None:
        """Answers come at once, so a loop with no sleep would soon pass the server's limit."""
        times = self._command_times
        times.append(self._loop.time())
        if len(times) == times.maxlen and times[-1] - times[0] < 1:
            await asyncio.sleep(_POLL_SECONDS)

    @contextlib.contextmanager
    def _commanding(self) -> Iterator[None]:
        self._events.clear()
        try:
            yield
        except Refused as refused:
            self.refusals[refused.code] += 1
            raise

    def _on_frame(self, tick: int, events: list[Event], answers: bool) -> None:
        self._mirror.apply_frame(tick, events, answers=answers)
        self._events += events
        self._catalog_pages |= {each["page"]: each for each in events if each["ev"] == "catalog"}
