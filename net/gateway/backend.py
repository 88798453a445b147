"""What a gateway needs of the world behind it, which is in this process or on workers."""

from typing import Protocol

from actors.zone.outbox import Outbox
from combat.definitions import Content
from net.auth.admission import Ticket


class PlayerHandle(Protocol):
    def receive(self, data: bytes) -> None:
        """A frame from the client, not yet decoded."""

    def hurry(self) -> bool:
        """Have the frames so far carried out now. True if their answers are in the outbox.

        If the answers have yet to come, the backend calls the client's `send_early` when they do.
        """

    def leave(self) -> None:
        """The connection has ended."""


class Client(Protocol):
    outbox: Outbox

    @property
    def origin(self) -> bytes | None:
        """Where it connects from. None for loopback, which may be a proxy for everybody."""

    def send_frame(self, tick: int) -> None: ...

    def send_early(self) -> None: ...


class Backend(Protocol):
    @property
    def content(self) -> Content: ...

    async def join(self, ticket: Ticket, client: Client, ref: int | None) -> PlayerHandle:
        """Answers `ref` beside the welcome, or raises Refusal. An ended outbox is not let in."""
