"""The answer to a pykka `ask`, for a runtime with one thread."""

import asyncio
import sys
from collections.abc import Generator
from typing import Any, TypeVar, cast

import pykka

T = TypeVar("T")


class LoopFuture(pykka.Future[T]):
    """Never blocks, since the thread that would wait is the one that has to answer."""

    def __init__(self) -> None:
        super().__init__()
        self._answered = asyncio.Event()
        self._value: T | None = None
        self._error: BaseException | None = None

    def get(self, *, timeout: float | None = None) -> T:
        if self._get_hook is not None:
            return super().get(timeout=timeout)
        if not self._answered.is_set():
            raise pykka.Timeout("not answered yet: await the future, or run the mailboxes first")
        if self._error is not None:
            raise self._error
        return cast("T", self._value)

    def set(self, value: T | None = None) -> None:
        self._value = value
        self._answered.set()

    def set_exception(self, exc_info: Any = None) -> None:
        self._error = (exc_info or sys.exc_info())[1]
        self._answered.set()

    def __await__(self) -> Generator[Any, None, T]:
        yield from self._answered.wait().__await__()
        return self.get()
