"""Encodings, workbooks from other programs, and folders made of links."""

import asyncio
import zipfile

import pytest

from aggro.cli.main import main
from aggro.content.loader import load
from aggro.content.source import folder as folders
from aggro.content.source.encoding import read_text
from tests.aggro.content.test_tables import (  # noqa: F401
    clean,
    error_of,
    folder,
    rewrite,
    workbook,
    world,
)

# ruff: noqa: F811

NAMES = {
    "gb18030": ["狼", "灰狼", "饕餮"],
    "cp949": ["늑대", "곰"],
    "big5": ["灰狼", "哥布林戰士"],
    "shift_jis": ["おおかみ", "狼"],
    "windows-1252": ["épée", "é", "Größe"],
    "cp1251": ["волк"],
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("legacy", NAMES)
def test_even_the_shortest_table_is_read_as_it_was_written(tmp_path, legacy):
    path, problems = tmp_path / "buffs.csv", []
    for name in NAMES[legacy]:
        for text in (f"id\n{name}\n", f"id,duration\r\n{name},1\r\n{name}2,3\r\n"):
            for saved_as in (legacy, *UNICODE):
                path.write_bytes(text.encode(saved_as))
                assert read_text(path, problems, legacy) == text
                assert saved_as == legacy or read_text(path, problems) == text
    assert problems == []


@pytest.mark.parametrize("legacy", NAMES)
def test_no_legacy_encoding_is_read_without_a_word(folder, capsys, legacy):
    name = NAMES[legacy][0]
    (folder / "buffs.csv").write_bytes(f"id\n{name}\n".encode(legacy))
    main(["check", str(folder)])
    assert "--encoding" in capsys.readouterr().err
    assert main(["check", str(folder), "--encoding", legacy]) == 0
    assert "--encoding" not in capsys.readouterr().err
    assert list(load(folder, encoding=legacy).document.root["buffs"]) == [name]


@pytest.mark.parametrize("name", ["klingon", "hex", "utf-16"])
def test_an_encoding_that_is_none_is_refused(folder, capsys, name):
    assert main(["check", str(folder), "--encoding", name]) == 2
    assert "is not a legacy encoding" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["b", "bb"])
def test_a_stray_zero_byte_is_shown_and_not_taken_for_utf_16(folder, name):
    (folder / "buffs.csv").write_bytes(f"id,duration\n{name}\0,1\n".encode())
    assert "b\\x00" in error_of(folder)


def with_formula(path, stored):
    workbook(path, lambda sheet: sheet.cell(3, 6, "=600*2"))
    with zipfile.ZipFile(path) as archive:
        empty = b"<v />" if b"<v />" in archive.read("xl/worksheets/sheet1.xml") else b"<v></v>"
    rewrite(path, b"600*2</f>" + empty, b"600*2</f><v>%b</v>" % stored)


def test_the_zero_that_stands_for_a_formula_never_calculated_is_refused(folder):
    with_formula(folder / "game.xlsx", b"0")
    assert "units!F3: stats.max_hp: this formula has no stored value" in error_of(folder)
    rewrite(folder / "game.xlsx", b'fullCalcOnLoad="1"', b"")
    rewrite(folder / "game.xlsx", b"stats.max_hp", b"stats.armor")
    assert world(folder).units["灰狼"].stats["armor"] == 0


def test_a_number_that_is_shown_whole_is_whole(folder, clean):
    with_formula(folder / "game.xlsx", b"1200.0000000000002")
    assert world(folder) == clean
    (folder / "buffs.csv").write_text(f"id,max_stacks\nb,{1.1 * 50}\n")
    assert world(folder).buffs["b"].max_stacks == 55


USUAL, STRICT = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
EDITS = {
    "strict": [
        (USUAL + b"spreadsheetml/2006/main", STRICT + b"spreadsheetml/main"),
        (USUAL + b"officeDocument/2006/relationships", STRICT + b"officeDocument/relationships"),
        (b"<workbook ", b'<workbook conformance="strict" '),
    ],
    "a carriage return": [(b">monster<", b">monster_x000D_<"), (b">men<", b">men_x000D_\n<")],
    "an empty fill": [(b"</fills>", b"<fill/></fills>")],
    "an odd font": [(b'<family val="2"', b'<family val="34"')],
}


@pytest.mark.parametrize("form", EDITS)
def test_a_workbook_from_another_program_gives_the_same_world(folder, clean, form):
    workbook(folder / "game.xlsx")
    for old, new in EDITS[form]:
        rewrite(folder / "game.xlsx", old, new)
    assert world(folder) == clean


@pytest.mark.parametrize(("state", "warnings"), [("veryHidden", 0), ("hidden", 1)])
def test_a_hidden_sheet_counts_only_if_it_is_named_for_a_section(folder, clean, state, warnings):
    def hide(sheet, title="_addin_cache"):
        extra = sheet.parent.create_sheet(title)
        extra.append(["id"])
        extra.append(["b"])
        extra.sheet_state = state

    workbook(folder / "units.xlsx", hide, title="Sheet1")
    assert world(folder) == clean
    assert sum("hidden sheet" in str(each) for each in load(folder).warnings) == warnings
    workbook(folder / "units.xlsx", lambda sheet: hide(sheet, "buffs"))
    assert list(world(folder).buffs) == ["b"]


def test_a_linked_folder_is_read_once_and_a_broken_link_is_told(folder, clean, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    workbook(shared / "game.xlsx")
    for name, target in {"a": shared, "b": shared, "up": tmp_path, "gone": "nowhere"}.items():
        (folder / name).symlink_to(target)
    (shared / "back").symlink_to(tmp_path / "w")
    assert world(folder) == clean
    assert "w/gone: warning: this link leads nowhere" in map(str, load(folder).warnings)


def version(parent, name):
    (parent / name).mkdir(parents=True)
    (parent / name / "world.yaml").write_text(f"buffs: {{{name[-1]}: }}")


def relink(link, target):
    link.with_name(".next").symlink_to(target)
    link.with_name(".next").replace(link)


@pytest.mark.parametrize("watched", ["w", "w/world.yaml"])
@pytest.mark.parametrize("way", ["rename", "link", "kubernetes"])
async def test_a_folder_that_is_swapped_is_noticed_each_time(tmp_path, monkeypatch, way, watched):
    monkeypatch.setattr(folders, "POLL_SECONDS", 0.01)
    root, loads = tmp_path / "w", asyncio.Queue()

    def swap(name):
        version(root if way == "kubernetes" else tmp_path, name)
        if way == "kubernetes":
            relink(root / "..data", name)
            if not (root / "world.yaml").exists():
                (root / "world.yaml").symlink_to("..data/world.yaml")
        elif way == "link":
            relink(root, name)
        else:
            if root.exists():
                root.rename(tmp_path / f"before{name}")
            (tmp_path / name).rename(root)

    async def watch():
        async for _ in folders.changes(take_stamp, stopping):
            loads.put_nowait(list(load(tmp_path / watched).document.root["buffs"]))

    def take_stamp():
        found = folders.stamp(tmp_path / watched)
        loop.call_soon_threadsafe(started.set)
        return found

    loop, started, stopping = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()
    swap("..a")
    watching = asyncio.create_task(watch())
    await started.wait()
    for name in "bc":
        swap(f"..{name}")
        assert await asyncio.wait_for(loads.get(), 30) == [name]
    (root / "notes.txt").write_text("not content")
    await asyncio.sleep(0.1)
    stopping.set()
    await watching
    assert loads.empty()
