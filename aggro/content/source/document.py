"""Plain data that remembers the file and line of each of its parts."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from aggro.content.source.problems import ContentError, Place, Problem, in_order

Route = tuple[str | int, ...]

# The id put in place of one that is missing, which has been reported already.
STAND_IN = "?"


class Spelt(float):
    """A number such as 1.10, which has to keep its spelling in case it is an id."""

    __slots__ = ("text",)
    text: str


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
    def __init__(self, source: str, root: Mapping, encoding: str | None = None) -> None:
        self.source = source
        # Of the files that are not Unicode, if the user has named it.
        self.encoding = encoding
        self.root = root
        # Files that the content refers to, such as maps, so that they can be watched as well.
        self.other_files: list[Path] = []
        self.problems: list[Problem] = []
        # Whether some file or sheet could not be read at all.
        self.incomplete = False
        # The ids of records that were set aside, so that references to them are not errors too.
        self.lost_ids: set[str | int] = set()
        # By identity, since the routes to a list's items change as others are removed.
        self._damaged: dict[int, object] = {}

    def warnings(self) -> list[Problem]:
        return in_order(problem for problem in self.problems if problem.warning)

    @contextlib.contextmanager
    def noting_unread(self) -> Iterator[None]:
        try:
            yield
        except ContentError as error:
            self.problems += error.problems
            self.incomplete = True

    def stand_in(self, route: Route, value: str) -> None:
        holder, _ = self._reach(route[:-1])
        record = holder[route[-2]] = holder[route[-2]] or Mapping()
        record[str(route[-1])] = value
        self._damaged[id(record)] = record
        self.lost_ids.add(STAND_IN)

    def replace(self, route: Route, value: object) -> bool:
        holder, steps = self._reach(route)
        if steps == len(route):
            holder[route[-1]] = value
        return steps == len(route)

    def set_aside(self, routes: Iterable[Route]) -> None:
        """Remove these parts, so that the rest can still be checked."""
        doomed = []
        for route in dict.fromkeys(routes):
            holder, steps = self._reach(route)
            doomed.append((holder, route[steps - 1]))
            for length in range(2, steps + 1):
                outer, _ = self._reach(route[:length])
                self._damaged[id(outer)] = outer
            if steps == 2:
                self.lost_ids.add(route[1])
        # Later items first, so that earlier indexes hold. An alias may name one part twice.
        unique = {(id(holder), step): (holder, step) for holder, step in doomed}.values()
        for holder, step in sorted(
            unique, key=lambda pair: -pair[1] if isinstance(pair[1], int) else 0
        ):
            del holder[step]
            if isinstance(holder, Mapping | Sequence):
                del holder.places[step]  # type: ignore[arg-type]

    def is_damaged(self, route: Route) -> bool:
        """Whether something in this part was set aside."""
        holder, steps = self._reach(route)
        return bool(route) and steps == len(route) and id(holder[route[-1]]) in self._damaged

    def _reach(self, route: Route) -> tuple[Any, int]:
        """What holds the last part of the route that exists, and how many steps that is."""
        node: Any = self.root
        holder, steps = node, 0
        for step in route:
            in_list = isinstance(node, list) and isinstance(step, int) and step < len(node)
            if not in_list and not (isinstance(node, dict) and step in node):
                break
            holder, node, steps = node, node[step], steps + 1
        return holder, steps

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
