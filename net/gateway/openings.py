"""Limits how fast one player may open instances by joining, since each costs a zone's monsters."""

import asyncio
from collections import Counter

from net.auth.admission import Ticket
from net.gateway.backend import Client
from protocol.errors import Refusal


class Openings:
    def __init__(self, most_per_minute: int) -> None:
        self._most = most_per_minute
        self._counts: Counter[str | bytes] = Counter()
        self._minute_began = 0.0

    def count(self, ticket: Ticket, client: Client) -> None:
        """Raises Refusal beyond the limit. A guest can take any name, so its address counts."""
        now = asyncio.get_running_loop().time()
        if not self._counts or now - self._minute_began >= 60:
            self._counts, self._minute_began = Counter(), now
        opener = (ticket.proof == "guest" and client.origin) or ticket.name
        if self._counts[opener] >= self._most:
            raise Refusal("rate_limited", f"more than {self._most} new instances in a minute")
        self._counts[opener] += 1
