"""What waits to be sent to each client."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from actors.zone.bandwidth import Budget
from protocol.codec import Encoded, encode
from protocol.compact import encode_compact
from protocol.errors import Refusal
from protocol.events import Event, error_event
from protocol.frames import Delivery

_USUAL = Delivery()


class Outbox(list[Any]):
    """The encoded events that one client will get in its next frame.

    Beside a world each is an `Encoded`. In a cluster's gateway they are bytes from a worker.
    """

    __slots__ = ("budget", "compact", "delivery", "end_reason", "refusals", "resume_key")

    def __init__(self, refusals: Counter[str] | None = None) -> None:
        super().__init__()
        self.deliver_as(_USUAL)
        self.end_reason: str | None = None
        self.budget: Budget | None = None
        # The whole server's count, by code.
        self.refusals = refusals
        # For the client's `welcome` only: it is a secret, and no part of the world.
        self.resume_key = ""

    def deliver_as(self, delivery: Delivery) -> None:
        self.delivery = delivery
        # A copy, since it is read for each event.
        self.compact = delivery.compact

    def push(self, event: Event) -> None:
        self.append(encode_compact(event) if self.compact else encode(event))

    def answer(self, ref: int | None, refusal: Refusal | None) -> None:
        """A command with a ref gets exactly one answer, and one without only an error."""
        if refusal is not None:
            self.push(error_event(refusal, ref))
            if self.refusals is not None:
                self.refusals[refusal.code] += 1
        elif ref is not None:
            self.append(encode({"ev": "ok", "ref": ref}))


class Appearance(dict[bool, Encoded]):
    """A unit's `appear`, by whether it is compact. Each form is encoded when it is first wanted."""

    __slots__ = ("event", "turn", "until_tick")

    def __init__(self, event: Event, until_tick: float) -> None:
        self.event = event
        # It is right until then, or until the unit's mailbox has a turn for anything else.
        self.until_tick = until_tick
        self.turn = 0

    def __missing__(self, compact: bool) -> Encoded:
        encoded = self[compact] = (encode_compact if compact else encode)(self.event)
        return encoded


def deliver(event: Event, audience: Mapping[int, Outbox]) -> None:
    """Encode an event once in each form that is wanted. Nobody may change it afterwards."""
    full = compact = None
    for outbox in audience.values():
        if outbox.compact:
            if compact is None:
                compact = encode_compact(event)
            outbox.append(compact)
        else:
            if full is None:
                full = encode(event)
            outbox.append(full)
