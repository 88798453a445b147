"""The skill primitives can be kept in spreadsheets, and survive an export."""

import pytest

from aggro.cli.main import main
from aggro.content.loader import load
from combat.compare import same_definition

YAML = """
rules:
  avoid: {dodge: "min(target.level, 5)"}
  diminish: {stun: {percents: [100, 50], reset: 18}}
stats: {fire_resist: {}}
resources: {rage: {max: 100, start: 0, regen: -2}}
schools: {fire: {resist: fire_resist}}
buffs:
  bleed: {duration: "max(1,caster.level)", max_stacks: [3, 5], states: [disarmed], keeps: [death]}
fields:
  shot:
    {area: {circle: 0.6}, speed: 20, range: 12, hits: 1, on_enter: [{damage: 100, school: fire}]}
skills:
  slam:
    cast_time: 2.5 / (1 + caster.level / 100)
    cooldown: [10, 8.5]
    cost: {rage: 30}
    effects:
      - {push: 4, chance: 35, if: my_stacks.bleed >= 3}
      - {area: {chain: 5, best: -target.hp}, effects: [{adjust: hate, percent: -25}, field: shot]}
  jab: {cost: [15, 20]}
"""
TABLES = {
    "rules": "id;value\navoid.dodge;min(target.level, 5)\n"
    "diminish.stun.percents;100%|50%\ndiminish.stun.reset;18",
    "stats": "id\nfire_resist",
    "resources": "id,max,start,regen\nrage,100,0,-2",
    "schools": "id,resist\nfire,fire_resist",
    "buffs": 'id,duration,max stacks,states,keeps\nbleed,"max(1,caster.level)",3/5,Disarmed,death',
    "fields": "id;area.circle;speed;range;hits;on_enter.0.damage;on_enter.0.school\n"
    "shot;0,6;20;12;1;100;fire",
    "skills": "id;cast_time;cooldown;cost;cost.rage;effects.0.push;effects.0.chance;effects.0.if;"
    "effects.1.area.chain;effects.1.area.best;effects.1.effects.0.adjust;"
    "effects.1.effects.0.percent;effects.1.effects.1.field\n"
    "slam;2,5 / (1 + caster.level / 100);10|8,5;;30;4;35%;my_stacks.bleed >= 3;"
    "5;-target.hp;hate;-25%;shot\n"
    "jab;;;15|20",
}


def rules_of(path):
    content = load(path).content
    skills = tuple(content.skill_at(id_, level) for id_ in ("slam", "jab") for level in (1, 2))
    return skills, content.buffs["bleed", 1], content.schools, content.avoid, content.diminish


@pytest.fixture
def written(tmp_path):
    (tmp_path / "world.yaml").write_text(YAML)
    return tmp_path / "world.yaml"


def test_tables_give_what_yaml_does(written, tmp_path):
    (folder := tmp_path / "tables").mkdir()
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text)
    assert same_definition(rules_of(folder), rules_of(written))


def test_an_export_loads_back(written, tmp_path):
    assert main(["export", str(written), str(tmp_path / "world.xlsx")]) == 0
    assert same_definition(rules_of(tmp_path / "world.xlsx"), rules_of(written))
