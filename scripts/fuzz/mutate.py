"""Seeded, blind mutation: the fuzzer that needs nothing installed."""

import re
import signal
from collections.abc import Callable, Iterator, Sequence
from random import Random

from .examples import WORDS

HANG_SECONDS = 2

_TOKEN = re.compile(rb'"[^"]*"|\[[^\]]*\]|[\w.+-]+')


class Hang(BaseException):
    """Not an Exception, so that the code under test cannot catch it."""


def mutants(examples: Sequence[bytes], seed: int) -> Iterator[bytes]:
    rng = Random(seed)
    yield from examples
    while True:
        data = rng.choice(examples)
        for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
            data = _mutate(data, rng.choice(examples), rng)
        yield data


def _mutate(data: bytes, other: bytes, rng: Random) -> bytes:
    start = rng.randint(0, len(data))
    end = min(len(data), start + rng.choice([0, 1, 1, 4, 20]))
    tokens = list(_TOKEN.finditer(data))
    # Whole values, half of the time, or nearly every mutant would stop at the JSON parser.
    if tokens and rng.random() < 0.5:
        start, end = rng.choice(tokens).span()
    pieces = (
        rng.choice(WORDS),
        rng.choice(_TOKEN.findall(other) or WORDS),
        rng.randbytes(1),
        data[start:end] * rng.choice([0, 2, 50]),
        other,
    )
    return data[:start] + rng.choices(pieces, [4, 3, 2, 2, 1])[0] + data[end:]


def run_guarded(target: Callable[[bytes], None], data: bytes) -> None:
    """Raises Hang once the target has used too much CPU time, however busy the machine is."""

    def give_up(*_: object) -> None:
        raise Hang(f"no answer within {HANG_SECONDS} s of CPU time")

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        target(data)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
