"""H5: wakes an aggressive monster when a hostile unit comes into its sight."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from actors.messages import Sighted
from actors.zone.awareness import NOBODY, Awareness, Tell
from actors.zone.crowd import Changes, measure_crowds
from actors.zone.grid import Grid
from actors.zone.presence import IN_PLAY, Presence
from combat.formula import Formula, FormulaError, Scope, StatSnapshot
from combat.relations import ENEMIES, relation
from combat.space.geometry import SLACK_METRES
from combat.space.ground import Ground

# A unit in a crowd is sighted by hundreds, which can all be sent the same message.
_sighting = lru_cache(maxsize=4096)(Sighted)


class Survey(NamedTuple):
    """What one tick's steps have changed for the walkers that are in a crowd, by their ids."""

    seen_by: Mapping[int, Changes]
    seen: Mapping[int, Changes]


class Sight(Awareness):
    def __init__(self, everyone: Grid, ground: Ground, tell: Tell) -> None:
        super().__init__(everyone, tell)
        self._ground = ground
        # The factions that have ever been here, and those that an observer has ever looked for.
        self._present: set[str] = set()
        self._sought: set[str] = set()
        self._has_formulas = False

    def add_observer(self, observer: Presence, radius: float) -> None:
        super().add_observer(observer, radius)
        self._sought |= observer.type.enemies
        self._has_formulas |= observer.type.sight_formula is not None

    def survey(self, walkers: list[Presence]) -> Survey | None:
        """Call it once all have stepped. None where sight depends on more than distance."""
        if self._has_formulas or not self._ground.open:
            return None
        radius = self._longest_radius
        return Survey(
            measure_crowds(walkers, self.observers, self._observers_of, radius, observing=False),
            measure_crowds(walkers, self._everyone, self._subjects_of, radius, observing=True),
        )

    def update(self, unit: Presence, survey: Survey | None = None) -> None:
        """With a `survey`, it has only stepped, and those who fight need only be measured."""
        kind, measure = unit.type, survey is not None
        self._present.add(kind.faction)
        if survey and unit.id in survey.seen_by:
            self._change_seen_by(unit, *survey.seen_by[unit.id])
        elif kind.faction in self._sought or unit.id in self._observers_of:
            self._update_seen_by(unit, measure=measure)
        if survey and unit.id in survey.seen:
            self._change_seen(unit, *survey.seen[unit.id])
        elif not self._present.isdisjoint(kind.enemies):
            self._update_seen(unit, measure=measure and unit.state == "combat")

    def _update_seen_by(self, unit: Presence, *, measure: bool) -> None:
        if known := self._observers_of.get(unit.id):
            x, y = unit.x, unit.y
            doubtful = [
                each
                for each in known.values()
                if not measure
                or each.state != "combat"
                or hypot(each.x - x, each.y - y) > each.type.sight
            ]
            self._drop_observers(unit, doubtful)
        self._find_observers(unit, unit.type.enemies)

    def _update_seen(self, unit: Presence, *, measure: bool) -> None:
        if known := self._subjects_of.get(unit.id):
            x, y, sure = unit.x, unit.y, unit.type.sight if measure else -1
            doubtful = [each for each in known.values() if hypot(each.x - x, each.y - y) > sure]
            self._drop_subjects(unit, doubtful)
        self._find_subjects(unit, unit.type.enemies)

    # Since the survey, the other of a pair may have had its turn, and settled that pair already.

    def _change_seen_by(self, unit: Presence, gone: list[Presence], come: list[Presence]) -> None:
        known = self._observers_of.get(unit.id, NOBODY)
        for observer in gone:
            if observer.id in known and not self._perceives(observer, unit):
                self._unlink(observer, unit)
        if len(come) > 1:
            come = self.observers.in_order(come, unit.x, unit.y, self._longest_radius)
        for observer in come:
            if observer.id not in known and self._perceives(observer, unit):
                self._link(observer, unit)

    def _change_seen(self, unit: Presence, gone: list[Presence], come: list[Presence]) -> None:
        known = self._subjects_of.get(unit.id, NOBODY)
        for subject in gone:
            if subject.id in known and not self._perceives(unit, subject):
                self._unlink(unit, subject)
        if len(come) > 1:
            come = self._everyone.in_order(come, unit.x, unit.y, unit.type.sight)
        for subject in come:
            if subject.id not in known and self._perceives(unit, subject):
                self._link(unit, subject)

    def _perceives(self, observer: Presence, subject: Presence) -> bool:
        # With `near` and `in_play` written out, since this runs for each pair on each step.
        kind = observer.type
        return (
            hypot(subject.x - observer.x, subject.y - observer.y) <= kind.sight + SLACK_METRES
            and relation(observer, subject) in ENEMIES
            and not subject.hidden
            and subject.state in IN_PLAY
            # A first entry beyond the leash would be dropped, and seen again, for ever.
            and (
                observer.state == "combat"
                or (observer.state == "idle" and observer.has_in_leash(subject))
            )
            and not subject.untargetable
            and (
                kind.sight_formula is None or _within_formula(observer, subject, kind.sight_formula)
            )
            and (self._ground.open or self._ground.sees(observer.at, subject.at))
        )

    def _gained(self, observer: Presence, subject: Presence) -> None:
        self._tell(observer.id, _sighting(subject.id, subject.epoch))

    def _lost(self, observer: Presence, subject: Presence) -> None:
        """Leaving sight drops no hate."""


def _within_formula(observer: Presence, subject: Presence, sight: Formula) -> bool:
    """The zone knows no buffs, so the monster's stats are those of its definition."""
    scope = Scope(_figures(observer), _figures(subject), facts=subject.seen_from(observer.at))
    try:
        return observer.near(subject, sight.evaluate(scope))
    except FormulaError:
        return False


def _figures(unit: Presence) -> StatSnapshot:
    sheet, health = unit.type.sheet, unit.health
    if health.maximum != sheet.stats["max_hp"]:
        sheet = replace(sheet, stats={**sheet.stats, "max_hp": health.maximum})
    return StatSnapshot(sheet, health.last_known, 0, unit.type.level)
