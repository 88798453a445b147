"""Collects the problems found while compiling, so that they can all be reported at once."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import partial

from aggro.content.document import Document, Route
from aggro.content.problems import ContentError, Problem
from combat.formula import Formula, FormulaError, Vocabulary
from protocol.errors import unknown


class Checker:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._problems: list[Problem] = []

    def finish(self) -> None:
        if self._problems:
            raise ContentError(self._problems)

    def complain(self, route: Route, message: str) -> None:
        self._problems.append(self._document.problem(route, message))

    def known(self, what: str, name: str, known: Collection[str], route: Route) -> bool:
        if name not in known:
            self.complain(route, unknown(what, name, known))
        return name in known

    def all_known(self, what: str, names: list[str], known: Collection[str], route: Route) -> None:
        for index, name in enumerate(names):
            self.known(what, name, known, (*route, index))

    def formula(self, text: str, words: Vocabulary, route: Route) -> Formula:
        try:
            return Formula(text, words)
        except FormulaError as error:
            self.complain(route, str(error))
            return Formula("0", words)

    def custom(
        self,
        what: str,
        name: str,
        registered: Mapping[str, Callable[..., object]],
        arguments: Mapping[str, object],
        route: Route,
    ) -> Callable[..., object]:
        """A game's own function, with the content's arguments bound to it."""
        if name not in registered:
            hint = "" if registered else "; load the game's extension with --extend"
            self.complain(route, unknown(f"custom {what}", name, registered) + hint)
            return bool
        try:
            inspect.signature(registered[name]).bind(None, **arguments)
        except TypeError as error:
            self.complain(route, f"the custom {what} {name} cannot take these arguments: {error}")
        return partial(registered[name], **arguments)
