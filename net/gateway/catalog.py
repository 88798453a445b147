"""The catalog: what a client needs to show the content's units, skills, buffs, items and fields."""

import hashlib
from collections.abc import Iterator
from typing import Any

import orjson

from actors.units.client_state import area_details, telegraph
from combat.definitions import Content
from combat.display.descriptions import Describer
from combat.display.keys import Display
from protocol import commands, events
from protocol.errors import Refusal

PAGE_BYTES = 32 * 1024
# What a page has besides its entries, at most.
_HEAD_BYTES = 160


class Catalog:
    def __init__(self, content: Content) -> None:
        self.content = content
        self._entries = list(_entries(content))
        encoded = [orjson.dumps(entry, option=orjson.OPT_SORT_KEYS) for _, entry in self._entries]
        self._sizes = [len(each) + 1 for each in encoded]
        self._hash = hashlib.sha256(b"".join(encoded)).hexdigest()[:16]
        self._pages: tuple[int, list[range]] = 0, []

    def page(self, command: commands.Catalog, frame_room: int | None) -> events.Catalog:
        """Pages are smaller for a client whose frames are. Raises Refusal."""
        room = min(frame_room or PAGE_BYTES, PAGE_BYTES) - _HEAD_BYTES
        pages = [] if command.hash == self._hash else self._cut(room)
        if pages and command.page >= len(pages):
            raise Refusal("bad_value", f"catalog: the pages go from 0 to {len(pages) - 1}")
        event: events.Catalog = {
            "ev": "catalog",
            "hash": self._hash,
            "page": command.page,
            "pages": len(pages),
            "units": [],
            "skills": [],
            "buffs": [],
            "items": [],
            "fields": [],
        }
        for index in pages[command.page] if pages else ():
            section, entry = self._entries[index]
            event[section].append(entry)  # type: ignore[literal-required]
        return event

    def _cut(self, room: int) -> list[range]:
        if self._pages[0] != room:
            starts, used = [0], 0
            for index, size in enumerate(self._sizes):
                used += size
                if used > room and index > starts[-1]:
                    starts.append(index)
                    used = size
            self._pages = room, list(map(range, starts, [*starts[1:], len(self._sizes)]))
        return self._pages[1]


_latest: list[Catalog] = []


def catalog_of(content: Content) -> Catalog:
    """A large one takes several ticks to make, so a server asks for it before it is needed."""
    for catalog in _latest:
        if catalog.content is content:
            return catalog
    catalog = Catalog(content)
    # During a reload, the old content is still in use.
    _latest[:] = catalog, *_latest[:1]
    return catalog


def _entries(content: Content) -> Iterator[tuple[str, dict[str, Any]]]:
    words = Describer(content)

    def entry(section: str, id_: str, written: str, **more: object) -> tuple[str, dict[str, Any]]:
        shown = content.displays.get((section, id_), Display())
        description = words.written(section, id_) or written
        shown = shown._replace(label=words.label(section, id_), description=description)
        return section, {"id": id_, **shown._asdict(), **more}

    for id_, unit in content.units.items():
        yield entry("units", id_, words.unit(unit), kind=unit.kind)
    for id_, skill in content.skills.items():
        area = area_details(shown) if (shown := telegraph(skill)) else None
        yield entry("skills", id_, words.skill(skill), targets=skill.targets, area=area)
    for id_ in sorted(id_ for id_, level in content.buffs if level == 1):
        buff = content.buffs[id_, 1]
        states = sorted(buff.states - {buff.control})
        about = {"control": buff.control, "states": states, "tags": sorted(buff.tags)}
        yield entry("buffs", id_, words.buff(buff), **about)
    for id_, item in content.items.items():
        yield entry("items", id_, words.item(item))
    for id_ in sorted(id_ for id_, level in content.fields if level == 1):
        plan = content.fields[id_, 1]
        yield entry("fields", id_, words.field(plan), area=area_details(plan.area))
