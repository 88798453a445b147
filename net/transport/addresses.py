"""Counts connections by where they come from, which a trusted proxy may have to say."""

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from net.limits import DEFAULT_CONNECTIONS_PER_ADDRESS

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network


def parse_address(text: str) -> Address | None:
    with contextlib.suppress(ValueError):
        address = ip_address(text.strip())
        return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return None


def _parse_hop(text: str) -> Address | None:
    """Some proxies, such as Azure's, add the port: 192.0.2.1:443 or [2001:db8::1]:443."""
    return parse_address(text) or parse_address(re.sub(r":[0-9]{1,5}$", "", text).strip("[]"))


class Addresses:
    def __init__(self, limit: int | None, proxies: Sequence[Network]) -> None:
        self._limit = limit
        self._proxies = proxies
        self._counts: Counter[bytes] = Counter()

    def is_proxy(self, address: Address) -> bool:
        return any(address in network for network in self._proxies)

    def behind(self, proxy: Address, forwarded_for: Sequence[str]) -> Address:
        """The nearest hop that is no proxy of ours. A client can write whatever is left of it."""
        for hop in reversed(",".join(forwarded_for).split(",")):
            address = _parse_hop(hop.strip())
            if address is None or not self.is_proxy(address):
                return address or proxy
        return proxy

    def add(self, address: Address) -> None:
        self._counts[party_of(address)] += 1

    def remove(self, address: Address) -> None:
        party = party_of(address)
        self._counts[party] -= 1
        if not self._counts[party]:
            del self._counts[party]

    def excess(self, address: Address) -> int:
        if self._limit is None and address.is_loopback:
            return 0
        return self._counts[party_of(address)] - (self._limit or DEFAULT_CONNECTIONS_PER_ADDRESS)


def party_of(address: Address) -> bytes:
    """One customer has a whole /64 of IPv6."""
    return address.packed[:8]
