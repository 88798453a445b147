"""How an event travels. Each row of the table in `protocol.events` has one of these."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto


class Throttle(Enum):
    """What becomes of an event when a client that would hear it is over its byte budget."""

    # It goes to one client alone, and is never held.
    PRIVATE = auto()
    # As PRIVATE, and it starts a new view, so all that is held is dropped.
    NEW_VIEW = auto()
    # Never held, since no later event would make up for it.
    AT_ONCE = auto()
    # As AT_ONCE, and what is held of its unit is dropped.
    LAST_OF_UNIT = auto()
    # Held from bystanders, who get only the unit's latest of this kind.
    LATEST = auto()
    # Held from bystanders, who get one `stat` with the unit's health for all of them.
    HEALTH = auto()


@dataclass(frozen=True, slots=True)
class Traffic:
    throttle: Throttle
    _: KW_ONLY
    # Which `ev` this row is for, where several have one shape.
    ev: str | None = None
    # The field with the id of the unit that the event is about.
    about: str = "id"
    # For LATEST: the fields that tell kinds apart, in place of `ev`. Events that name the same
    # fields replace each other, as `buff_end` replaces `buff`.
    kind: tuple[str, ...] = ("ev",)
    # A field of seconds left, from which the time that the event was held is taken off.
    countdown: str | None = None
