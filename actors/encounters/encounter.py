"""An encounter's actor, which begins a fight, runs its trees, and decides how it has ended."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from actors.encounters import messages, outcomes
from actors.encounters.script import Readings, Script
from actors.runtime.dispatch import Handler, collect_handlers, handles
from actors.runtime.scheduler import LoopActor
from actors.units import orders
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.definitions import Spawn
from combat.encounters import EncounterPlan, Outcome
from combat.hate.entry import HateSnapshot
from combat.space.geometry import Point
from combat.trees.base import Node
from protocol.events import EncounterChanged, EncounterState

if TYPE_CHECKING:
    from actors.units.context import WorldContext

logger = logging.getLogger("aggro.actors")

# The living spawns of one encounter.
MAX_SPAWNS = 200


@dataclass(slots=True, eq=False)
class _Fighter:
    """A member or a spawn, as of its latest report."""

    presence: Presence
    is_member: bool
    fighting: bool = False
    dead: bool = False
    # The numbers of the last order to it, the last that it has carried out, and the last `Regroup`.
    ordered: int = 0
    seen: int = 0
    regrouped: int = 0


class Encounter(LoopActor[Literal["think", "again"]]):
    _handlers: ClassVar[dict[type | str, Handler]]

    def __init__(self, world: WorldContext, zone: Zone, plan: EncounterPlan) -> None:
        super().__init__(world.runtime)
        self.world = world
        self.zone = zone
        self.plan = plan
        self.state: EncounterState = "ready"
        self.phase: str | None = None
        # When it came into this state, and what brought that about.
        self.since_tick = world.tick
        self.cause = ""
        self.board: dict[str, float] = {}
        self.participants: dict[str, outcomes.Participant] = {}
        self.script: Script | None = None
        self._fighters: dict[int, _Fighter] = {}
        # Reloaded content, which waits for the fight to end.
        self._replan: messages.Replan | None = None
        # Whether `when` may start it.
        self.armed = True

    def on_start(self) -> None:
        self.zone.take_census().listeners.append(self.wake)

    def close(self) -> None:
        """With its zone, or because the content no longer has it."""
        self.zone.take_census().listeners.remove(self.wake)
        self.stop_now()

    # The mailbox

    def on_receive(self, message: Any) -> None:
        self._handlers[type(message)](self, message)
        self._settle()

    def on_alarm(self, name: Literal["think", "again"]) -> None:
        if name == "again":
            self._come_back()
        self._settle()

    def on_crash(self, message: object, error: Exception) -> None:
        """A wipe leaves nobody locked in. If the `wiped` tree is what fails, it is only dropped."""
        logger.error("the encounter %s crashed on %.300r", self.plan.id, message, exc_info=error)
        self.world.crashes += 1
        self.script = None
        if self.state == "on":
            self._end("wiped", "it crashed")
            self.set_alarm("think", self.runtime.tick)
        elif self.state != "won":
            # What was lost may have been a pull, and no member may fight on by itself.
            self._regroup(rise=True)

    def wake(self) -> None:
        """Something that its formulas read has changed."""
        if self.script is not None:
            self.script.units_changed()
        if self.script is not None or self.plan.when is not None or self.state == "on":
            self.set_alarm("think", self.runtime.tick)

    @handles(messages.Report)
    def _on_report(self, report: messages.Report) -> None:
        fighter = self._fighters.get(report.sender)
        if fighter is None:
            return
        if fighter.dead != report.dead and self.script is not None:
            self.script.units_changed()
        fighter.seen, fighter.fighting, fighter.dead = report.seen, report.fighting, report.dead
        # Whatever began before the unit heard of a wipe is ended by that wipe.
        if not fighter.is_member or report.seen < fighter.regrouped or self._won_for_good:
            return
        if report.pulled_by:
            self._pull(fighter, report.pulled_by)
        elif report.wounded and self.state in ("ready", "wiped"):
            # As when it was hit from beyond its leash, and no fight began.
            self._regroup(rise=True)

    def _pull(self, first: _Fighter, enemies: tuple[HateSnapshot, ...]) -> None:
        if self.state != "on":
            self._begin(f"{self.world.trace.name(enemies[0].unit)} pulled {first.presence.name}")
        for enemy in enemies:
            outcomes.note_participant(self, enemy.unit)
        # The first too, which has to hear that H18 no longer holds.
        for each in self._group(members=True):
            self._order(each, messages.Pull, () if each is first else enemies)

    @handles(messages.Met)
    def _on_met(self, message: messages.Met) -> None:
        if self.state == "on":
            for unit_id in message.units:
                outcomes.note_participant(self, unit_id)

    @handles(messages.HealthChanged)
    def _on_health_changed(self, message: messages.HealthChanged) -> None:
        sender = self._fighters.get(message.sender)
        # A wipe that it had yet to hear of undoes the change.
        if sender is None or message.seen < sender.regrouped:
            return
        for each in self._group(members=True):
            if each is not sender and not each.dead:
                change, source, fatal_for = message[2:]
                self._order(each, messages.ShareHealth, change, source, fatal_for)

    @handles(messages.Left)
    def _on_left(self, message: messages.Left) -> None:
        if self._fighters.pop(message.sender, None) and self.script is not None:
            self.script.units_changed()

    @handles(messages.Wipe)
    def _on_wipe(self, _: messages.Wipe) -> None:
        if self.state == "on":
            self._end("wiped", "an operator reset it")
        elif self.state != "won":
            self._regroup(rise=True)

    @handles(messages.Replan)
    def _on_replan(self, message: messages.Replan) -> None:
        self._replan = message

    # What follows from any change

    def _settle(self) -> None:
        """The tree goes first, so that what it spawns at a death keeps the fight going."""
        if self._replan is not None and self.state != "on":
            self._take_replan(self._replan.plan)
            if not self.actor_ref.is_alive():
                return
        if self._starts():
            self._begin(f"{self.plan.when.text if self.plan.when else ''} held")
        self._think()
        if verdict := self._verdict():
            self._end(*verdict)
            self._think()
        due = self.script.due_tick if self.script else math.inf
        if self._replan is not None and self.state != "on":
            due = self.runtime.tick
        elif self.plan.when and self.state != "on" and self.since_tick == self.runtime.tick:
            due = min(due, self.runtime.tick + 1)
        if due == math.inf:
            self.cancel_alarm("think")
        else:
            self.set_alarm("think", max(int(due), self.runtime.tick))

    def _think(self) -> None:
        script = self.script
        if script is not None and script.due_tick <= self.runtime.tick:
            script.resume()
            if script.over and script.outcome is None:
                self.script = None

    def _starts(self) -> bool:
        """After an end, `when` has to fail once, or `again` has to pass. Never in the same tick."""
        when = self.plan.when
        if when is None or self.state == "on" or self._won_for_good:
            return False
        if not Readings(self).evaluate(when):
            self.armed = True
            return False
        return self.armed and (self.state == "ready" or self.since_tick < self.runtime.tick)

    def _verdict(self) -> tuple[Outcome, str] | None:
        if self.script is not None and (outcome := self.script.outcome):
            return outcome, "its tree said so"
        fighters = self._fighters.values()
        if self.state == "won" or any(each.seen < each.ordered for each in fighters):
            return None
        if not self.plan.members:
            last_wave = self.state == "on" and (self.script is None or self.script.out_of_waves)
            cleared = last_wave and not self.living(members=False)
            return ("won", "its last spawns were dead") if cleared else None
        members = self._group(members=True)
        if not members or self.living(members=True):
            if self.state == "on" and not any(each.fighting for each in members):
                return "wiped", "no living member hated anybody"
        elif self.state != "on" or not self.living(members=False):
            return "won", "all its members and spawns were dead"
        elif not any(each.fighting for each in fighters) and not outcomes.survivors(self):
            return "wiped", "nobody was left to fight its spawns"
        return None

    @property
    def _won_for_good(self) -> bool:
        return self.state == "won" and self.zone.plan.instanced

    # Beginning and ending

    def _begin(self, cause: str) -> None:
        self.cancel_alarm("again")
        self._dismiss_spawns()
        self.board.clear()
        self.participants.clear()
        self._set_state("on", cause)
        self._run(self.plan.ai)

    def _end(self, outcome: Outcome, cause: str) -> None:
        fought_ticks = self.runtime.tick - self.since_tick if self.state == "on" else 0
        self._set_state(outcome, cause)
        self.armed = False
        self._run(self.plan.won if outcome == "won" else self.plan.wiped)
        self._dismiss_spawns()
        self._regroup(rise=outcome == "wiped")
        for listener in self.world.kill_listeners:
            listener(outcomes.report(self, fought_ticks))
        if self._won_for_good or (outcome == "wiped" and self.plan.members):
            return
        waits = (each.type.respawn_ticks for each in self.presences(members=True))
        wait = max(waits, default=self.plan.again_ticks)
        self.set_alarm("again", self.runtime.tick + max(1, wait))

    def _come_back(self) -> None:
        self.armed = True
        if self.plan.members:
            self._set_state("ready", "its members respawned")
            self._regroup(rise=True)

    def _set_state(self, state: EncounterState, cause: str) -> None:
        self.state, self.since_tick, self.cause, self.phase = state, self.runtime.tick, cause, None
        self._publish(cause=cause)
        for other in self.world.encounters.get(self.zone.id, {}).values():
            if other is not self:
                other.wake()

    def _run(self, tree: Node | None) -> None:
        if self.script is not None:
            self.script.abort()
        self.script = None if tree is None else Script(self, tree)

    # Its units

    def presences(self, *, members: bool) -> list[Presence]:
        """Its members, or else its spawns."""
        return [each.presence for each in self._group(members=members)]

    def living(self, *, members: bool) -> list[Presence]:
        return [each.presence for each in self._group(members=members) if not each.dead]

    def _group(self, *, members: bool) -> list[_Fighter]:
        return [each for each in self._fighters.values() if each.is_member == members]

    def _order(self, fighter: _Fighter, kind: type, *fields: object) -> None:
        fighter.ordered += 1
        self.world.tell(fighter.presence.id, kind(fighter.ordered, *fields))

    def _regroup(self, *, rise: bool) -> None:
        for each in self._group(members=True):
            self._order(each, messages.Regroup, rise)
            each.regrouped = each.ordered

    def _dismiss_spawns(self) -> None:
        for each in self.presences(members=False):
            del self._fighters[each.id]
            if each.state != "dead":
                self.world.tell(each.id, orders.Leave("dismissed"))

    def _take_replan(self, plan: EncounterPlan | None) -> None:
        self._replan, names = None, self.zone.names
        wanted = [names[name] for name in plan.members if name in names] if plan else []
        for each in self.presences(members=True):
            if each not in wanted:
                del self._fighters[each.id]
                self.world.tell(each.id, messages.Enlist(self, joins=False))
        for each in wanted:
            if each.id not in self._fighters and each.type.kind != "player":
                self._fighters[each.id] = _Fighter(each, is_member=True)
                self.world.tell(each.id, messages.Enlist(self, joins=True))
        if plan is not None:
            self.plan = plan
            return
        self._dismiss_spawns()
        if self.state != "ready":
            self._set_state("ready", "the content no longer has it")
        del self.world.encounters[self.zone.id][self.plan.id]
        self.close()

    # What its trees do

    def spawn(self, unit: str, at: Point | None, count: int) -> bool:
        """They join the members' fight. False if none could be made."""
        kind, members = self.world.content.units.get(unit), self.presences(members=True)
        at = at or next((each.at for each in self.living(members=True) or members), None)
        room = min(count, MAX_SPAWNS - len(self.living(members=False)))
        if kind is None or kind.kind == "player" or at is None or room <= 0:
            return False
        enemies = self._enemies() if self.state == "on" else ()
        for _ in range(room):
            presence = self.world.spawn_for(self, Spawn(kind, at))
            fighter = self._fighters[presence.id] = _Fighter(presence, is_member=False)
            if enemies:
                self._order(fighter, messages.Pull, enemies)
        return True

    def _enemies(self) -> tuple[HateSnapshot, ...]:
        """Whom the members hate or, once they are dead, who has fought them."""
        units = (self.world.peek(each.id) for each in self.living(members=True))
        hated = {
            entry.unit: entry
            for unit in units
            if unit and unit.hate
            for entry in unit.hate.table.snapshot()
        }
        if hated or not self.plan.members:
            return tuple(hated.values())
        return tuple(HateSnapshot(each.id, each.epoch, 1) for each in outcomes.survivors(self))

    def announce(self, text: str) -> None:
        id_, trace = self.plan.id, self.world.trace
        self.zone.interest.broadcast({"ev": "announce", "id": None, "encounter": id_, "text": text})
        if trace.listeners:
            trace.emit("announce", {"who": id_, "zone": self.zone.id, "text": text})

    def set_phase(self, phase: str) -> None:
        self.phase = phase
        self._publish()

    def event(self) -> EncounterChanged:
        id_ = self.plan.id
        return {"ev": "encounter", "encounter": id_, "state": self.state, "phase": self.phase}

    def _publish(self, **for_trace: str) -> None:
        event, trace = self.event(), self.world.trace
        self.zone.interest.broadcast(event)
        if trace.listeners:
            trace.event({**event, "who": self.plan.id, "zone": self.zone.id, **for_trace})


Encounter._handlers = collect_handlers(Encounter, {})
