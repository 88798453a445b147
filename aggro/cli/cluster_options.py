"""The flags that say how to reach a cluster's broker. None of this needs nats-py to be there."""

from __future__ import annotations

import importlib.util
import re
import ssl
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from aggro.cli.common import UsageError, real_number, whole_number
from aggro.cli.options import (
    Args,
    section,
    setting,
)
from net.cluster.urls import split_urls, without_credentials
from net.errors import cause_of

if TYPE_CHECKING:
    from net.cluster.broker import BrokerSettings

_MAX_LEASE_SECONDS = 600


def require_extra() -> None:
    if sys.platform == "win32":
        raise UsageError("a cluster does not run on Windows; use one process, or WSL")
    if importlib.util.find_spec("nats") is None:
        raise UsageError(
            'a cluster needs the "cluster" extra, which is nats-py. In a clone of aggro, run: '
            'pip install ".[cluster]" (or: pipx install --force ".[cluster]")'
        )


def _lease(text: str) -> float:
    if not 1 <= real_number(text) <= _MAX_LEASE_SECONDS:
        raise ValueError(f"{text!r} is not from 1 to {_MAX_LEASE_SECONDS}")
    return round(float(text), 3)


def _word(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]{1,32}", text):
        raise ValueError(f"{text!r} is not 1 to 32 letters, digits and hyphens")
    return text


def lease_option() -> click.Option:
    meaning = "how long a silent worker keeps its zones; default: 5, or 15 with --replicas"
    return setting("--lease-seconds", "N", _lease, help=meaning)


BROKER_OPTIONS = section(
    "The broker",
    setting("--nats", "URL", help="nats://[USER:PASSWORD@]HOST:PORT or tls://…; commas for more"),
    setting("--nats-creds", "FILE", Path, help="a NATS credentials file"),
    setting("--nats-ca", "FILE", Path, help="what the broker's certificate is checked with"),
    setting("--nats-cert", "FILE", Path, help="a client certificate"),
    setting("--nats-key", "FILE", Path, help="its private key, unless that file has it"),
    setting("--cluster", "NAME", _word, default="aggro", help="to share a broker"),
    setting(
        "--replicas",
        "N",
        whole_number(1, 5),
        default=1,
        help="of each bucket, when it is first made; default: 1",
    ),
    lease_option(),
)


def broker_settings(args: Args) -> BrokerSettings:
    require_extra()
    from net.cluster.broker import BrokerSettings

    if args.nats is None:
        raise UsageError("give the broker's address as --nats URL, or as AGGRO_NATS")
    urls = split_urls(args.nats)
    try:
        parts = [urlsplit(without_credentials(url)) for url in urls]
        if not all(
            url.scheme in ("nats", "tls") and url.hostname and url.port != 0 for url in parts
        ):
            raise ValueError
    except ValueError:
        # Not quoted, since it may hold a password.
        raise UsageError("--nats should be like nats://HOST:PORT or tls://HOST:PORT") from None
    if args.nats_creds is not None:
        _check_credentials(args.nats_creds)
    secure = args.nats_ca or args.nats_cert or any(url.scheme == "tls" for url in parts)
    return BrokerSettings(
        urls=urls,
        cluster=args.cluster,
        credentials=args.nats_creds and str(args.nats_creds),
        tls=_tls_context(args) if secure else None,
        lease_seconds=args.lease_seconds,
        replicas=args.replicas,
    )


def _check_credentials(path: Path) -> None:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {cause_of(error)}") from None
    if not re.search(rb"(?s)BEGIN NATS USER JWT.*BEGIN USER NKEY SEED-+\s+SU[A-Z2-7]{56}\s", text):
        raise UsageError(f"{path} is not a NATS credentials file, with a user's JWT and seed")


def _tls_context(args: Args) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=args.nats_ca)
        if args.nats_cert is not None:
            context.load_cert_chain(args.nats_cert, args.nats_key, password="")
    except OSError as error:
        files = " and ".join(str(f) for f in (args.nats_ca, args.nats_cert, args.nats_key) if f)
        raise UsageError(f"cannot use {files} for TLS: {cause_of(error)}") from None
    return context
