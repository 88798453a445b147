"""The commands for writing content: `aggro init`, `check`, `export` and `schema`."""

from pathlib import Path

import orjson

from aggro.cli.common import SUCCESS, UsageError, note, warn
from aggro.cli.options import (
    Args,
    argument,
    at_most_one,
    command,
    encoding_option,
    extend_option,
    one_of,
    option,
)
from aggro.codegen.csharp import csharp_text
from aggro.codegen.reference import FORMATS, json_schema, markdown
from aggro.codegen.typescript import schema_text, typescript_text
from aggro.content.compile.extensions import load_extensions
from aggro.content.loader import load, read_into
from aggro.content.maps.importing import name_maps_again
from aggro.content.source.document import Document, Mapping
from aggro.sim.scenario import holds_scenario, load_scenario
from combat.definitions import Content
from net.process.system import shell_line
from protocol.errors import unknown

_STARTER = Path(__file__).parents[2] / "starter"
_CONTENT = argument("content", Path, help="a file or a folder")


@command("init", "write a starter world, scenario and bot", argument("folder", Path, metavar="DIR"))
def init(args: Args) -> int:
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
        f"  cd {shell_line([str(folder)])}\n"
        f"  aggro sim fight.yaml\n"
        f"  aggro sim hunt.yaml --runs 200 --report report.html\n"
        f"  aggro serve . --guests --watch\n"
        f"  aggro bots bot.py    # in another terminal"
    )
    return SUCCESS


@command(
    "check",
    "report every problem in content or a scenario",
    _CONTENT,
    extend_option(),
    encoding_option(),
    option("--image", "FILE.png", Path, help="draw a zone, with its walls, doors and spawns"),
    option("--zone", "ZONE", help="for --image; default: the first that has terrain"),
)
def check(args: Args) -> int:
    path, extensions = args.content, load_extensions(args.extend)
    if holds_scenario(path, args.encoding):
        scenario = load_scenario(path, extensions, encoding=args.encoding)
        content, warnings = scenario.content, scenario.document.warnings()
    else:
        content, warnings, _ = load(path, extensions, args.encoding)
    warn(warnings)
    counts = {
        "units": len(content.units),
        "skills": len(content.skills),
        "buffs": len({id_ for id_, _ in content.buffs}),
        "zones": len(content.zones),
        "spawns": sum(len(zone.spawns) for zone in content.zones.values()),
    }
    print(f"{path}: ok ({', '.join(f'{what}: {n}' for what, n in counts.items())})")
    if args.image is not None:
        _draw(content, args.zone, args.image)
    elif args.zone is not None:
        raise UsageError("--zone is only for --image")
    return SUCCESS


def _draw(content: Content, zone: str | None, image: Path) -> None:
    # Only now, since Pillow is slow to import.
    from aggro.content.maps.picture import cut_off_spawns, draw_zone

    if image.suffix.lower() != ".png":
        raise UsageError(f"{image} should end in .png")
    if zone is not None and zone not in content.zones:
        raise UsageError(unknown("zone", zone, content.zones))
    plans = sorted(content.zones.values(), key=lambda plan: plan.terrain is None)
    plan = plans[0] if zone is None else content.zones[zone]
    try:
        draw_zone(plan).save(image)
    except OSError as error:
        raise UsageError(f"cannot write {image}: {error.strerror}") from None
    print(f"drew {plan.id} in {image}")
    for spawn in cut_off_spawns(plan):
        x, y = spawn.at
        note(f"{spawn.name or spawn.type.id} at [{x:g}, {y:g}] is cut off from the entries")


@command(
    "export",
    "write content as a workbook",
    _CONTENT,
    argument("workbook", Path, metavar="FILE.xlsx"),
    extend_option(),
    encoding_option(),
    option("--force", help="replace the file if it exists"),
)
def export(args: Args) -> int:
    # Only now, since openpyxl takes a tenth of a second to import.
    from aggro.content.tables.export import export_workbook

    workbook: Path = args.workbook
    if workbook.suffix.lower() != ".xlsx":
        raise UsageError(f"{workbook} should end in .xlsx")
    if workbook.exists() and not args.force:
        raise UsageError(f"{workbook} exists; give --force to replace it")
    _, warnings, document = load(args.content, load_extensions(args.extend), args.encoding)
    warn(warnings)
    written = Document(str(args.content), Mapping(), args.encoding)
    read_into(written, args.content)
    name_maps_again(document, written, workbook.parent)
    try:
        export_workbook(document.root, workbook)
    except OSError as error:
        raise UsageError(f"cannot write {workbook}: {error.strerror}") from None
    print(f"wrote {workbook}")
    if args.content.resolve() in workbook.resolve().parents:
        note(f"{args.content} now defines everything twice: remove the old files, or move this one")
    return SUCCESS


@command(
    "schema",
    "print JSON Schema, for editors and clients",
    argument("format", one_of(FORMATS), default="content", metavar=f"[{'|'.join(FORMATS)}]"),
    option("--markdown", help="print the reference page instead"),
    option("--protocol", help="print the game protocol's schema instead"),
    option("--typescript", help="print the game protocol's TypeScript declarations instead"),
    option("--csharp", help="print the game protocol's C# classes instead"),
)
def schema(args: Args) -> int:
    writers = {
        "markdown": markdown,
        "protocol": schema_text,
        "typescript": typescript_text,
        "csharp": csharp_text,
    }
    at_most_one(args, *writers)
    chosen = [write for switch, write in writers.items() if getattr(args, switch)]
    print(chosen[0]() if chosen else _schema_text(args.format).decode(), end="")
    return SUCCESS


def _schema_text(name: str) -> bytes:
    return orjson.dumps(json_schema(name), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
