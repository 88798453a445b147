"""Key files as they are saved, their rotation, clock skew, names and proxies' headers."""

import base64
import json
import sys
import time
import unicodedata
from ipaddress import ip_address, ip_network

import jwt
import pytest
import trustme
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
)
from cryptography.x509 import load_pem_x509_certificate

from net.auth.keys import KeyFiles
from net.auth.tokens import TokenKey, read_claims
from net.transport.addresses import Addresses
from protocol.errors import Refusal
from tests.support.client import dial

SECRET = "s" * 40
AUTHORITY = trustme.CA()
LEAF = AUTHORITY.issue_cert("login.example")
PRIVATE = load_pem_private_key(LEAF.private_key_pem.bytes(), None)
OTHER = ec.generate_private_key(ec.SECP256R1())
CERTIFICATE = LEAF.cert_chain_pems[0].bytes()


def public(private, encoding=Encoding.PEM, form=PublicFormat.SubjectPublicKeyInfo):
    return private.public_key().public_bytes(encoding, form)


def jwk(private, **more):
    return jwt.algorithms.ECAlgorithm.to_jwk(private.public_key(), as_dict=True) | more


def jwks(*keys):
    return json.dumps({"keys": keys}).encode()


def token(key=PRIVATE, kid=None, **claims):
    algorithm = "HS256" if isinstance(key, str | bytes) else "ES256"
    claims = {"sub": "ann", "exp": time.time() + 600, **claims}
    return jwt.encode(claims, key, algorithm, kid and {"kid": kid})


PEM, DER = public(PRIVATE), public(PRIVATE, Encoding.DER)
KEY_FILES = {
    "utf-8 with a mark": PEM.decode().replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": PEM.decode().encode("utf-16"),
    "utf-16 with no mark": PEM.decode().encode("utf-16-be"),
    "der": DER,
    "certificate": b"Bag Attributes\n" + CERTIFICATE,
    "der certificate": load_pem_x509_certificate(CERTIFICATE).public_bytes(Encoding.DER),
    "two keys": public(OTHER) + PEM,
    "jwk": json.dumps(jwk(PRIVATE)).encode("utf-16"),
    "jwks": jwks({"kty": "new"}, jwk(OTHER, kid="a"), jwk(PRIVATE, kid="b", alg="ES256")),
}
NOT_KEYS = {
    "base64": base64.b64encode(DER),
    "pem with no header": base64.encodebytes(DER),
    "quoted base64url": b'"' + base64.urlsafe_b64encode(DER).rstrip(b"=") + b'"',
    "hexadecimal": DER.hex(":").encode(),
    "pem in base64": base64.b64encode(PEM),
    "cut der": DER[:-1],
    "cut pem": public(OTHER) + PEM[:-30],
    "raw point": public(PRIVATE, Encoding.X962, PublicFormat.UncompressedPoint),
    "openssh": public(PRIVATE, Encoding.OpenSSH, PublicFormat.OpenSSH),
    "xml": b"<RSAKeyValue><Modulus>" + b"A" * 99 + b"</Modulus></RSAKeyValue>",
    "list of jwks": json.dumps([jwk(PRIVATE)]).encode(),
    "address": b"https://login.example/.well-known/jwks.json",
    "openssl's text": b"Public-Key: (256 bit)\npub:\n    04:a1:b2:c3:d4:e5:f6:07:18:29",
    "private pem": LEAF.private_key_pem.bytes(),
    "private jwk": jwt.algorithms.ECAlgorithm.to_jwk(PRIVATE).encode(),
    "only for encryption": jwks(jwk(PRIVATE, use="enc")),
    "broken jwks": b'{"keys": [1, 2, 3], "and": "some more text"}',
    "empty": b"",
    "huge": b"s" * (2**20 + 1),
}


@pytest.mark.parametrize("form", KEY_FILES)
def test_a_public_key_is_one_however_it_was_saved(form):
    key = TokenKey(KEY_FILES[form])
    assert key.verify(token()).sub == "ann"
    with pytest.raises(Refusal, match="only ES256"):
        key.verify(token(SECRET))


@pytest.mark.parametrize("form", NOT_KEYS)
def test_what_is_not_plainly_a_secret_or_a_key_is_refused(form, tmp_path):
    (tmp_path / "key").write_bytes(NOT_KEYS[form])
    with pytest.raises(ValueError, match=r"cannot use the key in .*key: "):
        KeyFiles([tmp_path / "key"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("secret", [SECRET, "口令 " * 9 + "!", "Ab+/" * 16 + "\nAb=="])
def test_a_secret_is_the_text_of_its_file(secret, encoding):
    assert TokenKey(f"{secret}\r\n".encode(encoding)).verify(token(secret)).sub == "ann"


def test_a_binary_secret_in_a_jwks_signs_with_its_kid():
    secret = bytes(range(200, 232))
    key = TokenKey(jwks({"kty": "oct", "kid": "k", "k": base64.urlsafe_b64encode(secret).decode()}))
    assert key.verify(token(secret)).sub == "ann"
    assert jwt.get_unverified_header(key.sign({"sub": "ann"}, 60))["kid"] == "k"


def test_a_jwks_names_the_algorithm_of_an_rsa_key():
    private = rsa.generate_private_key(65537, 2048)
    entry = jwt.algorithms.RSAAlgorithm.to_jwk(private.public_key(), as_dict=True)
    key, claims = TokenKey(jwks(entry | {"alg": "PS384"})), {"sub": "a", "exp": time.time() + 99}
    assert key.verify(jwt.encode(claims, private, "PS384")).sub == "a"
    with pytest.raises(Refusal, match="only PS384"):
        key.verify(jwt.encode(claims, private, "RS256"))


def test_the_authority_of_a_chain_signs_nobody_in():
    key = TokenKey(CERTIFICATE + AUTHORITY.cert_pem.bytes())
    assert key.verify(token()).sub == "ann"
    with pytest.raises(Refusal, match="this server's key"):
        key.verify(token(load_pem_private_key(AUTHORITY.private_key_pem.bytes(), None)))


async def test_keys_rotate_while_the_server_runs(start, stack, tmp_path, caplog):
    file, secret = tmp_path / "jwks.json", tmp_path / "secret"
    file.write_bytes(jwks(jwk(PRIVATE, kid="old")))
    secret.write_text(SECRET)
    keys = TokenKey(KeyFiles([file, secret]))
    server = await start(guests=False, settings={"token_key": keys})

    async def joins(*signed):
        return [await (await dial(stack, server.url)).join(token=each) is None for each in signed]

    old, new = token(PRIVATE, "old"), token(OTHER, "new")
    assert await joins(old, new, token(SECRET, "any")) == [True, False, True]
    file.write_bytes(jwks(jwk(PRIVATE, kid="old"), jwk(OTHER, kid="new")))
    assert await joins(old, new, token(OTHER), token(OTHER, "old")) == [True, True, True, False]
    file.write_bytes(b'{"keys": [')
    assert await joins(old, new) == [True, True]
    assert caplog.text.count("its old keys stay") == 1
    assert "is not a JWKS" in server.gateway.health.problems()["keys"]
    file.write_bytes(jwks(jwk(OTHER, kid="new")))
    assert await joins(old, new) == [False, True]
    assert server.gateway.health.problems() == {}


def test_a_login_service_may_be_a_minute_ahead():
    ahead = time.time() + 58
    assert TokenKey(PEM).verify(token(nbf=ahead, iat=ahead)).sub == "ann"


def is_name(text):
    try:
        return read_claims({"sub": text}).sub == text
    except ValueError:
        return False


def test_names_take_what_scripts_need_whatever_this_python_knows_of_unicode():
    # The last is an emoji of Unicode 16, which Python 3.11 takes for unassigned.
    assert all(map(is_name, ["山田\u3000太郎", "علی\u200cپور", "👩\u200d🚀", "\U0001fae9"]))
    assert not any(map(is_name, ["\u3000a", "a\u200c", "a\u202eb", "a\xa0b", "a\nb", "a/b"]))


def test_the_rule_for_names_agrees_with_unicode_wherever_that_is_assigned():
    shown, hidden = [], []
    for char in map(chr, range(sys.maxunicode + 1)):
        if char.isprintable() or char in "\u3000\u200c\u200d":
            shown.append(char)
        elif unicodedata.category(char) not in ("Cn", "Co"):
            hidden.append(char)
    text = "".join(shown).replace("/", "")
    assert all(is_name(f"a{text[at : at + 60]}a") for at in range(0, len(text), 60))
    assert not any(is_name(f"a{char}a") for char in hidden)


@pytest.mark.parametrize(
    ("header", "client"),
    [
        ("192.0.2.1:51234", "192.0.2.1"),
        ("198.51.100.9, 192.0.2.1:51234, 10.0.0.2:80", "192.0.2.1"),
        ("[2001:db8::1]:443", "2001:db8::1"),
        ("[2001:db8::1]", "2001:db8::1"),
        ("2001:db8::1:443", "2001:db8::1:443"),
        ("2001:db8:1:2:3:4:5:6:51234", "2001:db8:1:2:3:4:5:6"),
        ("192.0.2.1, unknown", "10.0.0.1"),
    ],
)
def test_a_forwarded_address_may_carry_a_port(header, client):
    addresses = Addresses(None, [ip_network("10.0.0.0/8")])
    assert addresses.behind(ip_address("10.0.0.1"), [header]) == ip_address(client)
