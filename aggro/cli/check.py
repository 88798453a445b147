"""`aggro check`."""

import argparse
from pathlib import Path

from aggro.cli.common import SUCCESS, Subcommands
from aggro.content.loader import load_content


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("check", help="validate content")
    parser.add_argument("content", type=Path, metavar="CONTENT", help="a YAML file or a folder")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    content = load_content(args.content)
    counts = {
        "units": len(content.units),
        "skills": len(content.skills),
        "buffs": len(content.buffs),
        "zones": len(content.zones),
        "spawns": sum(len(zone.spawns) for zone in content.zones.values()),
    }
    print(f"{args.content}: ok ({', '.join(f'{what}: {n}' for what, n in counts.items())})")
    return SUCCESS
