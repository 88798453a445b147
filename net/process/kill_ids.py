"""A kill's id begins with its millisecond, so that a recording need only be searched there."""

import secrets


def new_kill_id(now: float) -> str:
    return f"{round(1000 * now):012x}{secrets.token_hex(10)}"


def time_of_kill(kill_id: str) -> float:
    return int(kill_id[:12], 16) / 1000
