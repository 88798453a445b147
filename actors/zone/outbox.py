"""What waits to be sent to each client."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import orjson

from actors.zone.bandwidth import Budget
from protocol.codec import Encoded, encode
from protocol.compact import dump_compact, encode_compact
from protocol.errors import Refusal
from protocol.events import Event, error_event
from protocol.frames import Delivery

_USUAL = Delivery()
# By whether the form is compact.
_BARE: tuple[Callable[[Event], bytes], ...] = (orjson.dumps, dump_compact)
_WHOLE = (encode, encode_compact)


class Outbox(list[Any]):
    """The encoded events that one client will get in its next frame.

    One that the budget may have to hold is an `Encoded`. The rest may be bare bytes, which cost
    much less to keep until the tick ends. In a cluster's gateway all are bytes from a worker.
    """

    __slots__ = (
        "budget",
        "compact",
        "delivery",
        "end_reason",
        "refusals",
        "resume_key",
        "unmeasured",
    )

    def __init__(self, refusals: Counter[str] | None = None) -> None:
        super().__init__()
        self.deliver_as(_USUAL)
        self.end_reason: str | None = None
        self.budget: Budget | None = None
        # How many events at the start of a frame the budget is sure to let through.
        self.unmeasured = 0
        # The whole server's count, by code.
        self.refusals = refusals
        # For the client's `welcome` only: it is a secret, and no part of the world.
        self.resume_key = ""

    def deliver_as(self, delivery: Delivery) -> None:
        self.delivery = delivery
        # A copy, since it is read for each event.
        self.compact = delivery.compact

    def push(self, event: Event) -> None:
        encoders = _BARE if len(self) < self.unmeasured else _WHOLE
        self.append(encoders[self.compact](event))

    def answer(self, ref: int | None, refusal: Refusal | None) -> None:
        """A command with a ref gets exactly one answer, and one without only an error."""
        if refusal is not None:
            self.push(error_event(refusal, ref))
            if self.refusals is not None:
                self.refusals[refusal.code] += 1
        elif ref is not None:
            self.push({"ev": "ok", "ref": ref})


class Forms(dict[bool, Encoded]):
    """An event, by whether it is compact. Each form is encoded when it is first wanted."""

    __slots__ = ("event",)

    def __init__(self, event: Event) -> None:
        self.event = event

    def __missing__(self, compact: bool) -> Encoded:
        encoded = self[compact] = _WHOLE[compact](self.event)
        return encoded


class Appearance(Forms):
    """A unit's `appear`, kept for the next client that comes near."""

    __slots__ = ("turn", "until_tick")

    def __init__(self, event: Event, until_tick: float) -> None:
        self.event = event
        # It is right until then, or until the unit's mailbox has a turn for anything else.
        self.until_tick = until_tick
        self.turn = 0


def deliver(event: Event, audience: Mapping[int, Outbox]) -> None:
    """Encode an event once in each form that is wanted. Nobody may change it afterwards."""
    usual = compact = b""
    whole = None
    for outbox in audience.values():
        if len(outbox) >= outbox.unmeasured:
            if whole is None:
                whole = Forms(event)
            outbox.append(whole[outbox.compact])
        elif outbox.compact:
            outbox.append(compact or (compact := dump_compact(event)))
        else:
            outbox.append(usual or (usual := orjson.dumps(event)))
