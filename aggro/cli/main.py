"""Parses the command line, runs a subcommand and turns its errors into an exit status."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from aggro.cli import admin, authoring, bots, cluster, demo, importing, keys, replay, serve, sim
from aggro.cli.common import BAD_INPUT, INTERRUPTED, UsageError, note
from aggro.cli.environment import apply_environment
from aggro.cli.logs import TEXT_FORMAT
from aggro.content.problems import ContentError
from net.errors import StartError

_BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="aggro", description="An authoritative combat server. Try: aggro demo"
    )
    parser.add_argument("--version", action="version", version=f"aggro {version('aggro')}")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (demo, serve, keys, sim, bots, admin, replay, authoring, cluster, importing):
        module.register(subcommands)
    args = parser.parse_args(argv)

    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes under every locale, whatever script the names are in.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format=TEXT_FORMAT)
    logging.getLogger("aggro").setLevel(logging.INFO)
    try:
        apply_environment(args)
        status: int = args.run(args)
        sys.stdout.flush()
    except ContentError as error:
        note(str(error))
        return BAD_INPUT
    except (UsageError, StartError) as error:
        note(f"aggro: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # As in `aggro sim … | head`. Python would otherwise complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    return status
