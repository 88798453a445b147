"""The little that a unit shows of itself to the rest of its zone."""

from math import atan2, hypot, inf

from combat.definitions import Spawn
from combat.pool import Pool
from combat.space.geometry import SLACK_METRES, Point, Walk
from combat.ticks import TICKS_PER_SECOND
from protocol.events import State

IN_PLAY = frozenset({"combat", "idle"})
# A little early, for float error.
_CAUTIOUS_TICKS_PER_SECOND = TICKS_PER_SECOND * 0.99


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
    def in_play(self) -> bool:
        """Neither dead nor on the way home."""
        return self.state in IN_PLAY

    def near(self, other: "Presence", radius: float) -> bool:
        return hypot(other.x - self.x, other.y - self.y) <= radius + SLACK_METRES

    def has_in_leash(self, other: "Presence") -> bool:
        """H17."""
        x, y = self.home
        return hypot(other.x - x, other.y - y) <= self.type.leash + SLACK_METRES

    def face(self, x: float, y: float) -> None:
        if x != self.x or y != self.y:
            self.facing = atan2(y - self.y, x - self.x)


class RangeWatch:
    """An attacker and its target, whom the zone watches so that the attacker need not poll."""

    __slots__ = ("attacker", "due_tick", "in_leash", "in_reach", "life", "quarry", "reach")

    def __init__(self, attacker: Presence, quarry: Presence) -> None:
        self.attacker = attacker
        self.quarry = quarry
        self.life = quarry.life
        self.reach = 0.0
        self.in_reach = False
        self.in_leash = True
        # Before this tick, neither walk can take the quarry across the reach or the leash.
        self.due_tick = 0.0

    def measure(self, tick: float) -> bool:
        """Whether the quarry has crossed the reach or the leash since the last measure."""
        attacker, quarry = self.attacker, self.quarry
        room = self.reach + SLACK_METRES - hypot(quarry.x - attacker.x, quarry.y - attacker.y)
        in_reach, in_leash, room = room >= 0.0, True, abs(room)
        if attacker.type.kind != "player":
            x, y = attacker.home
            slack = attacker.type.leash + SLACK_METRES - hypot(quarry.x - x, quarry.y - y)
            in_leash = slack >= 0.0
            if -room < slack < room:
                room = abs(slack)
        speed = (attacker.walk.speed if attacker.walk else 0.0) + (
            quarry.walk.speed if quarry.walk else 0.0
        )
        self.due_tick = tick + room / speed * _CAUTIOUS_TICKS_PER_SECOND if speed else inf
        if in_reach is self.in_reach and in_leash is self.in_leash:
            return False
        self.in_reach, self.in_leash = in_reach, in_leash
        return True
