"""Which clients hear of which units."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from math import dist, hypot
from typing import ClassVar

from actors.messages import Introduce
from actors.zone.awareness import NOBODY, Awareness, Tell, drop_member
from actors.zone.bandwidth import Budget, TickCache, unmeasured_events
from actors.zone.grid import Grid
from actors.zone.outbox import Appearance, Outbox, deliver
from actors.zone.presence import Presence
from combat.relations import ALLIES, relation
from combat.space.geometry import SLACK_METRES
from combat.ticks import TICKS_PER_SECOND
from protocol.events import Event

__all__ = ["LEEWAY_METRES", "Interest", "Outbox"]

# A unit appears at the zone's `view` and vanishes only this much further out, so that one pacing
# along the edge does not flicker.
VANISH_FACTOR = 1.2
# Far more than float error, so that the quick look leaves every close call to the exact one.
_DOUBT_METRES = 0.001
LEEWAY_METRES = 6.0


class Interest(Awareness):
    """A fight stays in one place, and need not be searched again and again.

    Each unit is within a leeway of its anchor, which moves only when the unit strays further. A
    unit is *calm* if no movement within those leeways could change whom it sees or is seen by.
    """

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"appearances": dict}

    def __init__(self, everyone: Grid, view: float, tell: Tell) -> None:
        super().__init__(everyone, tell)
        # unit id -> viewer id -> outbox, for each viewer that has been sent the unit's `appear`
        self.audiences: dict[int, dict[int, Outbox]] = {}
        self._feeds: dict[int, Outbox] = {}
        # By unit id. They are dropped every second.
        self.appearances: dict[int, Appearance] = {}
        self._holding = False
        self._calm: set[int] = set()
        self._undisturbed: set[int] = set()
        self.resize(view)

    def resize(self, view: float) -> None:
        """It shows in each viewer's next update."""
        self._view = self._longest_radius = view
        self.vanish_metres = view * VANISH_FACTOR
        self._radii = dict.fromkeys(self._radii, view)
        self._calm.clear()

    def add_viewer(self, viewer: Presence, outbox: Outbox) -> None:
        self.add_observer(viewer, self._view)
        self._feeds[viewer.id] = outbox
        self._holding = self._holding or outbox.budget is not None
        self.audiences.setdefault(viewer.id, {})[viewer.id] = outbox

    def in_view(self, viewer: Presence, subject: Presence) -> bool:
        """Whether the viewer's client knows of it, or would if there were one."""
        if viewer.id not in self._feeds:
            return viewer.near(subject, self.vanish_metres)
        return self.aware(viewer.id, subject.id) or viewer.near(subject, self._view)

    def broadcast(self, event: Event) -> None:
        """Tell every client in the zone."""
        deliver(event, self._feeds)

    def forget(self, unit: Presence) -> None:
        self._anchor(unit)
        self.appearances.pop(unit.id, None)
        super().forget(unit)

    def remove_observer(self, observer: Presence) -> None:
        self._calm.discard(observer.id)
        super().remove_observer(observer)
        if self._feeds.pop(observer.id, None) is not None:
            drop_member(self.audiences, observer.id, observer.id)

    def ration(self, units: Mapping[int, Presence], tick: int, bytes_per_second: int) -> None:
        """Hold each outbox to its client's budget."""
        if tick % TICKS_PER_SECOND == 0:
            self.appearances.clear()
        feeds, free = self._feeds, unmeasured_events(bytes_per_second)
        if not self._holding and max(map(len, feeds.values()), default=0) <= free:
            return
        caches = [TickCache(units, tick, bytes_per_second, compact=form) for form in (False, True)]
        self._holding = False
        for viewer, outbox in feeds.items():
            if len(outbox) > free or (outbox.budget and outbox.budget.holding):
                self._apply_budget(viewer, outbox, caches[outbox.compact], catch_up=True)

    def ration_early(
        self, viewer: int, units: Mapping[int, Presence], tick: int, bytes_per_second: int
    ) -> None:
        """The same for one outbox, which is about to be sent in the middle of a tick."""
        outbox, free = self._feeds.get(viewer), unmeasured_events(bytes_per_second)
        if outbox and (len(outbox) > free or (outbox.budget and outbox.budget.holding)):
            cache = TickCache(units, tick, bytes_per_second, compact=outbox.compact)
            self._apply_budget(viewer, outbox, cache, catch_up=False)

    def _apply_budget(
        self, viewer: int, outbox: Outbox, cache: TickCache, *, catch_up: bool
    ) -> None:
        budget = outbox.budget = outbox.budget or Budget()
        budget.apply(viewer, outbox, cache, catch_up=catch_up)
        self._holding = self._holding or budget.holding
        outbox.unmeasured = 0 if budget.holding else unmeasured_events(cache.bytes_per_second)

    def update(self, unit: Presence) -> None:
        self._anchor(unit)
        super().update(unit)

    def stepped(self, unit: Presence) -> None:
        """For each step of a walk that may stray."""
        if dist(unit.anchor, (unit.x, unit.y)) > LEEWAY_METRES:
            self._anchor(unit)

    def walked(self, unit: Presence) -> None:
        """A walker's turn to have its view, and its place in others', brought up to date."""
        if unit.id in self._calm or not self._feeds:
            return
        if self._may_have_changed(unit):
            super().update(unit)
        elif unit.id not in self._undisturbed:
            # In a restless crowd, finding out would cost more than the calm lasts.
            self._undisturbed.add(unit.id)
        elif self._is_calm(unit):
            self._calm.add(unit.id)

    def _anchor(self, unit: Presence) -> None:
        unit.anchor, unit.may_leave_anchor = (unit.x, unit.y), True
        if not self._calm and not self._undisturbed:
            return
        linked = (index.get(unit.id, ()) for index in (self._subjects_of, self._observers_of))
        concerned = {unit.id}.union(*linked, *self._cells_in_question(unit))
        self._calm -= concerned
        self._undisturbed -= concerned

    def _is_calm(self, unit: Presence) -> bool:
        anchor, play, sees = unit.anchor, 2 * LEEWAY_METRES + _DOUBT_METRES, unit.id in self._feeds
        seen, seen_by = (
            self._subjects_of.get(unit.id, NOBODY),
            self._observers_of.get(unit.id, NOBODY),
        )
        for other in chain(seen.values(), seen_by.values()):
            if dist(anchor, other.anchor) + play > self.vanish_metres:
                return False
        for cell in self._cells_in_question(unit):
            for other_id, other in cell.items():
                unlinked = (sees and other_id not in seen) or (
                    other_id in self._feeds and other_id not in seen_by
                )
                if (
                    unlinked
                    and other is not unit
                    and dist(anchor, other.anchor) - play < self._view
                ):
                    return False
        return True

    def _cells_in_question(self, unit: Presence) -> Iterable[dict[int, Presence]]:
        """They hold every unit that could come into view while both keep to their leeway."""
        return self._everyone.cells_near(
            *unit.anchor, self._view + 3 * LEEWAY_METRES + _DOUBT_METRES
        )

    def _may_have_changed(self, unit: Presence) -> bool:
        """One quick look round, since most steps bring nobody into view and take nobody out."""
        x, y, feeds = unit.x, unit.y, self._feeds
        sees = unit.id in feeds
        seen = self._subjects_of.get(unit.id, NOBODY)
        seen_by = self._observers_of.get(unit.id, NOBODY)
        coming, staying = (self._view + _DOUBT_METRES) ** 2, self.vanish_metres**2 - _DOUBT_METRES
        links_left = len(seen) + len(seen_by)
        grid = self._everyone if sees else self.observers
        for cell in grid.cells_near(x, y, self.vanish_metres + _DOUBT_METRES):
            for other_id, other in cell.items():
                dx, dy = other.x - x, other.y - y
                square = dx * dx + dy * dy
                if other_id in seen:
                    if square < staying:
                        links_left -= 1
                elif sees and square < coming and other is not unit:
                    return True
                if other_id in seen_by:
                    if square < staying:
                        links_left -= 1
                elif other_id in feeds and square < coming and other is not unit:
                    return True
        return links_left > 0

    def admit(self, viewer_id: int, subject_id: int) -> Outbox | None:
        """Add a viewer to a unit's audience, unless it is there or has lost the unit since."""
        if subject_id not in self._subjects_of.get(viewer_id, NOBODY):
            return None
        audience = self.audiences.get(subject_id) or self.audiences.setdefault(subject_id, {})
        if viewer_id in audience:
            return None
        outbox = audience[viewer_id] = self._feeds[viewer_id]
        return outbox

    def _perceives(self, observer: Presence, subject: Presence) -> bool:
        if subject.hidden and relation(observer, subject) not in ALLIES:
            return False
        metres = hypot(subject.x - observer.x, subject.y - observer.y)
        return metres <= self.vanish_metres + SLACK_METRES

    def _gained(self, observer: Presence, subject: Presence) -> None:
        self._tell(subject.id, tuple.__new__(Introduce, (observer.id,)))

    def _lost(self, observer: Presence, subject: Presence) -> None:
        if observer.id in self.audiences.get(subject.id, ()):
            self._feeds[observer.id].push({"ev": "vanish", "id": subject.id})
            drop_member(self.audiences, subject.id, observer.id)
