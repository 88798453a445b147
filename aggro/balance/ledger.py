"""Adds up a run's events by unit, and by skill, buff, school, resource and field."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from actors.tracing.trace import TraceEvent
from actors.world.world import World
from combat.ticks import to_seconds

SWING = "(attack)"


Measure = Literal[
    "damage", "healing", "overheal", "hate", "casts", "damage_taken", "died", "uptime", "held",
    "gained", "spent", "avoided", "missed", "placed",
]  # fmt: skip
# The ways in which a unit's totals are broken down.
Breakdown = Literal["skills", "schools", "avoidance", "resources", "fields"]


class Entry(NamedTuple):
    """One total. `of` is a key of the breakdown `by`, or for `uptime` a buff, or None for the
    whole unit."""

    unit: str
    measure: Measure
    of: str | None = None
    by: Breakdown = "skills"


class Role(NamedTuple):
    type: str
    faction: str
    summoned: bool


class Ledger:
    """A unit's summons of one type count as one unit, such as `wolf (ranger)`."""

    def __init__(self, world: World) -> None:
        self.roles: dict[str, Role] = {}
        self._world = world
        self._groups: dict[str, str] = {}
        self._totals: defaultdict[tuple[str | None, ...], float] = defaultdict(float)
        self._dealings: set[tuple[str, str]] = set()
        # (unit, buff) -> the tick since which it has been on, and each bearer with its caster
        self._buffs: dict[tuple[str, str], tuple[int, set[tuple[str, str]]]] = {}
        # Who has begun which cast, which may go on as a channel.
        self._begun: dict[str, str] = {}
        self._handlers: dict[str, Callable[[TraceEvent], None]] = {
            "spawn": self._spawn,
            "damage": self._damage,
            "heal": self._heal,
            "avoid": self._avoid,
            "resource": self._resource,
            "field": self._field,
            "hate": self._hate,
            "cast": self._cast,
            "buff": self._buff,
            "buff_end": self._buff_end,
            "death": self._death,
            "leave": self._leave,
        }

    def hear(self, event: TraceEvent) -> None:
        if handler := self._handlers.get(event["ev"]):
            handler(event)

    def group(self, name: str) -> str:
        return self._groups.get(name, name)

    def close(self, scene: Iterable[str]) -> dict[Entry, float]:
        """The totals of the scene, and of all who had to do with it. The rest are forgotten."""
        for key in list(self._buffs):
            self._end_buff(key)
        involved = self._connected_to(scene)
        self.roles = {name: role for name, role in self.roles.items() if name in involved}
        totals: defaultdict[Entry, float] = defaultdict(float)
        for fields, amount in self._totals.items():
            entry = Entry(*fields)  # type: ignore[arg-type]
            if entry.unit in involved:
                totals[entry] += amount
                if entry.of is not None and entry.by == "skills" and entry.measure != "uptime":
                    totals[entry._replace(of=None)] += amount
        return dict(totals)

    def _connected_to(self, names: Iterable[str]) -> set[str]:
        neighbours = defaultdict(list)
        for one, other in self._dealings:
            neighbours[one].append(other)
            neighbours[other].append(one)
        found, frontier = set(), list(names)
        while frontier:
            if (name := frontier.pop()) not in found:
                found.add(name)
                frontier += neighbours[name]
        return found

    def _spawn(self, event: TraceEvent) -> None:
        newcomer = next(reversed(self._world.units.values())).presence
        name = newcomer.name
        if newcomer.owner is not None:
            owner = self._world.trace.name(newcomer.owner)
            name = self._groups[newcomer.name] = f"{newcomer.type.id} ({owner})"
            self._dealings.add((name, owner))
        role = Role(newcomer.type.id, newcomer.type.faction, newcomer.owner is not None)
        self.roles.setdefault(name, role)

    def _damage(self, event: TraceEvent) -> None:
        source, target = self._parties(event["source"], event["target"])
        # What goes beyond a kill does nothing, so it does not count.
        amount = event.get("absorbed", 0) + event["old_hp"] - event["hp"]
        self._totals[target, "damage_taken", None] += amount
        school = event.get("school", "physical")
        self._totals[target, "damage_taken", school, "schools"] += amount
        if event["source"] != event["target"]:
            means = "(reflect)" if event.get("cause") == "reflect" else _means(event)
            self._totals[source, "damage", means] += amount
            self._totals[source, "damage", school, "schools"] += amount

    def _heal(self, event: TraceEvent) -> None:
        source, _ = self._parties(event["source"], event["target"])
        means = "(lifesteal)" if event.get("cause") == "lifesteal" else _means(event)
        self._totals[source, "healing", means] += event["amount"]
        self._totals[source, "overheal", means] += event["overheal"]

    def _avoid(self, event: TraceEvent) -> None:
        source, target = self._parties(event["source"], event["target"])
        self._totals[target, "avoided", event["what"], "avoidance"] += 1
        self._totals[source, "missed", event["what"], "avoidance"] += 1

    def _resource(self, event: TraceEvent) -> None:
        change = event["new"] - event["old"]
        measure = "gained" if change > 0 else "spent"
        self._totals[self.group(event["who"]), measure, event["resource"], "resources"] += abs(
            change
        )

    def _field(self, event: TraceEvent) -> None:
        self._totals[self.group(event["source"]), "placed", event["name"], "fields"] += 1

    def _hate(self, event: TraceEvent) -> None:
        if (gain := event["new"] - event["old"]) > 0:
            _, hated = self._parties(event["who"], event["target"])
            # The skill behind redirected hate is somebody else's.
            skill = None if event["reason"] == "redirect" else event.get("skill")
            self._totals[hated, "hate", skill or f"({event['reason']})"] += gain

    def _cast(self, event: TraceEvent) -> None:
        who, skill = event["who"], event["skill"]
        if event.get("stage") != "channel":
            self._begun[who] = skill
        elif self._begun.pop(who, None) == skill:
            return
        self._totals[self.group(who), "casts", skill] += 1

    def _buff(self, event: TraceEvent) -> None:
        bearer, _ = self._parties(event["who"], event["source"])
        _, on = self._buffs.setdefault((bearer, event["buff"]), (self._world.tick, set()))
        on.add((event["who"], event["source"]))

    def _buff_end(self, event: TraceEvent) -> None:
        key = self.group(event["who"]), event["buff"]
        if key in self._buffs:
            _, on = self._buffs[key]
            on.discard((event["who"], event["source"]))
            if not on:
                self._end_buff(key)

    def _leave(self, event: TraceEvent) -> None:
        """A unit that leaves takes its buffs with it, and no event says so."""
        for key, (_, on) in list(self._buffs.items()):
            on -= {each for each in on if each[0] == event["who"]}
            if not on:
                self._end_buff(key)

    def _end_buff(self, key: tuple[str, str]) -> None:
        since, _ = self._buffs.pop(key)
        self._totals[key[0], "uptime", key[1]] += to_seconds(self._world.tick - since)

    def _death(self, event: TraceEvent) -> None:
        if event["who"] not in self._groups:
            self._totals[event["who"], "died", None] = 1

    def _parties(self, one: str, other: str) -> tuple[str, str]:
        pair = self._groups.get(one, one), self._groups.get(other, other)
        self._dealings.add(pair)
        return pair


def _means(event: TraceEvent) -> str:
    """A buff's periods belong to the skill that gave it."""
    return event["skill"] or event.get("buff") or SWING
