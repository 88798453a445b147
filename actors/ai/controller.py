"""Runs a unit's behaviour trees: its AI, and the stages of the skills that it has cast."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.ai.agent import TreeRun
from actors.runtime.dispatch import handles
from actors.skills.messages import Cast
from combat.space.geometry import Point
from combat.trees.base import Node, TreeEvent

if TYPE_CHECKING:
    from actors.units.unit import Unit


class AiController:
    """A tree never runs in the middle of a change. An event only sets the alarm that wakes it."""

    __slots__ = ("_runs", "_unit", "board", "counts", "phase", "waypoint")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.board: dict[str, float] = {}
        self.counts: dict[str, int] = {}
        self.phase: str | None = None
        # For one that does not go home: its patrol, and the point for which it was heading.
        self.waypoint: tuple[tuple[Point, ...], int] | None = None
        # The AI is under None, and each skill's stages under its id.
        self._runs: dict[str | None, TreeRun] = {}

    def start_ai(self, tree: Node | None) -> None:
        self._stop(None)
        if tree is not None:
            self._runs[None] = TreeRun(self._unit, tree, None)
            self._set_alarm()

    def start_stages(self, tree: Node, cast: Cast) -> None:
        """Casting a skill again starts its stages afresh."""
        self._stop(cast.skill.id)
        self._runs[cast.skill.id] = TreeRun(self._unit, tree, cast)
        self._set_alarm()

    def stop_stages(self) -> None:
        for key in [key for key in self._runs if key is not None]:
            self._stop(key)

    def forget(self) -> None:
        for key in list(self._runs):
            self._stop(key)
        self.board.clear()
        self.set_phase(None)

    def set_phase(self, phase: str | None) -> None:
        if phase != self.phase:
            self.phase = phase
            self._unit.publish({"ev": "phase", "id": self._unit.id, "phase": phase})

    def notice(self, event: TreeEvent) -> None:
        if self._runs:
            self.counts[event] = self.counts.get(event, 0) + 1
            woken = False
            for run in self._runs.values():
                woken |= run.notice(event)
            if woken:
                self._unit.set_alarm("ai", self._unit.runtime.tick)

    @handles("ai")
    def think(self) -> None:
        for key, run in list(self._runs.items()):
            if run.due_tick <= self._unit.runtime.tick:
                run.resume()
                if run.over and self._runs.get(key) is run:
                    del self._runs[key]
        self._set_alarm()

    def doing(self) -> list[str]:
        """The path to each running leaf."""
        return [
            f"{key or 'ai'} > {leaf}" for key, run in self._runs.items() for leaf in run.wait.doing
        ]

    def _stop(self, key: str | None) -> None:
        if run := self._runs.pop(key, None):
            run.abort()
            self._set_alarm()

    def _set_alarm(self) -> None:
        due, now = math.inf, self._unit.runtime.tick
        for run in self._runs.values():
            if run.due_tick < due:
                due = run.due_tick
        if due == math.inf:
            self._unit.cancel_alarm("ai")
        else:
            self._unit.set_alarm("ai", int(due) if due > now else now)
