"""The flags of the commands that run a server or a part of one, and the settings that they make.

To add a flag, add a `setting` to the list for the processes that need it, and read it from `args`.
Its variable, its help and its way to the children of `serve --workers` follow from that.
"""

import dataclasses
import ipaddress
import re
import ssl
from pathlib import Path

import click

from aggro.cli import keys
from aggro.cli.common import (
    ADMIN_SOCKET_NAME,
    UsageError,
    duration,
    real_number,
    seed_number,
    whole_number,
)
from aggro.cli.options import (
    Args,
    argument,
    encoding_option,
    extend_option,
    one_of,
    section,
    setting,
)
from aggro.client.bot import DEFAULT_PORT
from aggro.demo import DEMO_WORLD
from aggro.web.pages import client_page, console_page
from net.auth.tokens import MAX_LIFETIME_SECONDS
from net.errors import cause_of
from net.gateway.settings import DEFAULT_SAVE_SECONDS, AdminPortSettings, Settings
from net.limits import Limits
from net.replay.recorder import CHECKPOINT_SECONDS
from net.transport.addresses import Network

LOOPBACK = "127.0.0.1"
ENVIRONMENT_NOTE = "Each option can also be set in the environment: --port as AGGRO_PORT."

_port = whole_number(0, 65535)


def _origin(text: str) -> str:
    """As a browser sends it: lower case, with no path and no default port."""
    origin = text.lower().removesuffix("/")
    if origin != "null" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/?#*\s]+", origin):
        raise ValueError(f"{text!r} is not an origin such as https://game.example")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _amount(text: str) -> float:
    if not 0 < real_number(text) <= 1e9:
        raise ValueError(f"{text!r} is not a number above 0, up to a billion")
    return float(text)


def _network(text: str) -> Network:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise ValueError(f"{text!r} is no address or network") from None


CONTENT_OPTIONS: list[click.Parameter] = [
    argument(
        "content",
        Path,
        default=DEMO_WORLD,
        envvar="AGGRO_CONTENT",
        help="a file or a folder; default: the demo world",
    ),
    extend_option(setting),
    encoding_option(),
]
# The demo has neither: it always takes guests, and its content is not edited.
GUESTS_AND_WATCH = [
    setting("--guests", help="let anybody join with no token"),
    setting("--watch", help="reload the content when it is saved"),
]


def gateway_options(admin_port: int | None = None) -> list[click.Option]:
    """For a process that holds connections: `serve`, `demo` and `gateway`."""
    return [
        setting("--host", "H", default=LOOPBACK, help=f"default: {LOOPBACK}"),
        setting(
            "--port",
            "N",
            _port,
            default=DEFAULT_PORT,
            help=f"0 picks a free one; default: {DEFAULT_PORT}",
        ),
        keys.DATA_OPTION,
        *keys.KEY_OPTIONS,
        *section(
            "Facing the internet",
            setting("--tls-cert", "FILE", Path, help="a certificate chain in PEM, for both ports"),
            setting("--tls-key", "FILE", Path, help="its private key, unless that file has it"),
            setting(
                "--allow-origin",
                "URL",
                _origin,
                multiple=True,
                help="only pages from here may connect; may be repeated",
            ),
            setting(
                "--trusted-proxy",
                "ADDRESS",
                _network,
                multiple=True,
                help="an address or network whose X-Forwarded-For is believed; may be repeated",
            ),
        ),
        *section(
            "Operators",
            setting("--admin-socket", "PATH", Path, help=f"default: {ADMIN_SOCKET_NAME} in --data"),
            setting(
                "--admin-port",
                "N",
                _port,
                default=admin_port,
                help="the admin protocol, console and metrics",
            ),
            setting("--admin-host", "H", default=LOOPBACK, help=f"default: {LOOPBACK}"),
            setting(
                "--admin-token-file",
                "FILE",
                Path,
                help=f"the admin port's token; default: {keys.ADMIN_TOKEN_NAME} in --data",
            ),
        ),
    ]


# For a process that runs a world: `serve`, `demo` and `worker`.
WORLD_OPTIONS = [
    setting("--seed", "N", seed_number, help="default: a random one"),
    setting("--record", "FILE", Path, help="keep all that `aggro replay` needs"),
    setting(
        "--checkpoint-seconds",
        "N",
        duration,
        default=CHECKPOINT_SECONDS,
        help=f"how often a recording gets the whole world; default: {CHECKPOINT_SECONDS}",
    ),
    setting("--record-max-mb", "N", _amount, help="hold it to this size, dropping the oldest"),
    setting("--record-max-hours", "N", _amount, help="hold it to this age, dropping the oldest"),
    setting(
        "--save-seconds",
        "N",
        duration,
        default=DEFAULT_SAVE_SECONDS,
        help=f"how often characters are saved; default: {DEFAULT_SAVE_SECONDS}",
    ),
]


def _limit_option(limit: dataclasses.Field[int | None]) -> click.Option:
    notes, default = limit.metadata, f"; default: {limit.default}" if limit.default else ""
    flag, parse = "--" + limit.name.replace("_", "-"), whole_number(notes["low"], notes["high"])
    return setting(flag, "N", parse, default=limit.default, help=notes["meaning"] + default)


# For every one of those processes.
PROCESS_OPTIONS = [
    setting("--log-format", "text|json", one_of(["text", "json"]), default="text"),
    *section(
        "Limits",
        *map(_limit_option, dataclasses.fields(Limits)),
        setting(
            "--max-token-seconds",
            "N",
            whole_number(1, 2**31),
            default=MAX_LIFETIME_SECONDS,
            help=f"how far off a token's expiry may be; default: {MAX_LIFETIME_SECONDS}",
        ),
    ),
]


def limits_from(args: Args) -> Limits:
    return Limits(**{each.name: getattr(args, each.name) for each in dataclasses.fields(Limits)})


def settings_from(args: Args, *, guests: bool) -> Settings:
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
        origins=args.allow_origin,
        trusted_proxies=args.trusted_proxy,
        pages=client_page,
        admin_port=admin_port,
    )


def load_certificate(context: ssl.SSLContext, args: Args) -> None:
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


def _tls_context(args: Args) -> ssl.SSLContext | None:
    if args.tls_cert is None:
        if args.tls_key is not None:
            raise UsageError("--tls-key needs --tls-cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    load_certificate(context, args)
    return context
