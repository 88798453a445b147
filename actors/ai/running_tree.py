"""One run of a behaviour tree, whoever's it is: when it is due, and how it goes on and ends."""

from __future__ import annotations

import math
from typing import cast

from actors.runtime.scheduler import Runtime
from combat.trees.agent import Agent
from combat.trees.base import ANY_EVENT, Node, Running, Wait


class RunningTree:
    """A subclass adds what its kind of tree reads and does, and is the nodes' `Agent`."""

    def __init__(self, runtime: Runtime, tree: Node, glance_ticks: int) -> None:
        self.cooldowns: dict[object, int] = {}
        self.glance_ticks = glance_ticks
        self.wait = Wait(("start",))
        # As of the last `resume`, which is the only time that a node runs.
        self.tick = runtime.tick
        self.due_tick: float = self.tick
        self.over = False
        self._runtime = runtime
        self._tree = tree
        self._state: Running | None = None
        self._running = False
        self._retry_ticks: set[int] = set()

    def notice(self, event: str) -> bool:
        """Whether the tree has to be woken. What it does itself may end another branch's wait."""
        if event not in (ANY_EVENT if self._running else self.wait.events):
            return False
        self.due_tick = self._runtime.tick
        return True

    def resume(self) -> None:
        if self.over:
            return
        self.tick, self.due_tick, self._running = self._runtime.tick, math.inf, True
        agent = cast("Agent", self)
        try:
            step = self._tree.start(agent, "") if self._state is None else self._state.resume(agent)
        except Exception:
            # The state may be half changed, so it is dropped and not unwound.
            self._state, self._running = None, False
            self.abort()
            raise
        self._running = False
        if isinstance(step, bool):
            self._state, self.over = None, True
            return
        self._state, self.wait = step, step.wait
        if step.wait.tick < self.due_tick:
            self.due_tick = step.wait.tick
        if self.over:
            self.abort()

    def abort(self) -> None:
        # A tree can end itself, as by a spell that kills its caster; `resume` then unwinds it.
        self.over = True
        if self._running:
            return
        state, self._state = self._state, None
        try:
            if state is not None:
                state.abort(cast("Agent", self))
        finally:
            self.let_go()

    def let_go(self) -> None:
        """Release whatever the nodes still hold."""

    def retry_at(self, tick: int) -> None:
        now = self.tick
        if tick > now and tick not in self._retry_ticks:
            self._retry_ticks = {each for each in (*self._retry_ticks, tick) if each > now}

    def retry_tick(self) -> int:
        soonest = self.tick + self.glance_ticks
        for each in self._retry_ticks:
            if self.tick < each < soonest:
                soonest = each
        return soonest
