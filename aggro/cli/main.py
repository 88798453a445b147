"""Parses the command line, runs a subcommand and turns its errors into an exit status."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from aggro.cli.common import BAD_INPUT, INTERRUPTED, LOG_FORMAT, UsageError, note
from aggro.cli.environment import apply_environment
from aggro.content.source.problems import ContentError
from net.errors import StartError

_BROKEN_PIPE = 141
# The module of each command. Importing only the one that is run halves the time to start.
_MODULES = {
    **{command: command for command in ("demo", "serve", "sim", "bots", "admin", "replay")},
    "token": "keys",
    **dict.fromkeys(("init", "check", "export", "schema"), "authoring"),
    **dict.fromkeys(("gateway", "worker"), "cluster"),
    "import": "import_store",
}


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="aggro", description="An authoritative combat server. Try: aggro demo"
    )
    parser.add_argument("--version", action="version", version=f"aggro {version('aggro')}")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    wanted = [_MODULES[argv[0]]] if argv and argv[0] in _MODULES else _MODULES.values()
    for module in dict.fromkeys(wanted):
        importlib.import_module(f"aggro.cli.commands.{module}").register(subcommands)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes under every locale, whatever script the names are in.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format=LOG_FORMAT)
    logging.getLogger("aggro").setLevel(logging.INFO)
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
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
