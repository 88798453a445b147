"""Decides when a scenario's fight is won, lost or out of time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from actors.tracing.trace import TraceEvent
from actors.world.world import World
from actors.zone.presence import Presence
from aggro.content.compile.checker import Checker
from aggro.content.source.document import Route
from aggro.sim.lineup import Entrant, Roster
from aggro.sim.schema import DEFAULT_LIMIT_SECONDS, Fight, ScenarioFile
from combat.definitions import Spawn
from combat.ticks import to_ticks
from protocol.errors import Refusal

Outcome = Literal["won", "lost", "timeout"]

HEEDED_KINDS = frozenset({"spawn", "zone", "death", "leave", "damage", "hate", "encounter"})


class Verdict(NamedTuple):
    outcome: Outcome
    tick: int
    reason: str


@dataclass(frozen=True)
class Terms:
    """A scenario's `fight`, with its defaults filled in."""

    # Whether a run goes on past its last step. If not, time is up at that step.
    open_ended: bool
    limit_ticks: int
    party: tuple[Entrant, ...]
    # If there are none, they are whichever the party fights.
    kill: tuple[Entrant, ...]
    protect: tuple[Entrant, ...]
    survive: bool
    boss: Entrant | None
    tank: Entrant | None
    # The encounter that decides, and otherwise whether any that the party meets does.
    encounter: str | None = None
    any_encounter: bool = False


def draw_up_terms(
    file: ScenarioFile, scene: list[tuple[str, Spawn]], roster: Roster, check: Checker
) -> Terms:
    def find(label: str | None, *route: str | int) -> tuple[Entrant, ...]:
        here: Route = ("fight", *route)
        try:
            return () if label is None else (roster.find(label),)
        except Refusal as refusal:
            check.complain(here, refusal.message)
            return ()

    def find_all(labels: list[str], key: str) -> tuple[Entrant, ...]:
        return tuple(each for n, label in enumerate(labels) for each in find(label, key, n))

    fight = file.fight or Fight()
    cast = [roster.find(f"{roster.zone_id(zone)}/{spawn.name}") for zone, spawn in scene]
    players = [each for each in cast if each.type.kind == "player"]
    party = tuple(
        each for each in players or cast if each.type.faction == (players or cast)[0].type.faction
    )
    hostile = party[0].type.enemies if party else frozenset()
    foes = tuple(each for each in cast if each.type.faction in hostile and each not in party)

    if fight.encounter is not None:
        foes = ()
        try:
            roster.require_encounter(fight.encounter)
        except Refusal as refusal:
            check.complain(("fight", "encounter"), refusal.message)

    open_ended = file.fight is not None or any(each.type.ai for each in players)
    last_step = file.steps[-1].t if file.steps else 0
    limit = fight.limit or max(last_step, DEFAULT_LIMIT_SECONDS if open_ended else 0)
    return Terms(
        open_ended=open_ended,
        limit_ticks=to_ticks(limit),
        party=party,
        kill=find_all(fight.kill, "kill") if fight.kill else foes,
        protect=find_all(fight.protect, "protect"),
        survive=fight.survive,
        boss=next(iter(find(fight.boss, "boss")), None),
        tank=next(iter(find(fight.tank, "tank") or party), None),
        encounter=fight.encounter,
        any_encounter=fight.encounter is None and not fight.kill,
    )


class Referee:
    """It only looks, so it cannot change a run. Make it before the world is populated."""

    def __init__(self, terms: Terms, world: World) -> None:
        self.verdict: Verdict | None = None
        # Of those who matter to it, the ids of all who have died, even if they have risen since.
        self.slain: set[int] = set()
        self._terms = terms
        self._world = world
        named = (*terms.party, *terms.kill, *terms.protect, terms.boss, terms.tank)
        self._wanted = {each[:2] for each in named if each is not None}
        self._party_names = {each.name for each in terms.party}
        # By zone and name at the start. A Presence stays with its unit from zone to zone.
        self._watched: dict[tuple[str, str], Presence] = {}
        # Whom the party has fought, where the terms name nobody to kill.
        self._quarry: dict[int, Presence] = {}
        # The names already weighed for that, since anybody last came or changed zone.
        self._weighed: set[tuple[str, str]] = set()
        # The states of the encounters that count, by zone and id, from when each begins.
        self._encounters: dict[tuple[str, str], str] = {}
        self._news = True
        world.trace.listeners.append(self._hear)

    def rule(self) -> None:
        """At the end of a tick, so that the order of its deaths does not matter."""
        terms, tick = self._terms, self._world.runtime.tick
        if self.verdict is not None or (not self._news and tick < terms.limit_ticks):
            return
        ruling = self._decide() if self._news else None
        self._news = False
        if ruling is None and tick >= terms.limit_ticks:
            ruling = ("won", "the party survived") if terms.survive else ("timeout", "time is up")
        if ruling is not None:
            outcome, reason = ruling
            self.verdict = Verdict(outcome, tick, reason)
            if terms.open_ended:
                self._world.trace.emit("outcome", {"outcome": outcome, "reason": reason})

    def quarry(self) -> list[Presence]:
        """Those that the party has to kill, as far as that is known yet."""
        return self.presences(self._terms.kill) or list(self._quarry.values())

    def _decide(self) -> tuple[Outcome, str] | None:
        terms, units = self._terms, self._world.units
        for each in self.presences(terms.protect):
            if each.id in self.slain:
                return "lost", f"{each.name} is dead"
        quarry = self.quarry()
        left = [each for each in quarry if each.id not in self.slain]
        # A unit of an instance that has yet to open is still to be killed.
        if len(quarry) >= len(terms.kill) and (victory := self._victory(quarry, left)):
            return "won", victory
        party = self.presences(terms.party)
        if party and all(each.state == "dead" or each.id not in units for each in party):
            return "lost", "the party is dead"
        for (_, id_), state in self._encounters.items():
            if state == "wiped":
                return "lost", f"the encounter {id_} is wiped"
        return None

    def _victory(self, quarry: list[Presence], left: list[Presence]) -> str | None:
        terms, encounters = self._terms, self._encounters
        if not encounters and terms.encounter is None:
            if quarry and not left:
                return "the enemies are dead" if len(quarry) > 1 else f"{quarry[0].name} is dead"
            return None
        if not encounters or any(state != "won" for state in encounters.values()):
            return None
        for each in left if terms.kill else ():
            # A `win` node may leave members alive.
            unit = self._world.units.get(each.id)
            if not (terms.any_encounter and unit and unit.membership):
                return None
        return f"the encounter {[*encounters][-1][1]} is won"

    def presences(self, entrants: Iterable[Entrant]) -> list[Presence]:
        """Those that have spawned."""
        return [self._watched[key] for each in entrants if (key := each[:2]) in self._watched]

    def _note_encounter(self, zone: str, id_: str, state: str) -> None:
        terms, units = self._terms, self._world.units
        party = [units[each.id] for each in self.presences(terms.party) if each.id in units]
        met = not party or any(unit.zone.id == zone for unit in party)
        counts = terms.encounter == f"{zone}/{id_}" or (
            met and (terms.any_encounter or terms.encounter == id_)
        )
        if state != "ready" and (counts or (zone, id_) in self._encounters):
            self._encounters[zone, id_], self._news = state, True

    def _hear(self, event: TraceEvent) -> None:
        ev = event["ev"]
        if ev == "damage":
            self._note_quarry(event["source"], event["target"])
        elif ev == "hate":
            self._note_quarry(event["target"], event["who"])
        elif ev == "zone":
            self._weighed.clear()
        elif ev == "spawn":
            self._weighed.clear()
            for zone in (event["zone"], event["zone"].partition(":")[0]):
                if (key := (zone, event["who"])) in self._wanted and key not in self._watched:
                    # It is not in its zone yet, but is the newest in the world.
                    self._watched[key] = next(reversed(self._world.units.values())).presence
        elif ev == "encounter":
            self._note_encounter(event["zone"], event["encounter"], event["state"])
        elif ev in ("death", "leave"):
            self._news = True
            concerned = (*self._watched.values(), *self._quarry.values())
            self.slain.update(each.id for each in concerned if each.state == "dead")

    def _note_quarry(self, ours: str, theirs: str) -> None:
        if (ours, theirs) in self._weighed or self._terms.kill or ours not in self._party_names:
            return
        self._weighed.add((ours, theirs))
        for member in self.presences(self._terms.party):
            if member.name == ours and (unit := self._world.units.get(member.id)):
                other = unit.zone.names.get(theirs)
                if other and other.owner is None and other.type.faction in member.type.enemies:
                    self._quarry[other.id] = other
