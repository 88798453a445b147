"""Plain data that remembers the file and line of each of its parts."""

from collections.abc import Iterable
from typing import Any

from aggro.content.problems import Place, Problem

Route = tuple[str | int, ...]


class Mapping(dict[str, Any]):
    __slots__ = ("places",)

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[str, Place] = {}

    def put(self, key: str, value: object, place: Place) -> None:
        self[key] = value
        self.places[key] = place


class Sequence(list[Any]):
    __slots__ = ("places",)

    def __init__(self) -> None:
        super().__init__()
        self.places: list[Place] = []


class Document:
    def __init__(self, source: str, root: Mapping) -> None:
        self.source = source
        self.root = root

    def place(self, route: Iterable[str | int]) -> Place:
        """Where the part at the end of `route` is, or else the nearest part that holds it."""
        node: Any = self.root
        place = Place(self.source)
        for step in route:
            try:
                place, node = node.places[step], node[step]
            except (AttributeError, LookupError, TypeError):
                break
        return place

    def problem(self, route: Route, message: str) -> Problem:
        path = ".".join(str(step) for step in route)
        path = path if path.isprintable() else repr(path)
        return Problem(self.place(route), f"{path}: {message}" if path else message)
