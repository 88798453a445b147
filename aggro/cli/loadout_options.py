"""The flags that choose a player's loadout, for `token` and `admin set-character`."""

import click
import orjson

from aggro.cli.common import whole_number
from aggro.cli.options import comma_list, option

_LEVEL = whole_number(1, 10_000)


def json_value(text: str) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise ValueError(f"{text!r} is not JSON: {error}") from None


def _levels(text: str) -> dict[str, int]:
    pairs = [each.rpartition("=") for each in comma_list(text)]
    if not all(skill for skill, _, _ in pairs):
        raise ValueError(f"{text!r} is not like fireball=3,mend=2")
    return {skill: _LEVEL(level) for skill, _, level in pairs}


def loadout_options() -> list[click.Option]:
    return [
        option("--level", "N", _LEVEL),
        option("--equipment", "ID,ID", comma_list),
        option("--skills", "ID,ID", comma_list),
        option("--skill-levels", "ID=N,ID=N", _levels),
        option("--label", "TEXT", help="the name that other players see"),
        option("--meta", "JSON", json_value, help="the game's own data"),
        option("--party", "PARTY"),
    ]
