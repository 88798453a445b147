"""Reads the fixtures, whose format is told in fixtures/defaults.yaml."""

from pathlib import Path

import orjson
import yaml

FOLDER = Path(__file__).parent / "fixtures"
TICKS_PER_SECOND = 20


def as_json(value):
    return orjson.loads(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS))


def _read(path):
    return as_json(yaml.load(path.read_bytes(), yaml.CSafeLoader))


_DEFAULTS = _read(FOLDER / "defaults.yaml")


def whole(event):
    """The event, with the fields that a fixture may leave out."""
    event = _DEFAULTS.get(event["ev"], {}) | event
    if event["ev"] == "appear":
        event.setdefault("name", f"wolf-{event['id']}")
    if event["ev"] in ("welcome", "reload"):
        event["skills"] = [_DEFAULTS["skill"] | skill for skill in event["skills"]]
    return event


def _step(step):
    if "welcome" in step:
        step["events"] = [{"ev": "welcome", **step.pop("welcome")}, *step.get("events", ())]
    if "events" in step:
        tick = step.get("tick", round(step["time"] * TICKS_PER_SECOND))
        step["events"] = [whole(event) for event in step["events"]]
        step["frame"] = {"tick": tick, "events": step["events"]}
    return step


def _case(steps):
    opening = [] if "welcome" in steps[0] else [{"time": 0, "welcome": {}}]
    return [_step(step) for step in (*opening, *steps)]


CASES = {
    name: _case(steps)
    for path in sorted(FOLDER.glob("*.yaml"))
    if path.stem != "defaults"
    for name, steps in _read(path).items()
}


def differences(wanted, shown, path=""):
    """Where `shown` lacks what is `wanted`. A mapping may have more keys, unless it is empty."""
    if isinstance(wanted, dict) and wanted and isinstance(shown, dict):
        for key, value in wanted.items():
            yield from differences(value, shown.get(key, "absent"), f"{path}.{key}")
    elif isinstance(wanted, list) and isinstance(shown, list) and len(wanted) == len(shown):
        for index, pair in enumerate(zip(wanted, shown, strict=True)):
            yield from differences(*pair, f"{path}.{index}")
    elif {type(wanted), type(shown)} <= {int, float}:
        if abs(wanted - shown) > 0.001:
            yield f"{path} is {shown}, not {wanted}"
    elif wanted != shown or type(wanted) is not type(shown):
        yield f"{path} is {shown!r}, not {wanted!r}"
