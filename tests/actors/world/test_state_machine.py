"""Random fights with mail in shuffled order and many actions in flight, checked at every step."""

from random import Random

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from actors.tracing.trace import EVENT_KINDS, MAIL_KINDS
from actors.units import orders
from actors.world.reload import reload
from aggro.cli.output.timeline import timeline_line
from protocol import commands
from tests.support.arena import Arena, check_bounds, check_settled, compile_content

PLAYERS, BEASTS, GUARDS = "abcd", "mnop", "gh"
EVERYONE = PLAYERS + BEASTS + GUARDS

BUFFS = {
    "stunned": {"duration": 1, "control": "stun"},
    "thorns": {"duration": 5, "reflect_percent": 50, "extra_damage_percent": 50, "shield": 30},
    "frail": {"duration": 2, "modifiers": [{"to": "max_hp", "percent": -90}]},
    "stench": {"duration": 2, "aura": {"buff": "sick", "radius": 12, "affects": "enemy"}},
    "sick": {"period": 0.5, "effects": [{"damage": 5}]},
    "meek": {"modifiers": [{"to": "attack", "percent": -100}, {"to": "mana_cost", "add": 999}]},
    "renew": {"duration": 3, "period": 1, "effects": [{"heal": 20}]},
}
HARM = [
    *([{"damage": amount}] for amount in (0, 10, 45, 150, 5000)),
    *([{"buff": buff}] for buff in ("poison", "stunned", "frail")),
    [{"furious_taunt": True}],
    [{"taunt": 1}],
    [{"fixate": 1}, {"dash": 20}, {"interrupt": True}],
    [{"damage": 30}, {"reduce_hate": 20}],
    [{"damage": 30}, {"drop_hate": True}, {"damage": 5}],
]
AID = [
    [{"heal": 50}],
    [{"buff": "renew"}],
    [{"buff": "thorns"}],
    [{"redirect_hate": 50, "duration": 2}],
]
OWN = [
    [{"call_help": 50}],
    [{"rally": True}],
    [{"drop_hate": True}],
    [{"reduce_hate": 40}],
    [{"buff": "hidden"}],
    [{"buff": "stench"}],
    [{"summon": "imp", "count": 2, "duration": 4}],
    [{"summon": "imp", "pet": True}],
]
MANNERS = [
    {},
    {},
    {"speed": 20},
    {"area": {"circle": 8}},
    {"channel": {"duration": 1, "period": 0.3}},
]
IMP = {"kind": "npc", "faction": "beasts", "stats": {"attack": 15, "max_hp": 40}}
AI = [
    {"cast": "zap", "target": "random", "every": 0.7},
    {
        "phases": [
            {"name": "one"},
            {"name": "two", "below": 90, "do": [{"summon": "imp"}, {"flee": 1}]},
        ]
    },
]

anyone, monsters = st.sampled_from(EVERYONE), st.sampled_from(BEASTS + GUARDS)
heroes, beasts = st.sampled_from(PLAYERS + GUARDS), st.sampled_from(BEASTS)
spots = st.sampled_from([(0, 0), (6, 0), (0, 14), (-18, 0), (40, 0)])

# One step is a volley: several actions enter the mailboxes, and then only some mail is handled.
actions = st.one_of(
    st.tuples(
        st.just("harm"),
        heroes,
        beasts,
        st.sampled_from(HARM),
        st.sampled_from([{"hate": 60}, *MANNERS]),
    ),
    st.tuples(st.just("harm"), heroes, beasts, st.sampled_from(HARM[:4]), st.just({})),
    st.tuples(st.just("harm"), beasts, heroes, st.sampled_from(HARM), st.just({})),
    st.tuples(st.just("aid"), heroes, heroes, st.sampled_from(AID)),
    st.tuples(st.just("aid"), beasts, beasts, st.sampled_from(AID)),
    st.tuples(st.just("own"), anyone, st.sampled_from(OWN)),
    st.tuples(st.just("own"), monsters, st.sampled_from(OWN[:2])),
    st.tuples(st.just("attack"), heroes, beasts),
    st.tuples(st.just("move"), anyone, spots),
    st.tuples(st.just("teleport"), anyone, spots, st.sampled_from(["field", "field", "cave"])),
    st.tuples(st.sampled_from(["kill", "revive", "logout", "reset", "crash"]), anyone),
    st.tuples(st.just("set_hate"), monsters, anyone, st.sampled_from([0, 1, 199, 200])),
)


@seed(20260101)
class Fights(RuleBasedStateMachine):
    @initialize(
        order=st.integers(0, 2**16),
        size=st.integers(1, 3),
        when_full=st.sampled_from(["refuse", "replace_lowest"]),
        preset=st.sampled_from(["default", "trinity"]),
        against=st.sampled_from(["second", "current"]),
    )
    def start(self, order, size, when_full, preset, against):
        hate = {"table_size": size, "when_full": when_full, "switch_against": against, "cap": 200}
        hate |= {"preset": preset, "initial": 40, "idle_seconds": 2, "return_seconds": 3}
        self.sections = {
            "rules": {"hate": hate},
            "buffs": BUFFS,
            "units": {"imp": IMP},
            "skills": {"zap": {"cast_time": 0.3, "effects": [{"damage": 9}]}},
            "zones": {"field": {}, "cave": {}},
        }
        self.arena = Arena(seed=order, shuffle=Random(order), **self.sections)
        self.world = self.arena.world
        self.arena.hold = True
        for name in EVERYONE:
            self.enter(name)

    def enter(self, name):
        stats = {"max_hp": 1000, "attack": 15, "move_speed": 8, "attack_range": 2}
        if name in PLAYERS:
            self.arena.add(name, "hero", (-8, 0), client=True, stats=stats | {"lifesteal": 20})
            return
        unit, at = ("runner", (5, 0)) if name in BEASTS else ("guard", (0, 12))
        keys = {"aggressive": name in "mg", "team": unit, "leash": 25, "respawn": 2}
        keys["ai"] = AI if name in "mh" else []
        self.arena.add(name, unit, at, stats=stats, **keys)

    @rule(volley=st.lists(actions, min_size=1, max_size=6), handled=st.integers(0, 25))
    def act(self, volley, handled):
        for verb, *arguments in volley:
            present = {unit.name for unit in self.world.units.values()}
            for name in sorted(set(EVERYONE) - present):
                self.enter(name)
            self.perform(verb, *arguments)
        for _ in range(handled):
            self.world.runtime.run(1)
            check_bounds(self.world)

    def perform(self, verb, who, *rest):
        a = self.arena
        match verb, rest:
            case "harm", (target, effects, manner):
                a.cast(who, target, *effects, range=60, **manner)
            case "aid", (target, effects):
                a.cast(who, target, *effects, targets="ally", range=60)
            case "own", (effects,):
                a.cast(who, None, *effects)
            case "set_hate", (target, value):
                a.order(who, orders.SetHate(a.unit(target).id, value))
            case "reset", _:
                a.order(who, orders.Reset())
            case "crash", _:
                a.order(who, orders.GiveBuff(None))
            case _:
                getattr(a, verb)(who, *rest)

    @rule(ticks=st.sampled_from([1, 3, 25]), budget=st.sampled_from([2, 10, 1000]))
    def pass_time(self, ticks, budget):
        """With a small budget, mail stays in flight from one tick to the next."""
        self.world.messages_per_tick = budget
        for _ in range(ticks):
            self.world.advance()
            if not self.world.runtime.queue:
                check_settled(self.world)

    @precondition(lambda self: self.world.tick > 20)
    @rule()
    def reload_content(self):
        """Every unit falls back to its plain definition, without its spawn's overrides."""
        reload(self.world, compile_content(**self.sections).content)

    @rule()
    def settle(self):
        assert self.world.runtime.run(5000) < 5000, "the mail does not come to an end"
        check_settled(self.world)

    @invariant()
    def within_bounds(self):
        check_bounds(self.world)

    def teardown(self):
        if not hasattr(self, "world"):
            return
        self.settle()
        self.check_trace()
        self.check_nobody_is_stuck()

    def check_trace(self):
        for event in self.arena.log:
            assert event["ev"] in EVENT_KINDS
            assert event["ev"] != "mail" or event["kind"] in MAIL_KINDS
            assert event["ev"] != "crash" or "'NoneType' object has no attribute" in event["error"]
            assert timeline_line(event).strip()
        for name in PLAYERS:
            self.arena.heard(name)

    def check_nobody_is_stuck(self):
        """Once nothing provokes anybody, every fight has to end by the rules' own timers."""
        world = self.world
        world.messages_per_tick = 5000
        for unit in world.units.values():
            unit.zone.sight.remove_observer(unit.presence)
        for unit in world.units.values():
            unit.actor_ref.tell(orders.TakeBuff("thorns"))
            # A pet stays on whatever its owner has been told to attack.
            if unit.name in PLAYERS:
                self.arena.order(unit.name, commands.Stop())
        for _ in range(32 * 20):
            for unit in world.units.values():
                if unit.presence.in_play and "meek" not in unit.vitals.buffs.stacks():
                    unit.actor_ref.tell(orders.GiveBuff(world.content.buffs["meek", 1]))
            world.advance()
        check_settled(world)
        for unit in world.units.values():
            allowed = ("idle", "dead") if unit.name in PLAYERS else ("idle",)
            assert unit.presence.state in allowed
            assert unit.presence.owner in (None, *world.units)
            assert "sick" not in unit.vitals.buffs.stacks()


TestFights = pytest.mark.slow(Fights.TestCase)
TestFights.settings = settings(
    max_examples=150,
    stateful_step_count=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
