"""Handing a message to Apprise. Its own messages name hosts and recipients, so failures are worded here."""

import json
import os
import re
import threading
from collections.abc import Callable
from urllib.parse import quote

from turbo.model import digests
from turbo.syntax import secrets
from turbo.system.errors import Failure

MAX_BODY = 10_000  # characters, or fewer where the service takes fewer
NTFY_BYTES = 4096  # its server's default; Apprise counts characters, and allows 7,800
TIMEOUT = 120

_NTFY_JSON = 7400  # Apprise sends a file in place of a message whose JSON, with the subject, passes 8,000 signs
_NAMED_PASSWORD = re.compile(r"(://[^:/@]*:)(\$\{\w+\})(?=@)")
_SIZE_STATUSES = ("400", "413", "414", "422")
_loading = threading.Lock()  # Apprise finds its plugins on first use


class Refusal(Failure):
    """The service refused the message itself, and might take a shorter one."""


class Sender:
    """Sends one message, to those of an address's recipients whose digests `is_meant` accepts.

    Raises Failure for an address that cannot work.
    """

    def __init__(self, to: str, is_meant: Callable[[str], bool] = lambda _: True) -> None:
        encoded = _NAMED_PASSWORD.sub(
            lambda found: found[1] + quote(os.fsencode(secrets.expand(found[2])), safe=""), to
        )
        address = secrets.expand(encoded).strip()
        with _loading:
            from apprise import Apprise

            self._apprise = Apprise()
            if not self._apprise.add(address):
                raise Failure("Apprise knows no such service, or the address lacks a part")
        self._is_meant = is_meant
        self.reached: set[str] = set()  # the digests of the recipients that have the message
        self.warning = ""
        for service in self._apprise:
            # Apprise's result says only whether all were reached, but plugins call these two for each recipient.
            vars(service).update(is_delivered=self._is_passed_over, mark_delivered=self._note_reached)

    @property
    def takes_html(self) -> bool:
        """Whether this is mail, and the address does not ask for plain text."""
        return all(one.service_name == "E-Mail" and one.resolve_format("html") == "html" for one in self._apprise)

    def room(self, subject: str) -> int:
        """Return how many characters a body may have. Some services count the subject in, and some escape signs."""
        limits = (service.body_maxlen for service in self._apprise)
        return min([MAX_BODY, *(max(limit * 4 // 5 - len(subject), limit // 4) for limit in limits if limit > 0)])

    def fits(self, body: str) -> bool:
        """Whether a body is within the limits that are counted in bytes."""
        is_ntfy = any(service.service_name == "ntfy" for service in self._apprise)
        return not is_ntfy or (
            len(body.encode("utf-8", "replace")) <= NTFY_BYTES and len(json.dumps(body)) <= _NTFY_JSON
        )

    def send(self, subject: str, body: str, *, failing: bool = False, is_html: bool = False) -> None:
        text = body.encode("utf-8", "replace").decode()
        kind, form = "warning" if failing else "info", "html" if is_html else "text"
        with self._apprise.notify(text, subject, kind, body_format=form, timeout=TIMEOUT) as result:
            if result:
                return
            logged = "\n".join(entry.message for entry in result.logs())
        # A mail with copies goes out though some of its recipients are refused, and then Apprise logs each of these.
        partly_sent = re.findall(r'was refused: .*\nSending email to "(.*)" failed', logged)
        self.reached.update(map(_digest, partly_sent))
        if partly_sent and len(partly_sent) == logged.count('" failed.') and "Connection error" not in logged:
            self.warning = "the mail server refused a recipient of a mail with copies; the others have it"
            return
        raise _failure(logged)

    def _is_passed_over(self, recipient: object, per_message: bool = False) -> bool:
        if type(recipient) is object:  # Apprise's token for the message as a whole
            return False
        return _digest(recipient) in self.reached or not self._is_meant(_digest(recipient))

    def _note_reached(self, recipient: object, per_message: bool = False) -> None:
        if type(recipient) is not object:
            self.reached.add(_digest(recipient))


def _digest(recipient: object) -> str:
    return digests.short(repr(recipient))


def _failure(logged: str) -> Failure:
    if status := re.search(r"error=([1-5]\d\d)(?:\d\d)?\b", logged):  # ntfy adds two digits of its own
        kind = Refusal if status[1] in _SIZE_STATUSES else Failure
        return kind(f"the service answered HTTP {status[1]}", transient=True)
    if "connection error" in logged.lower():
        return Failure("the service cannot be reached, or refused the connection or the login", transient=True)
    if "Sending email to" in logged:
        return Failure("the mail server refused a recipient or the message", transient=True)
    return Failure("the service did not take the message", transient=True)
