"""H5: wakes an aggressive monster when a hostile unit comes into its sight."""

from collections.abc import Callable
from dataclasses import replace
from math import hypot
from typing import ClassVar

from actors.messages import Sighted
from actors.zone.awareness import NOBODY, Awareness, Tell
from actors.zone.crowd import Crowd
from actors.zone.grid import Grid
from actors.zone.presence import IN_PLAY, Presence
from combat.formula import Formula, FormulaError, Scope, StatSnapshot
from combat.relations import ENEMIES, relation
from combat.space.geometry import SLACK_METRES
from combat.space.ground import Ground

# From this many in sight, arrays are quicker than a loop.
CROWD_SIZE = 32


class Sight(Awareness):
    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_crowds": dict}

    def __init__(self, everyone: Grid, ground: Ground, tell: Tell) -> None:
        super().__init__(everyone, tell)
        self._ground = ground
        # The factions that have ever been here, and those that an observer has ever looked for.
        self._present: set[str] = set()
        self._sought: set[str] = set()
        self._has_formulas = False
        self._crowds: dict[tuple[object, ...], Crowd] = {}

    def add_observer(self, observer: Presence, radius: float) -> None:
        super().add_observer(observer, radius)
        self._sought |= observer.type.enemies
        self._has_formulas |= observer.type.sight_formula is not None

    def forget_positions(self) -> None:
        self._crowds.clear()

    def update(self, unit: Presence, *, stepped: bool = False) -> None:
        """If it has only `stepped`, those who are fighting need only be measured."""
        kind = unit.type
        self._present.add(kind.faction)
        measure = stepped and self._ground.open and not self._has_formulas
        if kind.faction in self._sought or unit.id in self._observers_of:
            self._update_seen_by(unit, measure=measure)
        if not self._present.isdisjoint(kind.enemies):
            self._update_seen(unit, measure=measure and unit.state == "combat")

    def _update_seen_by(self, unit: Presence, *, measure: bool) -> None:
        known = self._observers_of.get(unit.id, NOBODY)
        if measure and len(known) >= CROWD_SIZE:
            crowd = self._crowd(self.observers, unit, self._longest_radius)
            gone, come = crowd.changes(unit, None, known)
            self._drop_observers(unit, gone)
            self._drop_observers(unit, [each for each in crowd.resting if each.id in known])
            for observer in come:
                if self._perceives(observer, unit):
                    self._link(observer, unit)
            return
        if known:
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
        known, sight = self._subjects_of.get(unit.id, NOBODY), unit.type.sight
        if measure and len(known) >= CROWD_SIZE:
            gone, come = self._crowd(self._everyone, unit, sight).changes(unit, sight, known)
            self._drop_subjects(unit, gone)
            for subject in come:
                if self._perceives(unit, subject):
                    self._link(unit, subject)
            return
        if known:
            x, y, sure = unit.x, unit.y, sight if measure else -1
            doubtful = [each for each in known.values() if hypot(each.x - x, each.y - y) > sure]
            self._drop_subjects(unit, doubtful)
        self._find_subjects(unit, unit.type.enemies)

    def _crowd(self, grid: Grid, unit: Presence, radius: float) -> Crowd:
        """The unit's enemies in the cells that `grid.near` would search, and in its order."""
        cells, enemies = grid.cells_near(unit.x, unit.y, radius + SLACK_METRES), unit.type.enemies
        key = enemies, *map(id, cells)
        if key not in self._crowds:
            units = [each for cell in cells for each in cell.values()]
            self._crowds[key] = Crowd([each for each in units if each.type.faction in enemies])
        return self._crowds[key]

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
