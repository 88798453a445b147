"""The closed list of error codes, and the exception that carries one."""

from collections.abc import Iterable
from typing import Literal

from protocol.suggestions import did_you_mean

ErrorCode = Literal[
    "bad_frame",
    "unknown_command",
    "bad_value",
    "bad_protocol",
    "unauthorized",
    "not_joined",
    "already_joined",
    "name_taken",
    "unknown_unit",
    "unknown_zone",
    "unknown_entry",
    "unknown_skill",
    "unknown_target",
    "invalid_target",
    "out_of_range",
    "no_line_of_sight",
    "no_path",
    "on_cooldown",
    "not_enough_mana",
    "not_enough_resource",
    "requirement_failed",
    "casting",
    "not_charging",
    "controlled",
    "dead",
    "not_dead",
    "cannot_revive",
    "returning",
    "bad_content",
    "no_listener",
    "rate_limited",
    "busy",
    "internal",
]

_MAX_QUOTED_CHARS = 64


class Refusal(Exception):
    """A command or an order that was not carried out, and changed nothing."""

    def __init__(self, code: ErrorCode, message: str, ref: int | None = None) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.message = message
        self.ref = ref


def quote(text: str) -> str:
    """Somebody's text, made short and printable enough to go into a message."""
    return repr(text if len(text) <= _MAX_QUOTED_CHARS else text[:_MAX_QUOTED_CHARS] + "…")


def unknown(what: str, name: str, known: Iterable[str] = ()) -> str:
    """The message for a name that is not known, with the nearest one that is."""
    return f"unknown {what} {quote(name)}{did_you_mean(name, known)}"
