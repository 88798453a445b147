"""The one error that a silent broker or worker becomes."""

import contextlib
from collections.abc import Iterator

import nats.errors

from protocol.errors import Refusal


class Unreachable(Refusal):
    """The broker or a worker gave no answer. What was asked may have happened even so."""

    def __init__(self, what: str) -> None:
        super().__init__("busy", f"{what} does not answer; try again")


@contextlib.contextmanager
def reaching(what: str = "the broker") -> Iterator[None]:
    try:
        yield
    except (nats.errors.Error, OSError) as error:
        raise Unreachable(what) from error
