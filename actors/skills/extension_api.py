"""What a game's own effects, tree nodes and hit modifiers are given, and the guards around them."""

from __future__ import annotations

import inspect
import logging
import math
from collections.abc import Callable, Iterator, Mapping
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, get_args

from combat.damage import Hit
from combat.formula import StatSnapshot
from combat.modifiers import School
from combat.trees.agent import PLAYER_SELECTORS, Selector
from protocol.errors import unknown

if TYPE_CHECKING:
    from actors.ai.agent import TreeRun
    from actors.skills.impacts import EffectApplication
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")


class EffectContext:
    """One custom effect application on one unit. Use `rng` for chance, so that fights repeat."""

    def __init__(self, unit: Unit, application: EffectApplication, caster: StatSnapshot) -> None:
        self.caster = caster
        self.rng: Random = unit.world.rng
        self._unit = unit
        self._application = application

    @property
    def target(self) -> StatSnapshot:
        return self._unit.vitals.figures()

    @property
    def target_buffs(self) -> Mapping[str, int]:
        return self._unit.vitals.buffs.stacks()

    def damage(self, amount: float, school: School = "physical") -> int:
        """Deal damage through steps 4 to 7, with its hate. Returns the figure after step 5."""
        _require_among("school", school, get_args(School))
        return (
            self._application.damage(_finite(amount), school) if self._unit.presence.in_play else 0
        )

    def heal(self, amount: float) -> int:
        """Returns the health restored."""
        return self._application.heal(_finite(amount)) if self._unit.presence.in_play else 0

    def buff(self, buff: str) -> None:
        buffs = self._unit.world.content.buffs
        if (buff, 1) not in buffs:
            raise ValueError(unknown("buff", buff, [id_ for id_, _ in buffs]))
        if self._unit.presence.in_play:
            self._application.buff(buffs[buff, 1])


class NodeContext:
    """The unit that a custom tree node drives."""

    def __init__(self, unit: Unit, run: TreeRun) -> None:
        self.rng: Random = unit.world.rng
        self.board: Mapping[str, float] = MappingProxyType(unit.ai.board)
        self._unit = unit
        self._run = run

    @property
    def me(self) -> StatSnapshot:
        return self._unit.vitals.figures()

    @property
    def hate(self) -> Mapping[str, int]:
        """The unit's hate table by name, highest first."""
        name, hate = self._unit.world.trace.name, self._unit.hate
        entries = hate.table.ranking if hate else ()
        return {name(entry.unit): entry.value for entry in entries}

    def set(self, key: str, value: float) -> None:
        self._run.write(key, _finite(value))

    def cast(self, skill: str, target: Selector = "current") -> bool:
        """Begin a cast, and say whether the rules allowed it."""
        skills = {**self._unit.world.content.skills, **self._unit.presence.type.skills}
        _require_among("skill", skill, tuple(skills))
        barred = () if self._unit.presence.type.kind == "player" else PLAYER_SELECTORS
        _require_among("selector", target, tuple(s for s in get_args(Selector) if s not in barred))
        return self._run.cast(skills[skill], target)


def run_effect(unit: Unit, name: str, call: Callable[..., object], context: EffectContext) -> None:
    try:
        call(context)
    except Exception:
        logger.exception("the custom effect %s failed on %s", name, unit.name)


def run_node(
    unit: Unit, run: TreeRun, name: str, call: Callable[..., object]
) -> Iterator[float | bool]:
    """Each pause that the node asks for, and then its outcome. Only False and an error fail it."""
    try:
        outcome = call(NodeContext(unit, run))
        while inspect.isgenerator(outcome):
            try:
                seconds = next(outcome)
            except StopIteration as end:
                outcome = end.value
            else:
                yield _finite(seconds)
    except Exception:
        logger.exception("the custom node %s failed on %s", name, unit.name)
        outcome = False
    yield outcome is not False


def modify_hit(hit: Hit, modifier: Callable[[Hit], object]) -> None:
    """A modifier that fails changes nothing."""
    before = hit.amount, hit.school, hit.crit_chance, set(hit.flags)
    try:
        modifier(hit)
        hit.amount, hit.crit_chance = max(0, _finite(hit.amount)), _finite(hit.crit_chance)
        hit.flags = set(hit.flags)
        _require_among("school", hit.school, get_args(School))
    except Exception:
        logger.exception("the hit modifier %s failed", getattr(modifier, "__name__", modifier))
        hit.amount, hit.school, hit.crit_chance, hit.flags = before


def _finite(number: Any) -> float:
    if not math.isfinite(number):
        raise ValueError(f"{number} is not a finite number")
    return float(number)


def _require_among(what: str, value: str, known: tuple[str, ...]) -> None:
    if value not in known:
        raise ValueError(unknown(what, str(value), known))
