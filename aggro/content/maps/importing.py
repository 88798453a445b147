"""Replaces each zone's `map` with the walls, doors, portals, entries and spawns that it holds.

From then on they are ordinary content, so a recording or a worker needs no map file.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from aggro.content.schema import terrain, world
from aggro.content.schema.fields import keys_of
from aggro.content.schema.validation import validate
from aggro.content.source.document import Document, Mapping, Sequence
from aggro.content.source.problems import ContentError, Place, Problem, error_at
from protocol.errors import quote
from protocol.suggestions import suggest

if TYPE_CHECKING:
    from aggro.content.maps.reading import MapObject

# By an object's class: the zone's key for it, and the properties that it may have.
_SECTIONS = {
    "door": ("doors", ["open", "blocks"]),
    "portal": ("portals", ["zone", "entry", "if"]),
    "entry": ("entries", []),
    "spawn": ("spawns", [key for key in keys_of(world.Spawn) if key != "at"]),
}


def import_maps(document: Document) -> None:
    for id_, zone in _zones_with_maps(document):
        with document.noting_unread():
            document.root["zones"][id_] = _with_map(document, id_, zone)


def name_maps_again(document: Document, written: Document, folder: Path) -> None:
    """Undo `import_maps`, for content that is to be saved in a folder and follow its maps."""
    for id_, zone in _zones_with_maps(written):
        ground = zone["terrain"]
        path = _path_of(ground["map"]["file"], ground.places["map"]).resolve()
        # On Windows there is no relative path to another drive.
        near = path.anchor == folder.resolve().anchor
        file = Path(os.path.relpath(path, folder.resolve()) if near else path).as_posix()
        document.root["zones"][id_] = zone | {
            "terrain": ground | {"map": ground["map"] | {"file": file}}
        }


def _zones_with_maps(document: Document) -> Iterator[tuple[str, Mapping]]:
    zones = document.root.get("zones")
    for id_, zone in zones.items() if isinstance(zones, Mapping) else ():
        written = zone.get("terrain") if isinstance(zone, Mapping) else None
        if isinstance(written, Mapping) and written.get("map") is not None:
            yield id_, zone


def _path_of(file: str, named_at: Place) -> Path:
    return Path(named_at.file).parent / file.replace("\\", "/")


def _with_map(document: Document, id_: str, zone: Mapping) -> Mapping:
    """Copies what it changes, since YAML may have given several zones the same parts."""
    # Only now, since shapely takes 29 MiB.
    from aggro.content.maps.drawing import MapError
    from aggro.content.maps.reading import read_map

    zone = cast(Mapping, _copy(zone))
    ground = zone["terrain"] = _copy(zone["terrain"])
    named_at = ground.places.pop("map")
    spec = _validated(id_, ground.pop("map"), named_at)
    path, files = _path_of(spec.file, named_at), set[Path]()
    try:
        drawn = read_map(spec, path, files)
    except MapError as error:
        raise error_at(named_at, f"zones.{id_}.terrain.map: {spec.file}: {error}") from None
    finally:
        document.other_files += sorted(files)
    place = Place(str(path))
    if drawn.bounds and ground.get("bounds") is None:
        ground.put("bounds", list(drawn.bounds), place)
    walls = _section(ground, "walls", Sequence, place)
    for wall in drawn.walls if walls is not None else ():
        _append(walls, wall, place)
    for each in drawn.objects:
        _add_object(document, zone, each, Place(str(path), sheet=f" {each.where}"))
    return zone


def _validated(id_: str, written: object, place: Place) -> terrain.Map:
    """By itself, since what it holds has to be in the content before that is validated."""
    root: Any = written
    for key in ("map", "terrain", id_, "zones"):
        inner, root = root, Mapping()
        root.put(key, inner, place)
    alone = Document(place.file, root)
    zone = validate(alone, world.ContentFile).zones.get(id_)
    if alone.problems or not (zone and zone.terrain and zone.terrain.map):
        raise ContentError(alone.problems)
    return zone.terrain.map


def _add_object(document: Document, zone: Mapping, drawn: MapObject, place: Place) -> None:
    key, known = _SECTIONS[drawn.kind]
    record = Mapping()
    for name, value in drawn.properties.items():
        if name.lower() in known:
            record.put(name.lower(), value, place)
        # Any other is for the game's own client.
        elif meant := suggest(name, known):
            message = f"the property {quote(name)} is passed over; did you mean {meant!r}?"
            document.problems.append(Problem(place, message, warning=True))
    section = _section(zone, key, Sequence if key == "spawns" else Mapping, place)
    if isinstance(section, Sequence):
        record.put("at", drawn.points[0], place)
        if drawn.name:
            record.put("name" if "unit" in record else "unit", drawn.name, place)
        _append(section, record, place)
    elif section is not None:
        id_ = drawn.name or f"{drawn.kind}-{len(section) + 1}"
        if id_ in section:
            message = f"the {drawn.kind} {quote(id_)} is defined twice; the first is at "
            document.problems.append(Problem(place, message + str(section.places[id_])))
        else:
            record.put("polygon", drawn.points, place)
            section.put(id_, drawn.points[0] if drawn.kind == "entry" else record, place)


def _section(holder: Mapping, key: str, kind: type[Mapping | Sequence], place: Place) -> Any:
    """A copy that may be added to. None if it is of the wrong kind, which validation reports."""
    if holder.get(key) is None:
        holder.put(key, kind(), place)
    if not isinstance(holder[key], kind):
        return None
    holder[key] = _copy(holder[key])
    return holder[key]


def _copy(original: Any) -> Any:
    copy = type(original)()
    (copy.update if isinstance(copy, Mapping) else copy.extend)(original)
    copy.places = original.places.copy()
    return copy


def _append(items: Sequence, item: object, place: Place) -> None:
    items.append(item)
    items.places.append(place)
