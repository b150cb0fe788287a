"""Handing a message to Apprise. Its own messages name hosts and recipients, so failures are worded here."""

import os
import re
import threading
from urllib.parse import quote

from turbo.syntax import secrets
from turbo.system.errors import Failure

MAX_BODY = 10_000  # characters, or fewer where the service takes fewer
TIMEOUT = 120

_NAMED_PASSWORD = re.compile(r"(://[^:/@]*:)(\$\{\w+\})(?=@)")
_loading = threading.Lock()  # Apprise finds its plugins on first use


class Sender:
    """Raises Failure for an address that cannot work."""

    def __init__(self, to: str) -> None:
        encoded = _NAMED_PASSWORD.sub(
            lambda found: found[1] + quote(os.fsencode(secrets.expand(found[2])), safe=""), to
        )
        address = secrets.expand(encoded).strip()
        with _loading:
            from apprise import Apprise

            self._apprise = Apprise()
            if not self._apprise.add(address):
                raise Failure("Apprise knows no such service, or the address lacks a part")

    def room(self, subject: str) -> int:
        """Some services count the subject in, and some need signs escaped."""
        limits = (service.body_maxlen for service in self._apprise)
        return min([MAX_BODY, *(max(limit * 4 // 5 - len(subject), limit // 4) for limit in limits if limit > 0)])

    def send(self, subject: str, body: str, *, failing: bool = False) -> None:
        text = body.encode("utf-8", "replace").decode()
        kind = "warning" if failing else "info"
        with self._apprise.notify(text, subject, kind, body_format="text", timeout=TIMEOUT) as result:
            if not result:
                raise Failure(_cause(" ".join(entry.message for entry in result.logs())), transient=True)


def _cause(logged: str) -> str:
    if status := re.search(r"error=([1-5]\d\d)\b", logged):
        return f"the service answered HTTP {status[1]}"
    if "connection error" in logged.lower():
        return "the service cannot be reached, or refused the connection or the login"
    return "the service did not take the message"
