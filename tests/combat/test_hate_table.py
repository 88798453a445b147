"""The hate table alone: no actors, no mail, and a clock that the test moves by hand."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest

from combat.definitions import HateRules
from combat.hate.changes import EntryRefused, HateChanged, LinkClosed, LinkOpened, Retargeted
from combat.hate.entry import IdleCount
from combat.hate.hated_by import HatedBy
from combat.hate.table import HateTable
from combat.modifiers import Change

OWNER, A, B, C, D = range(5)
RULES = HateRules(
    initial=100,
    cap=65535,
    table_size=20,
    when_full="refuse",
    switch_ratio=Fraction(11, 10),
    ranged_switch_ratio=None,
    switch_against="second",
    idle_ticks=200,
    idle_pauses=False,
    return_ticks=600,
    heal_percent=100,
    heal_split=False,
    evade_refused=False,
)


@pytest.fixture
def clock():
    return SimpleNamespace(tick=0, launches=0, rng=Random(0))


@pytest.fixture
def make(clock):
    """A table in which A, B and so on have these values, gained in that order."""

    def make(*values, in_melee=lambda unit: True, **rules):
        table = HateTable(OWNER, replace(RULES, **rules), clock, in_melee)
        for unit, value in enumerate(values, A):
            gain(table, unit, value)
        table.notes.clear()
        return table

    return make


def accept_all(table):
    mail = list(table.mail)
    table.mail.clear()
    for each in mail:
        if isinstance(each, LinkOpened):
            table.accepted(each.unit, each.link)


def gain(table, unit, amount):
    table.gain(unit, 0, amount, "attack")
    accept_all(table)


def values(table):
    return {entry.unit: entry.value for entry in table.ranking}


def retargets(table):
    return [(note.new, note.cause) for note in table.notes if isinstance(note, Retargeted)]


def test_an_entry_collects_gains_but_counts_only_once_its_link_is_accepted(make):
    table = make()
    table.gain(A, 0, 30, "attack")
    table.gain(A, 0, 12, "skill", "slash")
    assert (table.mail, table.notes, table.target) == ([LinkOpened(A, 1, 0)], [], None)
    accept_all(table)
    changes = [HateChanged(A, 0, 30, "attack"), HateChanged(A, 30, 42, "skill", "slash")]
    assert (table.notes[:2], retargets(table)) == (changes, [(A, "first_entry")])


def test_a_refused_link_never_counted(make):
    table = make(10)
    table.gain(B, 0, 500, "attack")
    table.refused(B, 2, "hated_by_full")
    assert (list(table.entries), table.notes) == ([A], [EntryRefused(B, "hated_by_full")])


def test_answers_about_an_earlier_link_are_passed_over(make):
    table = make(10)
    table.remove(A, "leash")
    gain(table, A, 7)
    table.departed(A, 1, "death")
    table.refused(A, 1, "dead")
    assert values(table) == {A: 7}
    table.departed(A, 2, "death")
    assert (values(table), table.target, table.mail) == ({}, None, [])


def test_a_gain_of_a_later_epoch_starts_the_entry_afresh(make):
    table = make(900)
    table.gain(A, 1, 5, "attack")
    assert table.mail == [LinkClosed(A, 1), LinkOpened(A, 2, 1)]
    accept_all(table)
    assert values(table) == {A: 5}


def test_a_monster_never_hates_itself(make):
    table = make()
    gain(table, OWNER, 50)
    assert table.entries == {}


def test_sight_makes_an_entry_and_never_adds_to_one(make):
    table = make(3)
    table.notice(A, 0)
    table.notice(B, 0)
    accept_all(table)
    assert values(table) == {B: 100, A: 3}


def test_an_entry_is_never_worth_less_than_1(make):
    table = make(0, 50)
    table.adjust(B, 0, Change("reduce", 80))
    assert values(table) == {A: 1, B: 1}


@pytest.mark.parametrize(("rival", "target"), [(1100, A), (1101, B)])
def test_a_rival_must_pass_110_percent_exactly(make, rival, target):
    assert make(1000, rival).target.unit == target


@pytest.mark.parametrize(("against", "target"), [("second", A), ("current", C)])
def test_the_margin_is_measured_against_the_runner_up_or_the_target(make, against, target):
    assert make(1000, 1090, 1150, switch_against=against).target.unit == target


@pytest.mark.parametrize("against", ["second", "current"])
@pytest.mark.parametrize(("rival", "least"), [(B, 1101), (C, 1301)])
def test_pull_is_the_least_value_that_takes_the_monster(make, against, rival, least):
    ranged = {"ranged_switch_ratio": Fraction(13, 10), "in_melee": lambda unit: unit != C}
    table = make(1000, 10, 10, switch_against=against, **ranged)
    assert table.pull(table.entries[rival]) == least
    gain(table, rival, least - 11)
    assert table.target.unit == A
    gain(table, rival, 1)
    assert retargets(table) == [(rival, "overtaken")]


def test_when_the_target_falls_or_leaves_the_top_needs_no_margin(make):
    table = make(1000, 1050, 1040)
    table.adjust(A, 0, Change("reduce", 1))
    table.remove(B, "leash")
    assert retargets(table) == [(B, "target_fell"), (C, "target_removed")]


def test_equals_are_ranked_by_age_and_chosen_by_chance(make, clock):
    chosen = set()
    for seed in range(10):
        clock.rng = Random(seed)
        table = make(99, 50, 50)
        table.remove(A, "leash")
        assert list(values(table)) == [B, C]
        chosen.add(table.target.unit)
    assert chosen == {B, C}


def test_reaching_the_cap_retargets_and_halves_every_value_upwards(make):
    table = make(990, 7, 1, cap=1000)
    gain(table, B, 5000)
    assert (values(table), retargets(table)[0]) == ({B: 500, A: 495, C: 1}, (B, "cap"))


def test_a_full_table_refuses_a_newcomer(make):
    table = make(10, 20, table_size=2)
    gain(table, C, 999)
    assert (values(table), table.notes) == ({B: 20, A: 10}, [EntryRefused(C, "table_full")])


def test_a_full_table_may_evict_its_lowest_but_never_the_target(make):
    table = make(100, 105, table_size=2, when_full="replace_lowest")
    gain(table, C, 105)
    assert values(table) == {B: 105, A: 100}
    gain(table, C, 106)
    assert (values(table), table.mail) == ({C: 106, A: 100}, [LinkClosed(B, 2)])


def test_a_timed_taunt_matches_the_top_and_keeps_the_monster_until_overtaken(make, clock):
    table = make(1000, 10)
    table.hold(B, "timed_taunt", 40)
    gain(table, A, 100)
    clock.tick = 40
    table.end_holds()
    assert (values(table), table.target.unit, table.held_by) == ({A: 1100, B: 1000}, B, None)
    gain(table, A, 1)
    assert retargets(table) == [(B, "timed_taunt"), (A, "overtaken")]


def test_a_fixation_outranks_a_taunt_and_changes_no_value(make, clock):
    table = make(1000, 10, 5)
    table.hold(C, "fixate", 40)
    table.hold(B, "timed_taunt", 20)
    gain(table, A, 1)
    clock.tick = 39
    table.end_holds()
    assert (table.target.unit, values(table)[C]) == (C, 5)
    clock.tick = 40
    table.end_holds()
    assert retargets(table) == [(C, "fixate"), (A, "fixate_ended")]


def test_a_furious_taunt_waits_for_its_link_and_then_leaves_only_the_top(make):
    table = make(100, 50)
    table.gain(C, 0, 101, "skill")
    table.furious_taunt(C)
    assert values(table) == {A: 100, B: 50}
    accept_all(table)
    assert (values(table), table.mail) == ({C: 101}, [LinkClosed(A, 1), LinkClosed(B, 2)])


def test_help_adds_the_initial_value_and_chooses_once_every_link_is_answered(make):
    caller, table = make(900, 5), make()
    table.answer_help(caller.snapshot())
    table.accepted(A, 1)
    assert table.target is None
    table.refused(B, 2, "dead")
    assert (values(table), retargets(table)) == ({A: 100}, [(A, "help")])


def test_a_rally_replaces_the_table_with_the_callers(make):
    caller, table = make(30, 31), make(1, 1, 500)
    table.answer_rally(caller.snapshot())
    accept_all(table)
    assert (values(table), retargets(table)) == ({B: 31, A: 30}, [(B, "rally")])


def test_an_operator_sets_makes_and_removes_entries(make):
    table = make(100, 50)
    for unit, value in ((A, 0), (B, 7), (C, 3)):
        table.set_value(unit, 0, value)
    accept_all(table)
    assert values(table) == {B: 7, C: 3}


def test_only_the_targets_gains_restart_the_idle_count(make, clock):
    table = make(1000, 10)
    clock.tick = 50
    gain(table, B, 10)
    assert table.idle.ticks_left(50) == 150
    gain(table, A, 1)
    assert table.idle.ticks_left(50) == 200


def test_the_idle_count_stands_still_while_it_is_paused():
    count = IdleCount()
    count.restart(200, now=0)
    count.pause(True, now=50)
    assert count.ticks_left(500) == 150
    count.pause(False, now=500)
    assert count.ticks_left(510) == 140


def test_a_hated_by_table_is_bounded_and_releases_only_the_link_that_it_holds():
    hated_by = HatedBy(1)
    assert [hated_by.admit(A, 1), hated_by.admit(B, 1), hated_by.admit(A, 2)] == [True, False, True]
    hated_by.release(A, 1)
    assert hated_by.links == {A: 2}
    hated_by.release(A, 2)
    assert hated_by.admit(B, 1)


@pytest.mark.parametrize("when_full", ["refuse", "replace_lowest"])
def test_the_invariants_hold_after_any_calls(make, clock, when_full):
    table, rng = make(cap=400, table_size=3, when_full=when_full), Random(1)
    calls = [
        *[lambda unit: table.gain(unit, 0, rng.randrange(300), "attack")] * 4,
        *[lambda unit: accept_all(table)] * 3,
        lambda unit: table.adjust(unit, 0, Change("reduce", 90)),
        lambda unit: table.remove(unit, "leash"),
        lambda unit: table.hold(unit, rng.choice(["fixate", "timed_taunt"]), 6),
        lambda unit: table.end_holds(),
        table.furious_taunt,
    ]
    for clock.tick in range(3000):
        rng.choice(calls)(rng.randint(1, 5))
        ranked = list(values(table).values())
        assert ranked == sorted(ranked, reverse=True)
        assert len(ranked) <= 3 and all(1 <= value < 400 for value in ranked)
        assert table.target in table.ranking if ranked else table.target is None
