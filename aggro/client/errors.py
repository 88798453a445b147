"""What a Bot raises."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from protocol.errors import ErrorCode

_MAX_LISTED = 20


class Disconnected(ConnectionError):
    """The server cannot be reached, or the connection has ended."""


class Refused(Exception):
    """The server refused a command. `code` is the protocol's error code."""

    _codes: ClassVar[tuple["ErrorCode", ...]] = ()

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class JoinRefused(Refused):
    _codes = (
        *("bad_protocol", "unauthorized", "already_joined", "name_taken"),
        *("unknown_unit", "unknown_zone", "unknown_entry"),
    )


class BadCommand(Refused):
    """The command could never have worked as it was written."""

    _codes = ("bad_frame", "unknown_command", "bad_value", "not_joined", "unknown_skill")


class BadTarget(Refused):
    _codes = ("unknown_target", "invalid_target")


class OutOfRange(Refused):
    """The place or the target is too far, or a wall is in the way."""

    _codes = ("out_of_range", "no_line_of_sight", "no_path")


class OnCooldown(Refused):
    _codes = ("on_cooldown",)


class NotEnoughMana(Refused):
    _codes = ("not_enough_mana",)


class CannotAct(Refused):
    """The player's state forbids it: casting, stunned, dead and the like."""

    _codes = ("casting", "not_charging", "controlled", "dead", "not_dead", "cannot_revive")


class Unanswered(Refused):
    """The connection dropped before the answer came. The command may have been carried out."""


_BY_CODE: dict[str, type[Refused]] = {
    code: kind for kind in Refused.__subclasses__() for code in kind._codes
}


def refusal(code: str, message: str) -> Refused:
    return _BY_CODE.get(code, Refused)(code, message)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not known. A client knows few, so it lists them."""
    names = [repr(each) for each in known]
    listed = ", ".join(names[:_MAX_LISTED]) + ", …" * (len(names) > _MAX_LISTED)
    return f"unknown {what} {name!r}; there are: {listed or 'none'}"
