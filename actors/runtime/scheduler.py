"""pykka actors without threads: one run queue of the mailboxes that have work, and a tick clock."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from functools import cache
from math import inf
from random import Random
from types import NoneType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar, cast

import pykka
from pykka._envelope import Envelope

from actors.runtime.future import LoopFuture

if TYPE_CHECKING:
    from threading import Event


# The names of an actor's alarms, so that a type checker finds a misspelt one.
Name = TypeVar("Name", bound=str)


class Alarm(NamedTuple):
    name: str


_ringing = cache(Alarm)


class Mailbox:
    """An actor's inbox, and its stop flag too: pykka's own, a threading.Event, takes 1.3 KiB.

    What comes through an `ActorRef` is in pykka's envelope, which may ask for a reply. The engine's
    own mail is not, since wrapping and unwrapping it would cost as much as a short handler.
    """

    __slots__ = ("actor", "closed", "mail", "queue", "queued", "turns")

    actor: LoopActor[Any]
    queue: deque[Mailbox]

    def __init__(self) -> None:
        # An empty list takes 56 bytes and an empty deque 760, and most mailboxes are empty.
        self.mail: list[Any] = []
        self.queued = False
        self.closed = False
        # How many messages it has given up. While this stands still, so does its actor's state.
        self.turns = 0

    def put(self, message: object, /) -> None:
        self.mail.append(message)
        if not self.queued:
            self.queued = True
            self.queue.append(self)

    def get(self) -> Any:
        return self.mail.pop(0)

    def empty(self) -> bool:
        return not self.mail

    def set(self) -> None:
        self.closed = True

    def is_set(self) -> bool:
        return self.closed


class LoopActor(pykka.Actor, Generic[Name]):
    """An actor that a Runtime runs.

    It stays out of pykka's ActorRegistry, which is a list that every logout would search.
    """

    # Shared code meets players and monsters in turn, and then a slot is much the quicker to read.
    __slots__ = ("_alarms", "actor_inbox", "runtime")

    actor_inbox: Mailbox

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_actor_ref": NoneType}

    def __init__(self, runtime: Runtime) -> None:
        # What pykka's own __init__ does, without its random UUID and its lock.
        self.actor_urn = "urn:aggro:actor"
        mailbox = self.actor_inbox = self._create_actor_inbox()
        mailbox.actor, mailbox.queue = self, runtime.queue
        self.actor_stopped = cast("Event", mailbox)
        self._actor_ref = pykka.ActorRef(self)
        self.runtime = runtime
        self._alarms: dict[Name, int] = {}

    def restored(self) -> None:
        self._actor_ref = pykka.ActorRef(self)

    @staticmethod
    def _create_actor_inbox() -> Mailbox:
        return Mailbox()

    @staticmethod
    def _create_future() -> LoopFuture[Any]:
        return LoopFuture()

    def _start_actor_loop(self) -> None:
        self.on_start()

    def tell(self, message: object) -> None:
        """As `actor_ref.tell`, except that a stopped actor gets a dead letter."""
        self.actor_inbox.put(message)

    def on_alarm(self, name: Name) -> None:
        raise NotImplementedError

    def on_crash(self, message: object, error: Exception) -> None:
        """Handling `message` raised. Recover; the mailbox goes on either way."""
        raise NotImplementedError

    def on_dead_letter(self, message: object) -> None:
        """`message` was still in the mailbox when the actor stopped."""

    def stop_now(self) -> None:
        for name in list(self._alarms):
            self.cancel_alarm(name)
        self._stop()

    def set_alarm(self, name: Name, tick: int) -> None:
        """Have it rung by the mailbox at `tick`, in place of any earlier alarm of that name."""
        earlier, runtime = self._alarms.get(name), self.runtime
        if earlier == tick:
            return
        if earlier is not None:
            self.cancel_alarm(name)
        self._alarms[name] = tick
        if tick <= runtime.tick:
            self.actor_inbox.put(_ringing(name))
        elif tick in runtime.alarms:
            runtime.alarms[tick][self, name] = None
        else:
            runtime.alarms[tick] = {(self, name): None}

    def cancel_alarm(self, name: Name) -> None:
        tick = self._alarms.pop(name, None)
        if tick is not None and tick > self.runtime.tick:
            due = self.runtime.alarms[tick]
            del due[self, name]
            if not due:
                del self.runtime.alarms[tick]


class Runtime:
    def __init__(self, shuffle: Random | None = None) -> None:
        """With `shuffle`, mail is handled in any order that keeps each sender's in sequence."""
        self.tick = 0
        self.handled = 0
        # The messages handled, and what their handlers have charged on top.
        self.work = 0
        self.queue: deque[Mailbox] = deque()
        self.alarms: dict[int, dict[tuple[LoopActor[Any], str], None]] = {}
        self._shuffle = shuffle

    def start(self, actor: LoopActor[Any]) -> None:
        actor._start_actor_loop()

    def next_tick(self) -> None:
        self.tick += 1
        if self.tick in self.alarms:
            for actor, name in self.alarms.pop(self.tick):
                mailbox = actor.actor_inbox
                if not mailbox.closed:
                    mailbox.put(_ringing(name))

    def run(self, limit: int) -> int:
        """Handle messages until their work reaches `limit`, and return how many there were."""
        queue, shuffle, count, stop = self.queue, self._shuffle, 0, self.work + limit
        while queue and self.work + count < stop:
            if shuffle:
                _shuffle_next(queue, shuffle)
            mailbox = queue.popleft()
            # One message a turn: a busy boss cannot starve the others.
            message, actor = mailbox.mail.pop(0), mailbox.actor
            mailbox.turns += 1
            kind = type(message)
            try:
                if kind is Envelope:
                    envelope, message = message, message.message
                    _open(envelope, actor)
                elif mailbox.closed:
                    actor.on_dead_letter(message)
                elif kind is not Alarm:
                    actor.on_receive(message)
                # It may have been cancelled or moved while it lay in the mailbox.
                elif actor._alarms.get(name := message.name, inf) <= self.tick:
                    del actor._alarms[name]
                    actor.on_alarm(name)
            except Exception as error:
                actor.on_crash(message, error)
            count += 1
            if mailbox.mail:
                queue.append(mailbox)
            else:
                mailbox.queued = False
        self.handled += count
        self.work += count
        return count

    def deliver(self, actor: LoopActor[Any], message: object) -> None:
        """As `tell` and then one turn of `run`, for when no other mail is waiting."""
        mailbox = actor.actor_inbox
        mailbox.queued = True
        mailbox.turns += 1
        try:
            actor.on_receive(message)
        except Exception as error:
            actor.on_crash(message, error)
        self.handled += 1
        self.work += 1
        if mailbox.mail:
            self.queue.append(mailbox)
        else:
            mailbox.queued = False

    def charge(self, messages: int) -> None:
        """A handler has done as much as this many more messages would, so the tick ends sooner."""
        self.work += messages

    def backlog(self) -> int:
        return sum(len(mailbox.mail) for mailbox in self.queue)


def _open(envelope: Envelope[Any], actor: LoopActor[Any]) -> None:
    """Handle it as pykka does, and reply if that is wanted."""
    reply = envelope.reply_to or LoopFuture()
    if actor.actor_inbox.closed:
        actor.on_dead_letter(envelope.message)
        error = pykka.ActorDeadError("the actor stopped before it handled the message")
        reply.set_exception((type(error), error, None))
        return
    try:
        reply.set(actor._handle_receive(envelope.message))
    except Exception:
        if envelope.reply_to is not None:
            reply.set_exception(sys.exc_info())
        raise


def _shuffle_next(queue: deque[Mailbox], rng: Random) -> None:
    """Bring a random mailbox to the front, and in it a random sender's oldest message."""
    queue.rotate(rng.randrange(len(queue)))
    mail = queue[0].mail
    bare = (each.message if type(each) is Envelope else each for each in mail)
    senders = [getattr(message, "sender", None) for message in bare]
    mail.insert(0, mail.pop(senders.index(rng.choice(senders))))
