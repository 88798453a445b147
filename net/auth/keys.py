"""The keys that check players' tokens, and the files that they are read from."""

import base64
import contextlib
import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jwt
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_der_public_key, load_pem_public_key

from net.errors import cause_of

logger = logging.getLogger("aggro.server")

_SECRET_BYTES = {"HS256": 32, "HS384": 48, "HS512": 64}
_RSA = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")
_BY_CURVE = {"secp256r1": "ES256", "secp384r1": "ES384", "secp521r1": "ES512"}
_MIN_RSA_BITS = 2048
ALGORITHMS = (*_SECRET_BYTES, *_RSA, *_BY_CURVE.values(), "EdDSA")

_MAX_FILE_BYTES = 2**20
_PEM_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]+)-----.*?-----END \1-----", re.DOTALL)
# `openssl rand -base64 64` breaks its secret over two lines.
_SECRET = re.compile(r"[^\x00-\x1f\x7f-\x9f]*|[\w+/=\r\n-]*")
# Public keys as OpenSSH, XML and JSON write them, and addresses at which keys are published.
_PUBLISHED = re.compile(
    rb"""(ssh|ecdsa)-(rsa|dss|ed25519|sha2)|KeyValue>|X509Cert|["']kty\b|--- ?BEGIN|^https?://"""
)
_WANTED = "a shared secret as a line of text, a public key or certificate in PEM or DER, or a JWKS"


@dataclass(frozen=True, slots=True)
class Key:
    # A shared secret, or a public key of the cryptography package.
    material: Any
    algorithm: str
    # The `kid` by which a token may name it.
    id: str | None = None

    @property
    def can_sign(self) -> bool:
        return isinstance(self.material, bytes)


class KeyFiles:
    """Keys that follow their files, so that they can be rotated while a server runs."""

    def __init__(self, paths: Sequence[Path], algorithm: str | None = None) -> None:
        """Raises ValueError."""
        self._algorithm = algorithm
        self._saved: dict[Path, bytes] = {}
        self._keys: dict[Path, list[Key]] = {}
        self._problem: str | None = None
        for path in paths:
            self._read(path)
        # A pipe, as in `--token-key <(…)`, can be read only once.
        self._followed = [path for path in paths if path.is_file()]

    def current(self) -> list[Key]:
        self.problem()
        return [key for keys in self._keys.values() for key in keys]

    def problem(self) -> str | None:
        """Reads the files again. One that cannot be used keeps the keys that it last had."""
        problem = None
        for path in self._followed:
            try:
                if self._read(path):
                    logger.info("read the token keys in %s again", path)
            except ValueError as error:
                problem = f"{error}; its old keys stay"
        if problem not in (None, self._problem):
            logger.error("%s", problem)
        self._problem = problem
        return problem

    def _read(self, path: Path) -> bool:
        """Whether the file has changed."""
        try:
            with path.open("rb") as file:
                saved = file.read(_MAX_FILE_BYTES + 1)
            if saved == self._saved.get(path):
                return False
            self._keys[path] = parse_keys(saved, self._algorithm)
        except OSError as error:
            raise ValueError(f"cannot read {path}: {cause_of(error)}") from None
        except ValueError as error:
            raise ValueError(f"cannot use the key in {path}: {error}") from None
        self._saved[path] = saved
        return True


def parse_keys(saved: bytes, algorithm: str | None = None) -> list[Key]:
    """The keys in a file's bytes. Raises ValueError.

    Anybody can sign with a public key that is mistaken for a secret, so a file is a secret only if
    it is plain text and looks like nothing else.
    """
    if len(saved) > _MAX_FILE_BYTES:
        raise ValueError(f"it has more than {_MAX_FILE_BYTES} bytes")
    if public := _from_der(saved):
        return [_key(public, algorithm)]
    text = as_text(saved)
    if text.startswith("{"):
        return _from_jwks(text, algorithm)
    if "-----BEGIN" in text:
        return [_key(public, algorithm) for public in _from_pem(text)]
    if not _SECRET.fullmatch(text) or _looks_public(text):
        raise ValueError(f"it should be {_WANTED}")
    return [_key(text.encode(), algorithm)]


def as_text(saved: bytes) -> str:
    """Notepad may add a byte-order mark, and PowerShell's `>` writes UTF-16. Raises ValueError."""
    try:
        return saved.decode(json.detect_encoding(saved)).strip(" \t\r\n\v\f")
    except UnicodeDecodeError:
        raise ValueError(f"it is not text, and should be {_WANTED}") from None


def _looks_public(text: str) -> bool:
    """Also when it is wrapped in base64 or hexadecimal, as consoles show keys."""
    forms, bare = [text.encode()], re.sub(r"""[\s"':=]|\\n|^0x""", "", text)
    with contextlib.suppress(ValueError):
        forms.append(base64.b64decode(bare.replace("-", "+").replace("_", "/") + "=="))
    with contextlib.suppress(ValueError):
        forms.append(bytes.fromhex(bare))
    return any(_PUBLISHED.search(form) or _from_der(form) for form in forms)


def _from_der(saved: bytes) -> object | None:
    with contextlib.suppress(ValueError, UnsupportedAlgorithm):
        return load_der_public_key(saved)
    with contextlib.suppress(ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        return x509.load_der_x509_certificate(saved).public_key()
    return None


def _from_pem(text: str) -> list[object]:
    blocks = [(found[1], found[0].encode()) for found in _PEM_BLOCK.finditer(text)]
    with contextlib.suppress(ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        chain = [
            x509.load_pem_x509_certificate(pem) for is_a, pem in blocks if is_a == "CERTIFICATE"
        ]
        # The authorities of a chain vouch for a certificate, and must not sign players in.
        authorities = {each.issuer for each in chain if each.issuer != each.subject}
        keys: list[object] = [
            each.public_key() for each in chain if each.subject not in authorities
        ]
        keys += [load_pem_public_key(pem) for is_a, pem in blocks if is_a != "CERTIFICATE"]
        if keys and len(blocks) == text.count("-----BEGIN"):
            return keys
    raise ValueError("it is not a public key or a certificate; `openssl pkey -pubout` makes one")


def _from_jwks(text: str, algorithm: str | None) -> list[Key]:
    """A published set may also hold keys for other uses, which are passed over."""
    try:
        document = json.loads(text)
        entries = [dict(entry) for entry in document.get("keys", [document])]
    except (ValueError, TypeError, RecursionError):
        raise ValueError("it starts with '{', but is not a JWKS") from None
    if any("d" in entry for entry in entries):
        raise ValueError("it holds a private key; give the server only the public one")
    keys, cause = [], "it has none"
    for entry in entries:
        try:
            if entry.get("use", "sig") == "sig":
                material = jwt.PyJWK(entry).key
                keys.append(_key(material, entry.get("alg", algorithm), entry.get("kid")))
        except (jwt.PyJWTError, ValueError, TypeError, LookupError) as error:
            # PyJWT's own messages quote the key, which may be a secret.
            cause = str(error) if isinstance(error, ValueError) else "a key is malformed"
    keys = [key for key in keys if algorithm in (None, key.algorithm)]
    if not keys:
        raise ValueError(f"this JWKS has no key for {algorithm or 'signatures'}: {cause}")
    return keys


def _key(material: object, algorithm: str | None, key_id: str | None = None) -> Key:
    fitting = _algorithms_for(material)
    if algorithm not in (None, *fitting):
        raise ValueError(f"this key suits {', '.join(fitting)}, but not {algorithm}")
    return Key(material, algorithm or fitting[0], key_id)


def _algorithms_for(material: object) -> tuple[str, ...]:
    """The usual one is first."""
    match material:
        case bytes() if len(material) >= _SECRET_BYTES["HS256"]:
            return tuple(name for name, size in _SECRET_BYTES.items() if len(material) >= size)
        case bytes():
            raise ValueError(f"a shared secret needs at least 32 bytes, but has {len(material)}")
        case rsa.RSAPublicKey() if material.key_size >= _MIN_RSA_BITS:
            return _RSA
        case ec.EllipticCurvePublicKey() if material.curve.name in _BY_CURVE:
            return (_BY_CURVE[material.curve.name],)
        case ed25519.Ed25519PublicKey() | ed448.Ed448PublicKey():
            return ("EdDSA",)
    raise ValueError("use RSA of 2048 bits or more, P-256, P-384, P-521, Ed25519 or Ed448")
