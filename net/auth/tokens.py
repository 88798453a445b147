"""Players' tokens: short-lived JWTs from the game's own login service."""

import time
from dataclasses import dataclass
from typing import Any

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from pydantic import TypeAdapter, ValidationError

from protocol.codec import plain_cause
from protocol.errors import Refusal
from protocol.values import Ids, Level, Name, Text

MAX_LIFETIME_SECONDS = 24 * 3600

_SECRET_BYTES = {"HS256": 32, "HS384": 48, "HS512": 64}
_RSA = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")
_BY_CURVE = {"secp256r1": "ES256", "secp384r1": "ES384", "secp521r1": "ES512"}
_MIN_RSA_BITS = 2048
ALGORITHMS = (*_SECRET_BYTES, *_RSA, *_BY_CURVE.values(), "EdDSA")


@dataclass(frozen=True, slots=True, kw_only=True)
class Claims:
    """What a token says of its player, or a guest of itself. Other claims are ignored."""

    sub: Name
    iat: float | None = None
    unit: Text | None = None
    level: Level | None = None
    equipment: Ids | None = None
    skills: Ids | None = None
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
    """One key and one algorithm. What a token's header asks for never changes either."""

    def __init__(
        self,
        material: bytes,
        algorithm: str | None = None,
        *,
        audience: str | None = None,
        issuer: str | None = None,
        max_lifetime_seconds: int = MAX_LIFETIME_SECONDS,
    ) -> None:
        """`material` is a shared secret, or a public key in PEM. Raises ValueError."""
        self._key, fitting = _parse(material)
        self.algorithm = algorithm or fitting[0]
        if self.algorithm not in fitting:
            raise ValueError(f"this key suits {', '.join(fitting)}, but not {algorithm}")
        self._audience = audience
        self._issuer = issuer
        self._max_lifetime_seconds = max_lifetime_seconds

    def sign(self, claims: dict[str, Any], seconds: float) -> str:
        """Raises ValueError."""
        if self.algorithm not in _SECRET_BYTES:
            raise ValueError("a public key can only check tokens; its owner signs them")
        now = time.time()
        read_claims(claims)
        given = {**claims, "iat": round(now, 3), "exp": int(now + seconds + 0.999)}
        given |= {"aud": self._audience, "iss": self._issuer}
        present = {claim: value for claim, value in given.items() if value is not None}
        return jwt.encode(present, self._key, self.algorithm)

    def verify(self, token: str) -> Claims:
        try:
            fields = jwt.decode(
                token,
                self._key,
                [self.algorithm],
                audience=self._audience,
                issuer=self._issuer,
                # A login service whose clock is a moment ahead would otherwise be refused.
                options={"require": ["sub", "exp"], "verify_iat": False},
            )
            if not float(fields["exp"]) <= time.time() + self._max_lifetime_seconds + 1:
                raise ValueError(f"it lasts longer than {self._max_lifetime_seconds} s")
            return read_claims(fields)
        except jwt.ExpiredSignatureError:
            cause = "it has expired"
        except jwt.InvalidAlgorithmError:
            cause = f"this server takes only {self.algorithm}"
        except jwt.InvalidSignatureError:
            cause = "it was not signed with this server's key"
        except jwt.DecodeError:
            cause = "it is not a JWT"
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            cause = ascii(str(error))[1:-1][:200].replace("\\'", "'")
        raise Refusal("unauthorized", f"the token is refused: {cause}")


def _parse(material: bytes) -> tuple[Any, tuple[str, ...]]:
    """The key, and the algorithms that suit it, with the usual one first."""
    if b"-----BEGIN" not in material:
        secret = material.strip()
        if secret.startswith((b"ssh-", b"ecdsa-", b"{")):
            raise ValueError("a public key must be in PEM, which starts -----BEGIN PUBLIC KEY-----")
        fitting = tuple(name for name, size in _SECRET_BYTES.items() if len(secret) >= size)
        if not fitting:
            raise ValueError(f"a shared secret needs at least 32 bytes, but has {len(secret)}")
        return secret, fitting
    try:
        key = load_pem_public_key(material)
    except (ValueError, UnsupportedAlgorithm):
        raise ValueError("it is not a public key; `openssl pkey -pubout` makes one") from None
    if isinstance(key, rsa.RSAPublicKey) and key.key_size >= _MIN_RSA_BITS:
        return key, _RSA
    if isinstance(key, ec.EllipticCurvePublicKey) and key.curve.name in _BY_CURVE:
        return key, (_BY_CURVE[key.curve.name],)
    if isinstance(key, ed25519.Ed25519PublicKey | ed448.Ed448PublicKey):
        return key, ("EdDSA",)
    raise ValueError("use RSA of 2048 bits or more, P-256, P-384, P-521, Ed25519 or Ed448")
