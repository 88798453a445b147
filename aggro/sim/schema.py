"""The scenario format: content, plus a scene and steps."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from aggro.content.ability_schema import Skill
from aggro.content.fields import AS_TEXT, Count, Id, Real, Record, Whole
from aggro.content.schema import ContentFile, Spawn
from protocol.events import State
from protocol.values import Flag, Position, Text

MAX_SCENARIO_SECONDS = 24 * 3600

ACTIONS = (
    "cast",
    "release",
    "attack",
    "move",
    "teleport",
    "logout",
    "kill",
    "revive",
    "buff",
    "unbuff",
)


# A unit's name, or "zone/name" where zones share it.
Label = Annotated[Text, AS_TEXT]


def _id_or_skill(value: Any) -> str:
    return "<skill>" if isinstance(value, dict) else "<id>"


class SceneSpawn(Spawn):
    zone: Id | None = None


class Expectation(BaseModel):
    """Not a Record, because here `target: null` says something."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    state: State | None = None
    hp: Whole | None = None
    mana: Whole | None = None
    at: Position | None = None
    zone: Label | None = None
    phase: Id | None = None
    target: Id | None = None
    hate: dict[Id, Whole] | None = None
    hated_by: list[Id] | None = None
    buffs: dict[Id, Whole] | None = None
    stats: dict[Id, Real] | None = None


class Step(Record):
    t: Annotated[float, Field(strict=True, ge=0, le=MAX_SCENARIO_SECONDS)]
    who: Label | None = None
    target: Label | None = None
    at: Position | None = None
    level: Count | None = None
    zone: Id | None = None
    cast: (
        Annotated[
            Annotated[Id, Tag("<id>")] | Annotated[Skill, Tag("<skill>")],
            Discriminator(_id_or_skill),
        ]
        | None
    ) = None
    release: Literal[True] | None = None
    attack: Label | None = None
    move: Position | None = None
    teleport: Position | None = None
    logout: Literal[True] | None = None
    kill: Literal[True] | None = None
    revive: Literal[True] | None = None
    buff: Id | None = None
    unbuff: Id | None = None
    expect: dict[Label, Expectation | None] | None = None
    snapshot: Flag = False

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        actions = [action for action in ACTIONS if action in self.model_fields_set]
        if len(actions) > 1:
            raise ValueError(f"a step has one action, but this has {' and '.join(actions)}")
        if actions and self.who is None:
            raise ValueError(f"{actions[0]!r} needs a 'who'")
        if not actions and (self.who or not (self.expect or self.snapshot)):
            raise ValueError(f"a step needs expect, snapshot, or one of {', '.join(ACTIONS)}")
        for key in ("target", "at", "level"):
            if key in self.model_fields_set and self.cast is None:
                raise ValueError(f"only 'cast' takes {key!r}")
        if self.zone is not None and self.teleport is None:
            raise ValueError("only 'teleport' takes a 'zone'")
        return self


class ScenarioFile(ContentFile):
    content: Annotated[str, Field(strict=True)] | None = None
    scene: dict[Id, SceneSpawn] = Field(default_factory=dict)
    steps: list[Step] = Field(default_factory=list)
