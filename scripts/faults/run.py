"""One seed's run: volleys of actions with only some of the mail handled between them."""

import contextlib
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import zip_longest

from actors.monsters.monster import Monster
from actors.tracing.trace import TraceEvent
from actors.units import orders
from actors.world.world import World
from combat.ticks import to_ticks
from protocol.errors import Refusal

from . import actions
from .actions import Action
from .crashes import InjectedCrash
from .invariants import check_bounds
from .leaks import check_nothing_is_kept
from .stage import ENDLESS_MAIL, Stage

ACTIONS_PER_RUN = 2000

_PEACE_SECONDS = 15


class Run:
    def __init__(self, seed: int, *, without: Collection[Action] = ()) -> None:
        """Actions that it is `without` are still chosen, so that the others stay as they were."""
        self.counts: Counter[str] = Counter()
        self.stage = Stage(seed)
        self._without = without
        # Some runs lack some actions, so that what those would cut short can go on for longer.
        self._weights = actions.ALWAYS | {
            action: weight * self.stage.dice.one(0, 0.3, 1, 2)
            for action, weight in actions.SOMETIMES.items()
        }

    @property
    def world(self) -> World:
        return self.stage.world

    def play(self, count: int = ACTIONS_PER_RUN) -> None:
        """Raises AssertionError, or whatever else the world raised, at the first thing amiss."""
        dice, choices, weights = self.stage.dice, list(self._weights), list(self._weights.values())
        with raising_what_is_logged() as check_log:
            self.world.populate()
            while count > 0:
                # An input is followed by as much mail as the tick's budget allows: mostly none.
                self.world.messages_per_tick = dice.one(0, 0, 0, 5000)
                size = min(count, dice.randint(1, 6))
                for action in dice.choices(choices, weights, k=size):
                    self._do(action)
                count -= size
                self._let_things_happen()
                check_log()
            self._wind_down()

    def _do(self, action: Action) -> None:
        if action not in self._without:
            self.counts[action.__name__] += 1
            with contextlib.suppress(Refusal):
                action(self.stage)

    def _let_things_happen(self) -> None:
        world, dice = self.world, self.stage.dice
        world.runtime.run(dice.randrange(25))
        check_bounds(world)
        if dice.random() < 0.3:
            # With a small budget, mail stays in flight from one tick to the next.
            world.messages_per_tick = dice.one(5, 50, 5000, 5000)
            for _ in range(dice.one(1, 1, 1, 2, 10)):
                self.stage.advance()
            check_bounds(world)
        if dice.random() < 0.25:
            self.stage.settle()

    def _wind_down(self) -> None:
        """Once the monsters have no enemies left, every fight and encounter has to end."""
        stage, world = self.stage, self.world
        world.messages_per_tick = ENDLESS_MAIL
        stage.settle()
        for name in list(stage.clients):
            stage.drop(name)
        for _ in range(to_ticks(_PEACE_SECONDS)):
            for unit in world.units.values():
                if isinstance(unit, Monster) and unit.presence.type.faction != "beasts":
                    world.tell(unit.id, orders.Leave("the run is over"))
            stage.advance()
        stage.settle()
        for unit in world.units.values():
            assert isinstance(unit, Monster), f"{unit.name} has not logged out"
            assert unit.presence.state != "combat", f"{unit.name} is still fighting"
        for zone_id, encounters in world.encounters.items():
            assert all(each.state != "on" for each in encounters.values()), f"{zone_id} is stuck"
        assert not any(zone.plan.instanced for zone in world.zones.values()), "an instance is open"
        check_nothing_is_kept(world)


def check_restores_change_nothing(seed: int, count: int = ACTIONS_PER_RUN) -> int:
    """Returns how many there were. Crashes are left out, since they fall by a count of calls."""

    def trace_of(run: Run) -> list[TraceEvent]:
        events: list[TraceEvent] = []
        run.world.trace.listeners.append(events.append)
        run.play(count)
        return events

    runs = Run(seed, without=[actions.crash, actions.restore]), Run(seed, without=[actions.crash])
    for unbroken, restored in zip_longest(*map(trace_of, runs)):
        assert unbroken == restored, f"after a restore came {restored}, and not {unbroken}"
    return runs[1].counts["restore"]


@contextlib.contextmanager
def raising_what_is_logged() -> Iterator[Callable[[], None]]:
    """The server logs what goes wrong, and goes on. This raises it at the end, or when called."""
    errors: list[BaseException] = []

    def note(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error is not None and not isinstance(error, InjectedCrash):
            errors.append(error)
        return False

    def check() -> None:
        if errors:
            raise errors[0]

    loggers = [logging.getLogger(name) for name in ("aggro.actors", "aggro.rules", "aggro.server")]
    for logger in loggers:
        logger.addFilter(note)
    try:
        yield check
    finally:
        for logger in loggers:
            logger.removeFilter(note)
        # Also in place of another failure, of which it may well be the cause.
        check()
