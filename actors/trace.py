"""The stream that `aggro sim` and `aggro admin watch` show: events and mail, by name and time."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from actors.history import Histories
from actors.runtime import Runtime
from combat.hate_notes import EntryRefused, HateChanged, Note
from combat.ticks import to_seconds

TraceEvent = dict[str, Any]
Listener = Callable[[TraceEvent], None]

# Fields that hold a unit's name.
NAME_FIELDS = ("who", "source", "target", "from", "to", "caster", "was")

EVENT_KINDS = (
    *("spawn", "leave", "zone", "teleport", "move", "stop", "death", "revive", "state", "reset"),
    *("command", "refused", "swing", "cast", "cast_end", "cooldown", "damage", "heal", "evade"),
    *("buff", "buff_end", "stat", "hate", "hate_refused", "retarget", "target", "crash", "mail"),
    *("projectile", "immune", "trigger", "phase"),
)
MAIL_KINDS = (
    *("establish", "accept", "refuse", "clear", "death", "logout", "teleport", "forget"),
    *("assist", "reduce", "help", "rally", "impact", "dealt", "backlash", "sic"),
)

_ID_FIELDS = ("id", "source", "target", "was")
_MAIL_DETAILS = ("link", "amount", "restored", "skill_hate", "reason", "skill")
_DEPARTED_NAMES_KEPT = 10_000


class Trace:
    """Costs nothing while nobody listens: callers check `listeners` first."""

    def __init__(self, runtime: Runtime) -> None:
        self.listeners: list[Listener] = []
        self.wants_mail = True
        self._runtime = runtime
        self._names: dict[int, str] = {}
        # A poison outlives its caster, and should still be shown under the caster's name.
        self._departed: dict[int, str] = {}
        self.histories = Histories(self._names)

    def arrived(self, unit_id: int, name: str) -> None:
        self._names[unit_id] = name

    def departed(self, unit_id: int) -> None:
        self._departed[unit_id] = self._names.pop(unit_id)
        self.histories.drop(unit_id)
        if len(self._departed) > _DEPARTED_NAMES_KEPT:
            del self._departed[next(iter(self._departed))]

    def name(self, unit_id: int) -> str:
        return self._names.get(unit_id) or self._departed.get(unit_id) or f"#{unit_id}"

    def emit(self, ev: str, fields: Mapping[str, object]) -> None:
        event = {"ev": ev, "t": to_seconds(self._runtime.tick), **fields}
        for listener in list(self.listeners):
            listener(event)

    def event(self, event: Mapping[str, Any]) -> None:
        """Pass on an event that names units by id, as the wire's do."""
        fields = {}
        for key, value in event.items():
            if key in _ID_FIELDS and value is not None:
                value = self.name(value)
            fields["who" if key == "id" else key] = value
        self.emit(fields.pop("ev"), fields)

    def mail(self, to: int, message: NamedTuple) -> None:
        if not self.wants_mail:
            return
        parts = message._asdict()
        kind = type(message).__name__.lower()
        fields = {"kind": kind, "from": self.name(parts["sender"]), "to": self.name(to)}
        if "caster" in parts:
            fields["caster"] = self.name(parts["caster"].id)
        self.emit("mail", fields | {key: parts[key] for key in _MAIL_DETAILS if key in parts})

    def hate(self, monster: int, note: Note) -> None:
        details: dict[str, object] = note._asdict()
        if isinstance(note, HateChanged | EntryRefused):
            if details.get("skill") is None:
                details.pop("skill", None)
            ev = "hate" if isinstance(note, HateChanged) else "hate_refused"
            self.event({"ev": ev, "id": monster, "target": details.pop("unit"), **details})
        else:
            targets = {"target": note.new, "was": note.old}
            grounds = {"cause": note.cause, "top": note.top, "compared": note.compared}
            self.event({"ev": "retarget", "id": monster, **targets, **grounds})
