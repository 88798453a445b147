"""H5: wakes an aggressive monster when a hostile unit comes into its sight."""

from actors.awareness import Awareness, Tell
from actors.grid import Grid
from actors.messages import Sighted
from actors.presence import Presence


class Sight(Awareness):
    def __init__(self, everyone: Grid, tell: Tell) -> None:
        super().__init__(everyone, tell)
        # The factions that have ever been here, and those that an observer has ever looked for.
        self._present: set[str] = set()
        self._sought: set[str] = set()

    def add_observer(self, observer: Presence, radius: float) -> None:
        super().add_observer(observer, radius)
        self._sought |= observer.type.enemies

    def update(self, unit: Presence) -> None:
        kind = unit.type
        self._present.add(kind.faction)
        if kind.faction in self._sought or unit.id in self._observers_of:
            self._update_observers(unit)
        if not self._present.isdisjoint(kind.enemies):
            self._update_subjects(unit, kind.enemies)

    def _perceives(self, observer: Presence, subject: Presence) -> bool:
        return (
            subject.type.faction in observer.type.enemies
            and not subject.hidden
            and subject.in_play
            and observer.in_play
            and observer.near(subject, observer.type.sight)
            # A first entry beyond the leash would be dropped, and seen again, for ever.
            and (observer.state == "combat" or observer.has_in_leash(subject))
        )

    def _gained(self, observer: Presence, subject: Presence) -> None:
        self._tell(observer.id, Sighted(subject.id, subject.epoch))

    def _lost(self, observer: Presence, subject: Presence) -> None:
        """Leaving sight drops no hate."""
