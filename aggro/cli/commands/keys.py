"""The secrets that a server and its tools share, and `aggro token`."""

import argparse
import os
import secrets
import tempfile
from pathlib import Path

from aggro.cli.common import (
    DEFAULT_DATA,
    SUCCESS,
    Subcommands,
    UsageError,
    duration,
    whole_number,
)
from aggro.cli.environment import allow_environment
from net.auth.tokens import ALGORITHMS, MAX_LIFETIME_SECONDS, TokenKey
from net.errors import cause_of

TOKEN_SECRET_NAME = "token.secret"
ADMIN_TOKEN_NAME = "admin.token"
KEY_OPTIONS = ("data", "token_key", "token_algorithm", "token_audience", "token_issuer")

_MIN_ADMIN_TOKEN_CHARS = 16


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("token", help="sign a player's token, as a login service would")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--unit", help="default: the saved character's, or the world's first")
    parser.add_argument("--level", type=whole_number(1, 10_000), metavar="N")
    for option in ("--equipment", "--skills"):
        parser.add_argument(option, type=id_list, metavar="ID,ID")
    for option in ("--zone", "--instance", "--entry"):
        parser.add_argument(option)
    parser.add_argument(
        "--seconds", type=duration, default=600, metavar="N", help="how long it lasts; default: 600"
    )
    add_data_option(parser)
    add_key_options(parser)
    allow_environment(parser, *KEY_OPTIONS)
    parser.set_defaults(run=_run)


def id_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        default=DEFAULT_DATA,
        metavar="DIR",
        help=f"the server's own folder; default: {DEFAULT_DATA}",
    )


def add_key_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("players' tokens")
    group.add_argument(
        "--token-key",
        type=Path,
        metavar="FILE",
        help=f"a shared secret, or a public key in PEM; default: {TOKEN_SECRET_NAME} in --data",
    )
    group.add_argument(
        "--token-algorithm",
        choices=ALGORITHMS,
        metavar="NAME",
        help="default, by the key: HS256, RS256, ES256 or EdDSA",
    )
    group.add_argument("--token-audience", metavar="TEXT", help="what `aud` must be")
    group.add_argument("--token-issuer", metavar="TEXT", help="what `iss` must be")


def token_key(args: argparse.Namespace) -> TokenKey:
    path = args.token_key or _own_secret(args.data, TOKEN_SECRET_NAME)
    try:
        return TokenKey(
            _read(path),
            args.token_algorithm,
            audience=args.token_audience,
            issuer=args.token_issuer,
            max_lifetime_seconds=getattr(args, "max_token_seconds", MAX_LIFETIME_SECONDS),
        )
    except ValueError as error:
        raise UsageError(f"cannot use the key in {path}: {error}") from None


def admin_token(file: Path | None, data: Path) -> str:
    return read_admin_token(file or _own_secret(data, ADMIN_TOKEN_NAME))


def read_admin_token(path: Path) -> str:
    token = _read(path).decode("utf-8-sig", errors="replace").strip()
    if len(token) < _MIN_ADMIN_TOKEN_CHARS or not token.isascii() or not token.isprintable():
        wanted = f"one line of at least {_MIN_ADMIN_TOKEN_CHARS} ASCII characters"
        raise UsageError(f"the admin token in {path} should be {wanted}")
    return token


def data_folder(data: Path) -> Path:
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the data folder {data}: {cause_of(error)}") from None
    return data


def _own_secret(data: Path, name: str) -> Path:
    """Made by whichever process needs it first. It appears whole, or not at all."""
    path = data_folder(data) / name
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile(dir=data) as draft:
                draft.write(secrets.token_urlsafe(48).encode() + b"\n")
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise UsageError(f"cannot make {path}: {cause_of(error)}") from None
    return path


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {cause_of(error)}") from None


def _run(args: argparse.Namespace) -> int:
    wishes = ("unit", "level", "equipment", "skills", "zone", "instance", "entry")
    claims = {"sub": args.name, **{claim: getattr(args, claim) for claim in wishes}}
    try:
        print(token_key(args).sign(claims, args.seconds))
    except ValueError as error:
        raise UsageError(f"cannot sign the token: {error}") from None
    return SUCCESS
