"""Keeps track of who is inside whose aura, and tells a unit when that changes.

The unit then brings its own buffs into line; see `actors.buffs.auras`.
"""

from collections.abc import Collection, Iterator
from itertools import islice
from math import dist

from actors.messages import AurasChanged
from actors.zone.awareness import NOBODY, Tell, drop_member
from actors.zone.grid import Grid
from actors.zone.presence import Presence
from combat.definitions import Aura
from combat.relations import AFFECTED, relation
from combat.space.geometry import Point
from combat.space.ground import Ground

# Of one aura on one unit. Those that reached it first count.
MAX_COPIES = 50
_LEEWAY_METRES = 3.0
_CHANGED = AurasChanged()

_Index = dict[int, dict[int, Presence]]


class _AuraKind:
    """One aura, around each of the units that have it.

    A crowd would cost a test of every pair on every step. So each walker has an anchor, and looks
    round again only when it has strayed a leeway from that. Until then, only the pairs whose
    anchors are about a radius apart, or have a wall near the line between them, can change. Only
    those are tested.
    """

    def __init__(self, auras: "Auras", aura: Aura) -> None:
        self.owners: dict[int, Presence] = {}
        self.owner_grid = Grid()
        # A unit's owners in the order in which they reached it, and an owner's units.
        self.inside: _Index = {}
        self._reached: _Index = {}
        self._anchors: dict[int, Point] = {}
        self._on_edge: _Index = {}
        self._auras = auras
        self._aura = aura

    def open(self, owner: Presence) -> None:
        self.owners[owner.id] = owner
        self.owner_grid.add(owner)
        self.look_round(owner)

    def close(self, owner: Presence) -> None:
        del self.owners[owner.id]
        self.owner_grid.discard(owner)
        for unit in self.reached_by(owner):
            self._leave(owner, unit)

    def reached_by(self, owner: Presence) -> list[Presence]:
        return list(self._reached.get(owner.id, NOBODY).values())

    def remove(self, unit: Presence) -> None:
        if unit.id in self.owners:
            self.close(unit)
        for owner in list(self.inside.get(unit.id, NOBODY).values()):
            self._leave(owner, unit)
        self._clear_edges(unit)
        self._anchors.pop(unit.id, None)

    def stepped(self, unit: Presence) -> None:
        anchor = self._anchors.get(unit.id)
        if anchor is None or dist(anchor, (unit.x, unit.y)) > _LEEWAY_METRES:
            self.look_round(unit, only_walked=True)
        elif unit.id in self._on_edge:
            for other in self._on_edge[unit.id].values():
                # Of two walkers, one does it for both.
                if other.walk is None or other.id > unit.id:
                    self._test(unit, other)

    def look_round(self, unit: Presence, *, only_walked: bool = False) -> None:
        """Test the pairs that the unit is in, and anchor it where it stands."""
        at, radius, play = unit.at, self._aura.radius, 2 * _LEEWAY_METRES
        self._clear_edges(unit)
        self._anchors[unit.id] = at
        linked = {**self.inside.get(unit.id, NOBODY), **self._reached.get(unit.id, NOBODY)}
        grid = self._auras.everyone if unit.id in self.owners else self.owner_grid
        ground = None if self._auras.ground.open or self._aura.ignores_walls else self._auras.ground
        for other in (*linked.values(), *grid.near(*at, radius + play + _LEEWAY_METRES, linked)):
            anchor = self._anchors.get(other.id) or other.at
            apart = dist(at, anchor)
            safely_inside = apart < radius - play and (
                ground is None or ground.sight_margin(*at, *anchor) > _LEEWAY_METRES
            )
            if not (safely_inside and only_walked and other.id in linked):
                self._test(unit, other)
            if safely_inside or apart > radius + play or other is unit:
                continue
            if self._affects(unit, other):
                self._on_edge.setdefault(unit.id, {})[other.id] = other
                self._on_edge.setdefault(other.id, {})[unit.id] = unit

    def _clear_edges(self, unit: Presence) -> None:
        for other in self._on_edge.pop(unit.id, NOBODY):
            drop_member(self._on_edge, other, unit.id)

    def _affects(self, owner: Presence, unit: Presence) -> bool:
        return relation(owner, unit) in AFFECTED[self._aura.affects]

    def _test(self, one: Presence, other: Presence) -> None:
        """Both ways round, since distance, sight and sides are the same for both."""
        aura, ground = self._aura, self._auras.ground
        touch = (
            one.near(other, aura.radius)
            and self._affects(one, other)
            and (ground.open or aura.ignores_walls or ground.sees(one.at, other.at))
        )
        self._set(one, other, reaches=touch and one.id in self.owners and other.in_play)
        self._set(other, one, reaches=touch and other.id in self.owners and one.in_play)

    def _set(self, owner: Presence, unit: Presence, *, reaches: bool) -> None:
        if reaches == (owner.id in self.inside.get(unit.id, NOBODY)):
            return
        if not reaches:
            self._leave(owner, unit)
            return
        owners = self.inside.setdefault(unit.id, {})
        owners[owner.id] = owner
        self._reached.setdefault(owner.id, {})[unit.id] = unit
        if len(owners) <= MAX_COPIES:
            self._auras.tell_once(unit)[self._aura.gives.buff, owner.id] = None

    def _leave(self, owner: Presence, unit: Presence) -> None:
        drop_member(self.inside, unit.id, owner.id)
        drop_member(self._reached, owner.id, unit.id)
        self._auras.tell_once(unit)


class Auras:
    def __init__(self, everyone: Grid, ground: Ground, tell: Tell) -> None:
        self.kinds: dict[Aura, _AuraKind] = {}
        self.everyone = everyone
        self.ground = ground
        self._tell = tell
        # The units that have yet to read their mail, with the buffs and owners new to each.
        self._news: dict[int, dict[tuple[str, int], None]] = {}

    def set(self, owner: Presence, auras: Collection[Aura]) -> None:
        """Make these the auras around the unit, and end any others."""
        for aura, kind in list(self.kinds.items()):
            if owner.id in kind.owners and aura not in auras:
                kind.close(owner)
            if not kind.owners:
                del self.kinds[aura]
        for aura in auras:
            if aura not in self.kinds:
                self.kinds[aura] = _AuraKind(self, aura)
            if owner.id not in self.kinds[aura].owners:
                self.kinds[aura].open(owner)

    def update(self, unit: Presence) -> None:
        """The unit has changed, other than by walking."""
        for kind in self.kinds.values():
            kind.look_round(unit)

    def remove(self, unit: Presence) -> None:
        for kind in self.kinds.values():
            kind.remove(unit)
        self.set(unit, ())
        self._news.pop(unit.id, None)

    def ground_changed(self) -> None:
        for kind in self.kinds.values():
            for owner in kind.owners.values():
                kind.look_round(owner)

    def renew(self, owner: Presence) -> None:
        """Have those inside the unit's auras look at their buffs again."""
        for kind in self.kinds.values():
            for unit in kind.reached_by(owner):
                self.tell_once(unit)

    def recheck(self, unit: Presence) -> None:
        """The unit has lost a buff, so it may be owed one by an aura that it is in."""
        if any(unit.id in kind.inside for kind in self.kinds.values()):
            self.tell_once(unit)

    def around(self, unit: Presence) -> Iterator[tuple[Aura, Presence]]:
        """Each aura that counts for the unit, with its owner."""
        for aura, kind in self.kinds.items():
            for owner in islice(kind.inside.get(unit.id, NOBODY).values(), MAX_COPIES):
                yield aura, owner

    def tell_once(self, unit: Presence) -> dict[tuple[str, int], None]:
        if unit.id not in self._news:
            self._news[unit.id] = {}
            self._tell(unit.id, _CHANGED)
        return self._news[unit.id]

    def take_news(self, unit: Presence) -> Collection[tuple[str, int]]:
        """The buffs that have newly reached the unit, each with its owner."""
        return self._news.pop(unit.id, ())
