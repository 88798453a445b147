"""A recording behind the admin protocol: it can be queried, paused, stepped and sought."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND
from net.admin import queries, watching
from net.admin.requests import Ops, Query
from net.replay import moments
from net.replay.recording import RecordingError
from net.replay.replay import EARLIER_VERSION, Replay, Replayer
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal

# How long a seek may keep the event loop from answering requests.
_SLICE_SECONDS = 0.02
_TIMED_TICKS = 10 * TICKS_PER_SECOND


@dataclass(eq=False)
class _Watcher:
    request: admin.Watch
    send: Callable[[bytes], None]
    stop: Callable[[], None] = lambda: None


class Playback(Ops):
    """It moves only while `run` does, and starts paused at `tick`."""

    def __init__(self, replayer: Replayer, tick: int = 0) -> None:
        self._replayer = replayer
        self._recording = recording = replayer.recording
        self._first_tick, self._last_tick = recording.first_tick, recording.last_tick
        self._goal = max(self._first_tick, min(tick, self._last_tick))
        self._replay = replay = replayer.start(self._start_tick())
        self._playing = False
        self._seeking = self._goal > replay.world.tick
        self._speed = 1.0
        self._damage: str | None = None
        self._changed = asyncio.Event()
        self._watchers: list[_Watcher] = []
        self._heard: Replay | None = replay
        self._mail: watching.RecentMail | None = watching.RecentMail(replay.world)
        self._tick_seconds: deque[float] = deque(maxlen=_TIMED_TICKS)

    def refuse(self, request: Request) -> NoReturn:
        raise Refusal("unknown_command", f"{request.op} needs a live server; this is a recording")

    async def control(self, request: admin.Control) -> object:
        if request.moment is not None:
            request = replace(request, tick=await self._tick_of(request.moment))
        self._control(request)
        return self._state()

    async def stats(self, request: admin.Stats) -> dict[str, Any]:
        tick_ms = sorted(round(1000 * seconds, 3) for seconds in self._tick_seconds) or [0.0]
        return await queries.world_stats(self._replay.world) | {
            "tick_ms_median": tick_ms[len(tick_ms) // 2],
            "tick_ms_max": tick_ms[-1],
            "playback": self._state(),
        }

    async def mail(self, request: admin.Mail) -> object:
        return self._mail.of(request.units) if self._mail else []

    async def query(self, request: Request, row: Query) -> object:
        return await row.read(self._replay.world, request)

    async def watch(
        self, request: admin.Watch, send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        watching.check_watch(request)
        self._watchers.append(watcher := _Watcher(request, send))
        self._attach(watcher)

        def stop() -> None:
            watcher.stop()
            self._watchers.remove(watcher)

        return stop

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            await self._reach_goal()
            self._seeking = False
            self._playing &= self._goal < self._last_tick
            self._changed.clear()
            if self._playing:
                await self._let_time_pass()
            else:
                await self._changed.wait()

    async def _tick_of(self, moment: str) -> int:
        try:
            return await asyncio.to_thread(moments.tick_of, self._recording, moment)
        except RecordingError as error:
            raise Refusal("bad_value", str(error)) from None

    def _control(self, request: admin.Control) -> None:
        goal = (self._goal if request.tick is None else request.tick) + request.step
        if request.playing and goal >= self._last_tick and request.tick is None:
            goal = 0
        goal = max(self._first_tick, min(goal, self._last_tick))
        self._seeking |= goal != self._goal
        self._goal = goal
        self._speed = request.speed or self._speed
        self._playing = self._playing if request.playing is None else request.playing
        self._changed.set()

    def _state(self) -> dict[str, object]:
        found, now = self._replay.difference, self._replay.time
        differs = found and f"the replay first differs at tick {found.tick}: {found.what}"
        if differs and self._replayer.made_by_earlier_version():
            differs += f"; {EARLIER_VERSION}"
        return {
            "tick": self._replay.world.tick,
            "goal": self._goal,
            "first_tick": self._first_tick,
            "last_tick": self._last_tick,
            "cut_off": self._recording.cut_off,
            "time": now and moments.iso_text(now),
            "tick_seconds": TICK_SECONDS,
            "playing": self._playing,
            "seeking": self._seeking,
            "speed": self._speed,
            "problem": self._damage or differs,
        }

    async def _let_time_pass(self) -> None:
        ticks = max(1, round(self._speed))
        due = asyncio.get_running_loop().time() + ticks * TICK_SECONDS / self._speed
        while self._playing and not self._seeking:
            try:
                async with asyncio.timeout_at(due):
                    await self._changed.wait()
            except TimeoutError:
                if self._playing and not self._seeking:
                    self._goal = min(self._goal + ticks, self._last_tick)
                return
            self._changed.clear()

    def _start_tick(self) -> int:
        """The checkpoint for the goal. The mail that leads up to the goal has to be heard too."""
        return self._recording.start_tick(self._goal - watching.RECENT_TICKS)

    def _leads_to_goal(self, replay: Replay) -> bool:
        """Whether running it on is the shortest way there."""
        heard_enough = replay.first_tick <= self._start_tick()
        return heard_enough and self._start_tick() <= replay.world.tick <= self._goal

    async def _reach_goal(self) -> None:
        """A jump starts a replay from a checkpoint. Until it arrives, the old world is shown."""
        while self._replay.world.tick != self._goal or not self._leads_to_goal(self._replay):
            replay = self._replay
            if not self._leads_to_goal(replay):
                try:
                    replay = await asyncio.to_thread(self._replayer.start, self._start_tick())
                except RecordingError as error:
                    self._damage, self._goal = str(error), self._replay.world.tick
                    return
            await self._run_on(replay)
            self._replay = replay

    async def _run_on(self, replay: Replay) -> None:
        rest_at = time.perf_counter() + _SLICE_SECONDS
        while replay.world.tick < self._goal and self._leads_to_goal(replay):
            # Only the last stretch of a seek is traced, since tracing is slow.
            near = self._goal - replay.world.tick <= watching.RECENT_TICKS
            self._let_hear(replay if near else None)
            started = time.perf_counter()
            if not self._step(replay):
                self._goal, self._playing = replay.world.tick, False
            self._tick_seconds.append((now := time.perf_counter()) - started)
            if now >= rest_at:
                await asyncio.sleep(0)
                rest_at = time.perf_counter() + _SLICE_SECONDS

    def _step(self, replay: Replay) -> bool:
        try:
            return replay.step()
        except RecordingError as error:
            self._damage = str(error)
            return False

    def _let_hear(self, replay: Replay | None) -> None:
        if replay is not self._heard:
            self._heard = replay
            if self._mail:
                self._mail.close()
            self._mail = watching.RecentMail(replay.world) if replay else None
            for watcher in self._watchers:
                self._attach(watcher)

    def _attach(self, watcher: _Watcher) -> None:
        watcher.stop()
        watcher.stop = lambda: None
        if self._heard is not None:
            watcher.stop = watching.watch(self._heard.world, watcher.request, watcher.send)
