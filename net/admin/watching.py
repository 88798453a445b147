"""Following a world's trace: as it happens, or for a recording, over the last few seconds."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable

from actors.tracing.trace import EVENT_KINDS, MAIL_KINDS, NAME_FIELDS, TraceEvent
from actors.world.world import World, split_label
from combat.ticks import TICKS_PER_SECOND
from protocol import admin
from protocol.codec import encode
from protocol.errors import Refusal, unknown

RECENT_TICKS = 5 * TICKS_PER_SECOND


def check_watch(request: admin.Watch) -> None:
    known = (*EVENT_KINDS, *MAIL_KINDS)
    for kind in request.kinds:
        if kind not in known:
            raise Refusal("bad_value", unknown("kind", kind, known))


def watch(world: World, request: admin.Watch, send: Callable[[bytes], None]) -> Callable[[], None]:
    """Sends each tick's matching events as lines, until what it returns is called."""
    check_watch(request)
    chosen, kinds = _Chosen(request.units), set(request.kinds)
    lines: list[bytes] = []

    def hear(event: TraceEvent) -> None:
        if kinds and kinds.isdisjoint((event["ev"], event.get("kind"))):
            return
        if request.units and not chosen.concerned_by(event, _present_zones(world)):
            return
        if not lines:
            asyncio.get_running_loop().call_soon(flush)
        lines.append(encode(event))

    def flush() -> None:
        send(b"\n".join(lines))
        lines.clear()

    world.trace.listeners.append(hear)
    return lambda: world.trace.listeners.remove(hear)


class RecentMail:
    """Everybody's mail of the last `RECENT_TICKS`, so that any unit can be chosen afterwards."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._kept: deque[tuple[int, TraceEvent, set[str]]] = deque()
        world.trace.listeners.append(self._hear)

    def close(self) -> None:
        self._world.trace.listeners.remove(self._hear)

    def of(self, labels: Iterable[str]) -> list[TraceEvent]:
        self._drop_old()
        chosen = _Chosen(labels)
        return [event for _, event, zones in self._kept if chosen.concerned_by(event, zones)]

    def _hear(self, event: TraceEvent) -> None:
        if event["ev"] == "mail":
            self._kept.append((self._world.tick, event, _present_zones(self._world)))
            self._drop_old()

    def _drop_old(self) -> None:
        while self._kept and self._kept[0][0] <= self._world.tick - RECENT_TICKS:
            self._kept.popleft()


class _Chosen:
    """Units given as NAME, in any zone, or as ZONE/NAME, since every instance has a "king"."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._zones_by_name: dict[str, set[str]] = {}
        for label in labels:
            zone, name = split_label(label)
            self._zones_by_name.setdefault(name, set()).add(zone or "")

    def concerned_by(self, event: TraceEvent, zones: set[str]) -> bool:
        for field in NAME_FIELDS:
            name = event.get(field)
            wanted = isinstance(name, str) and self._zones_by_name.get(name)
            if wanted and ("" in wanted or not zones or wanted & zones):
                return True
        return False


def _present_zones(world: World) -> set[str]:
    """Where the event that is being traced takes place. It is empty if its units have left."""
    return {world.units[each].zone.id for each in world.trace.subjects if each in world.units}
