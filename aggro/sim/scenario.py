"""Loads a scenario, and checks every name in it before anything runs."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from aggro.content.compile.extensions import Extensions
from aggro.content.compile.terrain import check_place
from aggro.content.compile.world import Compiler
from aggro.content.loader import is_scenario, merge, read_into
from aggro.content.maps.importing import import_maps
from aggro.content.schema.validation import validate
from aggro.content.source.document import Document, Mapping, Route
from aggro.content.source.problems import ContentError, Place, error_at
from aggro.content.source.yaml_reader import read_yaml
from aggro.sim.lineup import Roster
from aggro.sim.referee import Terms, draw_up_terms
from aggro.sim.schema import Expectation, ScenarioFile, Step
from combat.definitions import Content, Skill, Spawn
from protocol.errors import Refusal, quote
from protocol.events import EncounterState, State


@dataclass(frozen=True)
class Scenario:
    document: Document
    file: ScenarioFile
    content: Content
    # Each with the id of its zone.
    scene: list[tuple[str, Spawn]]
    steps: list[Step]
    # step index -> the skill that it casts
    casts: dict[int, Skill]
    terms: Terms
    roster: Roster
    stats: tuple[str, ...]


def load_scenario(
    path: Path,
    extensions: Extensions | None = None,
    content: Path | None = None,
    encoding: str | None = None,
) -> Scenario:
    """`content` takes the place of the content that the scenario names."""
    document = _read(path, content, encoding)
    return _compile(document, validate(document, ScenarioFile), extensions or Extensions())


def recompile(scenario: Scenario, extensions: Extensions) -> Scenario:
    """The scenario as it was read, whatever has become of its files, with other extensions."""
    # Its warnings would otherwise pile up.
    scenario.document.problems.clear()
    return _compile(scenario.document, scenario.file, extensions)


def _compile(document: Document, file: ScenarioFile, extensions: Extensions) -> Scenario:
    compiler = Compiler(document, file, extensions, _monsters_in_scene(file))
    scene = _scene(compiler, file)
    casts = _casts(compiler, file)
    # Names are checked only in content that is sound, since they depend on its spawns.
    roster = Roster(compiler.finish(), scene, compiler.abilities.summoned)
    for name in roster.clashes:
        compiler.check.complain(("scene", name), "its zone already has a unit of this name")
    for index, step in enumerate(file.steps):
        if index and step.t < file.steps[index - 1].t:
            message = f"{step.t:g} comes before the step above, at {file.steps[index - 1].t:g}"
            compiler.check.complain(("steps", index, "t"), message)
        _check_step(compiler, roster, step, ("steps", index))
    terms = draw_up_terms(file, scene, roster, compiler.check)
    return Scenario(
        document,
        file,
        compiler.finish(),
        scene,
        file.steps,
        casts,
        terms,
        roster,
        tuple(compiler.stats),
    )


def holds_scenario(path: Path, encoding: str | None = None) -> bool:
    """Looks for the words first, so that a large world is not parsed twice."""
    try:
        data = path.read_bytes().replace(b"\0", b"") if path.suffix in (".yaml", ".yml") else b""
        return (b"scene" in data or b"steps" in data) and is_scenario(read_yaml(path, [], encoding))
    except (OSError, ContentError):
        return False


def _read(path: Path, other_content: Path | None, encoding: str | None) -> Document:
    document = Document(str(path), Mapping(), encoding)
    own = read_yaml(path, document.problems, encoding)
    if not is_scenario(own):
        raise error_at(Place(str(path)), "not a scenario: it has neither 'scene' nor 'steps'")
    if other_content is not None:
        if not other_content.exists():
            raise error_at(Place(str(other_content)), "there is no such file or folder")
        if own.get("content") is None:
            message = f"it has no 'content' key, so {other_content} has nothing to replace"
            raise error_at(Place(str(path)), message)
        read_into(document, other_content)
    elif isinstance(content := own.get("content"), str):
        if "\0" in content or not (path.parent / content).exists():
            message = f"content: there is no file or folder {quote(content)} beside this file"
            raise error_at(own.places["content"], message)
        read_into(document, path.parent / content)
    merge(document, own, override_rules=True)
    import_maps(document)
    return document


def _monsters_in_scene(file: ScenarioFile) -> dict[str | None, list[str]]:
    """By zone. An encounter may have them as members."""
    names: dict[str | None, list[str]] = {}
    for name, spawn in file.scene.items():
        unit = file.units.get(spawn.unit)
        if (spawn.kind or (unit and unit.kind)) != "player":
            names.setdefault(spawn.zone, []).append(name)
    return names


def _scene(compiler: Compiler, file: ScenarioFile) -> list[tuple[str, Spawn]]:
    zones, scene = compiler.content.zones, []
    for name, written in file.scene.items():
        route = ("scene", name)
        zone = written.zone or next(iter(zones))
        spawn = compiler.spawn(written, name, route)
        if spawn and written.party is not None:
            spawn = replace(spawn, type=replace(spawn.type, party=written.party))
        if written.name not in (None, name):
            compiler.check.complain((*route, "name"), "in a scene, the key is the name")
        if compiler.check.known("zone", zone, zones, (*route, "zone")) and spawn:
            if any(other.name == name for other in zones[zone].spawns):
                compiler.check.complain(route, f"the zone {zone} already has a unit of this name")
            check_place(compiler.check, zones[zone].terrain, spawn.at, (*route, "at"))
            scene.append((zone, spawn))
    return scene


def _casts(compiler: Compiler, file: ScenarioFile) -> dict[int, Skill]:
    abilities, casts = compiler.abilities, {}
    # Skills that are written alike are one skill, and so share a cooldown.
    inline_ids: dict[str, str] = {}
    for index, step in enumerate(file.steps):
        route, level = ("steps", index, "cast"), step.level or 1
        if isinstance(step.cast, str):
            if compiler.check.known("skill", step.cast, file.skills, route):
                casts[index] = abilities.named_skill(step.cast, level)
        elif step.cast is not None:
            new_id = f"inline/{len(inline_ids) + 1}"
            id_ = inline_ids.setdefault(step.cast.model_dump_json(warnings=False), new_id)
            casts[index] = abilities.skill(id_, step.cast, level, route)
    return casts


def _check_step(compiler: Compiler, roster: Roster, step: Step, route: Route) -> None:
    content = compiler.content
    for key in ("who", "target", "attack"):
        if (label := getattr(step, key)) is not None:
            with _complaining(compiler, (*route, key)):
                roster.require(label)
    if step.why is not None:
        with _complaining(compiler, (*route, "why")):
            roster.is_encounter(step.why)
    if step.about is not None:
        with _complaining(compiler, (*route, "about")):
            roster.require_subject(step.about, compiler.stats)
    for key in ("buff", "unbuff"):
        if buff := getattr(step, key):
            compiler.check.known("buff", buff, compiler.abilities.file.buffs, (*route, key))
    if step.zone is not None:
        plan = content.zones.get(step.zone.partition(":")[0])
        if plan is None or not plan.instanced or step.zone.endswith(":"):
            compiler.check.known("zone", step.zone, content.zones, (*route, "zone"))
    for verb, door in step.doors.items():
        named = step.zone.partition(":")[0] if step.zone and not step.teleport else None
        plans = [plan for plan in content.zones.values() if named in (None, plan.id)]
        doors = {id_ for plan in plans if plan.terrain for id_ in plan.terrain.doors}
        compiler.check.known("door", door, doors, (*route, verb))
    for label, expectation in (step.expect or {}).items():
        here, of_encounter = (*route, "expect", label), False
        with _complaining(compiler, here):
            of_encounter = roster.is_encounter(label)
        if expectation is not None:
            _check_expectation(compiler, expectation, here)
            _check_subject(compiler, expectation, here, of_encounter=of_encounter)


def _check_subject(
    compiler: Compiler, expectation: Expectation, route: Route, *, of_encounter: bool
) -> None:
    """A unit and an encounter have different states, and an encounter has few other fields."""
    states = get_args(EncounterState if of_encounter else State)
    if expectation.state not in (None, *states):
        compiler.check.complain((*route, "state"), f"should be one of {', '.join(states)}")
    for field in sorted(expectation.model_fields_set - {"state", "phase", "zone"}):
        if of_encounter:
            compiler.check.complain((*route, field), "an encounter has only state, phase and zone")


def _check_expectation(compiler: Compiler, expectation: Expectation, route: Route) -> None:
    for stat in expectation.stats or ():
        compiler.check.known("stat", stat, compiler.stats, (*route, "stats", stat))
    for field, value in expectation:
        if (
            value is None
            and field in expectation.model_fields_set
            and field not in ("target", "phase")
        ):
            compiler.check.complain((*route, field), "needs a value")


@contextlib.contextmanager
def _complaining(compiler: Compiler, route: Route) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        compiler.check.complain(route, refusal.message)
