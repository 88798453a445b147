"""The flags of the commands that run a server or a part of one, and the settings that they make."""

import argparse
import dataclasses
import ipaddress
import re
import ssl
from pathlib import Path

from aggro.cli.commands import keys
from aggro.cli.common import (
    ADMIN_SOCKET_NAME,
    UsageError,
    add_extend_option,
    duration,
    seed_number,
    whole_number,
)
from aggro.client.bot import DEFAULT_PORT
from aggro.demo import DEMO_WORLD
from aggro.web.pages import client_page, console_page
from net.auth.tokens import MAX_LIFETIME_SECONDS
from net.errors import cause_of
from net.gateway.settings import DEFAULT_SAVE_SECONDS, AdminPortSettings, Settings
from net.limits import Limits
from net.transport.addresses import Network

LOOPBACK = "127.0.0.1"

_port = whole_number(0, 65535)


def add_content_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "content",
        nargs="?",
        type=Path,
        default=DEMO_WORLD,
        metavar="CONTENT",
        help="a file or a folder; default: the demo world",
    )
    add_extend_option(parser)


def add_guests_and_watch(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--guests", action="store_true", help="let anybody join with no token")
    parser.add_argument("--watch", action="store_true", help="reload the content when it is saved")


def add_gateway_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default=LOOPBACK, metavar="H", help=f"default: {LOOPBACK}")
    parser.add_argument(
        "--port",
        type=_port,
        default=DEFAULT_PORT,
        metavar="N",
        help=f"0 picks a free one; default: {DEFAULT_PORT}",
    )
    keys.add_data_option(parser)
    keys.add_key_options(parser)

    add = parser.add_argument_group("facing the internet").add_argument
    add("--tls-cert", type=Path, metavar="FILE", help="a certificate chain in PEM, for both ports")
    add("--tls-key", type=Path, metavar="FILE", help="its private key, unless that file has it")
    add(
        "--allow-origin",
        type=_origin,
        action="append",
        metavar="URL",
        help="only pages from here may connect; may be repeated",
    )
    add(
        "--trusted-proxy",
        type=_network,
        action="append",
        metavar="ADDRESS",
        help="an address or network whose X-Forwarded-For is believed; may be repeated",
    )

    add = parser.add_argument_group("operators").add_argument
    add("--admin-socket", type=Path, metavar="PATH", help=f"default: {ADMIN_SOCKET_NAME} in --data")
    add("--admin-port", type=_port, metavar="N", help="the admin protocol, console and metrics")
    add("--admin-host", default=LOOPBACK, metavar="H", help=f"default: {LOOPBACK}")
    add(
        "--admin-token-file",
        type=Path,
        metavar="FILE",
        help=f"the admin port's token; default: {keys.ADMIN_TOKEN_NAME} in --data",
    )


def add_world_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=seed_number, metavar="N", help="default: a random one")
    add("--record", type=Path, metavar="FILE", help="keep all that `aggro replay` needs")
    add(
        "--save-seconds",
        type=duration,
        default=DEFAULT_SAVE_SECONDS,
        metavar="N",
        help=f"how often characters are saved; default: {DEFAULT_SAVE_SECONDS}",
    )


def add_process_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--log-format", choices=["text", "json"], default="text")
    add = parser.add_argument_group("limits").add_argument
    for limit in dataclasses.fields(Limits):
        notes, default = limit.metadata, f"; default: {limit.default}" if limit.default else ""
        add(
            f"--{limit.name.replace('_', '-')}",
            type=whole_number(notes["low"], notes["high"]),
            default=limit.default,
            metavar="N",
            help=notes["meaning"] + default,
        )
    add(
        "--max-token-seconds",
        type=whole_number(1, 2**31),
        default=MAX_LIFETIME_SECONDS,
        metavar="N",
        help=f"how far off a token's expiry may be; default: {MAX_LIFETIME_SECONDS}",
    )


def add_server_options(parser: argparse.ArgumentParser) -> None:
    add_gateway_options(parser)
    add_world_options(parser)
    add_process_options(parser)


def limits_from(args: argparse.Namespace) -> Limits:
    return Limits(**{each.name: getattr(args, each.name) for each in dataclasses.fields(Limits)})


def settings_from(args: argparse.Namespace, *, guests: bool) -> Settings:
    tls, admin_port = _tls_context(args), None
    if args.admin_port is not None:
        token = keys.admin_token(args.admin_token_file, args.data)
        admin_port = AdminPortSettings(
            host=args.admin_host, port=args.admin_port, token=token, pages=console_page, tls=tls
        )
    return Settings(
        host=args.host,
        port=args.port,
        admin_path=args.admin_socket or keys.data_folder(args.data) / ADMIN_SOCKET_NAME,
        token_key=keys.token_key(args),
        guests=guests,
        limits=limits_from(args),
        tls=tls,
        origins=tuple(args.allow_origin or ()),
        trusted_proxies=tuple(args.trusted_proxy or ()),
        pages=client_page,
        admin_port=admin_port,
    )


def load_certificate(context: ssl.SSLContext, args: argparse.Namespace) -> None:
    files = " and ".join(str(file) for file in (args.tls_cert, args.tls_key) if file)
    try:
        # On a spare context first, since a load that fails half way spoils the one that it is on.
        for each in (ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), context):
            each.load_cert_chain(args.tls_cert, args.tls_key, password="")
    except ssl.SSLError:
        wanted = "a certificate and its own unencrypted private key, in PEM"
        raise UsageError(f"cannot use {files} for TLS: it needs {wanted}") from None
    except OSError as error:
        raise UsageError(f"cannot use {files} for TLS: {cause_of(error)}") from None


def _tls_context(args: argparse.Namespace) -> ssl.SSLContext | None:
    if args.tls_cert is None:
        if args.tls_key is not None:
            raise UsageError("--tls-key needs --tls-cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    load_certificate(context, args)
    return context


def _origin(text: str) -> str:
    """As a browser sends it: lower case, with no path and no default port."""
    origin = text.lower().removesuffix("/")
    if origin != "null" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/?#*\s]+", origin):
        raise argparse.ArgumentTypeError(f"{text!r} is not an origin such as https://game.example")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _network(text: str) -> Network:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is no address or network") from None
