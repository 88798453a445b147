"""A server's own folder, and the secrets in it that the server and its tools share."""

import os
import secrets
import sys
import tempfile
from pathlib import Path

from net.errors import StartError, cause_of

DEFAULT_DATA = Path(".aggro")
ADMIN_SOCKET_NAME = "admin.sock"
TOKEN_SECRET_NAME = "token.secret"


def data_folder(data: Path) -> Path:
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StartError(f"cannot make the data folder {data}: {cause_of(error)}") from None
    return data


def own_secret(data: Path, name: str) -> Path:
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
        raise StartError(f"cannot make {path}: {cause_of(error)}") from None
    return path


def _write_secret(path: Path) -> None:
    path.touch(0o600)
    with path.open("wb", buffering=0) as file:
        file.write(secrets.token_urlsafe(48).encode() + b"\n")
        os.fsync(file.fileno())
