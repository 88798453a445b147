"""Late and crossing messages. Each race runs in many orders, and every one must end well."""

from random import Random

import pytest

from actors.messages import Accept, Assist, Clear, Death, Refuse
from actors.skills.messages import Impact
from actors.units import orders
from combat.effects import Damage
from combat.formula import Formula, Vocabulary

ORDERS = 40


@pytest.fixture
def each_order(arena):
    return lambda **keys: (arena(shuffle=Random(seed), **keys) for seed in range(ORDERS))


def test_hitting_a_monster_that_is_going_home(each_order):
    endings = set()
    for a in each_order():
        a.heroes("ab", (20, 0)).add("m", "runner", (0, 0)).hits("m", a=5).until(3)
        a.hold = True
        a.logout("a")
        a.cast("b", "m", {"damage": 70}, {"buff": "poison"})
        a.release()
        m = a["m"]
        endings.add((m["state"], m["hp"], tuple(m["hate"]), tuple(m["buffs"])))
        assert len(a.events("evade")) == (m["state"] == "returning")
    assert endings == {("returning", 1_000_000, (), ()), ("combat", 999_925, ("b",), ("poison",))}


def test_a_heal_through_a_stale_link(each_order):
    stale_assists = 0
    for a in each_order():
        a.heroes("ab").dummies("m").hits("m", a=5).hits("a", m=100)
        a.hold = True
        a.order("m", orders.Reset())
        a.heal("b", "a", 50)
        a.release()
        stale_assists += bool(a.mail("assist")) and not a.events("hate", target="b")
        assert (a["m"]["state"], a["b"]["hated_by"]) == ("idle", [])
    assert stale_assists


def test_a_heal_through_an_old_link_does_not_count_in_the_next_fight(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=5)
    healed, monster = a.unit("a"), a.unit("m")
    late = Assist(
        healed.id, healed.hated_by.links[monster.id], a.unit("b").source(), 50, 0, 1, "heal"
    )
    a.order("m", orders.Reset())
    a.hits("m", a=5).order("m", late)
    assert a.hate("m") == {"a": 5}


def blow(a, who, target):
    """A hit as it leaves the attacker, to be delivered later."""
    effects = (Damage(Formula("40", Vocabulary([])), "pure"),)
    attacker = a.unit(who)
    return Impact(
        attacker.id, a.unit(target).presence.life, attacker.source(), "x", effects, True, 0
    )


def test_damage_aimed_at_a_former_life_does_not_land(arena):
    a = arena().heroes("a").dummies("m", respawn=1)
    late = blow(a, "a", "m")
    a.kill("m")
    a.until(1).order("m", late)
    assert (a["m"]["state"], a["m"]["hp"]) == ("idle", 1_000_000)


def test_damage_from_a_former_life_lands_without_hate(arena):
    a = arena().heroes("a").dummies("m")
    late = blow(a, "a", "m")
    a.cast("a", "m", {"buff": "poison"})
    a.heroes("b").hits("m", b=1).kill("a")
    a.revive("a")
    a.order("m", late)
    assert (a.until(5)["m"]["hp"], a.hate("m")) == (1_000_000 - 1 - 40 - 50, {"b": 1})


def test_a_reflection_does_not_hit_the_attackers_next_life(each_order):
    for a in each_order(buffs={"thorns": {"reflect_percent": 100}}):
        a.heroes("a").dummies("m").buff("m", "thorns")
        a.hold = True
        a.hit("a", "m", 40)
        a.kill("a")
        a.revive("a")
        a.release()
        assert (a["a"]["hp"], a.hate("m")) == (1000, {})


def test_two_causes_make_one_entry_at_once(each_order):
    totals = set()
    for a in each_order():
        a.heroes("a", (30, 0)).heroes("b").dummies("m", aggressive=True).hits("b", m=50)
        a.hold = True
        a.teleport("a", (0, 0))
        a.hit("a", "m", 7)
        a.heal("a", "b", 20)
        a.release()
        assert a.mail("establish").count(("establish", "m", "a")) == 1
        totals.add(a.hate("m")["a"])
    # Sight counts only if it is the first to arrive.
    assert totals == {127, 27}


def test_a_monster_dies_while_a_heal_fans_out(each_order):
    for a in each_order():
        a.heroes("ab").dummies("mno", respawn=1).hits("a", m=100)
        for name in "mno":
            a.hit("a", name, 500)
        a.hold = True
        a.heal("b", "a", 60)
        a.hit("a", "n", 1_000_000)
        a.release()
        assert a["a"]["hated_by"] == a["b"]["hated_by"] == ["m", "o"]
        assert a.hate("m") == a.hate("o") == {"a": 500, "b": 60}
        assert (a.until(1)["n"]["state"], a.hate("n")) == ("idle", {})


@pytest.mark.parametrize("seed", range(4))
def test_thirty_monsters_all_call_each_other_for_help(arena, seed):
    names = [f"m{n}" for n in range(30)]
    a = arena(shuffle=Random(seed)).heroes("ab").dummies(names).hits("m0", a=5, b=5)
    a.cast("m0", None, skill="call_help")
    callers = [name for name in names if a.hate(name)]
    a.log.clear()
    a.hold = True
    for name in names:
        a.cast(name, None, skill="call_help")
    a.release()
    # An answer is not a call, so nothing echoes.
    assert len(a.mail("help")) == 29 * len(callers)
    assert len(a["a"]["hated_by"]) == len(a["b"]["hated_by"]) == 20
    assert [name for name in names if a[name]["state"] == "combat"] == callers
    assert all(a.until(20)[name]["state"] == "idle" for name in names)


def test_two_monsters_rally_each_other_at_once(each_order):
    for a in each_order():
        a.heroes("ab").dummies("mn", team="pack").hits("m", a=5).hits("n", b=7)
        a.hold = True
        a.cast("m", None, skill="rally")
        a.cast("n", None, skill="rally")
        a.release()
        assert all(a.hate(name) in ({"a": 5}, {"b": 7}) for name in "mn")
        assert not a.events("reset")


def test_two_idle_enemies_at_home_do_not_reset_each_other_for_ever(each_order):
    for a in each_order():
        a.add("g", "guard", (0, 0), aggressive=True).dummies("m", aggressive=True).until(10.05)
        assert (a.hate("g"), a.hate("m")) == ({"m": 100}, {"g": 100})
        assert a.world.runtime.handled < 100


def test_a_pending_entry_holds_its_slot_but_is_not_targeted(arena):
    a = arena(hate={"table_size": 1}).heroes("ab").dummies("m")
    a.hold = True
    a.hits("m", a=5, b=900).deliver(3)
    assert list(a.unit("m").table.entries) == [a.unit("a").id]
    assert (a["m"]["state"], a.target("m")) == ("idle", None)
    a.release()
    assert a.hate("m") == {"a": 5}


def test_an_old_link_number_settles_nothing(arena):
    a = arena().heroes("a").dummies("m").hits("m", a=5)
    hero, monster = a.unit("a"), a.unit("m")
    old = hero.hated_by.links[monster.id]
    a.order("m", orders.Reset())
    a.hits("m", a=9)
    a.order("a", Clear(monster.id, old))
    for late in (Accept(hero.id, old), Refuse(hero.id, old, "gone"), Death(hero.id, old)):
        a.order("m", late)
    assert (a.hate("m"), a["a"]["hated_by"]) == ({"a": 9}, ["m"])


@pytest.mark.parametrize(
    "leave", [lambda a: a.logout("a"), lambda a: a.kill("a"), lambda a: a.teleport("a", (1, 0))]
)
def test_establish_to_a_unit_that_is_leaving_is_refused(each_order, leave):
    refused = 0
    for a in each_order():
        a.heroes("a").dummies("m")
        a.hold = True
        a.hit("a", "m", 5)
        leave(a)
        a.release()
        refused += len(a.mail("refuse"))
        assert a["m"]["state"] == "idle"
    assert refused
