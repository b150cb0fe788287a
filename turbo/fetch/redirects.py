"""Where an answer sends the reader next, and when it asks to be left alone."""

import re
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

DEFAULT_REST = 60
KEEPING_THE_METHOD = (307, 308)  # after any other redirect, a POST becomes a GET

_HEAD = 16384
_INERT = re.compile(r"(?is)<!--.*?(?:-->|$)|<(noscript|script|template|textarea|xmp)\b.*?(?:</\1|$)")
_META = re.compile(r"""(?i)<meta\s(?>[^<>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_AT_ONCE = re.compile(r"""(?is)0++(?:\.\d*+)?[;,\s]++(?>url\s*+=\s*+)?+(?:"([^"]*).*|'([^']*).*|(.*))""")


def target(status: int, headers: Mapping[str, str], body: bytes) -> str | None:
    """Return where a redirect or an immediate meta refresh leads."""
    if status in (301, 302, 303, 307, 308):
        location = headers.get("Location")
        # http.client read the header as Latin-1; browsers take it for UTF-8, and send other bytes back as they came.
        return location and re.sub("[\x80-\xff]", lambda byte: f"%{ord(byte[0]):02X}", location)
    if status != 200 or "html" not in headers.get("Content-Type", "html").lower():
        return None
    head = body[:_HEAD]
    if b"refresh" not in head.lower():
        return None
    from html import unescape

    for meta in _META.findall(_INERT.sub("", head.decode("utf-8", "replace"))):
        attributes = {name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(meta)}
        if attributes.get("http-equiv", "").lower() == "refresh":
            found = _AT_ONCE.fullmatch(attributes.get("content", "").strip())
            return (found[1] or found[2] or found[3] or None) if found else None
    return None


def rest(retry_after: str, now: float) -> float:
    """Return the seconds that a Retry-After header asks for."""
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", retry_after.strip()):
        return float(retry_after.strip())
    try:
        moment = parsedate_to_datetime(retry_after)
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now, 0)
    except (ValueError, OverflowError):
        return DEFAULT_REST
