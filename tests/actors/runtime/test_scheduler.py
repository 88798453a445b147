"""The runtime, and through it each private pykka hook that it relies on."""

import asyncio
import threading
from random import Random
from typing import NamedTuple

import pykka
import pytest

from actors.runtime.scheduler import Alarm, LoopActor, Runtime


class Letter(NamedTuple):
    sender: str
    number: int


class Recorder(LoopActor):
    def __init__(self, runtime):
        super().__init__(runtime)
        self.got, self.crashes, self.dead_letters, self.stopped = [], [], [], False
        runtime.start(self)

    def on_receive(self, message):
        if message == "boom":
            raise ValueError("boom")
        self.got.append(message)
        return len(self.got)

    def on_alarm(self, name):
        self.got.append(Alarm(name))

    def on_crash(self, message, error):
        self.crashes.append((message, str(error)))

    def on_dead_letter(self, message):
        self.dead_letters.append(message)

    def on_stop(self):
        self.stopped = True


def test_units_are_pykka_actors_with_a_mailbox_each_and_no_thread(arena):
    threads = threading.active_count()
    a = arena().heroes("a").dummies("m").add("g", "guard", (0, 0))
    units = list(a.world.units.values())
    assert all(isinstance(unit, pykka.Actor) and unit.actor_ref.is_alive() for unit in units)
    assert len({id(unit.actor_inbox) for unit in units}) == 3
    assert (threading.active_count(), pykka.ActorRegistry.get_all()) == (threads, [])


def test_nothing_runs_until_the_runtime_does_and_then_only_up_to_its_limit():
    runtime = Runtime()
    first, second = Recorder(runtime), Recorder(runtime)
    for number in range(3):
        first.actor_ref.tell(number)
    second.actor_ref.tell("x")
    assert (first.got, runtime.backlog()) == ([], 4)
    assert (runtime.run(2), first.got, second.got) == (2, [0], ["x"])
    assert (runtime.run(9), first.got) == (2, [0, 1, 2])


def test_shuffling_keeps_only_each_senders_order():
    orders = set()
    for seed in range(60):
        actor = Recorder(runtime := Runtime(Random(seed)))
        for letter in (Letter("a", 1), Letter("a", 2), Letter("b", 1), Letter("b", 2)):
            actor.actor_ref.tell(letter)
        runtime.run(4)
        orders.add("".join(f"{sender}{number}" for sender, number in actor.got))
    assert orders == {"a1a2b1b2", "a1b1a2b2", "a1b1b2a2", "b1a1a2b2", "b1a1b2a2", "b1b2a1a2"}


async def test_ask_never_blocks():
    actor = Recorder(runtime := Runtime())
    with pytest.raises(pykka.Timeout):
        actor.actor_ref.ask("blocking")
    answer = actor.actor_ref.ask("awaited", block=False)
    asyncio.get_running_loop().call_later(1, runtime.run, 9)
    assert await answer == 2


def test_a_crash_reaches_the_asker_and_the_mailbox_goes_on():
    actor = Recorder(runtime := Runtime())
    answer = actor.actor_ref.ask("boom", block=False)
    actor.actor_ref.tell("next")
    runtime.run(9)
    assert (actor.crashes, actor.got) == ([("boom", "boom")], ["next"])
    with pytest.raises(ValueError, match="boom"):
        answer.get()


def test_stopping_turns_the_rest_into_dead_letters():
    actor = Recorder(runtime := Runtime())
    stopped = actor.actor_ref.stop(block=False)
    late = actor.actor_ref.ask("late", block=False)
    runtime.run(9)
    assert (stopped.get(), actor.stopped, actor.dead_letters) == (True, True, ["late"])
    with pytest.raises(pykka.ActorDeadError):
        late.get()


def test_an_alarm_can_be_moved_or_cancelled_even_while_it_lies_in_the_mailbox():
    actor = Recorder(runtime := Runtime())
    for name in ("kept", "moved", "cancelled"):
        actor.set_alarm(name, 1)
    runtime.next_tick()
    actor.set_alarm("moved", 2)
    actor.cancel_alarm("cancelled")
    runtime.run(9)
    assert actor.got == [Alarm("kept")]
    runtime.next_tick()
    runtime.run(9)
    assert (actor.got[1:], runtime.alarms) == ([Alarm("moved")], {})
