"""What a game client hears. Events are plain dicts, which are the cheapest thing to encode."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NotRequired, get_args

# pydantic can check only this TypedDict, not the standard one, before Python 3.12.
from typing_extensions import TypedDict

from protocol.errors import ErrorCode, Refusal
from protocol.traffic import Throttle, Traffic

State = Literal["idle", "combat", "returning", "dead"]
EncounterState = Literal["ready", "on", "won", "wiped"]
Point = tuple[float, float]


class WalkInProgress(TypedDict):
    to: Point
    speed: float
    via: NotRequired[list[Point]]
    forced: NotRequired[bool]


class AreaDetails(TypedDict):
    shape: Literal["circle", "cone", "line", "chain"]
    size: float
    angle: float
    width: float
    affects: str
    # The radius of its hole, and the degrees by which it is turned anticlockwise.
    inner: NotRequired[float]
    turn: NotRequired[float]


class CastArea(AreaDetails):
    # Otherwise it follows the cast's target.
    fixed: bool


class CastInProgress(TypedDict):
    skill: str
    target: int | None
    at: Point
    stage: Literal["cast", "charge", "channel"]
    seconds: float
    remaining: float
    area: NotRequired[CastArea]


class BuffInProgress(TypedDict):
    buff: str
    source: int
    stacks: int
    remaining: float | None
    shield: NotRequired[int]
    # With its control, and `hidden`.
    states: NotRequired[list[str]]


class SkillDetails(TypedDict):
    id: str
    level: int
    targets: Literal["enemy", "ally", "self", "ground", "dead_ally"]
    range: float
    cast_time: float
    cooldown: float
    cost: float
    charge: float
    channel: float
    global_cooldown: bool
    # Of the game's own resources.
    costs: NotRequired[dict[str, float]]
    charges: NotRequired[int]
    area: AreaDetails | None
    # Only above level 1, where the catalog's would have the wrong numbers.
    description: NotRequired[str]


class Looks(TypedDict):
    id: int
    name: str
    unit: str
    kind: Literal["player", "monster", "npc"]
    faction: str
    level: int
    at: Point
    facing: float
    hp: int
    max_hp: int
    hp_regen: float
    state: State
    target: int | None
    walk: WalkInProgress | None
    cast: CastInProgress | None
    buffs: list[BuffInProgress]
    owner: int | None
    phase: str | None
    label: NotRequired[str]
    meta: NotRequired[Any]
    party: NotRequired[str]
    equipment: NotRequired[list[str]]


class Appear(Looks):
    ev: Literal["appear"]


class ResourceDetails(TypedDict):
    value: int
    max: int
    regen: float


class Kit(TypedDict):
    view: float
    hostile: list[str]
    stats: dict[str, float]
    skills: list[SkillDetails]
    # Only in a zone that has walls, doors or portals, which the `terrain` command then gives.
    terrain: NotRequired[bool]
    resources: NotRequired[dict[str, ResourceDetails]]


class Reload(Kit):
    ev: Literal["reload"]
    level: int


class CooldownInProgress(TypedDict):
    skill: str | None
    seconds: float
    # For a skill with several: those that are left, and the seconds until each spent one is back.
    charges: NotRequired[int]
    recharges: NotRequired[list[float]]


class Welcome(Looks, Kit):
    ev: Literal["welcome"]
    protocol: int
    you: int
    tick_seconds: float
    zone: str
    mana: int
    cooldowns: list[CooldownInProgress]
    resume: str
    # For a client that has asked for the compact form.
    layouts: NotRequired[list[list[str]]]


class UnitOnOffer(TypedDict):
    id: str
    level: int
    stats: dict[str, float]
    skills: list[SkillDetails]


class ZoneOnOffer(TypedDict):
    id: str
    instanced: bool
    entries: list[str]


class Lobby(TypedDict):
    ev: Literal["lobby"]
    guests: bool
    units: list[UnitOnOffer]
    zones: list[ZoneOnOffer]


class CatalogEntry(TypedDict):
    id: str
    label: str
    description: str
    icon: str | None
    meta: Any


class CatalogUnit(CatalogEntry):
    kind: Literal["player", "monster", "npc"]


class CatalogSkill(CatalogEntry):
    targets: Literal["enemy", "ally", "self", "ground", "dead_ally"]
    area: AreaDetails | None


class CatalogBuff(CatalogEntry):
    control: Literal["stun", "root", "slow", "silence"] | None
    states: list[str]
    tags: list[str]


class CatalogField(CatalogEntry):
    area: AreaDetails


class Catalog(TypedDict):
    ev: Literal["catalog"]
    hash: str
    page: int
    pages: int
    units: list[CatalogUnit]
    skills: list[CatalogSkill]
    buffs: list[CatalogBuff]
    items: list[CatalogEntry]
    fields: list[CatalogField]


class Message(TypedDict):
    ev: Literal["message"]
    type: str
    data: Any


class Vanish(TypedDict):
    ev: Literal["vanish"]
    id: int


class ZoneEntered(TypedDict):
    ev: Literal["zone"]
    id: int
    zone: str
    view: float
    at: Point
    terrain: NotRequired[bool]


class Move(TypedDict):
    ev: Literal["move"]
    id: int
    at: Point
    to: Point
    speed: float
    # The ends of the legs that come after this one.
    via: NotRequired[list[Point]]
    # For a push, a pull or a fear.
    forced: NotRequired[bool]


class WallShape(TypedDict):
    blocks: Literal["walk", "sight", "both"]
    outline: list[Point]
    holes: list[list[Point]]


class DoorShape(TypedDict):
    door: str
    blocks: Literal["walk", "sight", "both"]
    outline: list[Point]
    open: bool


class PortalShape(TypedDict):
    portal: str
    outline: list[Point]
    zone: str


class TerrainDetails(TypedDict):
    zone: str
    radius: float
    # x, y, width and height. Beyond them all is wall.
    bounds: tuple[float, float, float, float] | None
    walls: list[WallShape]
    doors: list[DoorShape]
    portals: list[PortalShape]


class Terrain(TerrainDetails):
    ev: Literal["terrain"]


class Door(TypedDict):
    ev: Literal["door"]
    door: str
    open: bool


class Placed(TypedDict):
    ev: Literal["stop", "teleport"]
    id: int
    at: Point


class Swing(TypedDict):
    ev: Literal["swing"]
    id: int
    target: int
    facing: float


class Cast(TypedDict):
    ev: Literal["cast"]
    id: int
    skill: str
    target: int | None
    seconds: float
    facing: float
    at: NotRequired[Point]
    stage: NotRequired[Literal["charge", "channel"]]
    area: NotRequired[CastArea]


class Projectile(TypedDict):
    ev: Literal["projectile"]
    id: int
    skill: str
    target: int | None
    to: Point
    seconds: float


class CastEnd(TypedDict):
    ev: Literal["cast_end"]
    id: int
    skill: str
    outcome: Literal["done", "interrupted"] | ErrorCode


class Cooldown(CooldownInProgress):
    ev: Literal["cooldown"]
    id: int


class Resource(TypedDict):
    ev: Literal["resource"]
    id: int
    resource: str
    old: int
    new: int


class Field(TypedDict):
    ev: Literal["field"]
    field: int
    name: str
    source: int
    at: Point
    facing: float
    area: AreaDetails
    affects: str
    remaining: float
    to: NotRequired[Point]
    speed: NotRequired[float]


class FieldEnd(TypedDict):
    ev: Literal["field_end"]
    field: int
    at: Point


class Avoid(TypedDict):
    ev: Literal["avoid"]
    source: int
    target: int
    skill: str | None
    what: str


class Faction(TypedDict):
    ev: Literal["faction"]
    id: int
    faction: str
    hostile: list[str]


class Damage(TypedDict):
    ev: Literal["damage"]
    source: int
    target: int
    skill: str | None
    amount: int
    old_hp: int
    hp: int
    school: NotRequired[str]
    critical: NotRequired[bool]
    blocked: NotRequired[bool]
    absorbed: NotRequired[int]
    buff: NotRequired[str]
    field: NotRequired[str]
    cause: NotRequired[Literal["reflect", "extra"]]


class Heal(TypedDict):
    ev: Literal["heal"]
    source: int
    target: int
    skill: str | None
    amount: int
    overheal: int
    old_hp: int
    hp: int
    buff: NotRequired[str]
    field: NotRequired[str]
    cause: NotRequired[Literal["lifesteal"]]


class Evade(TypedDict):
    ev: Literal["evade"]
    source: int
    target: int
    skill: str | None


class Immune(TypedDict):
    ev: Literal["immune"]
    source: int
    target: int
    what: str


class Phase(TypedDict):
    ev: Literal["phase"]
    id: int
    phase: str | None


class Buff(BuffInProgress):
    ev: Literal["buff"]
    id: int


class BuffEnd(TypedDict):
    ev: Literal["buff_end"]
    id: int
    buff: str
    source: int


class Stat(TypedDict):
    ev: Literal["stat"]
    id: int
    stat: str
    old: float
    new: float


class Level(TypedDict):
    ev: Literal["level"]
    id: int
    level: int


class Equipment(TypedDict):
    ev: Literal["equipment"]
    id: int
    equipment: list[str]


class Party(TypedDict):
    ev: Literal["party"]
    id: int
    party: str | None


class Label(TypedDict):
    ev: Literal["label"]
    id: int
    label: str | None
    meta: Any


class Target(TypedDict):
    ev: Literal["target"]
    id: int
    target: int | None


class StateChanged(TypedDict):
    ev: Literal["state"]
    id: int
    state: State


class Standing(TypedDict):
    ev: Literal["standing"]
    id: int
    hate: int
    top: int
    rank: int
    pull: NotRequired[int]


class Death(TypedDict):
    ev: Literal["death"]
    id: int
    source: int | None


class Revive(TypedDict):
    ev: Literal["revive"]
    id: int
    at: Point
    hp: int


class Revival(TypedDict):
    ev: Literal["revival"]
    id: int
    where: Literal["in_place", "entry", "never"]
    seconds: float
    during_fight: bool


class EncounterChanged(TypedDict):
    ev: Literal["encounter"]
    encounter: str
    state: EncounterState
    phase: str | None


class Announce(TypedDict):
    ev: Literal["announce"]
    id: int | None
    encounter: str | None
    text: str


class PortalRefused(TypedDict):
    ev: Literal["portal_refused"]
    id: int
    portal: str
    message: str


class Ok(TypedDict):
    ev: Literal["ok"]
    ref: int


class Error(TypedDict):
    ev: Literal["error"]
    ref: NotRequired[int]
    code: ErrorCode
    message: str


# The one table of events. The schema, the SDKs' types and the byte budget all come from it.
Event = (
    Annotated[Welcome, Traffic(Throttle.NEW_VIEW)]
    | Annotated[Lobby, Traffic(Throttle.PRIVATE)]
    | Annotated[Reload, Traffic(Throttle.PRIVATE)]
    | Annotated[Catalog, Traffic(Throttle.PRIVATE)]
    | Annotated[Message, Traffic(Throttle.PRIVATE)]
    | Annotated[Appear, Traffic(Throttle.AT_ONCE)]
    | Annotated[Vanish, Traffic(Throttle.LAST_OF_UNIT)]
    | Annotated[ZoneEntered, Traffic(Throttle.NEW_VIEW)]
    | Annotated[Terrain, Traffic(Throttle.PRIVATE)]
    | Annotated[Door, Traffic(Throttle.AT_ONCE)]
    | Annotated[Move, Traffic(Throttle.LATEST)]
    | Annotated[Placed, Traffic(Throttle.LATEST, ev="stop")]
    | Annotated[Placed, Traffic(Throttle.AT_ONCE, ev="teleport")]
    | Annotated[Swing, Traffic(Throttle.LATEST)]
    | Annotated[Cast, Traffic(Throttle.LATEST, countdown="seconds")]
    | Annotated[CastEnd, Traffic(Throttle.LATEST)]
    | Annotated[Projectile, Traffic(Throttle.LATEST, countdown="seconds")]
    | Annotated[Immune, Traffic(Throttle.LATEST, about="target")]
    | Annotated[Phase, Traffic(Throttle.LATEST)]
    | Annotated[Cooldown, Traffic(Throttle.PRIVATE)]
    | Annotated[Resource, Traffic(Throttle.PRIVATE)]
    | Annotated[Field, Traffic(Throttle.AT_ONCE, about="source")]
    | Annotated[FieldEnd, Traffic(Throttle.PRIVATE)]
    | Annotated[Avoid, Traffic(Throttle.LATEST, about="target")]
    | Annotated[Faction, Traffic(Throttle.AT_ONCE)]
    | Annotated[Damage, Traffic(Throttle.HEALTH, about="target")]
    | Annotated[Heal, Traffic(Throttle.HEALTH, about="target")]
    | Annotated[Evade, Traffic(Throttle.LATEST, about="target")]
    | Annotated[Buff, Traffic(Throttle.LATEST, kind=("buff", "source"), countdown="remaining")]
    | Annotated[BuffEnd, Traffic(Throttle.LATEST, kind=("buff", "source"))]
    # Of any other stat than `hp`, it is sent at once.
    | Annotated[Stat, Traffic(Throttle.HEALTH)]
    | Annotated[Level, Traffic(Throttle.LATEST)]
    | Annotated[Equipment, Traffic(Throttle.LATEST)]
    | Annotated[Party, Traffic(Throttle.LATEST)]
    | Annotated[Label, Traffic(Throttle.LATEST)]
    | Annotated[Target, Traffic(Throttle.LATEST)]
    | Annotated[StateChanged, Traffic(Throttle.LATEST)]
    | Annotated[Standing, Traffic(Throttle.PRIVATE)]
    | Annotated[Death, Traffic(Throttle.AT_ONCE)]
    | Annotated[Revive, Traffic(Throttle.AT_ONCE)]
    | Annotated[Revival, Traffic(Throttle.PRIVATE)]
    | Annotated[EncounterChanged, Traffic(Throttle.AT_ONCE)]
    | Annotated[Announce, Traffic(Throttle.AT_ONCE)]
    | Annotated[PortalRefused, Traffic(Throttle.PRIVATE)]
    | Annotated[Ok, Traffic(Throttle.PRIVATE)]
    | Annotated[Error, Traffic(Throttle.PRIVATE)]
)

# The arrays of the frequent events for `protocol.compact`: each one's fields, in order.
COMPACT = {
    "move": "id speed at:point to:offset",
    "stop": "id at:point",
    "swing": "id target facing",
    "cast": "id skill target seconds facing",
    "cast_end": "id skill outcome",
    "projectile": "id skill target seconds to:point",
    "cooldown": "id skill seconds",
    "damage": "source target skill amount old_hp hp",
    "heal": "source target skill amount overheal old_hp hp",
    "buff": "id buff source stacks remaining",
    "buff_end": "id buff source",
    "stat": "id stat old new",
    "target": "id target",
    "standing": "id hate top rank",
}


def _rows() -> Iterator[tuple[str, Any, Traffic]]:
    for shape, traffic in map(get_args, get_args(Event)):
        (ev,) = [traffic.ev] if traffic.ev else get_args(shape.__annotations__["ev"])
        yield ev, shape, traffic


# The table's two columns, by `ev`.
SHAPES: dict[str, Any] = {ev: shape for ev, shape, _ in _rows()}
TRAFFIC: dict[str, Traffic] = {ev: traffic for ev, _, traffic in _rows()}


# A float this large has no fraction, so adding it and taking it away rounds as `round` does, in a
# third of the time.
_ROUNDER = 1.5 * 2**52


def wire_point(x: float, y: float) -> Point:
    """To the centimetre, which halves the size of a `move`."""
    return (x * 100.0 + _ROUNDER - _ROUNDER) / 100.0, (y * 100.0 + _ROUNDER - _ROUNDER) / 100.0


def wire_angle(radians: float) -> float:
    return round(radians * 100) / 100


def error_event(refusal: Refusal, ref: int | None) -> Error:
    if ref is None:
        return {"ev": "error", "code": refusal.code, "message": refusal.message}
    return {"ev": "error", "ref": ref, "code": refusal.code, "message": refusal.message}
