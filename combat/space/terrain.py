"""A zone's walls and doors, as they are baked when content loads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from combat.space.clearance import Clearance
from combat.space.geometry import Point
from combat.space.mesh import Mesh
from combat.space.sightlines import Sightlines

Blocks = Literal["walk", "sight", "both"]
Outline = tuple[Point, ...]
# x, y, width and height, from the lower left corner.
Rect = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Wall:
    blocks: Blocks
    outline: Outline
    holes: tuple[Outline, ...] = ()


@dataclass(frozen=True, slots=True)
class Door:
    blocks: Blocks
    outline: Outline
    starts_open: bool
    bit: int


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Terrain:
    """What all instances of a zone share."""

    # Of all that it was baked from.
    digest: str
    radius: float
    # Beyond these, all is wall. With none, the ground goes on.
    bounds: Rect | None
    walls: tuple[Wall, ...]
    doors: Mapping[str, Door]
    mesh: Mesh = field(compare=False, repr=False)
    sightlines: Sightlines = field(compare=False, repr=False)
    # Short cuts past those two. They count every door as shut.
    walk_clearance: Clearance = field(compare=False, repr=False)
    sight_clearance: Clearance = field(compare=False, repr=False)
