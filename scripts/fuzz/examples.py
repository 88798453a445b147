"""Good inputs for mutation to start from, and awkward words to put into them."""

from ipaddress import ip_network

PROXIES = (ip_network("127.0.0.1"),)

HANDSHAKE = (
    b"GET /play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
    b"Origin: https://game.example\r\nX-Forwarded-For: 192.0.2.1, 2001:db8::1\r\n\r\n"
)
HTTP = (
    HANDSHAKE,
    HANDSHAKE.replace(b"Origin", b"Sec-WebSocket-Extensions: a; b=1\r\nOrigin"),
    b"GET /healthz?a=1 HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n",
    b"HEAD /readyz HTTP/1.0\r\n\r\n",
)

_JOIN = b'{"op":"join","protocol":1,"name":"ann","zone":"crypt","instance":"a","resume":"k.ann"}'
COMMANDS = (
    _JOIN,
    b'{"op":"move","to":[12.5,3],"ref":1}\n{"op":"stop"}',
    b'{"op":"steer","direction":[1,-1]}\n{"op":"cast","skill":"leap","target":2}',
    b'{"op":"attack","target":2,"chase":true}\n{"op":"revive"}',
    b'{"op":"cast","skill":"storm","at":[6,0],"ref":2}',
    b'{"op":"cast","skill":"lance","target":1}\n{"op":"release"}',
    b'{"op":"ping","ref":3}\n{"op":"lobby"}',
)


def _frame(first_byte: int, payload: bytes) -> bytes:
    """Masked with zeros, so that a mutation means in the payload what it says."""
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


FRAMES = (
    *(_frame(0x81, command.split(b"\n")[0]) for command in COMMANDS),
    _frame(0x81, _JOIN) + _frame(0x81, b'{"op":"stop"}') + _frame(0x88, b"\x03\xe8bye"),
    _frame(0x01, _JOIN[:9]) + _frame(0x89, b"hi") + _frame(0x00, b"") + _frame(0x80, _JOIN[9:]),
    _frame(0x82, b"\xff") + _frame(0x8A, b"pong") + _frame(0x81, b'{"op":"lobby"}'),
    b"\x81\xfe\x00\x80\0\0\0\0" + b'{"op":"ping"}'.ljust(128),
    b"\x81\xff\0\0\0\0\0\x01\0\0\0\0\0\0{}",
)
ADMIN_REQUESTS = (
    b'{"op":"spawn","unit":"wolf","at":[1,2],"zone":"cave","name":"x","team":"pack"}',
    b'{"op":"teleport","name":"ann","zone":"crypt","instance":"1","entry":"stairs"}',
    b'{"op":"teleport","name":"field/alpha","to":[-7,0]}\n{"op":"reset","name":"alpha"}',
    b'{"op":"set_hate","name":"alpha","target":"ann","value":100,"ref":1}',
    b'{"op":"set_character","name":"ann","level":5,"equipment":["heart"],"skills":["tap"]}',
    b'{"op":"kill","name":"ann"}\n{"op":"kick","name":"ann"}',
    b'{"op":"watch","units":["ann"],"kinds":["hate"]}\n{"op":"login","token":"t"}',
    b'{"op":"kills","after":0,"limit":5,"wait":0.5}\n{"op":"units","kind":"npc"}',
)
CLAIMS = (
    b'{"sub":"bob","exp":99999999999,"iat":1,"nbf":1,"jti":"a"}',
    b'{"sub":"bob","exp":99999999999,"unit":"priest","level":3,"equipment":["heart"]}',
    b'{"sub":"bob","exp":99999999999,"skills":["tap"],"zone":"crypt","instance":"a"}',
    b'{"sub":"bob","exp":99999999999,"zone":"field","entry":"far"}',
    b'{"sub":"bob","exp":99999999999,"\\ud800":1}',
    b"eyJhbGciOiJIUzI1NiIsImtpZCI6ImEifQ.eyJzdWIiOiJib2IifQ.AAAA",
)
FORMULAS = (
    b"50 + 0.5 * caster.attack + 0.02 * target.max_hp",
    b"clamp(caster.hp_percent ** 2 // 3 % 7, -1, max(1, min(2, cast.hits)))",
    b"by_level(50, 80 / cast.charged, 110) * (1 < skill.level <= 2)",
    b"not board.rage or fight.enemies != 0 and -caster.mana",
)

WORDS = (
    *(b"null", b"true", b"[]", b"{}", b'""', b"0", b"-1", b"-0.0", b"1e308", b"5e-324", b"1e999"),
    *(b"1000000", b"4294967296", b"18446744073709551616", b"9" * 400, b"NaN", b"Infinity"),
    *(b"\\u0000", b'"\\ud800"', b"\0", b"\xff", "\u202e\U0001f600".encode(), b"\r\n", b"/", b":"),
    *(b"[" * 300, b"(" * 120, b"-" * 400, b"**", b"9**9**9", b"1j", b"lambda:", b"f'{1}'", b"0x"),
)
