"""What a behaviour tree needs of the unit that it drives."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal, Protocol

from combat.definitions import Skill
from combat.formula import Formula
from combat.space.geometry import Point
from combat.space.ground import Ground

Selector = Literal[
    "current",
    "second",
    "random",
    "random_other",
    "nearest",
    "farthest",
    "weakest",
    "strongest",
    "self",
    "lowest_health_ally",
    "dead_ally",
    "attacker",
    "loose",
    "leader",
    "assist",
]
ALLY_SELECTORS = frozenset({"self", "lowest_health_ally", "dead_ally", "leader"})


@dataclass(frozen=True, slots=True)
class Filtered:
    """A selector with `where` or `best`. With none named, it is the most hated that is left."""

    selector: Selector | None
    where: Formula | None
    best: Formula | None


Selection = Selector | Filtered

# The names that any tree's formulas have, beside `board.KEY` and `buffs.ID`.
FIGHT_VALUES = (
    *("fight.enemies", "fight.summons", "fight.distance", "fight.nearest"),
    *("fight.target_hp_percent", "fight.ally_hp_percent", "fight.party_hp_percent"),
)

# These need what a client is told and a monster is not. So does `target_buffs.ID`.
PLAYER_SELECTORS = frozenset({"attacker", "loose", "leader", "assist"})
PLAYER_VALUES = (
    *("fight.attackers", "fight.loose", "fight.tanking"),
    *("fight.threat", "fight.target_casting"),
)


class Mark(Protocol):
    def where(self) -> Point | None:
        """None once the unit is dead, hidden or gone."""


class CustomSteps(Protocol):
    """One run of a game's own node."""

    def advance(self) -> float | bool:
        """The next pause in seconds, or else the outcome."""

    def close(self) -> None: ...


class Agent(Protocol):
    # node -> the tick at which it is ready
    cooldowns: dict[object, int]
    # How often it looks again at what can change without an event.
    glance_ticks: int

    @property
    def tick(self) -> int: ...

    @property
    def rng(self) -> Random: ...

    @property
    def at(self) -> Point: ...

    @property
    def ground(self) -> Ground: ...

    def evaluate(self, formula: Formula) -> float: ...

    def drifts(self, formula: Formula) -> bool:
        """Whether the formula's value can change without an event."""

    def count(self, event: str) -> int:
        """How often the event has happened."""

    def write(self, key: str, value: float) -> None: ...

    def enter_phase(self, name: str) -> None: ...

    def announce(self, text: str) -> None: ...

    def set_door(self, door: str, *, opened: bool) -> bool:
        """False if the zone has no such door."""

    def retry_at(self, tick: int) -> None:
        """Something has failed that could succeed at this tick."""

    def retry_tick(self) -> int:
        """The next such tick, and its next glance at the latest."""

    def busy(self) -> bool:
        """Casting, stunned or silenced."""

    def stunned(self) -> bool: ...

    def global_ready_tick(self) -> int:
        """When the global cooldown ends."""

    def cast(self, skill: Skill, selector: Selection) -> bool:
        """Begin a cast, under all the usual checks."""

    def attack(self, selector: Selection, *, chase: bool) -> bool:
        """Take this target and swing at it, as a client's `attack` does."""

    def stop(self) -> None:
        """As a client's `stop` does."""

    def casting(self) -> object | None:
        """The cast in progress."""

    def completed(self, cast: object) -> bool: ...

    def unleash(self, skill: Skill, selector: Selection) -> bool:
        """Run a skill's effects at once, with no checks and no cost."""

    def dash_end_tick(self) -> int | None:
        """For the dash in progress, if any."""

    def end_dash(self) -> bool:
        """Whether the dash arrived. One that was stopped ends a skill's stages."""

    def take_movement(self) -> None:
        """Suspends chasing and swinging."""

    def release_movement(self) -> None:
        """Ends any walk, and lets them go on."""

    def head_for(self, goal: Point, *, slides: bool = False) -> float | None:
        """Walk there: round walls, or with `slides` along them. None once it is as near as it can
        get; else the soonest tick of arrival, which is infinite if it cannot walk.
        """

    def waypoint(self, route: tuple[Point, ...]) -> int:
        """Where a patrol begins: at 0, unless the unit goes on from where a fight stopped it."""

    def keep_waypoint(self, route: tuple[Point, ...], index: int) -> None: ...

    def way_to_flee(self) -> Point | None: ...

    def single_out(self, selector: Selection) -> Mark:
        """Choose a unit once, and keep to it."""

    def custom(self, name: str, call: Callable[..., object]) -> CustomSteps: ...
