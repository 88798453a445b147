"""E5: wakes a player who has stepped into a portal."""

from collections.abc import Mapping

from actors.messages import PortalEntered
from actors.zone.awareness import Tell
from actors.zone.presence import Presence
from combat.encounters import Portal


class Portals:
    """Only crossing the edge counts, so that a player can arrive in the portal that leads back."""

    def __init__(self, portals: Mapping[str, Portal], tell: Tell) -> None:
        self.by_id = portals
        self._tell = tell
        # By player: the portal in which it stands, and whether it has yet to act on that.
        self._inside: dict[int, tuple[str, bool]] = {}

    def moved(self, unit: Presence) -> None:
        if unit.type.kind != "player":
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
        if unit.type.kind == "player" and (portal := self._under(unit)):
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
        for portal in self.by_id.values():
            if portal.contains(unit.x, unit.y):
                return portal.id
        return None
