"""The stream that `aggro sim` and `aggro admin watch` show: events and mail, by name and time."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar

from actors.runtime.scheduler import Runtime
from actors.tracing.decisions import Decision
from actors.tracing.history import Histories
from combat.hate.changes import EntryRefused, HateChanged, Note
from combat.ticks import TICKS_PER_SECOND

TraceEvent = dict[str, Any]
Listener = Callable[[TraceEvent], None]

# Fields that hold a unit's name.
NAME_FIELDS = ("who", "source", "target", "from", "to", "caster", "was")

EVENT_KINDS = (
    *("spawn", "leave", "zone", "teleport", "move", "stop", "death", "revive", "state", "reset"),
    *("command", "refused", "swing", "cast", "cast_end", "cooldown", "damage", "heal", "evade"),
    *("buff", "buff_end", "stat", "hate", "hate_refused", "retarget", "target", "crash", "mail"),
    *("projectile", "immune", "trigger", "phase", "door", "level", "equipment", "party", "label"),
    *("encounter", "announce", "portal_refused", "revival"),
    *("resource", "field", "field_end", "avoid", "faction", "decision"),
)
MAIL_KINDS = (
    *("establish", "accept", "refuse", "clear", "death", "logout", "teleport", "forget"),
    *("assist", "reduce", "help", "rally", "impact", "dealt", "backlash", "sic"),
    *("pet_fell", "ally"),
)

# Where a trace does not call a message by its class.
_MAIL_NAMES = {
    "Engage": "sic",
    "SecondaryDamage": "backlash",
    "AdjustHate": "reduce",
    "PetFell": "pet_fell",
    "AllyEvent": "ally",
}
_MAIL_DETAILS = ("link", "amount", "restored", "skill_hate", "reason", "skill")
_DEPARTED_NAMES_KEPT = 10_000


class _Names(dict[int, str]):
    """Those of the units that are here, and if need be of the latest to have left."""

    def __init__(self) -> None:
        # A poison outlives its caster, and should still be shown under the caster's name.
        self.departed: dict[int, str] = {}

    def __missing__(self, unit_id: int) -> str:
        return self.departed.get(unit_id) or (f"#{unit_id}" if unit_id else "others")


class Trace:
    """Costs nothing while nobody listens: callers check `listeners` first."""

    # These belong to the listeners.
    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {
        "wants_mail": lambda: True,
        "unwanted": frozenset,
        "subjects": tuple,
    }

    def __init__(self, runtime: Runtime) -> None:
        self.listeners: list[Listener] = []
        self.wants_mail = True
        # Kinds of event that no listener cares for. They may be left out.
        self.unwanted: frozenset[str] = frozenset()
        # The ids behind the event that listeners are hearing, since names repeat across zones.
        self.subjects: tuple[int | None, ...] = ()
        self._runtime = runtime
        self._names = _Names()
        self.name: Callable[[int], str] = self._names.__getitem__
        self.histories = Histories(self._names)

    def arrived(self, unit_id: int, name: str) -> None:
        self._names[unit_id] = name

    def departed(self, unit_id: int) -> None:
        departed = self._names.departed
        departed[unit_id] = self._names.pop(unit_id)
        if len(departed) > _DEPARTED_NAMES_KEPT:
            del departed[next(iter(departed))]
        self.histories.drop(unit_id)

    def emit(self, ev: str, fields: Mapping[str, object]) -> None:
        self._send({"ev": ev, "t": self._runtime.tick / TICKS_PER_SECOND, **fields})

    def event(self, event: Mapping[str, Any]) -> None:
        """Pass on an event that names units by id, as the wire's do."""
        if event["ev"] in self.unwanted:
            return
        names, now = self._names, self._runtime.tick / TICKS_PER_SECOND
        if "id" in event:
            fields = {"ev": None, "t": now, "who": names[event["id"]], **event}
            del fields["id"]
        else:
            fields = {"ev": None, "t": now, **event}
        if "source" in event and event["source"] is not None:
            fields["source"] = names[event["source"]]
        if "target" in event and event["target"] is not None:
            fields["target"] = names[event["target"]]
        self._send(fields, event.get("id"), event.get("target"))

    def decided(self, decision: Decision, *, traced: bool = True) -> None:
        """Keep it for `why`. It is not `traced` where another event already says as much."""
        source, target, means, rule, *_ = decision
        for unit_id in {source: None, target: None}:
            self.histories[unit_id].decided(self._runtime.tick, decision)
        if traced and self.listeners and "decision" not in self.unwanted:
            facts = {"id": source, "target": target, "skill": means, "rule": rule}
            self.event({"ev": "decision", **facts, "text": decision.text(self.name)})

    def mail(self, to: int, message: Any) -> None:
        kind, details = _mail_form(message.__class__)
        event = {
            "ev": "mail",
            "t": self._runtime.tick / TICKS_PER_SECOND,
            "kind": kind,
            "from": self.name(message.sender),
            "to": self.name(to),
        }
        if kind == "assist":
            event["caster"] = self.name(message.caster.id)
        for key in details:
            event[key] = getattr(message, key)
        self._send(event, message.sender, to)

    def hate(self, monster: int, note: Note) -> None:
        name = self.name
        event: TraceEvent
        if isinstance(note, HateChanged):
            unit, old, new, reason, skill = note
            event = {
                "ev": "hate",
                "t": self._runtime.tick / TICKS_PER_SECOND,
                "who": name(monster),
                "target": name(unit),
                "old": old,
                "new": new,
                "reason": reason,
            }
            if skill is not None:
                event["skill"] = skill
            self._send(event, monster)
        elif isinstance(note, EntryRefused):
            self.event(
                {"ev": "hate_refused", "id": monster, "target": note.unit, "reason": note.reason}
            )
        else:
            targets = {"target": note.new, "was": None if note.old is None else name(note.old)}
            grounds = {"cause": note.cause, "top": note.top, "compared": note.compared}
            self.event({"ev": "retarget", "id": monster, **targets, **grounds})

    def _send(self, event: TraceEvent, *subjects: int | None) -> None:
        self.subjects = subjects
        # A copy, since a listener may remove itself.
        for listener in self.listeners[:]:
            listener(event)


@cache
def _mail_form(message_type: type[Any]) -> tuple[str, list[str]]:
    details = [key for key in _MAIL_DETAILS if key in message_type._fields]
    name = message_type.__name__
    return _MAIL_NAMES.get(name) or name.lower(), details
