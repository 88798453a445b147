"""What gateways and workers have in common as processes: a name, and the moment of a tick."""

import os
import secrets
import time

from combat.ticks import TICK_SECONDS


def process_name(kind: str) -> str:
    """Never used twice, so that a new process cannot be taken for one that has died."""
    return f"{kind}-{os.getpid()}-{secrets.token_hex(3)}"


def until_next_tick(offset: float = 0) -> float:
    """Every process ticks by the wall clock, so that a batch arrives just before it is needed."""
    return TICK_SECONDS - (time.time() - offset) % TICK_SECONDS
