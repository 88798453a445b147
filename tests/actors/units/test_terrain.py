"""T1 to T12, as units meet them."""

import math
from random import Random

import pytest

from actors.checkpoint.writer import save
from actors.explain.text import why_text
from actors.explain.why import why
from actors.players.character import Arrival, Character
from actors.world.inputs import Inputs
from actors.world.reload import reload
from actors.zone import layout
from actors.zone.doors import set_door
from actors.zone.outbox import Outbox
from combat.loadout import Loadout
from combat.space import routes
from protocol import admin, commands
from protocol.errors import Refusal
from tests.support.arena import Arena, compile_content
from tests.support.terrain import SIZE, Judge, random_zone

WALL = {"terrain": {"walls": [{"rect": [4, -5, 1, 10]}]}}
# Two rooms. West of x = 4 and east of x = 5, with one door between them.
ROOMS = {
    "terrain": {
        "bounds": [-20, -10, 50, 20],
        "walls": [{"rect": [4, -10, 1, 9]}, {"rect": [4, 1, 1, 9]}],
    },
    "doors": {"gate": {"rect": [4, -1, 1, 2], "open": True}},
    "entries": {"west": [-10, 0]},
}
# The same, with a moat in place of the walls.
MOAT = {
    "terrain": {
        "bounds": [-20, -10, 50, 20],
        "walls": [{"rect": [4, -10, 3, 20], "blocks": "walk"}],
    }
}
BRUTE = {"stats": {"attack": 10, "attack_range": 2, "attack_interval": 1}}
CONTENT = {
    "units": {"cat": {"kind": "npc", "faction": "heroes"}},
    "skills": {"bolt": {"range": 20, "cast_time": 1, "effects": [{"damage": 10}]}},
    "buffs": {
        "banner": {"aura": {"buff": "brave", "radius": 10}},
        "hymn": {"aura": {"buff": "brave", "radius": 10, "ignores_walls": True}},
        "brave": {},
        "feared": {"duration": 5, "states": ["feared"]},
        "rooted": {"duration": 1, "control": "root"},
        "slowed": {"modifiers": [{"to": "move_speed", "percent": -50}]},
    },
}


@pytest.fixture
def arena():
    """Makes worlds, in none of which may an actor crash."""
    made = []

    def make(zone, **sections):
        made.append(Arena(zones={"yard": zone}, **CONTENT | sections))
        return made[-1].add("p", "hero", (0, 0), client=True)

    yield make
    assert not any(each.world.crashes for each in made)


def door(a, opened, id_="gate"):
    set_door(a.world.zones["yard"], id_, opened, a.world.trace)
    a.world.drain()


def steer(a, direction):
    return a.order("p", commands.Steer(direction=direction))


def at(a, name):
    return pytest.approx(a[name]["at"], abs=0.01)


def told(a, name, about=None):
    return why_text(why(a.unit(name), about))


# The faults that are common in other servers


def test_there_is_no_aggro_through_a_wall_until_the_player_steps_past_it(arena):
    a = arena(WALL).dummies("m", (8, 0), aggressive=True, sight=15).until(1)
    assert a.hate("m") == {}
    assert "m cannot see p: the wall at 5, 0" in told(a, "m")
    a.move("p", (5, 8))
    assert a.until(3).hate("m") == {"p": 100}
    a.move("p", (0, 0))
    assert a.until(6).hate("m") == {"p": 100}


def test_a_monster_does_not_come_through_a_shut_door(arena):
    a = arena(ROOMS).add("m", "runner", (15, 0), **BRUTE).hits("m", p=5).until(1)
    door(a, False)
    assert a.until(4)["m"]["at"][0] > 5 and a["p"]["hp"] == 1000
    assert "m cannot reach p: a door is shut" in told(a, "m")
    door(a, True)
    assert a.until(9)["p"]["hp"] < 1000 and a.target("m") == "p"


def test_a_pet_does_not_walk_through_a_shut_door_but_is_put_beside_its_owner(arena):
    a = arena(ROOMS)
    a.cast("p", None, {"summon": "cat", "pet": True})
    a.move("p", (20, 0))
    a.buff("cat-1", "rooted")
    a.until(1).buff("cat-1", "rooted")
    door(a.until(1.5), False)
    assert a.until(6.4)["cat-1"]["at"][0] < 4
    assert math.dist(a.until(6.6)["cat-1"]["at"], a["p"]["at"]) <= 3


def test_there_is_no_free_kill_from_a_place_that_cannot_be_reached(arena):
    a = arena(MOAT).add("m", "runner", (10, 0), **BRUTE).add("q", "hero", (20, 0))
    a.hits("m", p=500).until(1).hits("m", p=500, q=1)
    assert a["m"]["hp"] == 1_000_000 - 501 and len(a.events("evade", source="p")) == 1
    assert "evades those whom it cannot reach" in told(a, "m")
    assert a.until(4.95).target("m") == "p"
    assert a.until(5).hate("m") == {"q": 1}
    assert a.events("hate", target="p", new=0)[0]["reason"] == "unreachable"
    assert "it could neither reach nor hit p" in told(a, "m", "p")


@pytest.mark.parametrize(
    "keys",
    [
        {"stats": {"attack": 10, "attack_range": 6}},
        {"ai": [{"cast": "bolt", "every": 2, "first": 0}]},
    ],
)
def test_a_monster_that_can_hit_across_a_moat_fights_on(arena, keys):
    a = arena(MOAT).add("m", "runner", (15, 0), **keys)
    a.teleport("p", (3, 0))
    for second in range(8):
        a.until(second + 0.5).hits("m", p=1)
    assert a["p"]["hp"] < 1000 and a.hate("m") == {"p": 8} and not a.events("evade")


def test_a_charge_stops_a_radius_short_of_what_blocks_walking(arena):
    a = arena(MOAT).dummies("m", (10, 0))
    assert a.cast("p", "m", {"dash": 20}) is None
    assert at(a.until(2), "p") == [3.6, 0]


@pytest.mark.parametrize(
    ("effect", "who", "x"),
    [({"blink": 20}, "p", 3.6), ({"pull": 20}, "m", 7.4), ({"push": 40}, "m", 29.6)],
)
def test_a_blink_a_pull_and_a_push_stop_a_radius_short_too(arena, effect, who, x):
    a = arena(MOAT).add("m", "dummy", (10, 0), leash=99)
    assert a.cast("p", "m", effect) is None
    assert at(a.until(2), who) == [x, 0]


def test_a_feared_player_runs_along_a_wall(arena):
    a = arena(ROOMS).dummies("m", (-1, 1))
    a.teleport("p", (0, 2))
    a.cast("m", "p", {"buff": "feared"})
    assert at(a.until(3), "p") == [3.6, 9.6]


@pytest.mark.parametrize(("zone", "hits"), [(WALL, 0), (MOAT, 1)])
def test_a_moving_field_stops_only_at_what_blocks_sight(arena, zone, hits):
    shot = {"area": {"circle": 2}, "speed": 20, "range": 12, "on_enter": [{"damage": 5}]}
    a = arena(zone, fields={"shot": shot}).dummies("m", (5.5 if zone is WALL else 9, 0))
    a.cast("p", None, {"field": "shot"}, at=(2, 0))
    assert len(a.until(2).events("damage")) == hits


def test_a_door_that_shuts_ahead_of_a_charge_stops_it(arena):
    a = arena(ROOMS).dummies("m", (20, 0))
    a.cast("p", "m", {"dash": 20})
    door(a.until(0.1), False)
    assert at(a.until(2), "p") == [3.6, 0]


@pytest.mark.parametrize(
    "keys",
    [
        {"stats": {"attack": 10, "attack_range": 20}},
        {"stats": {"attack_range": 20}, "ai": [{"cast": "bolt", "every": 1}]},
        {"ai": [{"repeat": "forever", "selector": [{"close_in": 20}, {"cast": "bolt"}]}]},
    ],
)
def test_a_caster_out_of_sight_walks_until_it_has_it(arena, keys):
    a = arena(WALL).add("m", "runner", (8, 0), **keys)
    a.attack("m", "p")
    assert a.until(0.5)["p"]["hp"] == 1000
    assert a.until(4)["p"]["hp"] < 1000


def test_a_pull_round_a_corner_brings_an_archer_close(arena):
    a = arena(WALL).add("m", "runner", (15, 8), stats={"attack": 10, "attack_range": 25})
    a.teleport("p", (3, 8))
    a.hits("m", p=50).move("p", (3.5, 0))
    assert a.until(6).target("m") == "p" and math.dist(a["m"]["at"], a["p"]["at"]) < 7
    assert a.events("swing", who="m")[-1]["t"] > 4


# Walking


def test_each_leg_is_a_move_that_names_the_corners_to_come(arena):
    a = arena(WALL)
    assert a.heard("p", "welcome")[0]["terrain"] and a.move("p", (9, 1)) is None
    first, *later = a.until(4).heard("p", "move")
    assert first["via"] == [each["to"] for each in later] and "via" not in later[-1]
    assert [each["at"] for each in later] == [each["to"] for each in (first, *later[:-1])]
    assert a["p"]["at"] == [9, 1]


def test_a_change_of_speed_keeps_the_route_and_a_stop_ends_it(arena):
    a = arena(WALL)
    a.move("p", (9, 1))
    a.until(0.5).buff("p", "slowed")
    assert a.until(4)["p"]["at"] != [9, 1] and a.until(7)["p"]["at"] == [9, 1]
    a.move("p", (0, 0))
    a.until(8).order("p", commands.Stop())
    assert a["p"]["at"] == a.until(15)["p"]["at"]


def test_a_walk_that_ends_between_two_legs_is_announced_as_stopped(arena):
    a = arena(WALL)
    a.move("p", (9, 1))
    walk, a.world.messages_per_tick = a.unit("p").presence.walk, 0
    while a.world.tick < walk.end_tick - 1:
        a.world.advance()
    a.unit("p").tell(commands.Stop())
    a.world.advance(), a.world.runtime.run(100)
    assert [each["at"] for each in a.heard("p", "stop")] == [at(a, "p")]


def test_a_move_into_a_wall_ends_beside_it_and_one_far_from_any_way_is_refused(arena):
    a = arena(MOAT)
    assert a.move("p", (5.5, 2)) is None
    assert a.move("p", (5.7, 0)) == "no_path" and a.move("p", (99, 0)) == "no_path"
    assert at(a.until(2), "p") == [3.6, 2]


def test_a_steer_slides_along_a_wall_and_goes_on_past_its_end(arena):
    a = arena(WALL)
    steer(a, (1, 0))
    assert at(a.until(2), "p") == [3.6, 0]
    steer(a, (1, 1))
    x, y = a.until(6)["p"]["at"]
    assert x > 10 and y - x == pytest.approx(1.6, abs=0.1)


@pytest.mark.parametrize("zone", [{}, WALL])
def test_a_steer_goes_on_after_a_root_unless_the_key_is_let_go(arena, zone):
    a = arena(zone)
    steer(a, (-1, 0))
    a.until(1).buff("p", "rooted")
    assert at(a.until(3), "p") == [-10, 0]
    a.buff("p", "rooted")
    steer(a, (0, 0))
    assert at(a.until(5), "p") == [-10, 0]


def test_a_patrol_goes_round_walls_and_passes_over_a_point_with_no_way(arena):
    a = arena(ROOMS).add(
        "m", "runner", (0, 5), ai=[{"patrol": [[9, 5], [99, 0], [0, 5]], "pause": 1}]
    )
    ends = [tuple(each["to"]) for each in a.until(12).events("move", who="m") if "via" not in each]
    assert ends[:3] == [(9, 5), (0, 5), (9, 5)]


def test_a_monster_flees_along_a_wall(arena):
    a = arena(ROOMS).add("m", "runner", (2, 3), ai=[{"flee": 5, "below": 100}]).hits("m", p=5)
    assert at(a.until(4), "m") == [3.6, 9.6]


def test_a_monster_goes_home_by_a_path_and_waits_for_a_shut_door(arena):
    a = arena(ROOMS).add("m", "runner", (10, 6), **BRUTE)
    a.attack("m", "p")
    door(a.until(4), False)
    a.kill("p")
    assert a.until(8)["m"]["state"] == "returning" and a["m"]["at"][0] < 4
    door(a, True)
    assert a.until(13)["m"]["state"] == "idle" and a["m"]["at"] == [10, 6]
    assert not a.events("teleport")


def test_searches_wait_their_turn_and_all_arrive(arena, monkeypatch):
    monkeypatch.setattr(routes, "NEW_POLYGONS_PER_TICK", 10)
    monkeypatch.setattr(routes, "WAITING_POLYGONS_PER_TICK", 10)
    a = arena(WALL).heroes("abcdef")
    assert [a.move(name, (9, 1)) for name in "abcdef"] == [None] * 6
    save(a.until(0.05).world)
    starts = [a.until(9).events("move", who=name)[0]["t"] for name in "abcdef"]
    assert starts == sorted(starts) and starts[0] < starts[-1]
    assert all(a[name]["at"] == [9, 1] for name in "abcdef")


# Casts, areas and calls


def test_a_cast_needs_sight_at_its_start_at_its_end_and_on_each_pulse(arena):
    a = arena(ROOMS).dummies("m", (8, 0)).dummies("n", (8, 6))
    assert a.hit("p", "n", 5, cost=10) == "no_line_of_sight"
    assert a.cast("p", None, {"damage": 5}, at=(8, 6), area={"circle": 2}) == "no_line_of_sight"
    a.hit("p", "m", 5, cost=10, cast_time=1)
    door(a, False)
    assert a.until(1).events("cast_end")[-1]["outcome"] == "no_line_of_sight"
    assert a["p"]["mana"] == 100 and a["m"]["hp"] == 1_000_000
    door(a, True)
    a.hit("p", "m", 5, channel={"duration": 3, "period": 1})
    door(a.until(2.5), False)
    assert a.until(5)["m"]["hp"] == 1_000_000 - 5


def test_a_homing_projectile_lands_behind_a_door_that_has_shut(arena):
    a = arena(ROOMS).dummies("m", (8, 0))
    a.hit("p", "m", 5, speed=8)
    door(a, False)
    assert a.until(2)["m"]["hp"] == 1_000_000 - 5


@pytest.mark.parametrize(("ignores", "hit"), [(False, {"n"}), (True, {"m", "n"})])
def test_an_area_needs_sight_from_its_origin(arena, ignores, hit):
    a = arena(WALL).dummies("m", (6, 0)).dummies("n", (-6, 0))
    area = {"circle": 9, "affects": "enemy", "ignores_walls": ignores}
    a.cast("p", None, {"damage": 5}, area=area)
    assert {each["target"] for each in a.events("damage")} == hit


def test_an_aura_and_sight_follow_a_door_while_everybody_stands_still(arena):
    a = arena(ROOMS).add("q", "hero", (8, 0))
    door(a, False)
    a.dummies("m", (9, 0), aggressive=True).buff("p", "banner")
    assert a["q"]["buffs"] == {} and "p" not in a.hate("m")
    door(a, True)
    assert a["q"]["buffs"] == {"brave": 1} and "p" in a.hate("m")
    door(a, False)
    assert a["q"]["buffs"] == {}
    a.buff("p", "hymn")
    assert a["q"]["buffs"] == {"brave": 1}


def test_what_blocks_only_sight_can_be_walked_through(arena):
    a = arena({"terrain": {"walls": [{"circle": [5, 0, 2], "blocks": "sight"}]}}).dummies(
        "m", (10, 0)
    )
    assert a.hit("p", "m", 5) == "no_line_of_sight"
    a.move("p", (9, 0))
    assert len(a.until(2).events("move")) == 1 and a.hit("p", "m", 5) is None


def test_a_call_for_help_needs_sight_but_a_rally_and_healing_hate_do_not(arena):
    a = arena(WALL).dummies("m", (3, 0), team="t").dummies("n", (6, 0), team="t")
    a.dummies("o", (3, 3)).hits("m", p=5).cast("m", None, skill="call_help")
    assert a.hate("n") == {} and a.hate("o") == {"p": 100}
    a.cast("m", None, skill="rally")
    a.add("q", "hero", (-2, 0)).hits("p", m=50).heal("q", "p", 20)
    assert a.hate("n") == {"p": 5, "q": 20}


def test_a_summon_appears_on_its_summoners_side_of_a_wall(arena):
    a = arena(WALL)
    a.teleport("p", (3.5, 0))
    a.cast("p", None, {"summon": "cat"})
    assert at(a, "cat-1") == [3.6, 0]


# Doors, and walls that change


def test_a_door_that_closes_on_a_unit_puts_it_on_the_nearer_side_with_its_hate(arena):
    a = arena(ROOMS).dummies("m", (4.7, 0)).add("q", "hero", (4.3, 0.2)).hits("m", q=5)
    a.heard("p")
    door(a, False)
    assert at(a, "m") == [5.4, 0] and at(a, "q") == [3.6, 0.2] and a.hate("m") == {"q": 5}
    assert [each["ev"] for each in a.heard("p", "door", "teleport")] == [
        "door",
        "teleport",
        "teleport",
    ]


def test_a_route_through_a_door_that_shuts_is_planned_again(arena):
    a = arena(ROOMS | {"terrain": {"walls": ROOMS["terrain"]["walls"]}})
    a.move("p", (9, 0))
    door(a.until(0.2), False)
    assert a.until(8)["p"]["at"] == [9, 0]
    assert max(abs(each["to"][1]) for each in a.events("move")) == 10.4


def test_each_instance_has_its_own_doors_and_shares_the_mesh():
    world = Arena(zones={"field": {}, "crypt": ROOMS | {"instanced": True}}).world
    red, blue = world.zone("crypt", "red"), world.zone("crypt", "blue")
    Inputs(world).admin(admin.Close(door="gate", zone="crypt:red"))
    assert (red.ground.doors, blue.ground.doors) == ({"gate": False}, {"gate": True})
    assert red.ground.mesh is blue.ground.mesh
    with pytest.raises(Refusal, match="did you mean 'gate'"):
        Inputs(world).admin(admin.Open(door="gaet", zone="crypt:red"))


def test_the_terrain_command_gives_the_geometry_and_the_doors_as_they_are(arena):
    a = arena(ROOMS)
    door(a, False)
    a.order("p", commands.Terrain())
    (shown,) = a.heard("p", "terrain")
    assert shown["bounds"] == [-20, -10, 50, 20] and len(shown["walls"]) == 2
    (gate,) = shown["doors"]
    assert not gate["open"] and sorted(gate["outline"]) == [[4, -1], [4, 1], [5, -1], [5, 1]]


def test_large_terrain_is_sent_only_so_often_and_only_up_to_a_size(arena, monkeypatch):
    a = arena(ROOMS)
    monkeypatch.setattr(layout, "BYTES_PER_TICK", 100)
    assert [a.order("p", commands.Terrain()) for _ in "12"] == [None, "rate_limited"]
    assert a.until(1).order("p", commands.Terrain()) is None
    monkeypatch.setattr(layout, "MAX_BYTES", 100)
    assert a.until(2).order("p", commands.Terrain()) == "bad_value"


def test_a_reload_moves_units_out_of_new_walls_and_keeps_the_doors_as_they_are(arena):
    a = arena(ROOMS).add("q", "hero", (-15, 0))
    door(a, False)
    a.move("q", (-5, 0))
    walls = [*ROOMS["terrain"]["walls"], {"rect": [-1, -3, 1.5, 6]}, {"circle": [-8, 2, 2]}]
    zone = ROOMS | {"terrain": ROOMS["terrain"] | {"walls": walls}}
    reload(a.world, compile_content(zones={"yard": zone}, **CONTENT).content)
    assert at(a, "p") == [0.9, 0] and a.world.zones["yard"].ground.doors == {"gate": False}
    assert a.until(4)["q"]["at"] == [-5, 0] and len(a.events("move", who="q")) > 2


@pytest.mark.parametrize(
    ("saved", "placed"), [((4.2, 5), (3.6, 5)), ((90, 0), (-10, 0)), ((20, 0), (20, 0))]
)
def test_a_saved_position_in_a_wall_moves_to_free_ground_or_to_the_entry(arena, saved, placed):
    a = arena(ROOMS)
    a.world.admit(Arrival(Character("q", Loadout("hero"), at=saved)), Outbox())
    assert at(a, "q") == list(placed)


@pytest.mark.parametrize("seed", range(4))
def test_no_unit_is_ever_in_a_wall_in_a_random_brawl(seed):
    zone, rng = random_zone(seed), Random(seed)
    a = Arena(seed=seed, shuffle=Random(seed), zones={"yard": zone}, **CONTENT)
    ground = a.world.zones["yard"].ground

    def spot():
        return rng.uniform(0, SIZE), rng.uniform(0, SIZE)

    for name in "abc":
        a.add(name, "hero", spot(), stats={"max_hp": 10**6})
        a.cast(name, None, {"summon": "cat", "pet": True})
        a.add(name.upper(), "runner", spot(), aggressive=True, sight=30, **BRUTE)
    for tick in range(400):
        who, roll = rng.choice("abc"), rng.random()
        if tick % 100 == 0:
            id_ = rng.choice([*ground.doors])
            door(a, not ground.doors[id_], id_)
            judge = Judge(zone, ground.doors)
        before = {unit: unit.presence.at for unit in a.world.units.values()}
        a.log.clear()
        if roll < 0.06:
            a.move(who, spot())
        elif roll < 0.1:
            a.order(who, commands.Steer(direction=(rng.uniform(-1, 1), rng.uniform(-1, 1))))
        elif roll < 0.15:
            a.cast(who, None, {"dash": 30}, at=spot())
        elif roll < 0.18:
            effect = rng.choice([{"push": 9}, {"pull": 9}, {"blink": 9}, {"buff": "feared"}])
            a.cast(who, rng.choice("ABC"), effect)
        elif roll < 0.23:
            a.attack(who, rng.choice("ABC"), chase=True)
        a.world.advance()
        for unit, was in before.items():
            step = [] if a.events("teleport", who=unit.name) else [was]
            assert judge.clearance(*step, unit.presence.at) >= judge.radius - 0.003
    assert not a.world.crashes
