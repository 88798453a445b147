"""The scenario format: content, plus a scene and steps."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    WithJsonSchema,
    model_validator,
)

from aggro.content.schema.abilities import Skill
from aggro.content.schema.fields import (
    AS_TEXT,
    Count,
    Id,
    Real,
    Record,
    Several,
    Whole,
    key,
    required,
)
from aggro.content.schema.world import ContentFile, Spawn
from combat.ticks import TICK_SECONDS
from protocol.events import EncounterState, State
from protocol.values import Flag, Position, Text

MAX_SCENARIO_SECONDS = 24 * 3600
DEFAULT_LIMIT_SECONDS = 600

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
Label = Annotated[Text, AS_TEXT, WithJsonSchema({"type": ["string", "number"]})]


def _id_or_skill(value: Any) -> str:
    return "<skill>" if isinstance(value, dict) else "<id>"


class SceneSpawn(Spawn):
    """A spawn in a scenario, which may be a player. Its key is its name."""

    zone: Id | None = key(None, "Otherwise the first zone.")
    party: Id | None = key(None, "Its party, which shares the instance behind a portal (E5).")


class Expectation(BaseModel):
    """The fields to compare with a unit, or with an encounter's `state`, `phase` and `zone`. Real
    numbers match to 0.001.
    """

    # Not a Record, because here `target: null` says something.
    model_config = ConfigDict(extra="forbid", frozen=True)

    state: State | EncounterState | None = key(None, "A player is in combat while it is hated.")
    hp: Whole | None = key(None, "Its health.")
    mana: Whole | None = key(None, "Its mana.")
    at: Position | None = key(None, "Its position.")
    zone: Label | None = key(None, "Its zone or instance.")
    phase: Id | None = key(None, "Its phase, or null.")
    target: Id | None = key(None, "Its target's name, or null.")
    hate: dict[Id, Whole] | None = key(None, "Its whole hate table, by name.")
    hated_by: list[Id] | None = key(None, "Its whole hated-by table, in any order.")
    buffs: dict[Id, Whole] | None = key(None, "The stacks of all its buffs, by id.")
    stats: dict[Id, Real] | None = key(None, "Only the stats given.")
    resources: dict[Id, Whole] | None = key(None, "Only the game's own resources that are given.")


class Step(Record):
    """One action by `who`, or a look at the world, or both."""

    t: Annotated[float, Field(strict=True, ge=0, le=MAX_SCENARIO_SECONDS)] = required(
        "When, after the timers due then."
    )
    who: Label | None = key(None, "The unit that acts.")
    target: Label | None = key(None, "For `cast`.")
    at: Position | None = key(None, "For `cast`: a point on the ground.")
    level: Count | None = key(None, "For `cast`; otherwise the unit's own.")
    zone: Id | None = key(
        None,
        "A zone, or an instance as `crypt:red`. For `teleport`; or for a door, and otherwise "
        "every open one that has it.",
    )
    cast: (
        Annotated[
            Annotated[Id, Tag("<id>")] | Annotated[Skill, Tag("<skill>")],
            Discriminator(_id_or_skill),
        ]
        | None
    ) = key(
        None,
        "Casts any skill, given by id or written in place, within its targets, range, cost and "
        "cooldown.",
    )
    release: Literal[True] | None = key(None, "Lets go of a charge.")
    attack: Label | None = key(None, "A player starts swinging; a monster gains an entry worth 1.")
    move: Position | None = key(None, "Walks there.")
    teleport: Position | None = key(None, "Teleports there.")
    logout: Literal[True] | None = key(None, "Leaves.")
    kill: Literal[True] | None = key(None, "Dies.")
    revive: Literal[True] | None = key(
        None, "Rises: a player by `rules.revive`, a monster in place."
    )
    buff: Id | None = key(None, "Gains a buff, which never gives hate.")
    unbuff: Id | None = key(None, "Loses a buff.")
    open: Id | None = key(None, "Opens a door. It needs no `who`.")
    close: Id | None = key(None, "Shuts one.")
    expect: dict[Label, Expectation | None] | None = key(
        None, "By unit name or encounter id. Null expects the unit not to be there."
    )
    snapshot: Flag = key(False, "Prints every unit.")
    why: Label | None = key(
        None, "Explains this unit (its target, its hate and its latest hits), or this encounter."
    )
    about: Label | None = key(None, "For `why`: `target`, `hate`, `hits`, a stat, or another unit.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        actions = [action for action in ACTIONS if action in self.model_fields_set]
        if len(actions) > 1:
            raise ValueError(f"a step has one action, but this has {' and '.join(actions)}")
        if actions and self.who is None:
            raise ValueError(f"{actions[0]!r} needs a 'who'")
        if not actions and (
            self.who or not (self.expect or self.snapshot or self.why or self.doors)
        ):
            others = "expect, snapshot, why, open, close"
            raise ValueError(f"a step needs {others}, or one of {', '.join(ACTIONS)}")
        for option in ("target", "at", "level"):
            if option in self.model_fields_set and self.cast is None:
                raise ValueError(f"only 'cast' takes {option!r}")
        if self.about is not None and self.why is None:
            raise ValueError("only 'why' takes 'about'")
        if self.zone is not None and self.teleport is None and not self.doors:
            raise ValueError("only 'teleport', 'open' and 'close' take a 'zone'")
        return self

    @property
    def doors(self) -> dict[str, str]:
        """The door that it opens and the one that it closes, by key."""
        return {verb: door for verb in ("open", "close") if (door := getattr(self, verb))}


class Fight(Record):
    """How long a run may last, and who has won. The party is the scene's players who are on the
    first one's side; with no player, it is the first unit's side. It loses when all are dead.
    """

    limit: Annotated[float, Field(strict=True, ge=TICK_SECONDS, le=MAX_SCENARIO_SECONDS)] | None = (
        key(
            None,
            f"When time is up; otherwise at {DEFAULT_LIMIT_SECONDS} s, or at a later last step.",
        )
    )
    kill: Several[Label] | None = key(
        None,
        "The party wins when each of these has died. Otherwise they are its enemies in the scene, "
        "or if there are none, those that it fights, apart from summons.",
    )
    encounter: Label | None = key(
        None,
        "The party wins when this is won, and loses when it is wiped. With neither this nor "
        "`kill`, that holds for the encounters that begin where the party is.",
    )
    protect: list[Label] = key(list, "The party loses when any of these dies.")
    survive: Flag = key(False, "Whether the party also wins by lasting until time is up.")
    boss: Label | None = key(
        None, "For reports; otherwise the one to kill that has the most health."
    )
    tank: Label | None = key(None, "For reports; otherwise the first of the party.")


class ScenarioFile(ContentFile):
    """A fight to simulate: content, and four more keys."""

    content: Annotated[str, Field(strict=True)] | None = key(
        None,
        "A file or folder, relative to this file. This file's sections add to it, and its rules "
        "override it.",
    )
    scene: dict[Id, SceneSpawn] = key(dict, "Spawns by name.")
    steps: list[Step] = key(list, "They run in order, and all mail is handled after each.")
    fight: Fight | None = key(
        None,
        "With this, or with a player that has an `ai`, a run goes on past its last step until it "
        "is decided.",
    )
