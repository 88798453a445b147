"""A run's random choices."""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")
# As it would be written in a content file.
Record = dict[str, Any]


class Dice(Random):
    def one(self, *choices: T) -> T:
        return self.choice(choices)

    def some(self, draw: Callable[[], T], most: int) -> list[T]:
        return [draw() for _ in range(self.randint(1, most))]

    def keys(self, chance: float, /, **options: Callable[[], object]) -> Record:
        """Each of these keys, with that chance. `if_` stands for `if`."""
        chosen = [key for key in options if self.random() < chance]
        return {key.rstrip("_"): options[key]() for key in chosen}

    def flag(self) -> bool:
        return self.random() < 0.5

    def seconds(self) -> float:
        """Short, so that a timer rings during a run."""
        return self.one(0.05, 0.2, 0.5, 1, 2)
