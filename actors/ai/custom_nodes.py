"""Runs a game's own tree nodes, in such a way that a checkpoint can save one that has paused.

A generator cannot be saved, but all that it learns of the world comes through its context. So each
answer that it was given is kept, and after a restore a new generator is given the same answers
until it stands where the old one did.
"""

from __future__ import annotations

import contextlib
import inspect
import logging
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import cached_property
from random import Random
from types import NoneType
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_args

from actors.skills.extension_api import finite, require_among
from combat.formula import StatSnapshot
from combat.trees.agent import PLAYER_SELECTORS, Selector

if TYPE_CHECKING:
    from actors.ai.agent import TreeRun
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")

T = TypeVar("T")

# A node that has been given more answers than this starts again after the next checkpoint.
MAX_ANSWERS = 10_000


class _Strayed(BaseException):
    """A new generator asks what the old one did not. The game's own `except` must not catch it."""


class CustomRun:
    __slots__ = (
        "_answers",
        "_call",
        "_checkpoints",
        "_name",
        "_owed",
        "_run",
        "_unit",
        "generator",
    )

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"generator": NoneType}

    def __init__(self, unit: Unit, run: TreeRun, name: str, call: Callable[..., object]) -> None:
        self.generator: Generator[Any, Any, object] | None = None
        self._unit = unit
        self._run = run
        self._name = name
        self._call = call
        # Each question with its answer. None once there have been too many.
        self._answers: list[tuple[str, Any]] | None = []
        # Those that a new generator has still to be given.
        self._owed: deque[tuple[str, Any]] | None = None
        self._checkpoints = 0

    def advance(self) -> float | bool:
        """The next pause in seconds, or else the outcome. Only False and an error fail a node."""
        outcome: object
        try:
            self._catch_up()
            outcome = self.generator or self._begin()
            while inspect.isgenerator(outcome):
                self.generator = outcome
                try:
                    seconds = finite(next(outcome))
                except StopIteration as end:
                    outcome = end.value
                else:
                    return self.ask("pause", seconds.__float__)
        except Exception:
            logger.exception("the custom node %s failed on %s", self._name, self._unit.name)
            outcome = False
        self.generator, self._answers = None, []
        return outcome is not False

    def close(self) -> None:
        try:
            self._catch_up()
            if self.generator is not None:
                self.generator.close()
        except Exception:
            logger.exception("the custom node %s failed on %s", self._name, self._unit.name)

    def ask(self, question: str, answer: Callable[[], T]) -> T:
        if self._owed is not None:
            if not self._owed or self._owed[0][0] != question:
                raise _Strayed
            given: T = self._owed.popleft()[1]
            return given
        given = answer()
        if self._answers is not None:
            self._answers.append((question, given))
            if len(self._answers) > MAX_ANSWERS:
                self._answers, self._checkpoints = None, self._unit.world.checkpoints
        return given

    def _begin(self) -> object:
        return self._call(NodeContext(self._unit, self._run, self))

    def _catch_up(self) -> None:
        """After a restore, make the generator again. Without one, the node starts afresh."""
        if self._answers is None and self._unit.world.checkpoints != self._checkpoints:
            self._discard()
        if self.generator is not None or not self._answers:
            return
        self._owed = owed = deque(self._answers)
        try:
            made: Any = self._begin()
            while owed:
                self.generator = made
                try:
                    next(made)
                except StopIteration as end:
                    made = end.value
                else:
                    self.ask("pause", float)
        except (_Strayed, Exception):
            logger.warning("the custom node %s has changed, and starts again", self._name)
            self._discard()
        self._owed = None

    def _discard(self) -> None:
        """Its `finally` may not touch the world: a restored world never had this generator."""
        generator, self.generator, self._answers, self._owed = self.generator, None, [], deque()
        if inspect.isgenerator(generator):
            with contextlib.suppress(_Strayed, Exception):
                generator.close()
        self._owed = None


class NodeContext:
    """The unit that a custom tree node drives."""

    def __init__(self, unit: Unit, run: TreeRun, custom: CustomRun) -> None:
        self.board: Mapping[str, float] = _Board(unit.ai.board, custom)
        self._unit = unit
        self._run = run
        self._custom = custom

    @cached_property
    def rng(self) -> Random:
        return _Dice(self._unit.world.rng, self._custom)

    @property
    def me(self) -> StatSnapshot:
        return self._custom.ask("me", self._unit.vitals.figures)

    @property
    def hate(self) -> Mapping[str, int]:
        """The unit's hate table by name, highest first."""
        return dict(self._custom.ask("hate", self._hate))

    def _hate(self) -> tuple[tuple[str, int], ...]:
        name, hate = self._unit.world.trace.name, self._unit.hate
        entries = hate.table.ranking if hate else ()
        return tuple((name(entry.unit), entry.value) for entry in entries)

    def set(self, key: str, value: float) -> None:
        value = finite(value)
        self._custom.ask("set", lambda: self._run.write(key, value))

    def cast(self, skill: str, target: Selector = "current") -> bool:
        """Begin a cast, and say whether the rules allowed it."""
        skills = {**self._unit.world.content.skills, **self._unit.presence.type.skills}
        require_among("skill", skill, tuple(skills))
        barred = () if self._unit.presence.type.kind == "player" else PLAYER_SELECTORS
        require_among("selector", target, tuple(s for s in get_args(Selector) if s not in barred))
        return self._custom.ask("cast", lambda: self._run.cast(skills[skill], target))


class _Board(Mapping[str, float]):
    def __init__(self, board: dict[str, float], custom: CustomRun) -> None:
        self._board = board
        self._custom = custom

    def __getitem__(self, key: str) -> float:
        value = self._custom.ask("board", lambda: self._board.get(key))
        if value is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._custom.ask("keys", lambda: tuple(self._board)))

    def __len__(self) -> int:
        return self._custom.ask("size", self._board.__len__)


class _Dice(Random):
    """The world's random source. Random's other methods are all made of these."""

    def __init__(self, rng: Random, custom: CustomRun) -> None:
        super().__init__(0)
        self._rng = rng
        self._custom = custom

    def random(self) -> float:
        return self._custom.ask("random", self._rng.random)

    def getrandbits(self, k: int, /) -> int:
        # As text, since JSON readers differ on integers beyond 64 bits.
        return int(self._custom.ask("bits", lambda: hex(self._rng.getrandbits(k))), 16)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self._custom.ask("gauss", lambda: self._rng.gauss(mu, sigma))
