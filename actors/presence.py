"""The little that a unit shows of itself to the rest of its zone."""

import math

from combat.definitions import Spawn
from combat.geometry import Point, Walk, within
from combat.pool import Pool
from protocol.events import State


class Presence:
    """Only the unit writes this, except that its zone carries `x` and `y` along `walk`."""

    __slots__ = (
        "cell",
        "controlled",
        "epoch",
        "facing",
        "health",
        "hidden",
        "home",
        "id",
        "life",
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
        self.cell = 0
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
    def in_play(self) -> bool:
        """Neither dead nor on the way home."""
        return self.state == "combat" or self.state == "idle"

    def near(self, other: "Presence", radius: float) -> bool:
        return within(other.x - self.x, other.y - self.y, radius)

    def has_in_leash(self, other: "Presence") -> bool:
        """H17."""
        return within(other.x - self.home[0], other.y - self.home[1], self.type.leash)

    def face(self, x: float, y: float) -> None:
        if x != self.x or y != self.y:
            self.facing = math.atan2(y - self.y, x - self.x)


class Pursuit:
    """An attacker and its target, whom the zone watches so that the attacker need not poll."""

    __slots__ = ("attacker", "in_leash", "in_reach", "life", "quarry", "reach")

    def __init__(self, attacker: Presence, quarry: Presence) -> None:
        self.attacker = attacker
        self.quarry = quarry
        self.life = quarry.life
        self.reach = 0.0
        self.in_reach = False
        self.in_leash = True

    def measure(self) -> bool:
        """Whether the quarry has crossed the reach or the leash since the last measure."""
        attacker = self.attacker
        in_reach = attacker.near(self.quarry, self.reach)
        in_leash = attacker.type.kind == "player" or attacker.has_in_leash(self.quarry)
        crossed = in_reach != self.in_reach or in_leash != self.in_leash
        self.in_reach, self.in_leash = in_reach, in_leash
        return crossed
