"""The format of a zone's walls and doors."""

from typing import Annotated, Self

from pydantic import Discriminator, Field, Tag, model_validator

from aggro.content.schema.fields import Id, Record, Several, key, required
from combat.space.terrain import Blocks
from protocol.values import Coordinate, Flag, Position

MAX_DOORS = 1000

Rect = Annotated[list[Coordinate], Field(min_length=4, max_length=4)]
Corners = Annotated[list[Position], Field(min_length=3)]
TileMetres = Annotated[float, Field(strict=True, ge=0.01, le=100)]
Line = Annotated[str, Field(strict=True, min_length=1)]


class Outlined(Record):
    """A shape on the ground, which is one of `rect`, `circle` and `polygon`."""

    rect: Rect | None = key(None, "`[x, y, width, height]`, from its lower left corner.")
    circle: Annotated[list[Coordinate], Field(min_length=3, max_length=3)] | None = key(
        None, "`[x, y, radius]`."
    )
    polygon: Corners | None = key(None, "Its corners, in order.")

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if sum(each is not None for each in (self.rect, self.circle, self.polygon)) != 1:
            raise ValueError("a shape has exactly one of rect, circle, polygon")
        if min((self.rect or self.circle or (1, 1, 1))[2:]) < 0.01:
            what = "a rect's width and height" if self.rect else "a circle's radius"
            raise ValueError(f"{what} should be at least 0.01")
        return self


class Wall(Outlined):
    """Something that stands in the way."""

    blocks: Blocks = key("both", "What it stops.")
    holes: list[Corners] = key(list, "Polygons that are cut out of it.")


class Door(Outlined):
    """A wall that can be opened. Each instance has its own."""

    open: Flag = key(False, "Whether it starts open.")
    blocks: Blocks = key("both", "What it stops while it is shut.")


class Grid(Record):
    """Walls drawn as text. The lower left corner is `[0, 0]`, and the outside is wall."""

    rows: Several[Line] = required(
        "The top row first. `#` blocks walking and sight, `~` blocks walking, and `.` is ground."
    )
    tile: TileMetres = key(1, "A character's width and height, in metres.")


class WallLayer(Record):
    """A map's layer of walls, with options."""

    layer: Line = required("The name of a layer, or of a group of them.")
    blocks: Blocks = key("both", "What its walls stop, unless they have a `blocks` property.")
    shapes_only: Flag = key(False, "Tiled: whether a tile with no collision shape is ground.")
    values: list[Id] = key(list, "LDtk: the IntGrid values that are walls; otherwise all are.")


def _name_or_record(value: object) -> str:
    return "<list>" if isinstance(value, dict | WallLayer) else "<one>"


class Map(Record):
    """A map drawn in Tiled or LDtk. Its doors, portals, entries and spawns join the zone's own."""

    file: Line = required("A `.tmx`, `.tmj` or `.ldtk` file, from the folder of this one.")
    tile: TileMetres = key(1, "A tile's width and height, in metres.")
    walls: list[
        Annotated[
            Annotated[Line, Tag("<one>")] | Annotated[WallLayer, Tag("<list>")],
            Discriminator(_name_or_record),
        ]
    ] = key(list, "The layers that are walls.")
    level: Line | None = key(None, "LDtk: the level; otherwise the first.")


class Terrain(Record):
    """A zone's walls. Those of `walls`, `grid` and `map` all count."""

    radius: Annotated[float, Field(strict=True, ge=0.01, le=100)] = key(
        0.4, "How far every unit keeps from walls. Units do not block each other."
    )
    walls: list[Wall] = key(list, "Walls as shapes.")
    bounds: Rect | None = key(
        None, "`[x, y, width, height]`, beyond which all is wall; otherwise a grid's or a map's."
    )
    grid: Grid | None = key(None, "Walls as text.")
    map: Map | None = key(None, "Walls from a map editor.")

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.bounds and min(self.bounds[2:]) <= 0:
            raise ValueError("the width and height of bounds should be above 0")
        return self
