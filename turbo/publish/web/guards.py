"""Which requests are turned away. No I/O."""

import ipaddress
import threading
from collections import deque
from collections.abc import Callable

from turbo.syntax import urls


class Rate:
    """A limit on actions per minute. It counts for the whole server, since behind a proxy all clients look alike."""

    def __init__(self) -> None:
        self._times: deque[float] = deque()
        self._lock = threading.Lock()

    def allows(self, per_minute: int, now: float) -> bool:
        with self._lock:
            while self._times and self._times[0] <= now - 60:
                self._times.popleft()
            if allowed := len(self._times) < per_minute:
                self._times.append(now)
        return allowed


def is_from_elsewhere(header: Callable[[str], str | None], host: str, base_url: str) -> bool:
    """Whether another site's page caused the request. A client that tells nothing of its origin is no browser."""
    if site := header("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = header("Origin") or header("Referer")
    if not origin:
        return False
    return not urls.is_web(origin) or urls.host_of(origin) not in (host.lower(), urls.host_of(base_url) or None)


def names_this_machine(host: str) -> bool:
    """Whether a Host header is localhost or an IP address.

    Any other name that leads to loopback is another site's, whose pages would then count as ours.
    """
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()
    try:
        return name == "localhost" or name.endswith(".localhost") or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
