"""Parses the command line, runs a subcommand and turns its errors into an exit status."""

import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

import click

from aggro.cli.common import BAD_INPUT, INTERRUPTED, LOG_FORMAT, UsageError, note
from aggro.cli.options import Group
from aggro.content.source.problems import ContentError
from net.errors import StartError

_BROKEN_PIPE = 141
# Where each command is, in aggro.cli.commands. Importing only the one that is run halves the time
# to start.
COMMANDS = {
    "demo": "demo:demo",
    "serve": "serve:serve",
    "sim": "sim:sim",
    "bots": "bots:bots",
    "admin": "admin:admin",
    "replay": "replay:replay",
    "token": "token:token",
    "init": "authoring:init",
    "check": "authoring:check",
    "export": "authoring:export",
    "schema": "authoring:schema",
    "gateway": "cluster:gateway",
    "worker": "cluster:worker",
    "import": "import_store:import_store",
}


class _LazyGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return find_command(cmd_name) if cmd_name in COMMANDS else None


def find_command(name: str) -> click.Command:
    module, attribute = COMMANDS[name].split(":")
    found: click.Command = getattr(
        importlib.import_module(f"aggro.cli.commands.{module}"), attribute
    )
    return found


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="aggro", message="aggro %(version)s")
def _aggro() -> None:
    """An authoritative combat server. Try: aggro demo"""


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes under every locale, whatever script the names are in.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format=LOG_FORMAT)
    logging.getLogger("aggro").setLevel(logging.INFO)
    try:
        # Not Click's own main(), which has other statuses for Ctrl-C and a closed pipe.
        with _aggro.make_context("aggro", list(sys.argv[1:] if argv is None else argv)) as context:
            status: int = _aggro.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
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
