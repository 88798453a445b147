"""The little that a unit shows of itself to the rest of its zone."""

from math import atan2, cos, hypot, sin

from combat.damage import Redirect
from combat.definitions import Spawn
from combat.pool import Pool
from combat.space.geometry import SLACK_METRES, Point, Walk
from protocol.events import State

IN_PLAY = frozenset({"combat", "idle"})
_NO_MOMENTS: frozenset[str] = frozenset()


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
        "master",
        "may_leave_anchor",
        "moments",
        "name",
        "owner",
        "redirect",
        "state",
        "team",
        "type",
        "untargetable",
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
        # A summon's first summoner, or else itself.
        self.master = unit_id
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
        self.untargetable = False
        # Kept from doing anything at all, as by a stun, a root or a silence.
        self.controlled = False
        # The moments for which its triggers wait, so that others know what to tell it.
        self.moments = _NO_MOMENTS
        self.redirect: Redirect | None = None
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

    @property
    def off_limits(self) -> bool:
        """Whether its enemies cannot aim at it."""
        return self.hidden or self.untargetable

    def seen_from(self, point: Point) -> dict[str, float]:
        """What a formula reads of it from there, by the formula's names."""
        dx, dy = point[0] - self.x, point[1] - self.y
        return {
            "cast.distance": hypot(dx, dy),
            "cast.behind": dx * cos(self.facing) + dy * sin(self.facing) < -SLACK_METRES,
            "target.is_player": self.type.kind == "player",
        }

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
