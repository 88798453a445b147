"""A short run of the fault simulator, and proof that its checks can fail."""

import re
from collections import defaultdict
from typing import get_args

import pytest
from pydantic import BaseModel

from actors.buffs import saved
from actors.units.movement import Movement
from actors.units.player import Player
from actors.units.summoned import Summoned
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
from scripts.faults import content
from scripts.faults.__main__ import main
from scripts.faults.dice import Dice
from scripts.faults.run import Run, check_restores_change_nothing


def test_a_short_run_finds_nothing(capsys):
    assert main(["--seed", "1", "--runs", "5", "--actions", "600"]) == 0, capsys.readouterr().err
    counts = dict(re.findall(r"([a-z_]+) (\d+)", capsys.readouterr().out.replace(",", "")))
    assert {"take_over", "reload_unchanged", "come_straight_back", "restore"} <= counts.keys()
    assert int(counts["crashes"]) > 10


def test_a_seed_repeats_its_run():
    runs = [Run(seed) for seed in (1, 1, 2)]
    for run in runs:
        run.play(150)
    first, again, other = ((checksum(run.world), run.world.runtime.handled) for run in runs)
    assert first == again != other


def test_a_run_is_the_same_with_and_without_its_restores():
    assert check_restores_change_nothing(9, 400) > 0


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


BUGS = {
    "a lost clear": (HatedBy, "release", nothing, "links known to one side only"),
    "no new view": (Unit, "show_afresh", nothing, "in view|, not "),
    "a lost summon": (Summoned, "_tell_owner", nothing, "members"),
    "a leak": (RangeWatches, "remove", nothing, "is kept by RangeWatch"),
    "no answer": (Player, "_answer", nothing, "has no answer"),
    "a real crash": (Unit, "teleport", lambda *_: 1 / 0, "ZeroDivisionError"),
    "an aura that does not return": (Auras, "recheck", nothing, "lacks .* aura"),
    "a walk under a stun": (Movement, "keep_pace", nothing, "stunned"),
    "a debuff that is shed": (saved, "unpack", nothing, "end of the debuff"),
}


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_is_found_with_its_seed(monkeypatch, capsys, name):
    owner, method, bug, complaint = BUGS[name]
    monkeypatch.setattr(owner, method, bug)
    assert main(["--seed", "1", "--runs", "20", "--actions", "400"]) == 1
    report = capsys.readouterr().err
    assert re.search(complaint, report)
    assert re.search(r"Seed (\d+) failed.*\n.*-m scripts.faults --seed \1 --runs 1 ", report)
