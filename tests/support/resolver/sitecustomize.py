"""Name lookups that ask nobody: a name below .test is loopback, a number is itself, and no other name resolves."""

import socket

_getaddrinfo = socket.getaddrinfo


def _resolve(host, port, family=0, type=0, proto=0, flags=0):
    address = "127.0.0.1" if str(host).endswith(".test") else host
    return _getaddrinfo(address, port, family, type, proto, flags | socket.AI_NUMERICHOST)


socket.getaddrinfo = _resolve
