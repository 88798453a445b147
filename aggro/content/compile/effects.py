"""Compiles one effect, by the entry that its verb has in the schema."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aggro.content.schema import effects as schema
from aggro.content.schema.effects import Arguments
from aggro.content.source.document import Route
from combat import effects
from combat.formula import Formula, Vocabulary, at_level
from combat.ticks import to_ticks

if TYPE_CHECKING:
    from aggro.content.compile.abilities import Abilities


class EffectReader:
    def __init__(
        self, abilities: Abilities, written: schema.Effect, level: int, route: Route
    ) -> None:
        self.written = written
        self._abilities = abilities
        self._check = abilities.check
        self._level = level
        self._route = route
        self._verb = written.given()[0]
        self._value = at_level(getattr(written, self._verb), level)

    def compile(self) -> effects.Effect:
        verb = self.written.verb
        effect = verb.record(*verb.arguments(self))
        return effects.OnCaster(effect) if self.written.on == "caster" else effect

    def number(self) -> float:
        return float(self._value)

    def ticks(self) -> int:
        return to_ticks(self._value)

    def formula(self) -> Formula:
        words = Vocabulary(self._abilities.stats, self._level)
        return self._check.formula(self._value, words, self._route)

    def tags(self) -> frozenset[str]:
        written = getattr(self.written, self._verb)
        tags = written if isinstance(written, list) else [written]
        self._check.all_known("tag", tags, self._abilities.tags, (*self._route, self._verb))
        return frozenset(tags)

    def count(self) -> int | None:
        return at_level(self.written.count, self._level)

    def duration(self) -> int | None:
        seconds = at_level(self.written.duration, self._level)
        return None if seconds is None else to_ticks(seconds)

    def buff(self) -> Arguments:
        given = self._abilities.give(self._value, self._level, self._route)
        return given.buff, given.level, given.buffs

    def summon(self) -> Arguments:
        units = self._abilities.summonable(self._value, self._route)
        return self._value, self.count() or 1, self.duration(), self.written.pet, units

    def custom(self) -> Arguments:
        known, arguments = self._abilities.extensions._effects, self.written.arguments
        return self._value, self._check.custom("effect", self._value, known, arguments, self._route)
