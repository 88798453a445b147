"""A game's own effects, tree nodes and hit modifiers, in Python files that it names explicitly."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from aggro.content.compile.user_code import explain, run_file, unusable
from aggro.content.source.problems import ContentError
from combat.damage import Hit

F = TypeVar("F", bound=Callable[..., object])
H = TypeVar("H", bound=Callable[[Hit], object])


class Extensions:
    """What an extension's `register(game)` is given. Each method is a decorator."""

    def __init__(self) -> None:
        self._effects: dict[str, Callable[..., object]] = {}
        self._nodes: dict[str, Callable[..., object]] = {}
        self._hit_modifiers: list[Callable[[Hit], object]] = []

    def effect(self, function: F) -> F:
        """Register `function(context: EffectContext, **arguments)` under its own name."""
        return _add(self._effects, function)

    def node(self, function: F) -> F:
        """Register `function(context: NodeContext, **arguments)` under its own name."""
        return _add(self._nodes, function)

    def hit_modifier(self, function: H) -> H:
        """Register `function(hit: Hit)`, which sees every hit, in the order of registering."""
        self._hit_modifiers.append(function)
        return function

    def _functions(self) -> dict[tuple[str, str], Callable[..., object]]:
        kinds = {"effect": self._effects, "node": self._nodes}
        return {(kind, name): call for kind in kinds for name, call in kinds[kind].items()}


def _add(registered: dict[str, Callable[..., object]], function: F) -> F:
    if function.__name__ in registered:
        raise ValueError(f"{function.__name__} is registered twice")
    registered[function.__name__] = function
    return function


def load_extensions(paths: Iterable[str | PathLike[str]]) -> Extensions:
    extensions = Extensions()
    for path in map(Path, paths):
        register = run_file(path).get("register")
        if not callable(register):
            raise unusable(path, "an extension needs a `def register(game)`")
        try:
            register(extensions)
        except Exception as error:
            raise ContentError([explain(error, path)]) from None
    return extensions
