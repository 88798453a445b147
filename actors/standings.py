"""Tells each player where it stands in one monster's hate, and not where the others do."""

from collections.abc import Mapping

from actors.views import Feed
from combat.hate import HateTable
from protocol.events import Standing

# hate, the top value, rank, the value that would take the monster
_Standing = tuple[int, int, int, int | None]
_NO_ENTRY: _Standing = (0, 0, 0, None)


class Standings:
    __slots__ = ("_latest", "_monster")

    def __init__(self, monster: int) -> None:
        self._monster = monster
        self._latest: dict[int, _Standing] = {}

    def update(self, table: HateTable, audience: Mapping[int, Feed]) -> None:
        before, latest, top = self._latest, {}, table.top_value
        for rank, entry in enumerate(table.ranking, 1):
            latest[entry.unit] = entry.value, top, rank, table.pull(entry)
        self._latest = latest
        for unit, standing in latest.items():
            if unit in audience and standing != before.get(unit):
                self._send(standing, audience[unit])
        for unit in before:
            if unit not in latest and unit in audience:
                self._send(_NO_ENTRY, audience[unit])

    def remind(self, viewer: int, feed: Feed) -> None:
        if viewer in self._latest:
            self._send(self._latest[viewer], feed)

    def _send(self, standing: _Standing, feed: Feed) -> None:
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
        feed.push(event)
