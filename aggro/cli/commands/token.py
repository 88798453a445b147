"""`aggro token`."""

from aggro.cli import keys
from aggro.cli.common import SUCCESS, UsageError, duration
from aggro.cli.loadout_options import loadout_options
from aggro.cli.options import Args, argument, command, option

_CLAIMS = [
    option("--unit", "UNIT", help="default: the saved character's, or the world's first"),
    *loadout_options(),
    option("--zone", "ZONE"),
    option("--instance", "INSTANCE"),
    option("--entry", "ENTRY"),
]


@command(
    "token",
    "sign a player's token, as a login service would",
    argument("name"),
    *_CLAIMS,
    option("--seconds", "N", duration, default=600, help="how long it lasts; default: 600"),
    keys.DATA_OPTION,
    *keys.KEY_OPTIONS,
)
def token(args: Args) -> int:
    claims = {"sub": args.name, **{claim.name: getattr(args, claim.name) for claim in _CLAIMS}}
    try:
        print(keys.token_key(args).sign(claims, args.seconds))
    except ValueError as error:
        raise UsageError(f"cannot sign the token: {error}") from None
    return SUCCESS
