"""Tokens, guests, takeovers, origins and TLS."""

import asyncio
import base64
import hashlib
import hmac
import ssl
import time

import jwt
import pytest
import trustme
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from websockets.exceptions import InvalidStatus

from aggro import BadCommand, Bot
from net.auth.keys import parse_keys
from net.auth.tokens import TokenKey
from protocol.errors import Refusal
from tests.support.client import dial, enter
from tests.support.server import KEY, SECTIONS, token_for

SECRET = "s" * 64
LINGER = {"linger_seconds": 5}


def claims(**more):
    given = {"sub": "ann", "exp": time.time() + 600, **more}
    return {claim: value for claim, value in given.items() if value is not None}


def public_pem(private):
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return private.public_key().public_bytes(serialization.Encoding.PEM, form)


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        (lambda: jwt.encode(claims(exp=time.time() - 1), SECRET), "expired"),
        (lambda: jwt.encode(claims(exp=None), SECRET), '"exp"'),
        (lambda: jwt.encode(claims(exp=time.time() + 90_000), SECRET), "longer than 86400 s"),
        (lambda: jwt.encode(claims(exp=float("inf")), SECRET), "not a JWT|infinity"),
        (lambda: jwt.encode(claims(nbf=time.time() + 65), SECRET), "not yet valid"),
        (lambda: jwt.encode(claims(sub=None), SECRET), '"sub"'),
        (lambda: jwt.encode(claims(sub="a/b"), SECRET), "'sub'"),
        (lambda: jwt.encode(claims(level=0), SECRET), "'level'"),
        (lambda: jwt.encode(claims(equipment="sword"), SECRET), "a list"),
        (lambda: jwt.encode(claims(aud="shop"), SECRET), "audience"),
        (lambda: jwt.encode(claims(), "x" * 64), "this server's key"),
        (lambda: jwt.encode(claims(), SECRET, "HS512"), "only HS256"),
        (lambda: jwt.encode(claims(), None, "none"), "only HS256"),
        (lambda: "é.\ud800.", "is refused"),
        (lambda: "", "not a JWT"),
    ],
)
def test_a_bad_token_is_refused_with_its_cause(token, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        TokenKey(SECRET.encode()).verify(token())
    assert refused.value.code == "unauthorized"


@pytest.mark.parametrize(
    ("make", "algorithm"),
    [
        (lambda: rsa.generate_private_key(65537, 2048), "RS256"),
        (lambda: ec.generate_private_key(ec.SECP256R1()), "ES256"),
        (ed25519.Ed25519PrivateKey.generate, "EdDSA"),
    ],
)
def test_a_public_key_fixes_the_algorithm_and_is_never_used_as_a_secret(make, algorithm):
    private = make()
    key = TokenKey(public_pem(private), audience="game", issuer="login")
    good = claims(aud="game", iss="login", role="whatever")
    assert key.verify(jwt.encode(good, private, algorithm)).sub == "ann"
    signed = jwt.encode(good, SECRET).rpartition(".")[0]
    mac = hmac.digest(public_pem(private), signed.encode(), hashlib.sha256)
    forged = f"{signed}.{base64.urlsafe_b64encode(mac).decode().rstrip('=')}"
    for token in (forged, jwt.encode({**good, "iss": "other"}, private, algorithm)):
        with pytest.raises(Refusal):
            key.verify(token)
    with pytest.raises(ValueError, match="but not HS256"):
        parse_keys(public_pem(private), "HS256")


@pytest.mark.parametrize("material", [b"short", b"-----BEGIN junk", b"ssh-rsa " + b"A" * 99])
def test_a_weak_or_misplaced_key_is_refused(material):
    with pytest.raises(ValueError, match=r"32 bytes|public key"):
        TokenKey(material)


async def test_the_token_decides_who_and_where_whatever_the_client_asks(start, stack):
    hero = SECTIONS["units"]["hero"] | {"growth": {"max_hp": 10}}
    server = await start(
        guests=False,
        units=SECTIONS["units"] | {"hero": hero},
        items={"heart": {"modifiers": [{"to": "max_hp.bonus", "add": 400}]}},
        zones=SECTIONS["zones"] | {"crypt": {"instanced": True}},
    )
    client = await dial(stack, server.url)
    assert await client.ask("lobby") is None
    assert client.heard[0] == {"ev": "lobby", "guests": False, "units": [], "zones": []}
    assert await client.join(name="ann") == "unauthorized"
    for wrong, code in (("unit", "unknown_unit"), ("zone", "unknown_zone")):
        assert await client.join(token=token_for("ann", **{wrong: "wolf"})) == code
    assert await client.join(token=token_for("ann", equipment=["hart"])) == "bad_value"
    assert "'heart'" in client.message
    wishes = {"level": 3, "equipment": ["heart"], "skills": ["nova"], "zone": "crypt"}
    token = token_for("ann", unit="hero", instance="red", **wishes)
    assert await client.join(token=token, name="bob", zone="cave") is None
    me = client.welcome
    assert (me["name"], me["zone"], me["level"], me["max_hp"]) == ("ann", "crypt:red", 3, 1420)
    assert [skill["id"] for skill in me["skills"]] == ["nova"]


async def test_a_guest_never_takes_a_signed_in_character_and_makes_way_for_one(server, stack):
    guest = await enter(stack, server.url, name="ann")
    ann = await enter(stack, server.url, token=token_for("ann"))
    assert await guest.close_frame() == (1008, "replaced")
    assert ann.welcome["you"] != guest.welcome["you"]
    again = await dial(stack, server.url)
    assert await again.join(name="ann", resume=guest.welcome["resume"]) == "name_taken"
    await ann.socket.close()
    await asyncio.sleep(0.2)
    assert not server.world.players
    assert await again.join(name="ann") == "name_taken"
    assert await again.join(resume=ann.welcome["resume"]) == "unauthorized"


async def test_a_fresh_token_takes_over_a_half_open_socket_in_the_same_fight(server, stack):
    old = await enter(stack, server.url, token=token_for("ann"))
    assert await old.ask("cast", skill="strike", target=old.ids["alpha"]) is None
    new = await enter(stack, server.url, token=token_for("ann", zone="cave"))
    me = new.welcome
    assert (me["you"], me["zone"], me["state"]) == (old.welcome["you"], "field", "combat")
    assert (new.ids, [each["skill"] for each in me["cooldowns"]]) == (old.ids, ["strike"])
    assert [event["hate"] for event in new.heard if event["ev"] == "standing"] == [40]
    assert await old.close_frame() == (1008, "replaced")
    await asyncio.sleep(1)
    assert await new.ask("move", to=[1, 1]) is None
    stale = await dial(stack, server.url)
    assert await stale.join(token="expired", resume=old.welcome["resume"]) == "unauthorized"


@pytest.mark.parametrize("first", [{"name": "ann"}, {"token": "fresh"}])
async def test_the_resume_key_is_enough_while_the_unit_lingers(start, stack, first):
    server = await start(rules=LINGER)
    expired = {"token": KEY.sign({"sub": "ann"}, -5)} if "token" in first else first
    client = await enter(
        stack, server.url, **{"token": token_for("ann")} if "token" in first else first
    )
    you, key = client.welcome["you"], client.welcome["resume"]
    client.socket.transport.abort()
    await asyncio.sleep(4)
    back = await dial(stack, server.url)
    if "token" in first:
        assert await back.join(resume="x" + key, **expired) == "unauthorized"
        assert await back.join(name="ann") == "name_taken"
    assert await back.join(resume=key, **expired) is None
    await asyncio.sleep(10)
    assert server.world.players["ann"].id == back.welcome["you"] == you
    back.socket.transport.abort()
    await asyncio.sleep(5.2)
    late = await dial(stack, server.url)
    assert await late.join(resume=key, **expired) == ("unauthorized" if "token" in first else None)


async def test_a_guests_name_is_enough_only_once_its_connection_has_gone(start, stack):
    server = await start(rules=LINGER)
    first, second = await enter(stack, server.url, name="gus"), await dial(stack, server.url)
    assert await second.join(name="gus") == "name_taken"
    first.socket.transport.abort()
    await asyncio.sleep(1)
    assert await second.join(name="gus") is None
    assert second.welcome["you"] == first.welcome["you"]
    assert second.welcome["resume"] != first.welcome["resume"]


async def test_two_joins_at_once_leave_one_player_and_commands_wait_for_theirs(server, stack):
    clients = [await dial(stack, server.url) for _ in range(2)]
    for client in clients:
        join = {"op": "join", "protocol": 1, "token": token_for("ann")}
        await client.send(join, {"op": "move", "to": [9, 9], "ref": 1})
    assert await clients[0].close_frame() == (1008, "replaced")
    assert {"ev": "ok", "ref": 1} in await clients[1].until("ok")
    assert list(server.world.players) == ["ann"]


async def test_only_listed_origins_and_the_servers_own_page_may_connect(start, stack):
    server = await start(settings={"origins": ("https://game.example",)})
    for origin in (None, "https://GAME.example", server.page_url.rstrip("/")):
        assert await (await dial(stack, server.url, origin=origin)).ask("ping") is None
    for origin in ("https://game.example.net", "http://game.example", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            await dial(stack, server.url, origin=origin)


async def test_tls(start, stack):
    authority = trustme.CA()
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)
    server = await start(settings={"tls": serving})
    assert server.url.startswith("wss://")
    first, second = [await dial(stack, server.url, ssl=trusting) for _ in range(2)]
    assert await first.join(token=token_for("ann")) is None
    assert await second.join(token=token_for("ann")) is None
    assert await first.close_frame() == (1008, "replaced")


@pytest.mark.parametrize("key", ["a/b", "\x1b[2J", "k" * 65])
async def test_an_instance_named_inside_the_zone_has_to_be_a_name_too(start, key):
    server = await start(zones={"den": {"instanced": True}})
    async with Bot(server.url) as bot:
        with pytest.raises(BadCommand, match="the instance: "):
            await bot.join(zone=f"den:{key}")
        await bot.join(zone="den:party")
    assert list(server.world.zones) == ["den:party"]
