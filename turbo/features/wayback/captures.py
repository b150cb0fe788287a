"""The Internet Archive's list of captures: reading its rows, and choosing among them. No I/O."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from turbo.syntax import urls
from turbo.system.errors import Failure

EMPTY_BODY = "3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"  # its digest
FIELDS = ("urlkey", "timestamp", "original", "statuscode", "digest")  # without urlkey, paging may skip years


class Capture(NamedTuple):
    timestamp: str  # 14 digits in UTC, though not always a date: months and days of 00 occur
    original: str
    digest: str
    is_repeat: bool = False  # its status is "-": it repeats an earlier body, which may be a redirect's or an error's

    @property
    def day(self) -> str:
        return self.timestamp[:8]


def day_of(time: str) -> str:
    """Return the day of an RFC 3339 time in UTC, written as `Capture.day` is."""
    return time[:10].replace("-", "")


def parse(body: bytes) -> tuple[list[Capture], str]:
    """Return the rows that may hold the page, and the key of the next part, if there is one."""
    try:
        rows = json.loads(body.strip() or b"[]")
    except (ValueError, RecursionError):
        rows = None
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise Failure("the answer is no list of captures", transient=True)
    key = ""
    if len(rows) >= 2 and not rows[-2] and len(rows[-1]) == 1:
        rows, key = rows[:-2], str(rows[-1][0])
    if rows and not {"timestamp", "original"} <= set(map(str, rows[0])):
        raise Failure("the list of captures does not name its fields", transient=True)
    captures = []
    for row in rows[1:]:
        fields = dict(zip(map(str, rows[0]), map(str, row), strict=False))
        status, digest = fields.get("statuscode", "200"), fields.get("digest", "-")
        capture = Capture(fields.get("timestamp", ""), fields.get("original", ""), digest, status == "-")
        has_page = status in ("200", "-") and digest != EMPTY_BODY
        if has_page and re.fullmatch("[0-9]{14}", capture.timestamp) and urls.is_web(capture.original):
            captures.append(capture)
    return captures, key


def changes(captures: Sequence[Capture]) -> list[Capture]:
    """Return each day's first capture of the page, where its bytes differ from those of the day before, oldest first.

    A repeat of the page counts, or a change back would be hidden. A repeat of anything else must not take the day.
    """
    pages = {capture.digest for capture in captures if not capture.is_repeat}
    daily: dict[str, Capture] = {}
    for capture in sorted(captures, key=lambda one: one.timestamp):
        if capture.digest in pages:
            daily.setdefault(capture.day, capture)
    chosen: list[Capture] = []
    for capture in daily.values():
        if not chosen or capture.digest != chosen[-1].digest or capture.digest == "-":
            chosen.append(capture)
    return chosen


def base_of(original: str, address: str) -> str:
    """Return the address against which a copy's links are resolved.

    The archive mixes http, https and www, and that must not show as a change.
    """
    original = urls.without_login(original)
    if urls.host_of(original).removeprefix("www.") != urls.host_of(address).removeprefix("www."):
        return original
    return urls.origin_of(address) + re.sub(r"^[^/]*//[^/?#]*", "", original)
