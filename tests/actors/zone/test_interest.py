"""What a client hears."""

BOLT = {"bolt": {"cast_time": 2, "cost": 10, "cooldown": 1}}


def names(events):
    return [(event["ev"], event.get("name")) for event in events]


def test_only_what_is_in_view_is_heard(arena):
    a = arena().dummies(["near"], (30, 0)).dummies(["far"], (30.01, 0)).heroes("a", client=True)
    assert names(a.heard("a")) == [("welcome", "a"), ("appear", "near")]
    a.heroes("b", (50, 0)).hits("far", b=5)
    assert a.heard("a") == []


def test_pacing_along_the_edge_does_not_flicker(arena):
    a = arena().heroes("a", client=True).heroes("b", (33, 0))
    for lap in range(6):
        a.move("b", (33 if lap % 2 else 27, 0))
        a.until(2 * lap + 2)
    assert names(a.heard("a", "appear", "vanish")) == [("appear", "b")]
    a.move("b", (36.01, 0))
    assert names(a.until(13).heard("a", "appear", "vanish")) == [("vanish", None)]


def test_the_viewers_own_walk_changes_its_view(arena):
    a = arena().heroes("a", client=True).dummies("m", (-29, 0)).dummies("n", (45, 0))
    a.heard("a")
    a.move("a", (15, 0))
    assert names(a.until(3.25).heard("a", "appear", "vanish")) == [
        ("vanish", None),
        ("appear", "n"),
    ]


def test_appear_has_what_is_in_progress(arena):
    a = arena(skills=BOLT).heroes("bc").dummies("m")
    a.move("b", (0, 20))
    a.cast("c", "m", skill="bolt")
    a.buff("m", "cursed")
    seen = {e["name"]: e for e in a.until(0.5).heroes("a", client=True).heard("a", "appear")}
    assert (seen["b"]["at"], seen["b"]["facing"]) == ([0, 2.5], 1.57)
    assert seen["b"]["walk"] == {"to": [0, 20], "speed": 5}
    assert (seen["c"]["cast"]["skill"], seen["c"]["cast"]["remaining"]) == ("bolt", 1.5)
    assert [(each["buff"], each["remaining"]) for each in seen["m"]["buffs"]] == [("cursed", 59.5)]


def test_mana_cooldowns_and_standing_are_private(arena):
    a = arena(skills=BOLT).heroes("ab", client=True).dummies("m")
    a.cast("a", "m", skill="bolt")
    private = ("stat", "cooldown", "standing")
    assert [event["ev"] for event in a.until(2).heard("a", *private)] == list(private)
    assert a.heard("b", *private) == []


def test_standing_follows_the_table_and_is_repeated_on_appear(arena):
    def standings():
        return [(e["hate"], e["top"], e["rank"]) for e in a.heard("a", "standing")]

    a = arena().heroes("a", client=True).heroes("b").dummies("m").hits("m", a=10, b=50)
    assert standings() == [(10, 10, 1), (10, 50, 2)]
    a.teleport("m", (39, 0))
    a.teleport("m", (3, 0))
    assert standings() == [(10, 50, 2)]
    a.kill("m")
    assert standings() == [(0, 0, 0)]


def test_a_hidden_unit_is_seen_only_by_its_own_faction(arena):
    a = arena().heroes("ab", client=True).heroes("c", client=True, faction="beasts")
    a.heard("b"), a.heard("c")
    a.buff("a", "hidden")
    a.move("a", (5, 5))
    assert [e["ev"] for e in a.heard("b")] == ["buff", "move"]
    assert [e["ev"] for e in a.heard("c")] == ["buff", "vanish"]
    assert names(a.until(3).heard("c")) == [("appear", "a")]


def test_a_teleport_out_of_view_does_not_say_where_to(arena):
    a = arena().heroes("a", client=True).heroes("b")
    a.heard("a")
    a.teleport("b", (500, 0))
    assert names(a.heard("a")) == [("vanish", None)]


def test_changing_zone_swaps_the_whole_view(arena):
    a = arena(zones={"field": {}, "cave": {"view": 9}}).heroes("a", client=True).dummies("m")
    a.dummies("n", zone="cave").dummies("o", (10, 0), zone="cave").heard("a")
    a.teleport("a", (0, 0), "cave")
    assert names(a.heard("a")) == [("vanish", None), ("zone", None), ("appear", "n")]
