"""Encounters and portals in YAML, in tables and in scenarios."""

import pytest

from aggro import simulate
from aggro.cli.main import main
from aggro.content.loader import load
from aggro.content.source.problems import ContentError

BASE = """
factions: {heroes: {hostile: [beasts]}, beasts: {}}
units:
  hero: {kind: player, faction: heroes}
  imp: {kind: monster, faction: beasts, stats: {max_hp: 10}}
"""
SPAWNS = "spawns: [{unit: imp, name: castor, at: [3, 0]}]"
DUNGEON = f"""{BASE}
zones:
  field:
    portals: {{stairs: {{circle: [5, 0, 1], zone: crypt, if: caster.level >= 1}}}}
  crypt:
    instanced: true
    {SPAWNS}
    revive: {{where: entry, during_fight: false}}
    encounters:
      boss: {{members: [castor], ai: [{{spawn: imp, at: [1, 1]}}], won: [announce: "Well, done"]}}
"""


def zone(text):
    return f"zones: {{z: {{{SPAWNS}, {text}}}, other: {{encounters: {{far: {{when: 1}}}}}}}}"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (zone("encounters: {e: {members: [castro]}}"), "'castro'; did you mean 'castor'?"),
        (zone("encounters: {e: {members: [castor]}, f: {members: [castor]}}"), "a member of e"),
        (zone("encounters: {e: {}}"), "needs 'members', or a 'when'"),
        (zone("encounters: {e: {members: [castor], when: 1}}"), "only for an encounter without"),
        (zone("encounters: {e: {when: alive.imps}}"), "did you mean 'alive.imp'?"),
        (zone("encounters: {e: {when: caster.hp}}"), "an encounter cannot read 'caster.hp'"),
        (zone("encounters: {e: {when: won.far}}"), "unknown encounter of this zone 'far'"),
        (zone("encounters: {e: {when: 1, ai: [flee: 1]}}"), "has no body"),
        (zone("encounters: {e: {when: 1, ai: [spawn: imp]}}"), "needs an 'at'"),
        (zone("encounters: {e: {when: 1, ai: [{spawn: hero, at: [0, 0]}]}}"), "cannot be spawned"),
        (zone("encounters: {e: {when: 1, ai: [open: gate]}}"), "unknown door of z 'gate'"),
        (zone("encounters: {e: {when: 1, won: [wipe]}}"), "'wipe' belongs in 'ai'"),
        ("spawns: [{unit: imp, at: [0, 0], ai: [win: true]}]", "only an encounter's tree"),
        ("spawns: [{unit: imp, at: [0, 0], ai: [if: fight.players]}]", "only an encounter's tree"),
        ("spawns: [{unit: imp, at: [0, 0], ai: [close: gate]}]", "unknown door 'gate'"),
        (zone("portals: {p: {circle: [0, 0, 1]}}"), "needs a 'zone' or an 'entry'"),
        (zone("portals: {p: {circle: [0, 0, 1], zone: othre}}"), "did you mean 'other'?"),
        (zone("portals: {p: {circle: [0, 0, 1], zone: other, entry: e}}"), "entry of other 'e'"),
        (zone("revive: {where: entry, entry: e}"), "unknown entry of z 'e'"),
        ("rules: {revive: {percent: 0}}", "rules.revive.percent"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named(tmp_path, text, error):
    (tmp_path / "w.yaml").write_text(BASE + text)
    with pytest.raises(ContentError) as caught:
        load(tmp_path / "w.yaml")
    assert error in str(caught.value)


def play(folder, steps, content="w.yaml", more=""):
    (folder / "w.yaml").write_text(DUNGEON)
    (folder / "s.yaml").write_text(
        f"content: {content}\n{more}\n"
        "scene: {a: {unit: hero, at: [0, 0], party: red}, b: {unit: hero, at: [0, 0]}}\n"
        "steps:\n- {t: 0, who: a, move: [5, 0]}\n" + "".join(f"- {step}\n" for step in steps)
    )
    return simulate(folder / "s.yaml")


KILLS = [
    f"{{t: {t}, who: a, target: {name}, cast: {{effects: [damage: 10]}}}}"
    for t, name in ((2, "castor"), (3, "imp-1"))
]


def test_a_workbook_holds_the_same_dungeon(tmp_path):
    (tmp_path / "w.yaml").write_text(DUNGEON + "rules: {revive: {percent: 35}}")
    assert main(["export", str(tmp_path / "w.yaml"), str(tmp_path / "w.xlsx")]) == 0
    assert load(tmp_path / "w.xlsx").content.zones["crypt"].revive.percent == 35
    assert play(tmp_path, KILLS, "w.xlsx").events == play(tmp_path, KILLS).events


def test_steps_name_the_units_and_the_encounter_of_any_instance(tmp_path):
    steps = [
        "{t: 0, expect: {castor: null, boss: null}}",
        '{t: 1, who: b, teleport: [0, 0], zone: "crypt:blue"}',
        KILLS[0],
        '{t: 2, expect: {"crypt:red/castor": {hp: 0}, "crypt:blue/castor": {hp: 10}}}',
        '{t: 2, expect: {"crypt:red/boss": {state: on}, "crypt:blue/b": {state: idle}}}',
    ]
    assert "a pulled castor" in str(play(tmp_path, steps).why("crypt:red/boss"))
    with pytest.raises(ContentError, match="should be one of ready, on, won, wiped"):
        play(tmp_path, ["{t: 1, expect: {boss: {state: dead}}}"])


@pytest.mark.parametrize(
    ("fight", "steps", "verdict"),
    [
        ("{}", KILLS, ("won", 3)),
        ("{encounter: boss}", KILLS, ("won", 3)),
        ("{kill: [castor]}", KILLS, ("won", 2)),
        ("{}", [KILLS[0], "{t: 4, who: a, kill: true}"], ("lost", 4)),
        ("{encounter: boss, limit: 5}", [], ("timeout", 5)),
    ],
)
def test_a_fight_knows_the_outcome(tmp_path, fight, steps, verdict):
    run = play(tmp_path, steps, more=f"fight: {fight}")
    assert (run.outcome, run.seconds) == verdict
