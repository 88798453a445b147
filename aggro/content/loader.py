"""Loads content from one file, or from a folder of them merged."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from actors.runtime.collector import collector_paused as collector_paused
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.world import Compiler
from aggro.content.maps.importing import import_maps
from aggro.content.schema.shapes import KEYED_BY
from aggro.content.schema.validation import validate
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Document, Mapping, Sequence
from aggro.content.source.folder import OTHER_SPREADSHEETS, TEXT_TABLES, WORKBOOKS, content_files
from aggro.content.source.problems import Place, Problem, error_at
from aggro.content.source.yaml_reader import read_yaml
from aggro.content.tables.csv_reader import read_csv
from aggro.content.tables.header import LooseKey
from aggro.content.tables.records import SECTIONS, Table, key_column, section_named
from aggro.content.tables.sheet import Sheet
from combat.definitions import Content
from combat.stats import DEFAULT_STATS
from protocol.errors import quote, unknown


class Loaded(NamedTuple):
    content: Content
    warnings: list[Problem]
    document: Document


def load(path: Path, extensions: Extensions | None = None, encoding: str | None = None) -> Loaded:
    return load_into(Document(str(path), Mapping(), encoding), path, extensions)


def load_into(document: Document, path: Path, extensions: Extensions | None) -> Loaded:
    with collector_paused():
        read_into(document, path)
        import_maps(document)
        compiler = Compiler(document, validate(document, ContentFile), extensions or Extensions())
        return Loaded(compiler.finish(), document.warnings(), document)


def is_scenario(root: Mapping) -> bool:
    return "scene" in root or "steps" in root


def read_into(document: Document, path: Path) -> None:
    """Add a file's or a folder's sections to the document, and their problems to its own."""
    files = [path]
    if path.is_dir():
        files = content_files(path, document.problems)
        if not files:
            raise error_at(Place(str(path)), "this folder has no .yaml, .csv, .tsv or .xlsx files")
    for file in files:
        with document.noting_unread():
            for sections in _read_file(document, file):
                if file == path or not is_scenario(sections):
                    merge(document, sections)
    _correct_case(document.root)


def _read_file(document: Document, path: Path) -> Iterator[Mapping]:
    suffix = path.suffix.lower()
    if suffix in OTHER_SPREADSHEETS:
        raise error_at(Place(str(path)), f"{suffix} files cannot be read; save it as .xlsx")
    if suffix in TEXT_TABLES:
        section = _section(path.stem, Place(str(path)))
        sheet = read_csv(path, key_column(section), document.problems, document.encoding)
        yield Table(sheet, section, document.problems).sections()
    elif suffix in WORKBOOKS:
        # Only now, since openpyxl takes a tenth of a second to import.
        from aggro.content.tables.xlsx_reader import read_xlsx

        sheets = [sheet for sheet in read_xlsx(path) if _holds_content(sheet, document)]
        for sheet in sheets:
            with document.noting_unread():
                section = _sheet_section(sheet, path.stem if len(sheets) == 1 else "")
                yield Table(sheet, section, document.problems).sections()
    else:
        yield read_yaml(path, document.problems, document.encoding)


def _holds_content(sheet: Sheet, document: Document) -> bool:
    """A sheet that nobody sees counts only if it is named for a section."""
    if sheet.visibility == "visible" or section_named(sheet.name or ""):
        return bool(sheet.rows)
    if sheet.visibility == "hidden" and sheet.rows:
        message = "this hidden sheet is named for no section, so it is left out"
        document.problems.append(Problem(sheet.place(), message, warning=True))
    return False


def _sheet_section(sheet: Sheet, file_name: str) -> str:
    name = sheet.name or ""
    return section_named(name) or section_named(file_name) or _section(name, sheet.place())


def _section(name: str, place: Place) -> str:
    section = section_named(name)
    if section is None:
        advice = "name a table for its section, or begin its name with # to leave it out"
        raise error_at(place, f"{advice}: {unknown('section', name, SECTIONS)}")
    return section


def merge(document: Document, sections: Mapping, *, override_rules: bool = False) -> None:
    """An id that is there already is an error, and so is a rule, unless it may be overridden."""

    def combine(old: Mapping, new: Mapping, route: tuple[str, ...]) -> None:
        for key, value in new.items():
            here, place, existing = (*route, key), new.places[key], old.get(key)
            opens = not route or here in (("rules", "hate"), ("rules", "revive"))
            if opens and isinstance(value, Mapping) and isinstance(existing, Mapping | None):
                if existing is None:
                    old.put(key, Mapping(), place)
                combine(old[key], value, here)
            elif (
                here == ("spawns",)
                and isinstance(existing, Sequence)
                and isinstance(value, Sequence)
            ):
                existing += value
                existing.places += value.places
            elif key not in old or (opens and existing is None):
                old.put(key, value, place)
            elif (opens and value is None) or (here == ("format",) and str(value) == str(existing)):
                continue
            elif override_rules and route[:1] == ("rules",):
                old.put(key, value, place)
            else:
                message = f"{quote('.'.join(here))} is defined twice; the first is at "
                document.problems.append(Problem(place, message + str(old.places[key])))

    combine(document.root, sections, ())


def _correct_case(root: Mapping) -> None:
    """A header such as `Stats.Max HP` names a stat whose true spelling is known only now."""

    def loose(name: str) -> str:
        return "_".join(name.casefold().replace("-", " ").split())

    def section(name: str) -> Mapping:
        found = root.get(name)
        return found if isinstance(found, Mapping) else Mapping()

    known = {"stats": {*DEFAULT_STATS, *section("stats")}, "skills": set(section("skills"))}
    spelling = {kind: {loose(id_): id_ for id_ in sorted(ids)} for kind, ids in known.items()}
    spawns = root["spawns"] if isinstance(root.get("spawns"), Sequence) else []
    for record in (*section("units").values(), *section("stats").values(), *spawns):
        for key, kind in KEYED_BY.items():
            values = record.get(key) if isinstance(record, Mapping) else None
            for written in list(values) if isinstance(values, Mapping) else ():
                if isinstance(written, LooseKey) and values is not None:
                    id_ = str(written)
                    id_ = id_ if id_ in known[kind] else spelling[kind].get(loose(id_), id_)
                    values.put(id_, values.pop(written), values.places.pop(written))
