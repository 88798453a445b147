"""A short run of the fault simulator, and proof that its checks can fail."""

import re

import pytest

from actors.units.player import Player
from actors.units.summoned import Summoned
from actors.units.unit import Unit
from actors.world.checksum import checksum
from actors.zone.range_watch import RangeWatches
from combat.hate.hated_by import HatedBy
from scripts.faults.__main__ import main
from scripts.faults.run import Run


def test_a_short_run_finds_nothing(capsys):
    assert main(["--seed", "1", "--runs", "3"]) == 0, capsys.readouterr().err
    counts = dict(re.findall(r"([a-z_]+) (\d+)", capsys.readouterr().out.replace(",", "")))
    assert {"disconnect", "take_over", "teleport", "kill", "reload"} <= counts.keys()
    assert int(counts["crashes"]) > 20


def test_a_seed_repeats_its_run_whether_or_not_it_is_traced():
    runs = [Run(seed) for seed in (1, 1, 2)]
    runs[1].world.trace.listeners.append(nothing)
    for run in runs:
        run.play(400)
    assert runs[0].world.crashes > 0
    first, again, other = ((checksum(run.world), run.world.runtime.handled) for run in runs)
    assert first == again != other


def nothing(*_):
    pass


@pytest.mark.parametrize(
    ("owner", "method", "bug", "complaint"),
    [
        (HatedBy, "release", nothing, "links known to one side only"),
        (Unit, "show_afresh", nothing, "in view|, not "),
        (Summoned, "_tell_owner", nothing, "members"),
        (RangeWatches, "remove", nothing, "is kept by RangeWatch"),
        (Player, "_answer", nothing, "has no answer"),
        (Unit, "teleport", lambda *_: 1 / 0, "ZeroDivisionError"),
    ],
    ids=["a lost clear", "no new view", "a lost summon", "a leak", "no answer", "a real crash"],
)
def test_a_planted_bug_is_found_with_its_seed(monkeypatch, capsys, owner, method, bug, complaint):
    monkeypatch.setattr(owner, method, bug)
    assert main(["--seed", "1", "--runs", "5"]) == 1
    report = capsys.readouterr().err
    assert re.search(complaint, report)
    assert re.search(r"Seed (\d) failed.*\n.*-m scripts.faults --seed \1 --runs 1 --trace", report)
