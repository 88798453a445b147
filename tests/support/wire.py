"""Checks real traffic against the protocol's own definitions."""

from typing import Annotated

import orjson
from pydantic import Field, TypeAdapter

from protocol.events import Event

_EVENT = TypeAdapter(Annotated[Event, Field(discriminator="ev")])


def check_event(data):
    _EVENT.validate_json(data, strict=True, extra="forbid")
    return orjson.loads(bytes(data))
