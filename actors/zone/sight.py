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
        self._tell(observer.id, Sighted(subject.id, subject.epoch))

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
