"""What any member of a zone does: handling its mail, telling others, and being hated."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from actors import messages
from actors.runtime.dispatch import Handler, collect_handlers, handles
from actors.runtime.scheduler import LoopActor
from actors.zone.interest import Outbox
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.hate.changes import RefusalReason
from combat.hate.hated_by import HatedBy
from protocol.codec import encode
from protocol.errors import Refusal
from protocol.events import Event, State

if TYPE_CHECKING:
    from actors.world.world import World


class Member(LoopActor):
    __slots__ = ("hated_by", "id", "name", "outbox", "presence", "world", "zone")

    _handlers: ClassVar[dict[type, Handler]]

    def __init_subclass__(cls) -> None:
        cls._handlers = collect_handlers(cls)

    def __init__(self, world: World, zone: Zone, presence: Presence, outbox: Outbox | None) -> None:
        super().__init__(world.runtime)
        self.id = presence.id
        self.name = presence.name
        self.world = world
        self.zone = zone
        self.presence = presence
        self.outbox = outbox
        self.hated_by = HatedBy(presence.type.hate.table_size)

    # The mailbox

    def on_receive(self, message: Any) -> Refusal | None:
        try:
            handler = self._handlers.get(type(message))
            if handler is None:
                kind = self.presence.type.kind
                raise Refusal("invalid_target", f"{self.name} is a {kind}, and cannot do that")
            handler(self, message)
        except Refusal as refusal:
            self._report_refusal(refusal)
            return refusal.with_traceback(None)
        return None

    def on_alarm(self, name: str) -> None:
        try:
            self.wake(name)
        except Refusal as refusal:
            self._report_refusal(refusal)

    def _report_refusal(self, refusal: Refusal) -> None:
        self.report({"ev": "refused", "code": refusal.code, "message": refusal.message})

    def on_dead_letter(self, message: object) -> None:
        self.world.bounce(self.id, message)

    def wake(self, alarm: str) -> None:
        raise NotImplementedError

    # Telling clients and operators

    def publish(self, event: Event) -> None:
        """Tell every client that has this unit in view."""
        if audience := self.zone.interest.audiences.get(self.id):
            encoded = encode(event)
            for outbox in audience.values():
                outbox.append(encoded)
        if self.world.trace.listeners:
            self.world.trace.event(event)

    def send_private(self, event: Event) -> None:
        """Tell only this unit's own client."""
        if self.outbox is not None:
            self.outbox.push(event)
        if self.world.trace.listeners:
            self.world.trace.event(event)

    def report(self, event: dict[str, object]) -> None:
        """Tell only the trace."""
        if self.world.trace.listeners:
            self.world.trace.event({"id": self.id, **event})

    def set_state(self, state: State) -> None:
        if state != self.presence.state:
            self.presence.state = state
            self.publish({"ev": "state", "id": self.id, "state": state})

    # Being hated

    @handles(messages.Establish)
    def _on_establish(self, message: messages.Establish) -> None:
        monster, link, epoch = message
        state = self.presence.state
        reason: RefusalReason
        if state == "dead" or state == "returning":
            reason = state
        elif epoch != self.presence.epoch:
            reason = "gone"
        elif not self.hated_by.admit(monster, link):
            reason = "hated_by_full"
        else:
            self.world.post(monster, messages.Accept(self.id, link))
            self.hated_by_changed()
            return
        self.world.post(monster, messages.Refuse(self.id, link, reason))

    @handles(messages.Clear)
    def _on_clear(self, message: messages.Clear) -> None:
        self.hated_by.release(message.sender, message.link)
        self.hated_by_changed()

    def leave_hate_tables(self, farewell: type[messages.Farewell]) -> None:
        """H16 and H19: leave every hate table."""
        self.presence.epoch += 1
        for monster, link in self.hated_by.links.items():
            self.world.post(monster, farewell(self.id, link))
        self.hated_by.links.clear()
        self.hated_by_changed()

    def hated_by_changed(self) -> None:
        """A player's state follows this table; a monster's does not."""
