"""`aggro check`."""

import argparse
from pathlib import Path

from aggro.cli.common import SUCCESS, Subcommands, add_extend_option
from aggro.content.loader import load_content
from aggro.extensions import load_extensions


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("check", help="validate content")
    parser.add_argument("content", type=Path, metavar="CONTENT", help="a YAML file or a folder")
    add_extend_option(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    content = load_content(args.content, load_extensions(args.extend))
    counts = {
        "units": len(content.units),
        "skills": len(content.skills),
        "buffs": len({id_ for id_, _ in content.buffs}),
        "zones": len(content.zones),
        "spawns": sum(len(zone.spawns) for zone in content.zones.values()),
    }
    print(f"{args.content}: ok ({', '.join(f'{what}: {n}' for what, n in counts.items())})")
    return SUCCESS
