"""The commands for writing content: `aggro init`, `check`, `export` and `schema`."""

import argparse
import shlex
from pathlib import Path

import orjson

from aggro.cli.common import SUCCESS, Subcommands, UsageError, add_extend_option, note, warn
from aggro.codegen.reference import FORMATS, json_schema, markdown
from aggro.codegen.typescript import schema_text, typescript_text
from aggro.content.compile.extensions import load_extensions
from aggro.content.loader import load
from aggro.sim.scenario import holds_scenario, load_scenario

_STARTER = Path(__file__).parents[2] / "starter"


def register(subcommands: Subcommands) -> None:
    init = subcommands.add_parser("init", help="write a starter world, scenario and bot")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)

    check = subcommands.add_parser("check", help="report every problem in content or a scenario")
    check.set_defaults(run=_check)

    export = subcommands.add_parser("export", help="write content as a workbook")
    export.set_defaults(run=_export)

    for parser in (check, export):
        parser.add_argument("content", type=Path, metavar="CONTENT", help="a file or a folder")
        add_extend_option(parser)
    export.add_argument("workbook", type=Path, metavar="FILE.xlsx")
    export.add_argument("--force", action="store_true", help="replace the file if it exists")

    schema = subcommands.add_parser("schema", help="print JSON Schema, for editors and clients")
    schema.add_argument("format", nargs="?", choices=list(FORMATS), default="content")
    instead = schema.add_mutually_exclusive_group()
    for flag, text, what in (
        ("--markdown", markdown, "the reference page"),
        ("--protocol", schema_text, "the game protocol's schema"),
        ("--typescript", typescript_text, "the game protocol's TypeScript declarations"),
    ):
        instead.add_argument(
            flag, dest="text", action="store_const", const=text, help=f"print {what} instead"
        )
    schema.set_defaults(run=_schema)


def _init(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    files = {
        name: (_STARTER / name).read_bytes()
        for name in ("world.yaml", "fight.yaml", "hunt.yaml", "bot.py")
    }
    files |= {f"{name}.schema.json": _schema_text(name) for name in FORMATS}
    if taken := [name for name in files if (folder / name).exists()]:
        raise UsageError(f"{folder} already has {', '.join(taken)}; nothing was written")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise UsageError(f"cannot write in {folder}: {error.strerror}") from None
    print(
        f"Wrote a starter world. Try:\n"
        f"  cd {shlex.quote(str(folder))}\n"
        f"  aggro sim fight.yaml\n"
        f"  aggro sim hunt.yaml --runs 200 --report report.html\n"
        f"  aggro serve . --guests --watch\n"
        f"  aggro bots bot.py    # in another terminal"
    )
    return SUCCESS


def _check(args: argparse.Namespace) -> int:
    path, extensions = args.content, load_extensions(args.extend)
    if holds_scenario(path):
        scenario = load_scenario(path, extensions)
        content, warnings = scenario.content, scenario.document.warnings()
    else:
        content, warnings, _ = load(path, extensions)
    warn(warnings)
    counts = {
        "units": len(content.units),
        "skills": len(content.skills),
        "buffs": len({id_ for id_, _ in content.buffs}),
        "zones": len(content.zones),
        "spawns": sum(len(zone.spawns) for zone in content.zones.values()),
    }
    print(f"{path}: ok ({', '.join(f'{what}: {n}' for what, n in counts.items())})")
    return SUCCESS


def _export(args: argparse.Namespace) -> int:
    # Only now, since openpyxl takes a tenth of a second to import.
    from aggro.content.tables.export import export_workbook

    workbook: Path = args.workbook
    if workbook.suffix.lower() != ".xlsx":
        raise UsageError(f"{workbook} should end in .xlsx")
    if workbook.exists() and not args.force:
        raise UsageError(f"{workbook} exists; give --force to replace it")
    _, warnings, document = load(args.content, load_extensions(args.extend))
    warn(warnings)
    try:
        export_workbook(document.root, workbook)
    except OSError as error:
        raise UsageError(f"cannot write {workbook}: {error.strerror}") from None
    print(f"wrote {workbook}")
    if args.content.resolve() in workbook.resolve().parents:
        note(f"{args.content} now defines everything twice: remove the old files, or move this one")
    return SUCCESS


def _schema(args: argparse.Namespace) -> int:
    print(args.text() if args.text else _schema_text(args.format).decode(), end="")
    return SUCCESS


def _schema_text(name: str) -> bytes:
    return orjson.dumps(json_schema(name), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
