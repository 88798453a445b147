"""Faults that the fault simulator found, where one feature's mail crossed another's."""

from actors.encounters.encounter import Encounter
from actors.players.character import Arrival, character_of
from actors.units import orders
from actors.world.reload import reload
from actors.zone.outbox import Outbox
from combat.ticks import to_ticks
from scripts.faults.leaks import check_nothing_is_kept
from tests.actors.units.test_restarts import fail_once
from tests.support.arena import compile_content

CRYPT = {
    "instanced": True,
    "empty_seconds": 1,
    "spawns": [{"unit": "dummy", "name": "m", "at": [3, 0]}],
}
FIGHT = {"fight": {"members": ["m"]}}


def test_a_unit_that_changes_sides_before_its_entry_is_accepted_gets_none(arena):
    a = arena(buffs={"turned": {"faction": "beasts"}}).heroes("a").dummies("m")
    a.hold = True
    a.hit("a", "m", 5)
    a.deliver()
    a.buff("a", "turned")
    a.release()
    assert (a.hate("m"), a["a"]["state"]) == ({}, "idle")


def test_a_unit_that_crashes_as_an_aura_reaches_it_still_gets_the_buff(arena, monkeypatch):
    a = arena(buffs={"banner": {"aura": {"buff": "bold", "radius": 5}}, "bold": {}}).heroes("ab")
    a.expected_crashes = 1
    fail_once(monkeypatch, type(a.unit("a").zone.auras), "take_news")
    a.buff("a", "banner")
    assert ["bold" in a.unit(name).vitals.buffs.stacks() for name in "ab"] == [True, True]


def test_a_field_keeps_no_unit_that_has_left(arena):
    puddle = {"area": {"circle": 1}, "duration": 0.1, "on_enter": [{"damage": 1}]}
    a = arena(fields={"puddle": puddle}).heroes("a").dummies("m")
    a.cast("a", "m", {"field": "puddle"})
    a.until(1).logout("a")
    check_nothing_is_kept(a.until(3).world)


def test_a_unit_may_be_taken_out_of_an_instance_as_that_closes(arena):
    a = arena(zones={"field": {}, "crypt": CRYPT})
    crypt = a.world.open_zone("crypt:1")
    a.world.tell(a.unit("m").id, orders.Relocate("field", (0, 0)))
    a.world.close_zone(crypt)
    assert list(a.until(3).world.zones) == ["field"]


def test_a_monster_that_has_left_the_zone_joins_no_encounter_there(arena):
    a = arena(zones={"field": {}, "crypt": CRYPT})
    a.world.open_zone("crypt:1")
    a.world.messages_per_tick = 0
    with_fight = CRYPT | {"encounters": FIGHT}
    reload(a.world, compile_content(zones={"field": {}, "crypt": with_fight}).content)
    a.world.tell(a.unit("m").id, orders.Relocate("field", (0, 0)))
    a.world.messages_per_tick = 1000
    assert a.until(3).unit("m").membership is None


def test_a_member_does_not_fight_on_alone_when_its_encounter_crashes_on_the_pull(
    arena, monkeypatch
):
    a = arena(zones={"field": CRYPT | {"instanced": False, "encounters": FIGHT}}).heroes("a")
    a.expected_crashes = 1
    fail_once(monkeypatch, Encounter, "_pull")
    a.hit("a", "m", 5)
    assert a.hate("m") == {}


def test_a_debuff_from_two_visits_of_one_caster_keeps_its_longer_time_over_a_logout(arena):
    a = arena(buffs={"hex": {"duration": "caster.level"}}).heroes("a")
    for level in (30, 10):
        a.add("m", "dummy", (3, 0), level=level).cast("m", "a", {"buff": "hex"})
        character = character_of(a.unit("a"))
        a.logout("m")
    a.logout("a")
    back = a.dummies("m").world.admit(Arrival(character), Outbox())
    a.release()
    assert [each.end for each in back.vitals.buffs] == [to_ticks(30)]


def test_a_monster_that_crashes_as_its_last_buff_ends_is_rid_of_it(arena, monkeypatch):
    a = arena(buffs={"stunned": {"control": "stun"}}).dummies("m")
    a.buff("m", "stunned")
    a.expected_crashes = 1
    fail_once(monkeypatch, type(a.unit("m").vitals), "refresh")
    a.world.tell(a.unit("m").id, orders.TakeBuff("stunned"))
    a.release()
    assert (a.unit("m").vitals.buffs.stacks(), a.unit("m").presence.controlled) == ({}, False)
