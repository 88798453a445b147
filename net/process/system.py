"""What differs between Unix and Windows: the event loop, signals and the quoting of commands."""

import asyncio
import re
import shlex
import signal
import sys
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\=+-]+")
# The handlers that signals had before.
_replaced: dict[int, Any] = {}


def run(main: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, on uvloop where that exists. It undoes `on_signals` at the end."""
    try:
        from uvloop import run as run_loop
    except ImportError:
        run_loop = asyncio.run  # type: ignore[assignment]
    try:
        return run_loop(main)
    finally:
        while _replaced:
            signal.signal(*_replaced.popitem())


def on_signals(
    names: Iterable[str], callback: Callable[[], None], at_once: Callable[[], None] | None = None
) -> None:
    """Calls back on the running loop, for those of the signals that this system has.

    `at_once` does not wait for the loop, which may be stuck in a tick.
    """
    loop = asyncio.get_running_loop()

    def handle(*_: object) -> None:
        if at_once is not None:
            at_once()
        if not loop.is_closed():
            loop.call_soon_threadsafe(callback)

    for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
        _replaced.setdefault(number, signal.signal(number, handle))


def shell_line(words: Iterable[str]) -> str:
    """A command as the user can paste it. On Windows, only double quotes suit both shells."""
    if sys.platform == "win32":
        return " ".join(w if _PLAIN_ON_WINDOWS.fullmatch(w) else f'"{w}"' for w in words)
    return shlex.join(words)
