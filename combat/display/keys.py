"""What a game shows of a unit, a skill, a buff, an item or a field. No rule reads it."""

from typing import Any, NamedTuple


class Display(NamedTuple):
    label: str | None = None
    description: str | None = None
    icon: str | None = None
    # The game's own JSON.
    meta: Any = None
