"""The little that a unit shows of itself to the rest of its zone."""

from math import atan2, hypot

from combat.definitions import Spawn
from combat.pool import Pool
from combat.space.geometry import SLACK_METRES, Point, Walk
from protocol.events import State

IN_PLAY = frozenset({"combat", "idle"})


class Presence:
    """Only the unit writes this, except that its zone carries `x` and `y` along `walk`."""

    __slots__ = (
        "anchor",
        "cell",
        "controlled",
        "epoch",
        "facing",
        "health",
        "hidden",
        "home",
        "id",
        "life",
        "may_leave_anchor",
        "name",
        "owner",
        "state",
        "team",
        "type",
        "walk",
        "x",
        "y",
    )

    def __init__(self, unit_id: int, name: str, spawn: Spawn, owner: int | None = None) -> None:
        self.id = unit_id
        self.name = name
        self.type = spawn.type
        self.team = spawn.team
        self.owner = owner
        self.home = spawn.at
        stats = spawn.type.sheet.stats
        self.health = Pool(int(stats["max_hp"]), stats["hp_regen"], floor=1)
        self.x, self.y = spawn.at
        # The zone's own: where the unit is filed, and whether its walk may take it away from there.
        self.cell = 0
        self.anchor = spawn.at
        self.may_leave_anchor = False
        self.walk: Walk | None = None
        self.facing = 0.0
        self.state: State = "idle"
        self.hidden = False
        # Stunned, rooted or silenced.
        self.controlled = False
        # Rises at death and on leaving a zone, so that nothing aimed earlier can land.
        self.life = 0
        # Rises whenever the unit must be forgotten, so that nothing launched earlier gives hate.
        self.epoch = 0

    @property
    def at(self) -> Point:
        return self.x, self.y

    @property
    def party(self) -> str | None:
        return self.type.party

    @property
    def in_play(self) -> bool:
        """Neither dead nor on the way home."""
        return self.state in IN_PLAY

    def near(self, other: "Presence", radius: float) -> bool:
        return hypot(other.x - self.x, other.y - self.y) <= radius + SLACK_METRES

    def has_in_leash(self, other: "Presence") -> bool:
        """Whether the other is near enough to this monster's home to be its target (H17).

        One that never goes home makes its home wherever a fight begins (E4).
        """
        x, y = self.home if self.state == "combat" or self.type.reset.go_home else self.at
        return hypot(other.x - x, other.y - y) <= self.type.leash + SLACK_METRES

    def face(self, x: float, y: float) -> None:
        if x != self.x or y != self.y:
            self.facing = atan2(y - self.y, x - self.x)
