"""Wakes an attacker when its target crosses its reach or its leash, so that it need not poll."""

from math import hypot, inf

from actors.messages import Nudge
from actors.zone.awareness import Tell
from actors.zone.presence import Presence
from combat.space.geometry import SLACK_METRES
from combat.space.ground import Ground
from combat.ticks import TICKS_PER_SECOND

NUDGE = Nudge()
# A little early, for float error.
_CAUTIOUS_TICKS_PER_SECOND = TICKS_PER_SECOND * 0.99


class RangeWatch:
    """One attacker and its target."""

    __slots__ = (
        "attacker",
        "due_tick",
        "ground",
        "in_leash",
        "in_reach",
        "life",
        "reach",
        "target",
    )

    def __init__(self, attacker: Presence, target: Presence, ground: Ground) -> None:
        self.attacker = attacker
        self.target = target
        self.ground = ground
        self.life = target.life
        self.reach = 0.0
        # Near enough, and in sight (T4).
        self.in_reach = False
        self.in_leash = True
        # Before this tick, neither walk can take the target across the reach or the leash.
        self.due_tick = 0.0

    def measure(self, tick: float) -> bool:
        """Whether the target has crossed the reach or the leash since the last measure."""
        attacker, target = self.attacker, self.target
        room = self.reach + SLACK_METRES - hypot(target.x - attacker.x, target.y - attacker.y)
        in_reach, in_leash, room = room >= 0.0, True, abs(room)
        if in_reach and not self.ground.open:
            margin = self.ground.sight_margin(attacker.x, attacker.y, target.x, target.y)
            if margin < room:
                in_reach, room = margin >= 0.0, max(margin, 0.0)
        if attacker.type.kind != "player":
            x, y = attacker.home
            slack = attacker.type.leash + SLACK_METRES - hypot(target.x - x, target.y - y)
            in_leash = slack >= 0.0
            if -room < slack < room:
                room = abs(slack)
        speed = (attacker.walk.speed if attacker.walk else 0.0) + (
            target.walk.speed if target.walk else 0.0
        )
        self.due_tick = tick + room / speed * _CAUTIOUS_TICKS_PER_SECOND if speed else inf
        if in_reach is self.in_reach and in_leash is self.in_leash:
            return False
        self.in_reach, self.in_leash = in_reach, in_leash
        return True


class RangeWatches(dict[int, list[RangeWatch]]):
    """By unit id. Each watch is filed under both its attacker and its target."""

    def __init__(self, tell: Tell) -> None:
        super().__init__()
        self._tell = tell

    def add(self, watch: RangeWatch) -> None:
        for unit in (watch.attacker, watch.target):
            self.setdefault(unit.id, []).append(watch)

    def remove(self, watch: RangeWatch) -> None:
        for unit in (watch.attacker, watch.target):
            self[unit.id].remove(watch)
            if not self[unit.id]:
                del self[unit.id]

    def invalidate(self, unit_id: int) -> None:
        """The unit has sped up, jumped or moved its leash, so no measure may be put off."""
        for watch in self.get(unit_id, ()):
            watch.due_tick = 0.0

    def nudge(self, unit_id: int) -> None:
        """The unit's presence has changed, so the attackers concerned look again at once."""
        self.invalidate(unit_id)
        for watch in self.get(unit_id, ()):
            self._tell(watch.attacker.id, NUDGE)
