"""Tiled's JSON as its XML, since a map in either format may use tilesets and templates in both."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

# The XML's tag for a JSON key that holds one record or a list of them.
_CHILDREN = {
    "tilesets": "tileset",
    "tileset": "tileset",
    "tiles": "tile",
    "tileoffset": "tileoffset",
    "objectgroup": "objectgroup",
    "objects": "object",
    "object": "object",
}


def as_xml(tag: str, record: dict[str, Any]) -> Element:
    element = Element(tag)
    for key, value in record.items():
        if key in _CHILDREN:
            records = value if isinstance(value, list) else [value]
            element.extend([as_xml(_CHILDREN[key], each) for each in records])
        elif key == "layers":
            element.extend([as_xml(each["type"].removeprefix("tile"), each) for each in value])
        elif key == "properties":
            element.append(_properties({each["name"]: each["value"] for each in value}))
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{at['x']},{at['y']}" for at in value))
        elif key in ("ellipse", "point", "text"):
            element.extend([Element(key)] if value else [])
        elif key in ("data", "chunks"):
            element.append(_tiles(record))
        elif isinstance(value, str | int | float):
            element.set(key, str(int(value) if isinstance(value, bool) else value))
    return element


def _properties(values: dict[str, Any]) -> Element:
    holder = Element("properties")
    for name, value in values.items():
        if isinstance(value, dict):
            SubElement(holder, "property", name=name).append(_properties(value))
        elif isinstance(value, str):
            SubElement(holder, "property", name=name, value=value)
        elif isinstance(value, int | float):
            kind = type(value).__name__
            SubElement(holder, "property", name=name, type=kind, value=str(value).lower())
    return holder


def _tiles(layer: dict[str, Any]) -> Element:
    def text(data: str | list[int]) -> str:
        return data if isinstance(data, str) else ",".join(map(str, data))

    packing = {key: layer[key] for key in ("encoding", "compression") if layer.get(key)}
    holder = Element("data", {"encoding": "csv", **packing})
    holder.text = text(layer.get("data", ""))
    for chunk in layer.get("chunks", ()):
        place = {key: str(chunk[key]) for key in ("x", "y", "width", "height")}
        SubElement(holder, "chunk", place).text = text(chunk["data"])
    return holder
