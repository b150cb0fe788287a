"""Telling a list that has shrunk from one whose later parts were not reached."""

import html
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from turbo.compare.judge.stored_version import StoredVersion
from turbo.model.records import Source, body_of
from turbo.syntax import multipart, urls
from turbo.syntax.encoding import decode
from turbo.syntax.multipart import Part
from turbo.system.errors import Wall

_WORD = re.compile(r"""(?:\b(?:href|data-[\w-]+)=(?!["']))?([^\s"'<>]+)""")  # an attribute may lack its quotes
_LONGEST_NUMBER = 3  # of a part; a longer value in a query may be a cursor, which is new on every read


def refuse_lost_parts(source: Source, last: StoredVersion, max_parts: int) -> None:
    """Raise Wall if the page has fewer parts than it had, although its last still links to the one that followed."""
    now, before = _parts(body_of(source) or b""), _parts(last.body())
    if not 0 < len(now) < min(len(before), max_parts):
        return
    lost = _form_of(before[len(now)].url)
    if lost not in (_form_of(part.url) for part in now) and lost in map(_form_of, _links(now[-1])):
        cause = "next does not match that link, or it leads to no new part"
        raise Wall(f"part {len(now)} still links to part {len(now) + 1}, but {cause}", code="other")


def _parts(body: bytes) -> list[Part]:
    """Return the parts of a body. An empty object is none, though some services end every list with one."""
    parts = multipart.unpacked(body) if multipart.is_packed(body) else []
    return [part for part in parts if b"".join(part.data.split()) != b"{}"]


def _links(part: Part) -> Iterator[str]:
    """Yield all that may be a link, in markup, data or a script, since the pager may have taken any form."""
    text = decode(part.data, part.content_type).replace("\\/", "/").replace("\\u0026", "&").replace("\\u003d", "=")
    for word in set(_WORD.findall(text)):
        if any(sign in word for sign in "/?."):
            yield urls.resolve(part.url, html.unescape(word) if ";" in word else word)


def _form_of(url: str) -> tuple[str, set[tuple[str, str]]]:
    """Return what the address of a part keeps from one read to the next."""
    place, _, query = urls.without_tracking(url).partition("#")[0].partition("?")
    return place.rstrip("/"), {
        (name, value if len(value) <= _LONGEST_NUMBER else "") for name, value in parse_qsl(query)
    }
