"""E5: wakes a player who has stepped into a portal."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from actors.messages import PortalEntered
from actors.zone.awareness import Tell
from actors.zone.presence import Presence
from combat.encounters import Portal

_SQUARE_METRES = 16
_SQUARES_KEPT = 20_000


class Portals:
    """Only crossing the edge counts, so that a player can arrive in the portal that leads back."""

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_indexed": dict, "_by_square": dict}

    def __init__(self, portals: Mapping[str, Portal], tell: Tell) -> None:
        self.by_id = portals
        self._tell = tell
        # By player: the portal in which it stands, and whether it has yet to act on that.
        self._inside: dict[int, tuple[str, bool]] = {}
        # The portals that reach into each square where a player has been, and whose those are.
        self._by_square: dict[tuple[float, float], list[Portal]] = {}
        self._indexed = portals

    def moved(self, unit: Presence) -> None:
        if unit.type.kind != "player" or not self.by_id:
            return
        portal = self._under(unit)
        if portal is None:
            self.remove(unit)
        elif unit.id not in self._inside or self._inside[unit.id][0] != portal:
            self._inside[unit.id] = portal, True
            self._tell(unit.id, PortalEntered())

    def arrived(self, unit: Presence) -> None:
        """The unit has been put where it is, and has entered nothing."""
        self.remove(unit)
        if self.by_id and unit.type.kind == "player" and (portal := self._under(unit)):
            self._inside[unit.id] = portal, False

    def take_entered(self, unit: Presence) -> Portal | None:
        """The portal that the player has just entered, once."""
        portal, fresh = self._inside.get(unit.id, ("", False))
        if not fresh:
            return None
        self._inside[unit.id] = portal, False
        return self.by_id.get(portal)

    def remove(self, unit: Presence) -> None:
        self._inside.pop(unit.id, None)

    def _under(self, unit: Presence) -> str | None:
        square = unit.x // _SQUARE_METRES, unit.y // _SQUARE_METRES
        if self._indexed is not self.by_id or len(self._by_square) > _SQUARES_KEPT:
            self._indexed, self._by_square = self.by_id, {}
        if square not in self._by_square:
            self._by_square[square] = [
                each for each in self.by_id.values() if _meets(each, *square)
            ]
        for portal in self._by_square[square]:
            if portal.contains(unit.x, unit.y):
                return portal.id
        return None


def _meets(portal: Portal, column: float, row: float) -> bool:
    left, bottom, right, top = portal.bounds
    return (
        left // _SQUARE_METRES <= column <= right // _SQUARE_METRES
        and bottom // _SQUARE_METRES <= row <= top // _SQUARE_METRES
    )
