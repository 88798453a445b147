"""A scenario's player, whose behaviour tree stands in for its client."""

from actors.players.player import Player
from actors.zone.zone import Zone
from combat.space.geometry import Point


class Autopilot(Player):
    """With no hate table to say when a fight begins, its `ai` runs whenever it is alive."""

    def start_resting(self) -> None:
        self.ai.start_ai(self.presence.type.ai)

    def change_zone(self, zone: Zone, to: Point) -> None:
        super().change_zone(zone, to)
        if self.presence.in_play:
            self.ai.start_ai(self.presence.type.ai)
