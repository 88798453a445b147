"""The table of events is complete, and agrees with the engine and the docs."""

import re
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from typing_extensions import is_typeddict

from protocol import events
from protocol.events import SHAPES, TRAFFIC, Event
from protocol.traffic import Throttle

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")


def quoted(text):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))


def test_each_event_has_exactly_one_row():
    declared = [
        (ev, shape)
        for shape in vars(events).values()
        if is_typeddict(shape)
        for ev in get_args(get_type_hints(shape).get("ev"))
    ]
    assert len(declared) == len(SHAPES) == len(get_args(Event))
    assert dict(declared) == SHAPES


@pytest.mark.parametrize("ev", SHAPES)
def test_a_row_names_only_fields_that_its_event_always_has(ev):
    traffic, required = TRAFFIC[ev], SHAPES[ev].__required_keys__
    assert {*traffic.kind, traffic.countdown or "ev"} <= required
    if traffic.throttle in (Throttle.LATEST, Throttle.HEALTH, Throttle.LAST_OF_UNIT):
        assert traffic.about in required
    if traffic.throttle is Throttle.HEALTH:
        assert {"old_hp", "old"} & required


@pytest.mark.parametrize("ev", SHAPES)
def test_each_event_is_documented_with_its_fields(ev):
    row = re.search(rf"\n\| [^|]*`{ev}`.*", PAGE.split("## Events")[1])[0]
    as_in_appear = get_type_hints(events.Looks) if ev == "welcome" else {}
    assert get_type_hints(SHAPES[ev]).keys() - {"ev", *as_in_appear} <= quoted(row)


def test_the_docs_name_each_public_event_that_the_budget_never_holds():
    rows = re.findall(r"\n\| (.*) \| sent at once \|", PAGE)
    named = {TRAFFIC[ev].throttle for ev in quoted(" ".join(rows)) & TRAFFIC.keys() - {"target"}}
    assert Throttle.LATEST not in named
    never_held = (Throttle.AT_ONCE, Throttle.LAST_OF_UNIT)
    assert {ev for ev in TRAFFIC if TRAFFIC[ev].throttle in never_held} <= quoted(" ".join(rows))
