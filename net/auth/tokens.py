"""Players' tokens: short-lived JWTs from the game's own login service."""

import contextlib
import time
from dataclasses import dataclass
from typing import Any

import jwt
from pydantic import TypeAdapter, ValidationError

from net.auth.keys import Key, KeyFiles, parse_keys
from protocol.codec import plain_cause
from protocol.errors import Refusal, quote
from protocol.values import Ids, Label, Level, Meta, Name, Party, SkillLevels, Text

MAX_LIFETIME_SECONDS = 24 * 3600
# How far ahead a login service's clock may be. .NET always sets `nbf` to its own present.
CLOCK_SKEW_SECONDS = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Claims:
    """What a token says of its player, or a guest of itself. Other claims are ignored."""

    sub: Name
    iat: float | None = None
    unit: Text | None = None
    level: Level | None = None
    equipment: Ids | None = None
    skills: Ids | None = None
    skill_levels: SkillLevels | None = None
    label: Label | None = None
    meta: Meta = None
    party: Party | None = None
    zone: Text | None = None
    instance: Name | None = None
    entry: Text | None = None


_CLAIMS = TypeAdapter(Claims)


def read_claims(fields: dict[str, Any]) -> Claims:
    """Raises ValueError."""
    try:
        return _CLAIMS.validate_python(fields)
    except ValidationError as error:
        cause = error.errors(include_url=False, include_input=False)[0]
        where = f"its claim {cause['loc'][0]!r}" if cause["loc"] else "the name of a claim"
        raise ValueError(f"{where}: {plain_cause(cause)}") from None


class TokenKey:
    """Signs and checks tokens. Each key has one algorithm, which a token's header cannot change."""

    def __init__(
        self,
        source: bytes | KeyFiles,
        *,
        audience: str | None = None,
        issuer: str | None = None,
        max_lifetime_seconds: int = MAX_LIFETIME_SECONDS,
    ) -> None:
        """`source` is what a key file holds, or the files to follow. Raises ValueError."""
        self._source = source if isinstance(source, KeyFiles) else parse_keys(source)
        self._audience = audience
        self._issuer = issuer
        self._max_lifetime_seconds = max_lifetime_seconds

    def problem(self) -> str | None:
        return self._source.problem() if isinstance(self._source, KeyFiles) else None

    def sign(self, claims: dict[str, Any], seconds: float) -> str:
        """With the first shared secret. Raises ValueError."""
        key = next((key for key in self._keys() if key.can_sign), None)
        if key is None:
            raise ValueError("a public key can only check tokens; its owner signs them")
        now = time.time()
        read_claims(claims)
        given = {**claims, "iat": round(now, 3), "exp": int(now + seconds + 0.999)}
        given |= {"aud": self._audience, "iss": self._issuer}
        present = {claim: value for claim, value in given.items() if value is not None}
        return jwt.encode(present, key.material, key.algorithm, {"kid": key.id} if key.id else None)

    def verify(self, token: str) -> Claims:
        try:
            fields = self._decode(token)
            # The allowance for skew must not lengthen a token's life.
            left = float(fields["exp"]) - time.time()
            if left <= 0:
                raise jwt.ExpiredSignatureError
            if left > self._max_lifetime_seconds + 1:
                raise ValueError(f"it lasts longer than {self._max_lifetime_seconds} s")
            return read_claims(fields)
        except jwt.ExpiredSignatureError:
            cause = "it has expired"
        except jwt.InvalidSignatureError:
            cause = "it was not signed with this server's key"
        except jwt.DecodeError:
            cause = "it is not a JWT"
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            cause = ascii(str(error))[1:-1][:200].replace("\\'", "'")
        raise Refusal("unauthorized", f"the token is refused: {cause}")

    def _keys(self) -> list[Key]:
        return self._source.current() if isinstance(self._source, KeyFiles) else self._source

    def _decode(self, token: str) -> dict[str, Any]:
        for key in _keys_for(jwt.get_unverified_header(token), self._keys()):
            with contextlib.suppress(jwt.InvalidSignatureError):
                fields: dict[str, Any] = jwt.decode(
                    token,
                    key.material,
                    [key.algorithm],
                    audience=self._audience,
                    issuer=self._issuer,
                    leeway=CLOCK_SKEW_SECONDS,
                    options={"require": ["sub", "exp"], "verify_iat": False},
                )
                return fields
        raise jwt.InvalidSignatureError


def _keys_for(header: dict[str, Any], keys: list[Key]) -> list[Key]:
    """Those that may have signed a token with this header. Raises ValueError if there is none."""
    if (key_id := header.get("kid")) is not None:
        keys = [key for key in keys if key.id in (key_id, None)]
        if not keys:
            raise ValueError(f"this server has no key with the kid {quote(key_id)}")
    fitting = [key for key in keys if key.algorithm == header.get("alg")]
    if not fitting:
        algorithms = dict.fromkeys(key.algorithm for key in keys)
        raise ValueError(f"this server takes only {' or '.join(algorithms)}")
    return fitting
