"""H5: wakes an aggressive monster when a hostile unit comes into its sight."""

from actors.awareness import Awareness
from actors.messages import Sighted
from actors.presence import Presence


class Sight(Awareness):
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
