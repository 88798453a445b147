"""The tables that declare effects and alarms are complete."""

from typing import get_args

from actors.skills.effects import HANDLERS
from actors.units.context import AlarmName
from actors.units.unit import Unit
from aggro.content.schema.effects import VERBS
from combat import effects
from combat.display.descriptions import PHRASES


def descendants(kind):
    # A dataclass with slots is made twice, and only the second is in its module.
    for each in kind.__subclasses__():
        yield each
        yield from descendants(each)


RECORDS = {
    kind
    for kind in descendants(effects.Effect)
    if getattr(effects, kind.__name__, None) is kind and kind is not effects.CasterEffect
}


def test_every_effect_has_a_handler():
    assert set(HANDLERS) == RECORDS


def test_every_effect_can_be_described():
    assert set(PHRASES) == RECORDS


def test_every_effect_can_be_written():
    # These two are written as `on`, `if` and `chance`, beside any verb.
    assert RECORDS - {verb.record for verb in VERBS.values()} == {
        effects.OnCaster,
        effects.Conditional,
    }


def test_every_alarm_has_a_handler():
    handled = {key for kind in descendants(Unit) for key in kind._handlers if isinstance(key, str)}
    assert handled == set(get_args(AlarmName))
