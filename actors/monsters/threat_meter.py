"""Tells each player where it stands in one monster's hate, and not where the others do."""

from collections.abc import Mapping

from actors.zone.interest import Outbox
from combat.hate.table import HateTable
from protocol.events import Standing

# hate, the top value, rank, the value that would take the monster
_Standing = tuple[int, int, int, int | None]
_NO_ENTRY: _Standing = (0, 0, 0, None)


class ThreatMeter:
    __slots__ = ("_monster", "_told", "held")

    def __init__(self, monster: int) -> None:
        self._monster = monster
        self._told: dict[int, _Standing] = {}
        self.held = False

    def update(self, table: HateTable, audience: Mapping[int, Outbox]) -> None:
        before, self._told, self.held = self._told, {}, bool(table.holds)
        if audience:
            self._tell(table, audience, before)
        for unit in before:
            if unit not in self._told and unit in audience:
                self._send(_NO_ENTRY, audience[unit])

    def remind(self, table: HateTable, viewer: int, outbox: Outbox) -> None:
        self._told.pop(viewer, None)
        if viewer in table.entries:
            self._tell(table, {viewer: outbox}, {})

    def _tell(
        self, table: HateTable, audience: Mapping[int, Outbox], known: Mapping[int, _Standing]
    ) -> None:
        for rank, entry in enumerate(table.ranking, 1):
            unit = entry.unit
            if unit in audience:
                standing = self._told[unit] = (
                    entry.value,
                    table.ranking[0].value,
                    rank,
                    table.pull(entry),
                )
                if standing != known.get(unit):
                    self._send(standing, audience[unit])

    def _send(self, standing: _Standing, outbox: Outbox) -> None:
        hate, top, rank, pull = standing
        event: Standing = {
            "ev": "standing",
            "id": self._monster,
            "hate": hate,
            "top": top,
            "rank": rank,
        }
        if pull is not None:
            event["pull"] = pull
        outbox.push(event)
