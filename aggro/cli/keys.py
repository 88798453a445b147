"""The secrets that a server and its tools share."""

import os
import secrets
import sys
import tempfile
from pathlib import Path

from aggro.cli.common import (
    DEFAULT_DATA,
    UsageError,
)
from aggro.cli.options import (
    Args,
    one_of,
    section,
    setting,
)
from net.auth.keys import ALGORITHMS, KeyFiles, as_text
from net.auth.tokens import MAX_LIFETIME_SECONDS, TokenKey
from net.errors import cause_of

TOKEN_SECRET_NAME = "token.secret"
ADMIN_TOKEN_NAME = "admin.token"

_MIN_ADMIN_TOKEN_CHARS = 16

DATA_OPTION = setting(
    "--data",
    "DIR",
    Path,
    default=DEFAULT_DATA,
    help=f"the server's own folder; default: {DEFAULT_DATA}",
)
KEY_OPTIONS = section(
    "Players' tokens",
    setting(
        "--token-key",
        "FILE",
        Path,
        multiple=True,
        help="a shared secret, a public key, a certificate or a JWKS; may be repeated; "
        f"default: {TOKEN_SECRET_NAME} in --data",
    ),
    setting(
        "--token-algorithm",
        "NAME",
        one_of(ALGORITHMS),
        help="default, by the key: HS256, RS256, ES256 or EdDSA",
    ),
    setting("--token-audience", "TEXT", help="what `aud` must be"),
    setting("--token-issuer", "TEXT", help="what `iss` must be"),
)


def token_key(args: Args) -> TokenKey:
    paths = args.token_key or [_own_secret(args.data, TOKEN_SECRET_NAME)]
    try:
        return TokenKey(
            KeyFiles(paths, args.token_algorithm),
            audience=args.token_audience,
            issuer=args.token_issuer,
            max_lifetime_seconds=getattr(args, "max_token_seconds", MAX_LIFETIME_SECONDS),
        )
    except ValueError as error:
        raise UsageError(str(error)) from None


def admin_token(file: Path | None, data: Path) -> str:
    return read_admin_token(file or _own_secret(data, ADMIN_TOKEN_NAME))


def read_admin_token(path: Path) -> str:
    try:
        token = as_text(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {cause_of(error)}") from None
    except ValueError:
        token = ""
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
            with tempfile.TemporaryDirectory(dir=data) as folder:
                _write_secret(draft := Path(folder) / name)
                # Neither replaces a file that another process has made meanwhile.
                (os.rename if sys.platform == "win32" else os.link)(draft, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise UsageError(f"cannot make {path}: {cause_of(error)}") from None
    return path


def _write_secret(path: Path) -> None:
    path.touch(0o600)
    with path.open("wb", buffering=0) as file:
        file.write(secrets.token_urlsafe(48).encode() + b"\n")
        os.fsync(file.fileno())
