"""What a hate table reports to its owner: mail to send, and each change with its reason."""

from fractions import Fraction
from typing import Literal, NamedTuple

GainReason = Literal[
    "sight",
    "attack",
    "skill",
    "periodic",
    "backlash",
    "heal",
    "buff",
    "help",
    "rally",
    "order",
    "taunt",
    "fixate",
    "redirect",
    "owner",
    "pet",
    "adjust",
    "encounter",
]
Departure = Literal["death", "logout", "teleport", "forget"]
LossReason = (
    Departure
    | Literal[
        "reduce",
        "faction",
        "cap",
        "leash",
        "unreachable",
        "idle",
        "taunt",
        "evicted",
        "rally",
        "own_death",
        "reset",
        "order",
    ]
)
RefusalReason = Literal["table_full", "hated_by_full", "dead", "returning", "gone"]
RetargetCause = Literal[
    "first_entry",
    "overtaken",
    "cap",
    "target_fell",
    "target_removed",
    "help",
    "rally",
    "taunt",
    "timed_taunt",
    "fixate",
    "fixate_ended",
]


class LinkOpened(NamedTuple):
    """Send `establish`."""

    unit: int
    link: int
    epoch: int


class LinkClosed(NamedTuple):
    """Send `clear`."""

    unit: int
    link: int


class HateChanged(NamedTuple):
    """A value of 0 stands for no entry."""

    unit: int
    old: int
    new: int
    reason: GainReason | LossReason
    skill: str | None = None


class EntryRefused(NamedTuple):
    unit: int
    reason: RefusalReason


class Retargeted(NamedTuple):
    """`compared` is the runner-up's value, or the old target's where the rules compare with it."""

    old: int | None
    new: int
    cause: RetargetCause
    top: int
    compared: int
    # The ratio that the new target had to pass, and how many were equally entitled.
    margin: Fraction
    equals: int


Note = HateChanged | EntryRefused | Retargeted
