"""Who is aware of whom, kept up to date by the units that move or change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from typing import TypeVar

from actors.zone.grid import Grid
from actors.zone.presence import Presence

K = TypeVar("K")
V = TypeVar("V")

# Sends a message to the unit with this id.
Tell = Callable[[int, object], None]

Index = dict[int, dict[int, Presence]]
NOBODY: dict[int, Presence] = {}


class Awareness(ABC):
    def __init__(self, everyone: Grid, tell: Tell) -> None:
        self.observers = Grid()
        self._everyone = everyone
        self._tell = tell
        self._radii: dict[int, float] = {}
        self._longest_radius = 0.0
        self._subjects_of: Index = {}
        self._observers_of: Index = {}

    @abstractmethod
    def _perceives(self, observer: Presence, subject: Presence) -> bool:
        """Whether the observer can be aware of the subject. It starts only within its radius."""

    @abstractmethod
    def _gained(self, observer: Presence, subject: Presence) -> None: ...

    @abstractmethod
    def _lost(self, observer: Presence, subject: Presence) -> None: ...

    @property
    def in_use(self) -> bool:
        return bool(self._radii)

    def add_observer(self, observer: Presence, radius: float) -> None:
        self.observers.add(observer)
        self._radii[observer.id] = radius
        self._longest_radius = max(self._longest_radius, radius)

    def remove_observer(self, observer: Presence) -> None:
        self._forget_subjects(observer)
        self.observers.discard(observer)
        self._radii.pop(observer.id, None)

    def remove(self, unit: Presence) -> None:
        self.forget(unit)
        self.remove_observer(unit)

    def forget(self, unit: Presence) -> None:
        """End all awareness by and of the unit, so that the next update finds it afresh."""
        for observer in list(self._observers_of.get(unit.id, NOBODY).values()):
            self._unlink(observer, unit)
        self._forget_subjects(unit)

    def aware(self, observer_id: int, subject_id: int) -> bool:
        return subject_id in self._subjects_of.get(observer_id, NOBODY)

    def update(self, unit: Presence) -> None:
        if self._radii:
            self._update_observers(unit)
            self._update_subjects(unit)

    def look_again(self, observer: Presence, distance: float) -> None:
        """Something has changed this far from the unit, which matters if it is aware that far."""
        if observer.id in self._radii and distance <= self._radii[observer.id]:
            self._update_subjects(observer)

    def _update_observers(self, unit: Presence) -> None:
        self._drop_observers(unit, list(self._observers_of.get(unit.id, NOBODY).values()))
        self._find_observers(unit)

    def _update_subjects(self, unit: Presence) -> None:
        self._drop_subjects(unit, list(self._subjects_of.get(unit.id, NOBODY).values()))
        self._find_subjects(unit)

    def _drop_observers(self, unit: Presence, doubtful: list[Presence]) -> None:
        for observer in doubtful:
            if not self._perceives(observer, unit):
                self._unlink(observer, unit)

    def _drop_subjects(self, unit: Presence, doubtful: list[Presence]) -> None:
        for subject in doubtful:
            if not self._perceives(unit, subject):
                self._unlink(unit, subject)

    def _find_observers(self, unit: Presence, factions: Container[str] | None = None) -> None:
        perceives, known = self._perceives, self._observers_of.get(unit.id, NOBODY)
        for observer in self.observers.near(unit.x, unit.y, self._longest_radius, known, factions):
            if observer is not unit and perceives(observer, unit):
                self._link(observer, unit)

    def _find_subjects(self, unit: Presence, factions: Container[str] | None = None) -> None:
        radius = self._radii.get(unit.id)
        if radius is None:
            return
        perceives, known = self._perceives, self._subjects_of.get(unit.id, NOBODY)
        for subject in self._everyone.near(unit.x, unit.y, radius, known, factions):
            if subject is not unit and perceives(unit, subject):
                self._link(unit, subject)

    def _forget_subjects(self, observer: Presence) -> None:
        for subject in list(self._subjects_of.get(observer.id, NOBODY).values()):
            self._unlink(observer, subject)

    def _link(self, observer: Presence, subject: Presence) -> None:
        try:
            self._subjects_of[observer.id][subject.id] = subject
        except KeyError:
            self._subjects_of[observer.id] = {subject.id: subject}
        try:
            self._observers_of[subject.id][observer.id] = observer
        except KeyError:
            self._observers_of[subject.id] = {observer.id: observer}
        self._gained(observer, subject)

    def _unlink(self, observer: Presence, subject: Presence) -> None:
        drop_member(self._subjects_of, observer.id, subject.id)
        drop_member(self._observers_of, subject.id, observer.id)
        self._lost(observer, subject)


def drop_member(index: dict[K, dict[int, V]], key: K, member: int) -> None:
    """Remove one member, and its key with the last one, so that an index does not leak."""
    del index[key][member]
    if not index[key]:
        del index[key]
