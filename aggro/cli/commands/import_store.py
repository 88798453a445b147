"""`aggro import`."""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import uvloop

from aggro.cli.cluster_options import add_broker_options, broker_settings
from aggro.cli.common import SUCCESS, Subcommands, UsageError
from aggro.cli.environment import allow_environment
from net.limits import Limits
from net.storage.sqlite import STORE_NAME, Store
from protocol.errors import Refusal

if TYPE_CHECKING:
    from net.cluster.broker import Broker


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("import", help="copy a data folder's store into a cluster")
    parser.add_argument("folder", type=Path, metavar="DIR", help="a single process's --data")
    add_broker_options(parser)
    allow_environment(parser)
    parser.set_defaults(run=lambda args: uvloop.run(_run(args)))


async def import_folder(broker: Broker, folder: Path, max_kills: int) -> str:
    """What was done, in words."""
    from net.cluster.importer import import_store

    with contextlib.closing(Store(folder / STORE_NAME)) as store:
        try:
            characters, passed_over, kills = await import_store(broker, store, max_kills)
        except Refusal as refusal:
            raise UsageError(f"the import stopped, and can be run again: {refusal}") from None
    done = f"imported {characters} characters and {kills or 0} kills from {store.path}"
    if passed_over:
        done += f"; the cluster had {passed_over} of the names already, and keeps its own"
    if kills is None:
        done += "; the cluster's kill feed has begun, so older kills cannot go before it"
    return done


async def _run(args: argparse.Namespace) -> int:
    settings = broker_settings(args)
    from net.cluster.broker import connect

    if not (args.folder / STORE_NAME).is_file():
        raise UsageError(f"{args.folder} has no {STORE_NAME}")
    async with connect(settings, "import") as broker:
        print(await import_folder(broker, args.folder, Limits().max_kills_kept))
    return SUCCESS
