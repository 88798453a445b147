"""H5: wakes an aggressive monster when a hostile unit comes into its sight."""

from dataclasses import replace
from math import hypot

from actors.messages import Sighted
from actors.zone.awareness import Awareness, Tell
from actors.zone.grid import Grid
from actors.zone.presence import IN_PLAY, Presence
from combat.formula import Formula, FormulaError, Scope, StatSnapshot
from combat.relations import ENEMIES, relation
from combat.space.geometry import SLACK_METRES
from combat.space.ground import Ground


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

    def update(self, unit: Presence, *, stepped: bool = False) -> None:
        """If it has only `stepped`, most of those who are fighting need only be measured."""
        kind, x, y = unit.type, unit.x, unit.y
        self._present.add(kind.faction)
        measure = stepped and self._ground.open and not self._has_formulas
        if seen_by := self._observers_of.get(unit.id):
            doubtful = [
                each
                for each in seen_by.values()
                if not measure
                or each.state != "combat"
                or hypot(each.x - x, each.y - y) > each.type.sight
            ]
            self._drop_observers(unit, doubtful)
        if kind.faction in self._sought:
            self._find_observers(unit, kind.enemies)
        if seen := self._subjects_of.get(unit.id):
            sight = kind.sight if measure and unit.state == "combat" else -1
            doubtful = [each for each in seen.values() if hypot(each.x - x, each.y - y) > sight]
            self._drop_subjects(unit, doubtful)
        if not self._present.isdisjoint(kind.enemies):
            self._find_subjects(unit, kind.enemies)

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
        # A named tuple's own constructor is written in Python, and takes twice as long.
        self._tell(observer.id, tuple.__new__(Sighted, (subject.id, subject.epoch)))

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
