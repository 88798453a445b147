"""A client of protocol 1, on the game socket or the admin socket, finds all that it knew."""

import json

from jsonschema import Draft202012Validator

from tests.released import released
from tests.released.session import Session, play
from tests.support.server import token_for

SCHEMA = released("protocol.schema.json")


async def test_the_released_session_gets_every_field_that_it_got_then(start_game, stack):
    server = await start_game()
    session = Session(stack, server.url, server.admin_path)
    await play(session, token_for)
    now = session.fields()
    for socket, messages in released("wire.json").items():
        for message, fields in messages.items():
            assert set(fields) <= set(now[socket].get(message, ())), (socket, message)
    validator = Draft202012Validator(SCHEMA)
    for frame in session.frames:
        validator.validate(frame)


def test_the_published_schema_keeps_every_message_field_and_error_code(pytestconfig):
    now = json.loads((pytestconfig.rootpath / "docs/protocol.schema.json").read_bytes())["$defs"]
    assert set(SCHEMA["$defs"]["ErrorCode"]["enum"]) <= set(now["ErrorCode"]["enum"])
    for name, old in SCHEMA["$defs"].items():
        assert set(old.get("properties", ())) <= set(now[name].get("properties", ())), name
        was, is_now = set(old.get("required", ())), set(now[name].get("required", ()))
        # A command may not need more than it did, and an event may not promise less.
        assert is_now <= was if name.endswith("Command") else was <= is_now, name
