"""Refuses private addresses. The check runs as each socket opens, so it covers every name and redirect."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from parcferme.formats.addresses import host_of

REFUSED_ERRNO = 0x7066
"""Marks the guard's refusals. No system uses it, and unlike an exception's class it survives aiohttp's rewrapping."""

# IANA's special-purpose registries, spelt out because `is_global` differs between patch releases of Python.
_NOT_PUBLIC = tuple(
    ip_network(block)
    for block in (
        "0.0.0.0/8",
        "10.0.0.0/8",
        "100.64.0.0/10",
        "127.0.0.0/8",
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.0.2.0/24",
        "192.88.99.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",
        "2001::/23",
        "2001:db8::/32",
        "3fff::/20",
    )
)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


def is_public(ip: str) -> bool:
    """Whether `ip`, in any spelling that a browser reads, is on the public internet. A name is not an address."""
    try:
        address = ip_address(ip if ":" in ip else host_of(f"http://{ip}/") or "")
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if carried is not None:
            address = carried
        elif address not in _GLOBAL_UNICAST:
            return False
    return not any(address in block for block in _NOT_PUBLIC)


@dataclass(frozen=True, slots=True)
class Guard:
    allow_private: bool
    exempt: tuple[str, int] | None = None
    """One address and port that passes although it is private."""

    def open_socket(self, address_info: tuple[Any, ...]) -> socket.socket:
        """A socket for one result of `getaddrinfo`, not yet connected."""
        family, kind, protocol, _, (ip, port, *_) = address_info
        self.check(ip, port)
        return socket.socket(family, kind, protocol)

    def check(self, ip: str, port: int) -> None:
        if not (self.allow_private or (ip, port) == self.exempt or is_public(ip)):
            raise OSError(REFUSED_ERRNO, f"{ip} is not a public address")
