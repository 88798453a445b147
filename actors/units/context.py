"""The part of the world that a unit may use. Units see the `World` only through this."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from actors.runtime.scheduler import Runtime
from actors.tracing.trace import Trace
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.definitions import Content, Spawn
from combat.effects import Summon
from combat.space.routes import SearchBudget

if TYPE_CHECKING:
    from actors.encounters.encounter import Encounter
    from actors.players.character import Character
    from actors.units.kill_credit import Credit, Kill
    from actors.units.unit import Unit

AlarmName = Literal[
    "ai",
    "attack",
    "buffs",
    "cast",
    "cut_off",
    "dismiss",
    "hold",
    "home",
    "idle",
    "landed",
    "linger",
    "look",
    "redefine",
    "rejoin",
    "respawn",
    "route",
]


class Scheduled(Protocol):
    """Plain data for something that is due later and belongs to no actor, such as a projectile."""

    def happen(self, world: WorldContext) -> None: ...


class WorldContext(Protocol):
    content: Content
    runtime: Runtime
    trace: Trace
    max_coordinate: int
    max_restarts: int
    # False on a cluster's worker.
    owns_all_zones: bool
    zones: dict[str, Zone]
    # By zone, and then by id.
    encounters: dict[str, dict[str, Encounter]]
    searches: SearchBudget
    checkpoints: int

    # All units draw on one random source and one count of launches, in the order of their mail.
    rng: Random
    launches: int

    # Totals for operators, which no rule reads.
    crashes: int
    health_lost: int

    @property
    def tick(self) -> int: ...

    @property
    def kill_listeners(self) -> Sequence[Callable[[Kill], None]]: ...

    @property
    def departure_listeners(self) -> Sequence[Callable[[Character, str], None]]: ...

    def next_launch(self) -> int: ...

    def post(self, to: int, message: NamedTuple) -> None: ...

    def tell(self, to: int, message: object) -> None: ...

    def bounce(self, addressee: int, message: object) -> None: ...

    def schedule(self, tick: int, event: Scheduled) -> None: ...

    def peek(self, unit_id: int) -> Unit | None:
        """Another unit, to read what its presence does not show. Only mail may change it."""

    def player_presences(self) -> Iterator[Presence]: ...

    def credit(self, unit_id: int) -> Credit: ...

    def absent(self, name: str, credit: Credit) -> int: ...

    def zone(self, zone_id: str | None, instance: str | None = None) -> Zone: ...

    def summon(self, spawn: Spawn, zone: Zone, owner: int, how: Summon) -> int: ...

    def spawn_for(self, encounter: Encounter, spawn: Spawn) -> Presence: ...

    def vacated(self, zone: Zone) -> None: ...

    def remove(self, unit: Unit) -> None: ...
