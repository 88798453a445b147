"""A crowd on one boss, heard by clients with a byte budget and by clients without one."""

from itertools import chain
from random import Random

import orjson
import pytest

from actors.zone.bandwidth import BURST_SECONDS
from aggro.client.mirror import Mirror

RATE = 12_000
UNLIMITED = 10**9
PLAYERS = [f"p{n}" for n in range(40)]
STATS = {"hp_regen": 2, "max_hp": 5000}
BUFFS = {"frail": {"duration": 1, "modifiers": [{"to": "max_hp", "percent": -10}]}}


class Crowd:
    """Keeps each frame of p0, who acts like the others."""

    def __init__(self, arena, seed, rate):
        self.a = arena(seed=seed, buffs=BUFFS, zones={"field": {"view": 30}, "cave": {}})
        self.a.world.trace.listeners.clear()
        self.a.add("boss", "runner", (0, 0), stats={"attack": 9, "hp_regen": 5})
        self.a.heroes(PLAYERS[1:], stats=STATS).heroes(["p0"], stats=STATS, client=True)
        self.me = self.a.unit("p0").id
        self.rng, self.rate, self.frames = Random(seed), rate, []
        self.mirror = Mirror(lambda: self.a.world.tick / 20)

    def run(self, ticks, actions=0):
        world = self.a.world
        for _ in range(ticks):
            world.advance()
            for _ in range(actions):
                self.act(self.rng.choice(PLAYERS), self.rng.random())
            for zone in world.zones.values():
                zone.end_tick(world.tick, self.rate)
            self.frames.append(self.a.heard("p0"))
            self.mirror.apply_frame(world.tick, self.frames[-1])
        return self

    def act(self, who, dice):
        a, rng = self.a, self.rng
        spot = rng.uniform(-14, 14), rng.uniform(-14, 14)
        if dice < 0.7:
            a.move(who, spot)
        elif dice < 0.85:
            a.hit(who, "boss", 7)
        elif dice < 0.88:
            a.hit("boss", who, 90)
        elif dice < 0.91:
            a.heal(who, rng.choice(PLAYERS), 30, cast_time=0.2)
        elif dice < 0.95:
            a.cast(who, "boss", {"buff": "cursed"})
        elif dice < 0.96:
            a.buff(who, "frail")
        elif dice < 0.965:
            a.kill(who)
        elif dice < 0.995:
            a.revive(who)
        elif who != "p0":
            a.teleport(who, rng.choice([spot, (100, 0)]))

    def own(self):
        return [
            (tick, event)
            for tick, frame in enumerate(self.frames)
            for event in frame
            if self.me in (event.get("id"), event.get("source"), event.get("target"))
            or event["ev"] in ("death", "standing", "appear", "vanish")
        ]

    def bytes_in(self, ticks):
        return sum(len(orjson.dumps(event)) + 1 for event in chain(*self.frames[-ticks:]))

    def check_mirror(self):
        world = self.a.world
        audiences = world.units[self.me].zone.interest.audiences
        assert self.mirror.units.keys() == {id_ for id_, who in audiences.items() if self.me in who}
        for id_, seen in self.mirror.units.items():
            unit = world.units[id_]
            bar, me = unit.casting.current, unit.presence
            assert (seen.state, seen.target) == (me.state, unit.target)
            assert (seen.buffs, seen.casting) == (
                unit.vitals.buffs.stacks(),
                bar and bar.cast.skill.id,
            )
            assert seen.max_hp == me.health.maximum
            assert seen.hp == pytest.approx(me.health.current(world.tick), abs=2)
            assert seen.distance_to(me.at) < 0.3


@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_is_held_to_the_budget_and_the_mirror_comes_right(arena, seed):
    held, free = (Crowd(arena, seed, rate).run(120, actions=20) for rate in (RATE, UNLIMITED))
    assert held.own() == free.own()
    assert any(event["ev"] == "death" for _, event in held.own())
    assert held.bytes_in(60) < 3 * RATE * 1.3 < free.bytes_in(60) * 0.75
    assert held.a.unit("p0").outbox.budget.held
    while held.a.unit("p0").outbox.budget.held:
        held.run(1)
        assert held.a.world.tick < 160
    assert any(unit.moving for unit in held.mirror.units.values())
    held.check_mirror()


def test_nothing_is_merged_within_the_budget_or_its_burst(arena):
    held, free = (Crowd(arena, 0, rate).run(60) for rate in (RATE, UNLIMITED))
    for crowd in (held, free):
        crowd.run(1, actions=150).run(60, actions=3)
    assert RATE / 2 < held.bytes_in(61) - held.bytes_in(60) < RATE * BURST_SECONDS
    assert held.frames == free.frames


def test_a_boss_does_not_wait_behind_the_crowd(arena):
    crowd = Crowd(arena, 0, RATE).run(60, actions=20)
    crowd.a.cast("boss", None, {"heal": 1}, cast_time=2)
    boss = crowd.run(1, actions=20).mirror.units[crowd.a.unit("boss").id]
    assert boss.casting == "inline"
    assert len(crowd.a.unit("p0").outbox.budget.held) > 10


def test_what_is_held_does_not_follow_a_client_to_another_zone(arena):
    crowd = Crowd(arena, 0, RATE).run(60, actions=20)
    crowd.a.teleport("p0", (0, 0), "cave")
    crowd.run(20).check_mirror()
    after = list(chain(*crowd.frames[-20:]))
    after = after[[event["ev"] for event in after].index("zone") :]
    assert {event["id"] for event in after} == {crowd.me}
