"""Measures how long `aggro check` takes on many records, in each kind of file.

.venv/bin/python scripts/bench_load.py [RECORDS...]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import openpyxl
import yaml

Table = list[list[Any]]


def tables(records: int) -> dict[str, Table]:
    """A third each of skills, units and spawns, every one different."""
    each = range(records // 3)
    return {
        "factions": [["id"], ["beasts"]],
        "skills": [
            ["id", "cooldown", "effects.0.damage"],
            *([f"s{n}", n % 9 + 0.5, f"{n} + 0.5 * caster.attack"] for n in each),
        ],
        "units": [
            ["id", "kind", "faction", "skills.0", "stats.max_hp", "stats.attack"],
            *([f"u{n}", "monster", "beasts", f"s{n}", 100 + n, n % 50] for n in each),
        ],
        "spawns": [["unit", "at.0", "at.1"], *([f"u{n}", n % 300, n // 300] for n in each)],
    }


def write_csv(folder: Path, content: dict[str, Table]) -> None:
    for name, rows in content.items():
        (folder / f"{name}.csv").write_text("".join(",".join(map(str, r)) + "\n" for r in rows))


def write_xlsx(folder: Path, content: dict[str, Table]) -> None:
    book = openpyxl.Workbook()
    for name, rows in content.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "world.xlsx")


def write_yaml(folder: Path, content: dict[str, Table]) -> None:
    world = {
        "factions": {"beasts": None},
        "skills": {
            i: {"cooldown": c, "effects": [{"damage": d}]} for i, c, d in content["skills"][1:]
        },
        "units": {
            i: {"kind": k, "faction": f, "skills": [s], "stats": {"max_hp": hp, "attack": attack}}
            for i, k, f, s, hp, attack in content["units"][1:]
        },
        "spawns": [{"unit": unit, "at": at} for unit, *at in content["spawns"][1:]],
    }
    (folder / "world.yaml").write_text(yaml.dump(world, Dumper=yaml.CSafeDumper))


if __name__ == "__main__":
    for count in [int(each) for each in sys.argv[1:]] or [10_000, 100_000]:
        for kind, write in (("yaml", write_yaml), ("csv", write_csv), ("xlsx", write_xlsx)):
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), tables(count))
                started = time.monotonic()
                command = [sys.executable, "-m", "aggro", "check", folder]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                print(f"{count:7} records as {kind:4}: {time.monotonic() - started:.1f} s")
