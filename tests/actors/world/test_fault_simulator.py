"""A short run of the fault simulator, and proof that its checks can fail."""

import re
from collections import defaultdict
from typing import get_args

import pytest
from pydantic import BaseModel

from actors.buffs import saved
from actors.monsters.summoned import Summoned
from actors.players.player import Player
from actors.units.movement import Movement
from actors.units.unit import Unit
from actors.world.checksum import checksum
from actors.zone.auras import Auras
from actors.zone.range_watch import RangeWatches
from aggro.content.schema import abilities, effects
from aggro.content.schema.display import Displayed
from aggro.content.schema.world import ContentFile
from combat.definitions import Targets, TriggerEvent
from combat.hate.hated_by import HatedBy
from combat.states import Control, ListedState
from scripts.faults import actions, content
from scripts.faults.__main__ import main
from scripts.faults.dice import Dice
from scripts.faults.run import Run, check_restores_change_nothing


@pytest.fixture
def favour(monkeypatch):
    """Has every run choose an action often, so that a short one is enough."""

    def favour(action, weight):
        monkeypatch.delitem(actions.SOMETIMES, action, raising=False)
        monkeypatch.setitem(actions.ALWAYS, action, weight)

    return favour


@pytest.mark.slow
def test_a_short_run_finds_nothing(capsys, favour):
    favour(actions.crash, 3)
    favour(actions.reload_unchanged, 0.5)
    assert main(["--seed", "1", "--runs", "4", "--actions", "400"]) == 0, capsys.readouterr().err
    counts = dict(re.findall(r"([a-z_]+) (\d+)", capsys.readouterr().out.replace(",", "")))
    assert {"take_over", "reload_unchanged", "come_straight_back"} <= counts.keys()
    assert int(counts["crashes"]) > 10


def test_a_seed_repeats_its_run():
    runs = [Run(seed) for seed in (1, 1, 2)]
    for run in runs:
        run.play(150)
    first, again, other = ((checksum(run.world), run.world.runtime.handled) for run in runs)
    assert first == again != other


def test_a_run_is_the_same_with_and_without_its_restores(favour):
    favour(actions.restore, 2)
    assert check_restores_change_nothing(1, 250) > 0


def test_every_key_and_choice_of_an_ability_is_drawn():
    """When this fails, draw the new one in scripts/faults/abilities.py."""
    drawn = defaultdict(set)

    def note(value):
        if isinstance(value, BaseModel):
            for key in value.model_fields_set:
                drawn[type(value)].add(key)
                drawn[type(value), key].update(words(getattr(value, key)))
                note(getattr(value, key))
        elif isinstance(value, list | dict):
            for each in value.values() if isinstance(value, dict) else value:
                note(each)

    def words(value):
        return [
            each for each in (value if isinstance(value, list) else [value]) if type(each) is str
        ]

    for seed in range(20):
        sections = content.draw(Dice(seed))
        parts = {part: sections[part] for part in ("skills", "buffs", "fields")}
        numbered = {p: {k: v for k, v in of.items() if k[-1].isdigit()} for p, of in parts.items()}
        note(ContentFile.model_validate(numbered))
    records = [each for module in (abilities, effects) for each in vars(module).values()]
    for record in records:
        if getattr(record, "__module__", None) in (abilities.__name__, effects.__name__):
            keys = getattr(record, "model_fields", {}).keys() - Displayed.model_fields.keys()
            assert keys - drawn[record] == set(), record
    assert drawn[effects.Effect] >= effects.VERBS.keys() - {"effects"}
    for record, key, choices in (
        (abilities.Trigger, "on", TriggerEvent),
        (abilities.Buff, "control", Control),
        (abilities.Buff, "states", ListedState),
        (abilities.Skill, "targets", Targets),
    ):
        assert drawn[record, key] == set(get_args(choices))


def nothing(*_, **__):
    pass


# What is planted, the complaint, and the action that shows it soonest.
BUGS = {
    "a lost clear": (HatedBy, "release", "links known to one side only", actions.reset),
    "no new view": (Unit, "show_afresh", "in view|, not |from its place", actions.crash),
    "a lost summon": (Summoned, "_tell_owner", "members", actions.kill),
    "a leak": (RangeWatches, "remove", "is kept by RangeWatch", actions.kick),
    "no answer": (Player, "_answer", "has no answer", actions.take_over),
    "a real crash": (Unit, "teleport", "ZeroDivisionError", actions.teleport),
    "an aura that does not return": (Auras, "recheck", "lacks .* aura", actions.reset),
    "a walk under a stun": (Movement, "keep_pace", "stunned", actions.immediate_command),
    "a debuff that is shed": (saved, "unpack", "end of the debuff", actions.come_straight_back),
}


@pytest.mark.parametrize("name", BUGS)
@pytest.mark.slow
def test_a_planted_bug_is_found_with_its_seed(monkeypatch, capsys, favour, name):
    owner, method, complaint, action = BUGS[name]
    monkeypatch.setattr(owner, method, (lambda *_: 1 / 0) if name == "a real crash" else nothing)
    favour(action, 40 if action is actions.immediate_command else 10)
    assert main(["--seed", "1", "--runs", "20", "--actions", "400"]) == 1
    report = capsys.readouterr().err
    assert re.search(complaint, report)
    assert re.search(r"Seed (\d+) failed.*\n.*-m scripts.faults --seed \1 --runs 1 ", report)
