"""A data folder belongs to one server at a time, and its characters to one kind of store."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from net.errors import StartError, cause_of

# Where `serve --workers` keeps its broker's store.
BROKER_FOLDER = "nats"

_LOCK_NAME = "lock"


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, however that happens."""
    lock = filelock.FileLock(folder / _LOCK_NAME, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise StartError(
            f"another server is using the data folder {folder}; stop it, or give another --data"
        ) from None
    except (OSError, NotImplementedError) as error:
        raise StartError(f"cannot lock the data folder {folder}: {cause_of(error)}") from None
    try:
        yield
    finally:
        lock.release()


def require_no_cluster(folder: Path) -> None:
    """A single process would play on from older saves, and the cluster would never see its own."""
    broker = folder / BROKER_FOLDER
    if (broker / "jetstream").is_dir():
        raise StartError(
            f"the characters in {folder} were last saved under --workers, where a single process "
            f"cannot read them. Give --workers 1, or another --data. To give up all that was "
            f"saved under --workers, move {broker} away"
        )
