"""Spellings that aggro takes and Click does not: `--gue` for `--guests`, and `-5` as a value."""

import re

import click

# The flags of version 0.1, which scripts may have abbreviated. A later flag has to be written in
# full, so adding one never makes such an abbreviation ambiguous.
_ABBREVIABLE = """
    about admin-host admin-port admin-socket admin-token-file after allow-origin ca cluster
    compare console content count data entry equipment expect-workers extend follow force guests
    help host inspect instance jobs json kind lease-seconds level limit log-format markdown
    max-admin-unsent-bytes max-bytes-per-second max-commands-per-second max-connections
    max-connections-per-address max-coordinate max-frame-bytes max-join-seconds
    max-joins-per-tick max-kills-kept max-lag-ms max-name-chars max-read-bytes-per-tick
    max-restarts max-token-seconds max-unsent-bytes max-unsent-seconds name nats nats-ca
    nats-cert nats-creds nats-key port prefix protocol quiet reconnect-seconds record replicas
    report running-content runs save-seconds seconds seed sign-in skills socket state team tick
    tls-cert tls-key token-algorithm token-audience token-file token-issuer token-key
    trusted-proxy typescript unit url version watch why workers zone
"""
_NEGATIVE_NUMBER = re.compile(r"-\d*\.?\d+")


def spell_out(ctx: click.Context, words: list[str]) -> list[str]:
    """The same command line, with whole flags first and the positional values after `--`."""
    options = {
        flag: param
        for param in ctx.command.get_params(ctx)
        if isinstance(param, click.Option)
        for flag in param.opts
    }
    flags: list[str] = []
    values: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            values += rest
        elif not _is_flag(word):
            values.append(word)
            if isinstance(ctx.command, click.Group):
                # What follows a subcommand's name is the subcommand's.
                values += rest
        else:
            flag, equals, value = word.partition("=")
            flag = flag if flag in options else _complete(ctx, flag, list(options))
            if not equals and flag in options and not options[flag].is_flag:
                equals, value = "=", next(rest, "--")
                if _is_flag(value):
                    raise click.BadOptionUsage(flag, f"Option {flag!r} requires an argument.", ctx)
            flags.append(flag + equals + value)
    return [*flags, "--", *values] if values else flags


def _is_flag(word: str) -> bool:
    dashed = word.startswith("-") and word != "-"
    return dashed and " " not in word.partition("=")[0] and not _NEGATIVE_NUMBER.fullmatch(word)


def _complete(ctx: click.Context, start: str, flags: list[str]) -> str:
    abbreviable = _ABBREVIABLE.split()
    found = [flag for flag in flags if flag.startswith(start) and flag[2:] in abbreviable]
    if len(found) > 1:
        raise click.BadOptionUsage(start, f"{start} could be {' or '.join(found)}.", ctx)
    return found[0] if found else start
