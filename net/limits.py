"""Every bound that an operator can set. Each becomes a flag of the same name."""

from dataclasses import dataclass, field
from typing import Any

from actors.world.world import MAX_RESTARTS
from actors.zone.bandwidth import BYTES_PER_SECOND
from protocol.values import MAX_COORDINATE, MAX_NAME_CHARS

DEFAULT_CONNECTIONS_PER_ADDRESS = 200


def _limit(default: int | None, meaning: str, *, low: int = 1, high: int = 2**31) -> Any:
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


@dataclass(frozen=True, slots=True)
class Limits:
    max_frame_bytes: int = _limit(16 * 1024, "the size of a client's frame", low=128, high=2**18)
    max_commands_per_second: int = _limit(200, "from one client; ten times as many close it")
    max_message_bytes: int = _limit(4 * 1024, "the data of a client's message to the backend")
    max_messages_per_second: int = _limit(20, "from one client to the backend")
    max_read_bytes_per_tick: int = _limit(
        8 * 1024, "read from one client; the rest waits, and 3 s of that closes it", low=128
    )
    max_connections: int = _limit(10_000, "game connections in all")
    # A benchmark, or a proxy that is not named as one, brings every client from loopback.
    max_connections_per_address: int | None = _limit(
        None, f"from one address; default: {DEFAULT_CONNECTIONS_PER_ADDRESS}, except from loopback"
    )
    max_join_seconds: int = _limit(30, "how long a connection may stay without joining")
    max_joins_per_tick: int = _limit(20, "how many players enter in a tick; the rest wait")
    max_failed_resumes: int = _limit(5, "joins with a wrong resume key that close a connection")
    max_instances_per_minute: int = _limit(
        60, "opened by one player's joins, or one guest address's"
    )
    max_name_chars: int = _limit(MAX_NAME_CHARS, "a player's name", high=MAX_NAME_CHARS)
    max_coordinate: int = _limit(MAX_COORDINATE, "how far out players can go", high=MAX_COORDINATE)
    max_bytes_per_second: int = _limit(
        BYTES_PER_SECOND, "to one client; beyond it bystanders' events are merged", low=1024
    )
    max_unsent_bytes: int = _limit(2**20, "output that a client has not read")
    max_unsent_seconds: int = _limit(20, "how long a client may leave output unread")
    max_admin_unsent_bytes: int = _limit(8 * 2**20, "output that an admin client has not read")
    max_lag_ms: int = _limit(250, "how late a tick may be before new joins are refused")
    max_restarts: int = _limit(MAX_RESTARTS, "of one actor in a minute, before it goes", low=0)
    max_kills_kept: int = _limit(1_000_000, "the length of the kill feed")
