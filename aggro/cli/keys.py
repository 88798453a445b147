"""The secrets that a server and its tools share."""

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
from aggro.data_folder import TOKEN_SECRET_NAME as TOKEN_SECRET_NAME
from aggro.data_folder import data_folder as data_folder
from aggro.data_folder import own_secret
from net.auth.keys import ALGORITHMS, KeyFiles, as_text
from net.auth.tokens import MAX_LIFETIME_SECONDS, TokenKey
from net.errors import cause_of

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
    paths = args.token_key or [own_secret(args.data, TOKEN_SECRET_NAME)]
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
    return read_admin_token(file or own_secret(data, ADMIN_TOKEN_NAME))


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
