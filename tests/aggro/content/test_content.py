import json
from pathlib import Path

import pytest

import aggro
from aggro import ContentError
from aggro.content import loader
from aggro.content.source.yaml_reader import read_yaml

BASE = "factions: {f: {}}\n"
UNIT = BASE + "units:\n  u:\n    kind: monster\n    faction: f\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, encoding="utf-8"):
        (tmp_path / "w.yaml").write_bytes(text.encode(encoding))
        return loader.load((tmp_path / "w.yaml").relative_to(tmp_path)).content

    return load


def test_defaults(load):
    unit = load(UNIT).units["u"]
    hate = unit.hate
    assert (unit.sight, unit.leash, unit.respawn_ticks, unit.answers_help) == (10, 40, 600, True)
    assert (hate.initial, hate.cap, hate.table_size, hate.idle_ticks) == (100, 65535, 20, 200)
    assert {stat: value for stat, value in unit.sheet.stats.items() if value} == {
        "max_hp": 100,
        "move_speed": 5,
        "crit_damage": 200,
        "attack_interval": 2,
        "attack_range": 5,
    }


def test_every_section_is_optional_and_may_be_empty(load):
    assert list(load("").zones) == list(load("units:\nfactions:\n  f:\n").zones) == ["world"]


def test_a_spawn_overrides_its_unit_and_stats_merge(load):
    spawns = "[{unit: u, at: [0, 0], sight: 3, stats: {armor: 9}}, {unit: u, at: [0, 0]}]"
    content = load(UNIT + f"    stats: {{attack: 7}}\nzones: {{z: {{spawns: {spawns}}}}}")
    changed, plain = (spawn.type for spawn in content.zones["z"].spawns)
    assert (changed.sight, changed.sheet.stats["armor"], changed.sheet.stats["attack"]) == (3, 9, 7)
    assert (plain.sight, plain.sheet.stats["armor"]) == (10, 0)


def test_yaml_is_read_as_version_1_2(load):
    content = load(
        "factions: {no: {hostile: [on]}, on: {}}\n"
        "skills: {0101: {}, 7: {}, 1.10: {}}\n"
        "units:\n"
        "  a: &base {kind: npc, faction: no, skills: [0101, 7, 1.10], stats: {max_hp: 1e6},\n"
        "    level: 2.0}\n"
        "  b: {<<: *base, faction: on}\n"
    )
    unit = content.units["b"]
    assert (unit.enemies, list(unit.skills), unit.level) == ({"no"}, ["0101", "7", "1.10"], 2)
    assert (unit.sheet.stats["max_hp"], type(unit.sources.base["max_hp"])) == (1_000_000, float)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_files_as_windows_saves_them(load, encoding):
    assert list(load("skills:\r\n  火球: {}\r\n", encoding).skills) == ["火球"]


def test_another_encoding_is_named(load):
    with pytest.raises(ContentError, match=r"w\.yaml: this is neither Unicode nor gb18030"):
        load("skills:\n  café: {}\n", "cp1252")


TREE_BOMB = "trees:\n  t0: {wait: 1}\n" + "".join(
    f"  t{n + 1}: {{sequence: [tree: t{n}, tree: t{n}]}}\n" for n in range(30)
)
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("units: [", "w.yaml:2: not valid YAML"),
        ("units:\n\tu: {}", "w.yaml:2: not valid YAML"),
        ("a: \x01", "w.yaml: not valid YAML"),
        ("- 1", "w.yaml:1: should be a mapping of sections"),
        ("units: {}\n---\nunits: {}", "w.yaml:2: a second document"),
        ("units: !!python/name:os.getcwd", "w.yaml:1: the tag"),
        ("units: " + "[" * 99, "nested deeper than the limit of 32"),
        ("units: &a [*a]", "*a refers to no finished anchor"),
        (BOMB, "aliases expand to more than"),
        ("format: 2", "w.yaml:1: format: should be 1, but is 2"),
        ("unit: {}", "w.yaml:1: unknown key 'unit'; did you mean 'units'?"),
        ("units: 5", "w.yaml:1: units: should be a mapping"),
        ("skills:\n  s: {}\n  s: {}", "w.yaml:3: 's' is defined twice; the first is at w.yaml:2"),
        (UNIT + "    agressive: true", "w.yaml:6: units.u: unknown key 'agressive'; did you mean"),
        (
            UNIT + "    aggressive: maybe",
            "units.u.aggressive: should be a valid boolean, but is 'maybe'",
        ),
        (UNIT + "    sight: -1", "w.yaml:6: units.u.sight: should be greater than or equal to 0"),
        (UNIT + "    leash: .inf", "w.yaml:6: units.u.leash: should be a valid number"),
        (UNIT + "    leash: 1e999", "w.yaml:6: units.u.leash: should be a finite number"),
        (UNIT + "    stats: {max_hp: 0}", "w.yaml:6: units.u.stats.max_hp: should be at least 1"),
        (UNIT + "    stats: {armour: 1}", "unknown stat 'armour'; did you mean 'armor'?"),
        (UNIT + "    growth: {hp: 1}", "w.yaml:6: units.u.growth.hp: unknown stat 'hp'"),
        (UNIT + "    skills: [zap]", "w.yaml:6: units.u.skills.0: unknown skill 'zap'"),
        (UNIT + "    equipment: [hat]", "unknown item 'hat'"),
        (UNIT + "    hate: {tablesize: 1}", "did you mean 'table_size'?"),
        ("spawns: [{unit: , at: }]", "w.yaml:1: spawns.0: needs the key 'at'"),
        ("units: {u: }", "w.yaml:1: units.u: needs the key 'faction'"),
        (BASE + "units: {u: {faction: f}}", "w.yaml:2: units.u: needs the key 'kind'"),
        ("units: {u: {kind: npc, faction: f}}", "units.u.faction: unknown faction 'f'"),
        ("factions: {f: {hostile: [g]}}", "factions.f.hostile.0: unknown faction 'g'"),
        ("rules: {hate: {when_full: drop}}", "should be 'refuse' or 'replace_lowest'"),
        ("stats: {a: {grants: {b: 1}}, b: {grants: {a: 1}}}", "grants go round in a cycle"),
        ("stats: {hp: {}}", "stats.hp: a stat cannot have this name"),
        ("items: {i: {modifiers: [{to: max_hp.extra}]}}", "unknown stat or group 'max_hp.extra'"),
        ("buffs: {b: {effects: [heal: 1]}}", "needs a 'period'"),
        ("buffs: {b: {period: 0}}", "buffs.b.period: should be greater than or equal to 0.05"),
        ("skills: {s: {effects: [buff: b]}}", "skills.s.effects.0.buff: unknown buff 'b'"),
        ("skills: {s: {effects: [{heal: 1, damage: 1}]}}", "an effect has exactly one of"),
        ("skills: {s: {effects: [{heal: 1, school: pure}]}}", "'school' does not go with 'heal'"),
        ("skills: {s: {effects: [damge: 1]}}", "did you mean 'damage'?"),
        ("skills: {s: {effects: [damage: caster.atk]}}", "unknown name 'caster.atk'"),
        ("stats: {armor: {min: 5, max: 4}}", "stats.armor.max: should be at least the minimum"),
        ("items: {i: {modifiers: [{to: armor, school: magic}]}}", "can be filtered by school"),
        ("skills: {s: {cost: [1, -1]}}", "skills.s.cost.1: should be greater than or equal to 0"),
        ("skills: {s: {effects: [dispel: stnu]}}", "unknown tag 'stnu'; did you mean 'stun'?"),
        ("skills: {s: {effects: [resurrect: 50]}}", "needs 'targets: dead_ally'"),
        ("skills: {s: {targets: ground, effects: [heal: 1]}}", "needs an 'area'"),
        ("skills: {s: {area: {circle: 1, angle: 9}}}", "'angle' does not go with 'circle'"),
        ("skills: {s: {channel: {duration: 1, period: 2}}}", "longer than its duration"),
        ("skills: {s: {stages: [cast: s]}}", "a skill's stages cannot cast"),
        ("buffs: {b: {aura: {buff: b, radius: 1}}}", "cannot give a buff that has an aura"),
        ("trees: {t: {sequence: [tree: t]}}", "the tree t contains itself"),
        (TREE_BOMB, "a tree may have at most 2000 nodes"),
        (UNIT + "    ai: [{wait: 1, evry: 2}]", "w.yaml:6: units.u.ai.0: unknown key 'evry'; did"),
        (UNIT + "    ai: [sequence: [whlie: 1]]", "did you mean 'while'?"),
        (UNIT + "    ai: [{wait: 1, flee: 1}]", "but this has wait and flee"),
        (UNIT + "    ai: [cast: zap]", "units.u.ai.0.cast: unknown skill 'zap'"),
        (UNIT + "    ai: [summon: v]", "unknown unit 'v'"),
        (UNIT + "    ai: [set: {rage: 1}, if: board.rgae]", "did you mean 'board.rage'?"),
        (UNIT + "    ai: [if: target.hp]", "'target.hp' cannot be used here"),
        (UNIT + "    ai: [phases: [name: a, name: b]]", "every phase but the first begins"),
        (UNIT.replace("monster", "player") + "    idle_ai: [wait: 1]", "a player has no idle_ai"),
        ("zones: {z: {spawns: [{unit: u, at: [0, 0]}]}}", "unknown unit 'u'"),
        ("zones: {z: {entries: {e: [1]}}}", "zones.z.entries.e: should be a pair of numbers"),
        (UNIT + "zones: {z: {spawns: [{unit: u, at: [0, 0], kind: player}]}}", "players join"),
        (UNIT + "zones: {z: {spawns: [&s {unit: u, at: [0, 0], name: n}, *s]}}", "used twice"),
    ],
    ids=lambda value: value[-30:],
)
def test_broken_content_names_the_place_and_the_cause(load, text, error):
    with pytest.raises(ContentError) as caught:
        load(text)
    assert error in str(caught.value)


def test_several_problems_are_reported_together_in_order(load):
    with pytest.raises(ContentError) as caught:
        load(UNIT + "    skills: [a]\nskills: {s: {effects: [buff: b]}}")
    assert [line.split(": ")[0] for line in str(caught.value).splitlines()] == [
        "w.yaml:6",
        "w.yaml:7",
    ]


def test_a_folder_is_merged_and_an_id_in_two_files_is_an_error(tmp_path):
    with pytest.raises(ContentError, match=r"no \.yaml, \.csv"):
        loader.load(tmp_path)
    (tmp_path / "more").mkdir()
    (tmp_path / "a.yaml").write_text("format: 1\nrules: {hate: {cap: 500}}\n" + UNIT)
    (tmp_path / "more/b.yml").write_text("format: 1\nunits:\nrules: {hate: {initial: 5}}")
    hate = loader.load(tmp_path).content.units["u"].hate
    assert (hate.cap, hate.initial) == (500, 5)
    (tmp_path / "c.yaml").write_text("\n" + BASE)
    with pytest.raises(ContentError, match=r"c\.yaml:2: 'factions\.f' is defined twice.*a\.yaml:3"):
        loader.load(tmp_path)


def test_every_kind_of_problem_is_reported_in_one_run_with_no_echoes(load):
    text = """factions: {f: {}, f: {}}
units:
  u: {kind: monstr, faction: f, skills: [zapp]}
  v: {kind: npc, faction: f, sigth: 3, leash: -1, skills: [zapp], ai: [summon: u]}
skills:
  zap: {effects: [damge: 1, damage: caster.atk, {damage: 1, school: fire}], cost: 5%}
zones: {z: {spawns: [{unit: u, at: [x, 0]}, {unit: u, at: [0, 0]}, {unit: w, at: [0, 0]}]}}
"""
    with pytest.raises(ContentError) as caught:
        load(text)
    expected = [
        (1, "defined twice"),
        (3, "'monstr'"),
        (3, "did you mean 'zap'"),
        (4, "did you mean 'sight'"),
        (4, "leash: should be greater"),
        (4, "did you mean 'zap'"),
        (6, "did you mean 'damage'"),
        (6, "'fire'"),
        (6, "'5%'"),
        (6, "did you mean 'caster.attack'"),
        (7, "but is 'x'"),
        (7, "unknown unit 'w'"),
    ]
    found = [(each.place.line, each.message) for each in caught.value.problems]
    assert len(found) == len(expected)
    assert all(any(n == line and part in said for n, said in found) for line, part in expected)


def test_words_mean_values_only_where_no_word_belongs(load):
    more = "    aggressive: yes\n    answers_help: Off\n    stats: {crit_chance: 35%, attack: '7'}"
    unit = load(UNIT + more).units["u"]
    assert (unit.aggressive, unit.answers_help) == (True, False)
    assert (unit.sheet.stats["crit_chance"], unit.sheet.stats["attack"]) == (35, 7)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("skills: {s: {effects: [furious_taunt: true]}}", ":1: warning: skills.s: a furious taunt"),
        (UNIT + "    sight: 41", ":6: warning: units.u.sight: sight (41) is longer than the leash"),
        (UNIT + "    aggressive: true", "f has no enemies"),
        (UNIT + "    stats: {crit_chance: 0.35}", "for 35%, write 35"),
        (UNIT + "    skills: [s]\nskills: {s: {cost: 1}}", "s costs mana, but max_mana is 0"),
        (UNIT + "    ai: [patrol: [[0, 0], [81, 0]]]", "patrol lies beyond the leash"),
        (UNIT + "zones: {z: {spawns: [{unit: u, at: [0, 0], sight: 50}]}}", "spawns.0.sight"),
        ("buffs: {b: {control: slow}}", "slows nobody"),
        ("buffs: {b: {triggers: [{on: expire, effects: [heal: 1]}]}}", "never fires"),
    ],
)
def test_likely_mistakes_are_warned_of_and_still_load(tmp_path, text, warning):
    (tmp_path / "w.yaml").write_text(text)
    (found,) = loader.load(tmp_path).warnings
    assert warning in str(found)


def slots(node):
    """Every holder and key in nested data."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


@pytest.mark.slow
def test_any_value_in_any_place_loads_or_is_reported_with_its_line(load):
    world = read_yaml(Path(aggro.__file__).parent / "starter/world.yaml", [])
    refused = 0
    for holder, key in list(slots(world)):
        original = holder[key]
        for holder[key] in (None, -1, "x", [[]], {"a": 1}):
            try:
                load(json.dumps(world, indent=1))
            except ContentError as error:
                refused += 1
                assert all(problem.place.line for problem in error.problems)
        holder[key] = original
    assert refused > 300
