"""Auras: each gives its buff to the units inside it, for exactly as long as they are."""

from collections.abc import Callable, Collection

from actors.messages import AuraEntered, AuraLeft
from actors.zone.awareness import Awareness, Tell
from actors.zone.grid import Grid
from actors.zone.presence import Presence
from combat.damage import CasterSnapshot
from combat.definitions import Aura
from combat.relations import AFFECTED, relation
from combat.space.ground import Ground


class _Field(Awareness):
    """One kind of aura, around each of the units that have it."""

    def __init__(self, everyone: Grid, ground: Ground, aura: Aura, tell: Tell) -> None:
        super().__init__(everyone, tell)
        self.sources: dict[int, CasterSnapshot] = {}
        self._aura = aura
        self._ground = ground

    def open(self, owner: Presence, source: CasterSnapshot) -> None:
        self.sources[owner.id] = source
        self.add_observer(owner, self._aura.radius)
        if self._aura.affects == "ally":
            self._gained(owner, owner)
        self.update(owner)

    def remove_observer(self, observer: Presence) -> None:
        super().remove_observer(observer)
        if self.sources.pop(observer.id, None) and self._aura.affects == "ally":
            self._lost(observer, observer)

    def _perceives(self, observer: Presence, subject: Presence) -> bool:
        aura, ground = self._aura, self._ground
        return (
            relation(observer, subject) in AFFECTED[aura.affects]
            and subject.in_play
            and observer.near(subject, aura.radius)
            and (ground.open or aura.ignores_walls or ground.sees(observer.at, subject.at))
        )

    def _gained(self, observer: Presence, subject: Presence) -> None:
        entered = AuraEntered(observer.id, self.sources[observer.id], self._aura.gives)
        self._tell(subject.id, entered)

    def _lost(self, observer: Presence, subject: Presence) -> None:
        self._tell(subject.id, AuraLeft(observer.id, self._aura.gives.buff))


class Auras:
    def __init__(self, everyone: Grid, ground: Ground, tell: Tell) -> None:
        self.fields: dict[Aura, _Field] = {}
        self._everyone = everyone
        self._ground = ground
        self._tell = tell

    def set(
        self, owner: Presence, auras: Collection[Aura], source: Callable[[], CasterSnapshot]
    ) -> None:
        """Make these the auras around the unit, and end any others."""
        for aura, field in list(self.fields.items()):
            if owner.id in field.sources and aura not in auras:
                field.remove_observer(owner)
            if not field.sources:
                del self.fields[aura]
        for aura in auras:
            if aura not in self.fields:
                self.fields[aura] = _Field(self._everyone, self._ground, aura, self._tell)
            if owner.id not in self.fields[aura].sources:
                self.fields[aura].open(owner, source())
