"""A world that is saved and read back has all that it had, and plays on in the same way."""

import zlib
from pathlib import Path
from random import Random

import orjson
import pytest

from actors.ai import custom_nodes
from actors.checkpoint import classes
from actors.checkpoint.format import CheckpointError
from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from actors.units import orders
from actors.units.movement import Movement
from actors.world.inputs import Inputs
from actors.world.reload import reload
from aggro.content.compile.extensions import Extensions
from aggro.sim.runner import Runner
from aggro.sim.scenario import load_scenario
from combat.ticks import to_ticks
from tests.support.arena import Arena, compile_content
from tests.support.twins import LEFT_OUT, assert_same, engine_classes, twin_of

EXAMPLES = Path(__file__).parents[3] / "examples"
SAMPLES = [
    *("bosses/phases", "bosses/whelps", "dungeons/caster", "dungeons/council"),
    *("heroes/golem", "pvp/diminishing-returns", "resources/ammo", "telegraphs/puddle"),
]


def events_of(world, ticks):
    events = []
    world.trace.listeners.append(events.append)
    for _ in range(ticks):
        world.advance()
    world.trace.listeners.remove(events.append)
    return events


def check_twins(path, moments):
    """At random ticks, a twin plays what the scenario goes on to play, up to its next step."""
    scenario, events = load_scenario(path, Extensions()), []
    unbroken = Runner(scenario, 1, events.append)
    ends = [len(events) for _ in unbroken.play(every_tick=True)]
    steps = [to_ticks(step.t) for step in scenario.steps]
    chosen = Random(1).sample(range(len(ends)), min(moments, len(ends)))
    runner = Runner(scenario, 1, None)
    for tick, _ in zip(range(max(chosen) + 1), runner.play(every_tick=True), strict=False):
        if tick in chosen:
            last = min(tick + 100, len(ends) - 1, *(each - 1 for each in steps if each > tick))
            expected = [e for e in events[ends[tick] : ends[last]] if e["ev"] != "fight"]
            assert events_of(twin_of(runner.world), last - tick) == expected


@pytest.mark.parametrize("name", SAMPLES)
def test_a_twin_has_all_and_plays_on_the_same(name):
    check_twins(EXAMPLES / "cookbook" / f"{name}.yaml", 2)


def test_all_that_a_class_leaves_out_is_accounted_for():
    found = {
        f"{cls.__name__}.{name}"
        for cls in engine_classes()
        for name in vars(cls).get("UNSAVED", ())
    }
    assert found <= LEFT_OUT.keys(), "if it cannot change a fight, add it to LEFT_OUT"


def test_state_that_a_checkpoint_leaves_out_is_noticed(arena, monkeypatch, request):
    world = arena().heroes("a").dummies("m").hits("m", a=5).world
    for cached in (classes.unsaved, classes.left_out):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    monkeypatch.setattr(Movement, "UNSAVED", {"tree_holds": lambda: 7}, raising=False)
    with pytest.raises(AssertionError, match=r"Movement\.tree_holds is 7 in the twin"):
        twin_of(world)


@pytest.mark.parametrize("state", [lambda: 1, (n for n in ()), [Path()]], ids=type)
def test_state_that_is_not_plain_data_is_refused_by_name(arena, state):
    world = arena().world
    world.zone(None).novelty = state
    with pytest.raises(CheckpointError, match=r"Zone\.novelty holds a \w+, which is not plain"):
        save(world)


def test_mail_in_flight_and_odd_numbers_are_kept(arena):
    a = arena(shuffle=Random(1)).heroes("ab").dummies("m")
    a.world.oddities = [2**70, -(2**70), float("inf"), -0.0, 0.1, 1.0, 1, True, "", "\0é"]
    a.hold = True
    a.hits("m", a=5, b=9).deliver(2)
    twin = twin_of(a.world)
    assert repr(twin.oddities) == repr(a.world.oddities)
    assert twin.runtime.backlog() == 2
    assert events_of(twin, 5) == events_of(a.world, 5) != []


def test_a_monster_that_rests_takes_a_few_bytes(arena):
    def size(count):
        spawns = [{"unit": "dummy", "at": [n * 1.37, n % 50]} for n in range(count)]
        return len(zlib.compress(save(arena(zones={"field": {"spawns": spawns}}).world)))

    assert (size(600) - size(100)) / 500 < 20


@pytest.fixture
def game():
    game = Extensions()

    @game.node
    def gamble(context, stakes):
        total = 0
        try:
            while True:
                total += context.rng.choice(stakes) + len(context.hate) + context.me.level
                context.set("total", total)
                context.cast("bless", "self")
                yield context.rng.random()
        finally:
            context.set("total", -1)

    return game


def gambler(game):
    ai = [{"race": [{"custom": "gamble", "with": {"stakes": [1, 10]}}, {"wait": 8}]}]
    zones = {"field": {"spawns": [{"unit": "dummy", "name": "m", "at": [3, 0], "ai": ai}]}}
    return Arena(extensions=game, zones=zones).heroes("a").hits("m", a=5).until(3)


def test_a_games_own_generator_goes_on_where_it_was_even_after_a_reload_has_dropped_it(game):
    a = gambler(game)
    spawns = [{"unit": "dummy", "name": "m", "at": [3, 0]}]
    sections = {"extensions": game, "zones": {"field": {"spawns": spawns}}}
    reload(a.world, compile_content(**sections).content)
    twin = restore(save(a.world), compile_content(**sections).content)
    assert events_of(twin, 80) == events_of(a.world, 80)
    assert twin.find("m").ai.board == a.unit("m").ai.board != {"total": -1}
    assert events_of(twin, 40) == events_of(a.world, 40)
    assert twin.find("m").ai.board == {"total": -1}


def test_a_generator_that_has_asked_too_much_starts_again_in_both_worlds(game, monkeypatch):
    monkeypatch.setattr(custom_nodes, "MAX_ANSWERS", 10)
    a = gambler(game)
    total = a.unit("m").ai.board["total"]
    Inputs(a.world).checkpoint()
    twin = twin_of(a.world)
    assert events_of(twin, 20) == events_of(a.world, 20)
    assert_same(a.world, twin)
    assert 0 < twin.find("m").ai.board["total"] < total


def test_a_skill_level_that_was_compiled_on_demand_is_compiled_again():
    sections = {
        "buffs": {"might": {"duration": [5, 6, 7]}},
        "skills": {"roar": {"targets": "self", "effects": [{"buff": "might"}]}},
    }
    a = Arena(**sections).heroes("a")
    a.unit("a").casting.begin(a.world.content.skill_at("roar", 3), None)
    a.until(1)
    twin = restore(save(a.world), compile_content(**sections).content)
    (active,) = twin.find("a").vitals.buffs
    assert active.buff is twin.content.buffs["might", 3]
    assert orjson.loads(save(twin))["levels"] == [["roar", 3]]


def test_each_client_gets_its_own_outbox_back():
    arena, outboxes = Arena().heroes(["ann", "bob", "cy"], client=True), []
    # One who has just left is saved apart from the rest.
    arena.order("cy", orders.Leave("kicked"))
    twin = restore(save(arena.world, outboxes), arena.world.content, outboxes)
    assert all(twin.players[name].outbox is arena.unit(name).outbox for name in ("ann", "bob"))
