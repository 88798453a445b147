"""What must always hold of a world. The fault simulator and the tests share these checks."""

from actors.encounters.encounter import Encounter
from actors.encounters.outcomes import survivors
from actors.monsters.monster import Monster
from actors.units.unit import Unit
from actors.world.world import World


def check_bounds(world: World) -> None:
    """What holds between any two messages."""
    for unit in world.units.values():
        me, figures, name = unit.presence, unit.vitals.figures(), unit.name
        assert len(unit.hated_by.links) <= me.type.hate.table_size, name
        assert 0 <= figures.hp <= figures.sheet.stats["max_hp"], name
        assert (figures.hp == 0) == (me.state == "dead"), name
        if not me.in_play:
            assert not unit.hated_by.links, name
            kept = me.state == "dead" and all("death" in b.buff.keeps for b in unit.vitals.buffs)
            assert kept or not unit.vitals.buffs, name
        if isinstance(unit, Monster):
            table, rules = unit.table, me.type.hate
            slots = table.entries if rules.when_full == "refuse" else table.ranking
            assert len(slots) <= rules.table_size, name
            for entry in table.ranking:
                assert type(entry.value) is int and 1 <= entry.value < rules.cap, name
            assert unit.id not in table.entries, name
            assert table.target is None or table.target in table.ranking, name
            assert me.in_play or not table.entries, name


def check_settled(world: World) -> None:
    """What holds once the mailboxes are empty: H2 first of all."""
    assert not world.runtime.queue
    check_bounds(world)
    hates, hated = set(), set()
    for unit in world.units.values():
        hated |= {(monster, unit.id, link) for monster, link in unit.hated_by.links.items()}
        if isinstance(unit, Monster):
            hates |= {(unit.id, entry.unit, entry.link) for entry in unit.table.entries.values()}
            _check_table(unit, world)
        else:
            assert (unit.presence.state == "combat") == bool(unit.hated_by.links), unit.name
    assert hates == hated, f"links known to one side only (monster, unit, link): {hates ^ hated}"
    for encounters in world.encounters.values():
        for encounter in encounters.values():
            _check_encounter(encounter)


def _check_encounter(encounter: Encounter) -> None:
    """No encounter is stuck: one that is on has a fight, and one that is not has none."""
    name, on = f"{encounter.zone.id}/{encounter.plan.id}", encounter.state == "on"
    members, spawns = (
        [each for each in encounter.presences(members=group) if each.state != "dead"]
        for group in (True, False)
    )
    assert members == encounter.living(members=True), name
    assert spawns == encounter.living(members=False), name
    if not encounter.plan.members:
        assert not on or spawns or encounter.script, name
    elif on and not members:
        assert spawns, name
        assert survivors(encounter) or any(each.state == "combat" for each in spawns), name
    elif encounter.state != "won":
        assert on == any(each.state == "combat" for each in members), name


def _check_table(monster: Monster, world: World) -> None:
    me, table, name = monster.presence, monster.table, monster.name
    assert len(table.ranking) == len(table.entries), f"{name} still waits for an answer"
    assert (me.state == "combat") == bool(table.entries) == (table.target is not None), name
    assert monster.target == (table.target and table.target.unit), name
    assert all(entry.unit in monster.zone.units for entry in table.ranking), name
    if table.target:
        target: Unit = world.units[table.target.unit]
        assert me.has_in_leash(target.presence), name
        assert table.idle.paused or table.idle.ticks_left(world.tick) > 0, name
        by_margin = not table.holds and not table.rules.ranged_switch_ratio
        overtopped = table.target.value < table.top_value
        if by_margin and overtopped and table.rules.switch_against == "second":
            assert table.top_value <= table.second_value * table.rules.switch_ratio, name
