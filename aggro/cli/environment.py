"""Lets a flag such as --admin-port be set as AGGRO_ADMIN_PORT. The command line wins."""

import argparse
import os
from collections.abc import Iterator

from aggro.cli.common import UsageError

_FLAGS = {"1": True, "true": True, "yes": True, "on": True}
_FLAGS |= {"0": False, "false": False, "no": False, "off": False}


def variable_of(action: argparse.Action) -> str:
    name = action.option_strings[-1].removeprefix("--") if action.option_strings else action.dest
    return "AGGRO_" + name.upper().replace("-", "_")


def settable(parser: argparse.ArgumentParser) -> Iterator[argparse.Action]:
    return (each for each in parser._actions if each.dest != "help" and not each.required)


def allow_environment(parser: argparse.ArgumentParser, *only: str) -> None:
    """Call it once the parser has its flags. With `only`, just for those destinations."""
    found = []
    for action in settable(parser):
        if os.environ.get(variable_of(action)) and (not only or action.dest in only):
            # So that a flag which was not given can be told from one given its default.
            action.default = None
            found.append(action)
    parser.set_defaults(from_environment=found)
    if not only:
        parser.epilog = "Each option can also be set in the environment: --port as AGGRO_PORT."


def apply_environment(args: argparse.Namespace) -> None:
    for action in vars(args).pop("from_environment", ()):
        if getattr(args, action.dest) is None:
            variable = variable_of(action)
            try:
                setattr(args, action.dest, _read(action, os.environ[variable]))
            except (argparse.ArgumentTypeError, ValueError) as error:
                raise UsageError(f"{variable}: {error}") from None


def _read(action: argparse.Action, text: str) -> object:
    if action.nargs == 0:
        if text.lower() not in _FLAGS:
            raise ValueError(f"{text!r} is neither true nor false")
        return _FLAGS[text.lower()]
    if action.choices is not None and text not in action.choices:
        raise ValueError(f"{text!r} is not one of {', '.join(action.choices)}")
    convert = action.type if callable(action.type) else str
    if isinstance(action, argparse._AppendAction):
        return [convert(part.strip()) for part in text.split(",") if part.strip()]
    return convert(text)
