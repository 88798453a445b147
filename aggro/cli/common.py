"""What the subcommands share: exit statuses, errors and parsers of values."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable

import orjson

from aggro.data_folder import ADMIN_SOCKET_NAME as ADMIN_SOCKET_NAME
from aggro.data_folder import DEFAULT_DATA as DEFAULT_DATA

SUCCESS, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"


class UsageError(Exception):
    """The command cannot go on. The message is all that the user is shown."""


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        note(str(warning))


def json_line(value: object) -> str:
    return orjson.dumps(value).decode()


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if low <= int(text) <= high:
                return int(text)
        except ValueError:
            pass
        raise ValueError(f"{text!r} is not a whole number from {low} to {high}")

    return parse


seed_number = whole_number(0, 2**53 - 1)


def real_number(text: str) -> float:
    try:
        if math.isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a number")


def duration(text: str) -> float:
    if real_number(text) <= 0:
        raise ValueError(f"{text!r} is not a time above 0")
    return float(text)
