"""Collects the problems found while compiling, so that they can all be reported at once."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import partial

from aggro.content.source.document import Document, Route
from aggro.content.source.problems import ContentError
from combat.formula import Formula, FormulaError, Vocabulary
from protocol.errors import unknown

# Finding suggestions for thousands of bad names among thousands of ids would take minutes.
_MAX_COMPARISONS = 500_000


class Checker:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._problems = document.problems
        self._comparisons_left = _MAX_COMPARISONS

    def finish(self) -> None:
        if not all(problem.warning for problem in self._problems):
            raise ContentError(self._problems)

    def complain(self, route: Route, message: str, *, warning: bool = False) -> None:
        """Nothing is said of a part that has lost a piece to an earlier problem."""
        if not self._document.is_damaged(route):
            self._problems.append(self._document.problem(route, message)._replace(warning=warning))

    def known(self, what: str, name: str, known: Collection[str], route: Route) -> bool:
        if name in known:
            return True
        if name not in self._document.lost_ids:
            self._comparisons_left -= len(known)
            message = unknown(what, name, known if self._comparisons_left > 0 else ())
            self._problems.append(self._document.problem(route, message))
        return False

    def all_known(self, what: str, names: list[str], known: Collection[str], route: Route) -> None:
        for index, name in enumerate(names):
            self.known(what, name, known, (*route, index))

    def formula(self, text: str, words: Vocabulary, route: Route) -> Formula:
        return self.try_formula(text, words, route, "") or Formula("0", words)

    def try_formula(
        self, text: str, words: Vocabulary, route: Route, preface: str
    ) -> Formula | None:
        try:
            return Formula(text, words)
        except FormulaError as error:
            self._problems.append(self._document.problem(route, f"{preface}{error}"))
            return None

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
