"""Tables as people and spreadsheets save them: the same world, or an error that names the cause."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from aggro import ContentError
from aggro.cli.main import main
from aggro.content.loader import load
from aggro.content.schema.world import ContentFile
from aggro.demo import DEMO_WORLD

BASE = """factions: {野兽: {hostile: [men]}, men: {}}
stats: {Rage: {}}
skills: {bite: {}, howl: {}}
"""
CLEAN = """units:
  灰狼:
    {kind: monster, faction: 野兽, aggressive: true, skills: [bite, howl],
     stats: {max_hp: 1200, attack_interval: 1.5, crit_chance: 35, Rage: 2}}
  0101: {kind: npc, faction: men}
"""
HEADER = (
    "id,kind,faction,aggressive,skills,"
    "stats.max_hp,stats.attack_interval,stats.crit_chance,stats.Rage"
)
ROWS = ["灰狼,monster,野兽,true,bite|howl,1200,1.5,35,2", "0101,npc,men,,,,,,"]
CSV = "\n".join([HEADER, *ROWS]) + "\n"
SEMICOLONS = CSV.replace(",", ";")


def world(path):
    return ContentFile.model_validate(load(path).document.root)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w").mkdir()
    (tmp_path / "w/base.yaml").write_text(BASE, encoding="utf-8")
    return (tmp_path / "w").relative_to(tmp_path)


@pytest.fixture
def clean(tmp_path):
    (tmp_path / "clean.yaml").write_text(BASE + CLEAN, encoding="utf-8")
    return world(tmp_path / "clean.yaml")


def error_of(path):
    with pytest.raises(ContentError) as caught:
        load(path)
    return str(caught.value)


def each_line(text, before="", after=""):
    return "".join(f"{before}{line}{after}\n" for line in text.splitlines())


FORMS = {
    "clean": CSV,
    "semicolons": SEMICOLONS,
    "tabs": CSV.replace(",", "\t"),
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last newline": CSV.strip(),
    "decimal commas": SEMICOLONS.replace("1.5", "1,5"),
    "decimal commas and thousands": SEMICOLONS.replace("1.5", "1,5").replace("1200", "1.200"),
    "a quoted decimal comma": CSV.replace("1.5", '"1,5"'),
    "thousands": CSV.replace("1200", '"1,200"'),
    "thousands by a space": CSV.replace("1200", "1\N{NO-BREAK SPACE}200"),
    "a whole real": CSV.replace("1200", "1200.0"),
    "an exponent": CSV.replace("1200", "1.2E+03"),
    "full-width digits": CSV.replace("1200", "\uff11\uff12\uff10\uff10"),
    "percent": CSV.replace("35", "35%"),
    "percent, spaced": SEMICOLONS.replace("35", "35,00 %").replace("1.5", "1,5"),
    **{word: CSV.replace("true", word) for word in ("TRUE", "yes", "Y", "1", "是")},
    "capitals": CSV.replace("monster", "Monster"),
    "upper-case headers": CSV.replace(HEADER, HEADER.upper()),
    "spaced headers": CSV.replace(HEADER, HEADER.replace(",", " , ").replace("_", " ").title()),
    "spaced cells": CSV.replace(",", " , "),
    "all quoted": each_line(CSV.replace(",", '","'), '"', '"'),
    "a title": "Monsters; and their numbers, v2\n\n" + CSV,
    "empty rows and columns": each_line(CSV.replace("\n", "\n\n,,,\n"), ",", ",,"),
    "short rows": CSV.replace(",,,,,,", ""),
    "comment rows": "# id,kind\n" + CSV + "#old,monster,men\n",
    "a comment column": "\n".join(
        [HEADER + ",# notes", ROWS[0] + ',"big,\nbad"', ROWS[1], ",,,,,,,,,x"]
    ),
    "a first comment column": f"#notes,{HEADER}\n#1 boss,{ROWS[0]}\n,{ROWS[1]}\n",
    "luban": f"##var,{HEADER}\n##type,string\n##,编号,种类\n,{ROWS[0]}\n##,x,y\n,{ROWS[1]}\n",
    "luban's parts": "##var,id,kind,faction,aggressive,skills,stats,,,\n"
    "##var,,,,,,max_hp,attack_interval,crit_chance,Rage\n" + each_line("\n".join(ROWS), ","),
    **{
        f"luban's {first} and ##+": f"{first},id,kind,faction,aggressive,skills,stats,,,\n"
        "##+,,,,,,max_hp,attack_interval,crit_chance,Rage\n" + each_line("\n".join(ROWS), ",")
        for first in ("##", "##var")
    },
    **{
        f"a comment in a luban group, {where}": (
            f"##var,id,kind,faction,aggressive,skills,stats,{above},,,\n"
            f"##var,,,,,,max_hp,{below},attack_interval,crit_chance,Rage\n"
            + each_line("\n".join(ROWS).replace("1200", "1200,a lot"), ",")
        )
        for where, above, below in (("above", "#why", ""), ("below", "", "#why"))
    },
    **{
        f"a column of {name}": "\n".join([f"{HEADER},{name}", ROWS[0] + ",big", ROWS[1]])
        for name in ("Notes", "REMARKS", "备注")
    },
    **{
        f"a list as {items}": CSV.replace("bite|howl", items)
        for items in ('"bite, howl"', "bite;howl", '"[bite, howl]"', "bite、howl")
    },
    "a list in columns": CSV.replace("skills", "skills.1,skills[0]").replace(
        "bite|howl", "howl,bite"
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_in_any_form_gives_the_same_world(folder, clean, form):
    (folder / "units.csv").write_bytes(FORMS[form].encode())
    assert world(folder) == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
def test_a_table_in_any_encoding_gives_the_same_world(folder, clean, encoding):
    (folder / "units.tsv").write_bytes(CSV.replace(",", "\t").encode(encoding))
    assert world(folder) == clean


@pytest.mark.parametrize("name", ["Units.CSV", "units-forest.csv", "My game - units.csv"])
def test_file_names_and_the_files_that_lie_beside_them(folder, clean, name):
    (folder / name).write_text(CSV, encoding="utf-8")
    for stray in ("~$units.xlsx", ".~lock.units.csv#", "._units.csv", "#notes.csv", "notes.txt"):
        (folder / stray).write_bytes(b"\xff\x00 noise")
    assert world(folder) == clean


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        (
            "buffs",
            'id,shield\nb,"1,200"',
            ":2: shield: '1,200' is ambiguous: it could be 1200 or 1.2",
        ),
        ("buffs", "id;duration\nb;1.125", "'1.125' is ambiguous"),
        ("buffs", "id\tshield\nb\t25.000", "'25.000' is ambiguous"),
        ("units", "id,stats.max_hp,stats.Max HP\nu,1,2", "column B has this header too"),
        ("skills", 'id,cost\ns,"10,20"', "write a decimal point, or | between levels"),
        ("skills", "id;range;effects.0.heal\ns;1,5;max(0,5, 1)", "comma between digits"),
        ("skills", 'id,effects.0.heal\ns,"1,200 + 1"', "write it without a comma"),
        ("skills", "id,cost.0,cost.1,cost.2\ns,1,,3", "a level is left empty"),
        ("buffs", "id,duration\nb,35%", "'35%' is a percentage, but this is not one"),
        ("buffs", "id,duration\nb,1,5", ":2: '5' is in column C, with no header"),
        ("buffs", "id,duration\nb,soon", ":2: buffs.b.duration: should be a valid number"),
        ("buffs", "id,shield\nb,5\N{SUPERSCRIPT TWO}", "should be a valid integer"),
        ("buffs", "id,shield\nb,1.5", "should be a valid integer"),
        ("buffs", "id,hidden\nb,maybe", "should be a valid boolean"),
        ("buffs", "id,duration\nb,#REF!", "the spreadsheet's error #REF!"),
        ("buffs", "id,duration\n#N/A,1", "the spreadsheet's error #N/A"),
        ("buffs", "id,duration\n,1", ":2: this row has no id"),
        ("buffs", "id\nb\n\nb", ":4: 'b' is defined twice; the first is at w/buffs.csv:2"),
        ("skills", "id\nbite", "'skills.bite' is defined twice; the first is at w/base.yaml:3"),
        (
            "buffs",
            "id,duraton\nb,",
            ":1: the column 'duraton': unknown key 'duraton'; did you mean",
        ),
        ("buffs", "id,period,Period\nb,1,2", "column B has this header too"),
        ("buffs", "id,effects.heal\nb,1", "number the items"),
        ("buffs", "id,tags,tags.0\nb,x,y", "tags.0 is also given by another cell"),
        ("buffs", "name,duration\nb,1", "no header row with the column 'id'"),
        ("buffs", "", "no header row"),
        ("buffs", "##column#var,##type\nid,string,b", ":1: Luban's ##column layout cannot be read"),
        ("buffs", 'id,duration\n"b,1\nc,2\n', ":2: cannot read this row; is a quote left open"),
        ("buffs", "id,aura\nb,{radius: ", ":2: not valid YAML"),
        ("bufs", "id\nb", "unknown section 'bufs'; did you mean 'buffs'?"),
        ("rules", "id,value\nhate.cpa,5", "did you mean 'cap'?"),
        ("spawns", "unit,at\nwolf,1 2", ":2: spawns.0.unit: unknown unit 'wolf'"),
    ],
)
def test_what_cannot_be_read_for_sure_is_an_error(folder, name, text, error):
    (folder / f"{name}.csv").write_text(text)
    assert error in error_of(folder)


def test_skills_spawns_and_rules_as_tables(folder, tmp_path):
    (folder / "units.csv").write_text(CSV, encoding="utf-8")
    (folder / "skills.csv").write_text(
        "id;cost;cooldown;effects.0.damage;effects.0.school;effects.1.drop_hate;effects.2.heal\n"
        "zap;10|20;2,5;50 + 0,5 * caster.attack;Magic;FALSE;max(1, 2)\n"
    )
    (folder / "rules.csv").write_text("id,value\nhate.switch_percent,130%\nformat,1\nhate.cap,\n")
    (folder / "zones.csv").write_text('ID,ENTRIES.GATE\nfield,"0, 1"\ncave,\n')
    (folder / "spawns.csv").write_text("zone,id,unit,at.x,at.y,STATS.RAGE\ncave,one,0101,-3,4,9\n")
    loaded = world(folder)
    zap, (spawn,) = loaded.skills["zap"], load(folder).content.zones["cave"].spawns
    assert (zap.cost, zap.cooldown, loaded.rules.hate.switch_percent) == ([10, 20], 2.5, 130)
    assert [(e.damage or e.heal, e.school) for e in zap.effects] == [
        ("50 + 0.5 * caster.attack", "magic"),
        ("max(1, 2)", "physical"),
    ]
    assert loaded.zones["field"].entries == {"gate": (0, 1)}
    assert (spawn.name, spawn.at, spawn.type.sheet.stats["Rage"]) == ("one", (-3, 4), 9)


def workbook(path, change=lambda sheet: None, title="units"):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = title
    sheet.append(["Monsters"])
    sheet.append(HEADER.split(","))
    sheet.append(["灰狼", "monster", "野兽", True, "bite, howl", 1200.0, 1.5, 0.35, "2"])
    sheet.append([101, "npc", "men"])
    sheet["H3"].number_format, sheet["A4"].number_format = "0%", "0000"
    book.create_sheet("#notes").append(["anything"])
    book.create_sheet("Sheet3")
    change(sheet)
    book.save(path)


def rewrite(path, old, new):
    """openpyxl cannot write a formula's stored value, so put it in as Excel does."""
    with (
        zipfile.ZipFile(io.BytesIO(path.read_bytes())) as before,
        zipfile.ZipFile(path, "w") as after,
    ):
        parts = {name: before.read(name) for name in before.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            after.writestr(name, part.replace(old, new))


@pytest.mark.parametrize(("file", "title"), [("game", " Units "), ("units", "Sheet1")])
def test_a_workbook_is_read_as_it_is_shown(folder, clean, file, title):
    workbook(folder / f"{file}.xlsx", title=title)
    assert world(folder) == clean


def test_a_formula_cell_gives_its_stored_value_or_an_error(folder, clean):
    path = folder / "game.xlsx"
    workbook(path, lambda sheet: sheet.cell(3, 6, "=600*2"))
    assert "w/game.xlsx:units!F3: stats.max_hp: this formula has no stored value" in error_of(
        folder
    )
    with zipfile.ZipFile(path) as archive:
        empty = b"<v />" if b"<v />" in archive.read("xl/worksheets/sheet1.xml") else b"<v></v>"
    rewrite(path, b"600*2</f>" + empty, b"600*2</f><v>1200</v>")
    assert world(folder) == clean


def test_a_wrong_stated_size_cuts_nothing_off(folder, clean):
    workbook(folder / "game.xlsx")
    rewrite(folder / "game.xlsx", b'ref="A1:I4"', b'ref="A1:B2"')
    assert world(folder) == clean


def test_a_merged_cell_holds_for_each_of_its_rows(folder):
    workbook(folder / "game.xlsx", lambda sheet: sheet.merge_cells("F3:F4"))
    assert world(folder).units["0101"].stats == {"max_hp": 1200}


@pytest.mark.parametrize(
    ("cell", "value", "shown_as", "error"),
    [
        (
            "G3",
            datetime.date(2026, 1, 5),
            "d.m",
            "units!G3: stats.attack_interval: the spreadsheet has made",
        ),
        (
            "F3",
            0.5,
            "0%",
            "units!F3: stats.max_hp: the cell shows 50%, but this is not a percentage",
        ),
        (
            "F3",
            "#DIV/0!",
            "General",
            "units!F3: stats.max_hp: the cell holds the spreadsheet's error",
        ),
        ("C4", "man", "General", "units!C4: units.0101.faction: unknown faction 'man'; did you"),
        ("B3", None, "General", "units!A3: units.灰狼: needs the key 'kind'"),
    ],
)
def test_a_workbooks_problems_name_the_sheet_and_the_cell(folder, cell, value, shown_as, error):
    def change(sheet):
        sheet[cell], sheet[cell].number_format = value, shown_as

    workbook(folder / "game.xlsx", change)
    assert f"w/game.xlsx:{error}" in error_of(folder)


def test_files_that_are_not_what_they_say_or_are_too_large(folder, monkeypatch):
    workbook(folder / "units.csv")
    workbook(folder / "big.xlsx")
    (folder / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    (folder / "broken.xlsx").write_text(CSV, encoding="utf-8")
    monkeypatch.setattr("aggro.content.tables.xlsx_reader.MAX_UNPACKED_BYTES", 1000)
    causes = [
        "unpacks to over the limit",
        "cannot be read as a workbook",
        "save it as .xlsx",
        "name it .xlsx",
    ]
    lines = error_of(folder).splitlines()
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))


AWKWARD = r"""
rules: {hate: {preset: trinity, switch_percent: 112.5}, linger_seconds: 1.125}
factions: {"=1+1": {hostile: ["#1", "a, b", "0101"]},
  "#1": , "a, b": , 0101: , "[x]": , '"q"': , "TRUE": }
stats: {Rage: {grants: {max_hp: 1.200}}, rage: , "two words": }
buffs: {"@b": {tags: ["-x", "y|z"], immune: []}}
skills:
  "a.b": {cost: [1, 2], effects: [{damage: "max(1,5)"}, {heal: [1, "2 + 2"]}, {dispel: "y|z"}]}
  "1e3": {range: 0.30000000000000004, stages: [{set: {b: 1, a: board.b}, repeat: forever}]}
units:
  "+u": {kind: npc, faction: "=1+1", stats: {Rage: 1, rage: 2, "two words": 3},
    skill_levels: {a.b: 2}, skills: [a.b, "1e3"]}
trees: {t: {sequence: [wait: 1], while: 1 < 2}}
zones:
  z: {entries: {b: [1, 2], A: [3, 4]},
    spawns: [{unit: "+u", at: [0.1, -2], skills: [], name: "007"}]}
  a:
spawns: [{unit: "+u", at: [5.50, 5], zone: z, name: 1.10, hate: {}, aggressive: false}]
"""


def with_spawns_listed(path):
    """A workbook has all spawns in one table, wherever they were written."""
    dumped = world(path).model_dump(exclude_unset=True, warnings=False)
    spawns = [
        {"zone": id_, **s} for id_, zone in dumped["zones"].items() for s in zone.pop("spawns", ())
    ]
    content = load(path).content
    order = [
        list(content.units),
        [(id_, list(zone.entries)) for id_, zone in content.zones.items()],
    ]
    spawns = sorted(spawns + dumped.get("spawns", []), key=lambda spawn: spawn.get("zone", ""))
    return dumped | {"format": 1, "spawns": spawns}, order


@pytest.mark.parametrize("source", ["demo", "awkward"])
def test_an_exported_workbook_loads_back_to_the_same_world(tmp_path, source):
    (tmp_path / "awkward.yaml").write_text(AWKWARD)
    path, out = DEMO_WORLD if source == "demo" else tmp_path / "awkward.yaml", tmp_path / "out.xlsx"
    assert main(["export", str(path), str(out)]) == 0
    assert with_spawns_listed(out) == with_spawns_listed(path)
    cells = [cell for sheet in openpyxl.load_workbook(out) for row in sheet.rows for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert (source == "awkward") == any(cell.value == "=1+1" for cell in cells)
    assert main(["export", str(path), str(out)]) == 2
