"""`aggro import`."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from aggro.cli.cluster_options import BROKER_OPTIONS, broker_settings
from aggro.cli.common import SUCCESS, UsageError, note
from aggro.cli.options import (
    Args,
    argument,
    command,
)
from net.limits import Limits
from net.process import system
from net.storage.folder import locked
from net.storage.sqlite import STORE_NAME, Store
from protocol.errors import Refusal

if TYPE_CHECKING:
    from net.cluster.broker import Broker


@command(
    "import",
    "copy a data folder's store into a cluster",
    argument("folder", Path, metavar="DIR", help="a single process's --data"),
    *BROKER_OPTIONS,
    epilog="Each option can also be set in the environment: --nats as AGGRO_NATS.",
)
def import_store(args: Args) -> int:
    return system.run(_run(args))


async def import_folder(
    broker: Broker, folder: Path, max_kills: int, report: Callable[[str], None]
) -> str:
    """What was done, in words."""
    from net.cluster import importer

    with contextlib.closing(Store(folder / STORE_NAME)) as store:
        try:
            characters, passed_over, kills = await importer.import_store(
                broker, store, max_kills, report
            )
        except Refusal as refusal:
            raise UsageError(f"the import stopped, and can be run again: {refusal}") from None
    done = f"imported {characters} characters and {kills or 0} kills from {store.path}"
    if passed_over:
        done += f"; the cluster had {passed_over} of the names already, and keeps its own"
    if kills is None:
        done += "; the cluster's kill feed has begun, so older kills cannot go before it"
    return done


async def _run(args: Args) -> int:
    settings = broker_settings(args)
    from net.cluster.broker import connect

    if not (args.folder / STORE_NAME).is_file():
        raise UsageError(f"{args.folder} has no {STORE_NAME}")
    # A server that was still playing from the folder would make saves that the cluster never sees.
    with locked(args.folder):
        async with connect(settings, "import") as broker:
            print(await import_folder(broker, args.folder, Limits().max_kills_kept, note))
    return SUCCESS
