"""The guard for URLs that strangers add: they reach public addresses only."""

import ipaddress
import socket
from contextlib import suppress

from turbo.system.errors import Failure

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_LOCAL_V6 = [ipaddress.ip_network(net) for net in ("64:ff9b:1::/48", "::/96", "::ffff:0:0:0/96", "fec0::/10")]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in _LOCAL_V6):
            return False
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        ip = inner or ip
    return ip.is_global and not ip.is_multicast


def is_private_host(host: str) -> bool:
    """Say whether a name leads to private addresses only. One that only a proxy can resolve counts as public."""
    try:
        return not any(is_public(str(one[4][0])) for one in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM))
    except OSError:
        return False


def public_addresses(host: str, port: int) -> list[str]:
    """Resolve a name, and fail if it is private. Connect to the result, since a second lookup may differ."""
    found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    public = [str(one[4][0]) for one in found if is_public(str(one[4][0]))]
    if len(public) < len(found):
        raise Failure(
            f"{host} is a private address, which URLs added through the web may not reach", code="private-address"
        )
    return public


def connect_in_public(host: str, port: int, timeout: float | None) -> socket.socket:
    *others, last = public_addresses(host, port)
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), timeout)
    return socket.create_connection((last, port), timeout)
