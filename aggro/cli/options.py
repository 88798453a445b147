"""How commands and their flags are declared, on top of Click.

A command is a function that takes its parsed flags as `Args` and returns the exit status.
`option` declares a flag, `setting` one that the environment can also give, and `argument` a
positional value. A `type` is any function that parses text and raises ValueError.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

import click
from click.core import ParameterSource

from aggro.cli.common import UsageError
from aggro.cli.spelling import spell_out
from aggro.content.source.encoding import legacy_encoding

Args: TypeAlias = SimpleNamespace
Parse: TypeAlias = Callable[[str], object]

_TRUTHS = {"1": True, "true": True, "yes": True, "on": True}
_TRUTHS |= {"0": False, "false": False, "no": False, "off": False}


class _Parsed(click.ParamType[Any]):
    name = "text"

    def __init__(self, parse: Parse) -> None:
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            source = ctx and param and ctx.get_parameter_source(param.name)
            if param and source is ParameterSource.ENVIRONMENT:
                raise UsageError(f"{param.envvar}: {error}") from None
            self.fail(str(error), param, ctx)

    def split_envvar_value(self, rv: str) -> Sequence[str]:
        return comma_list(rv)


class _Switch(_Parsed, click.types.BoolParamType):
    """A flag with no value. Click takes it for one because it is a BoolParamType."""


class _Option(click.Option):
    section = "Options"


class Command(click.Command):
    """Takes abbreviated flags and negative numbers, and lists its flags in sections."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, spell_out(ctx, args))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (row := param.get_help_record(ctx)):
                sections.setdefault(getattr(param, "section", "Options"), []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


class Group(click.Group, Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        Command.format_options(self, ctx, formatter)
        self.format_commands(ctx, formatter)


def command(
    name: str, summary: str, *params: click.Parameter, epilog: str | None = None
) -> Callable[[Callable[[Args], int]], Command]:
    def declare(run: Callable[[Args], int]) -> Command:
        return Command(
            name,
            help=summary[0].upper() + summary[1:] + ".",
            short_help=summary,
            params=list(params),
            epilog=epilog,
            callback=lambda **values: run(Args(**values)),
        )

    return declare


def option(
    flag: str, metavar: str | None = None, type: Parse = str, *, dest: str = "", **more: Any
) -> click.Option:
    """With no `metavar` the flag is a switch. The rest is as for `click.Option`."""
    names = [flag, dest] if dest else [flag]
    if metavar is None:
        return _Option(names, is_flag=True, type=_Switch(_truth), **more)
    return _Option(names, metavar=metavar, type=_Parsed(type), **more)


def setting(flag: str, metavar: str | None = None, type: Parse = str, **more: Any) -> click.Option:
    """A flag such as --admin-port that can also be set as AGGRO_ADMIN_PORT. The flag wins."""
    variable = "AGGRO_" + flag.removeprefix("--").upper().replace("-", "_")
    return option(flag, metavar, type, envvar=variable, **more)


def argument(name: str, type: Parse = str, **more: Any) -> click.Argument:
    return click.Argument([name], type=_Parsed(type), **more)


def section(title: str, *options: click.Option) -> list[click.Option]:
    """Puts the options under a heading of their own in --help."""
    for each in options:
        assert isinstance(each, _Option)
        each.section = title
    return list(options)


def extend_option(declare: Callable[..., click.Option] = option) -> click.Option:
    meaning = "run a Python file that registers the game's own effects, nodes and hit modifiers"
    return declare("--extend", "FILE", Path, multiple=True, help=meaning)


def encoding_option() -> click.Option:
    meaning = "the encoding of content files that are not Unicode, such as cp949; default: gb18030"
    return setting("--encoding", "NAME", legacy_encoding, help=meaning)


def at_most_one(args: Args, *switches: str) -> None:
    given = [f"--{name}" for name in switches if getattr(args, name)]
    if len(given) > 1:
        raise UsageError(f"{given[1]} is not allowed with {given[0]}")


def one_of(choices: Iterable[str]) -> Parse:
    allowed = tuple(choices)

    def parse(text: str) -> str:
        if text not in allowed:
            raise ValueError(f"{text!r} is not one of {', '.join(allowed)}")
        return text

    return parse


def comma_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise ValueError(f"{text!r} is neither true nor false")
    return _TRUTHS[text.lower()]
