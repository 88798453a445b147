"""Plays the fixtures' steps to the Python mirror. The other two have a program like this one."""

from aggro.client.frames import FrameReader
from aggro.client.mirror import Mirror

FOREVER = 1e6


def play(steps):
    clock = 0
    reader, mirror = FrameReader(), Mirror(lambda: clock)
    for step in steps:
        clock = step["time"]
        if "frame" in step:
            tick, events = reader.read(step["frame"])
            mirror.apply_frame(tick, events, answers=any("ref" in event for event in events))
        yield snapshot(mirror, step.get("probe", ()))


def snapshot(mirror, probes):
    kit, now = mirror.kit, mirror.now()

    def area(each):
        covers = [point for point in probes if each.covers(point)]
        placed = {"at": each.at, "facing": each.facing, "covers": covers}
        return {"name": each.name, "source": each.source, "seconds": left(each.seconds), **placed}

    def left(seconds):
        return min(FOREVER, max(0, seconds))

    return {
        "you": mirror.you,
        "zone": mirror.zone,
        "view": mirror.view,
        "hostile": mirror.hostile,
        "mana": kit.mana.read(now),
        "stats": kit.stats,
        "resources": {name: [each.read(now), each.maximum] for name, each in kit.resources.items()},
        "skills": {
            skill: {
                "ready": mirror.ready(skill),
                "cooldown": kit.cooldown(skill, now),
                "charges": kit.charges(skill, now),
            }
            for skill in kit.skills
        },
        "in_view": sorted(mirror.units),
        "units": {id_: unit_snapshot(unit) for id_, unit in mirror.units.items()},
        "fields": {id_: area(field) for id_, field in mirror.fields().items()},
        "telegraphs": {each.source: area(each) for each in mirror.telegraphs()},
        "walls": mirror.terrain and len(mirror.terrain["walls"]),
        "doors": mirror.doors,
        "encounters": mirror.encounters,
        "revive_in": None if mirror.revive_time is None else left(mirror.revive_time - now),
    }


def unit_snapshot(unit):
    names = """name label meta party equipment unit kind faction level state target owner phase
        facing hp max_hp at moving path forced casting buffs"""
    return {
        **{name: getattr(unit, name) for name in names.split()},
        "server_at": unit.at,
        "states": sorted(unit.states),
        "standing": [unit.hate, unit.top_hate, unit.rank],
    }
