"""A page in several parts, joined into the one document that it would be without them.

The converters, and so `select`, the zones and the keys of lists, then see a whole list. An entry that slides from one
part to the next changes nothing in it.
"""

import re
from collections.abc import Callable
from itertools import takewhile

from turbo.convert.body import Body
from turbo.syntax import multipart
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_TITLE = re.compile(rb"(?is)<title[^<>]*>([^<]*)")


def split(body: Body) -> list[Body]:
    first, *later = (
        body._replace(data=part.data, url=part.url, content_type=part.content_type).recoded()
        for part in multipart.unpacked(body.data)
    )
    return [first, *(part._replace(asked=part.url) for part in later)]


def check(parts: list[Body], form: str, convert: Callable[[Body], object]) -> None:
    """Fail if any part would fail as a page of its own, since a captcha or an error is lost in the whole."""
    for number, part in enumerate(parts if len(parts) > 1 else (), 1):
        # The last part of a list may be empty. Its title tells it from an error page.
        needs_select = form == "html" and _title(part) != _title(parts[0])
        rules = part.rules._replace(select=part.rules.select if needs_select else (), ignore=(), key=())
        try:
            convert(part._replace(rules=rules))
        except Failure as failure:
            failure.args = (f"part {number}: {failure}",)
            raise


def joined(parts: list[Body], forms: list[str]) -> Body:
    """Return one body for the parts, of which `forms` has the formats."""
    first, form = parts[0], forms[0]
    if other := next((number for number, one in enumerate(forms, 1) if one != form), 0):
        raise Failure(f"part {other} is in another format than the first", transient=True)
    if form in ("html", "xml"):
        from turbo.convert.parts import markup

        data = markup.web_page(parts) if form == "html" else markup.xml(parts)
    elif len(parts) == 1:
        return first
    elif form in ("json", "yaml"):
        from turbo.convert.parts import trees

        data = trees.joined(parts, form)
    elif form in ("csv", "text", "markdown"):
        data = _joined_lines(parts, has_header=form == "csv")
    else:
        raise Failure("next joins only web pages, text, Markdown, JSON, YAML, CSV and XML")
    return first._replace(data=data, content_type=f"{first.media_type}; charset=utf-8")


def _joined_lines(parts: list[Body], *, has_header: bool) -> bytes:
    """Return the lines of all parts in UTF-8, and of a table only once those at the top that every part repeats."""
    # Bytes are split at line ends alone. Text would also be split at a form feed or U+2028 within a cell.
    first, *later = (decode(part.data, part.content_type).encode().splitlines() for part in parts)
    lines = list(first)
    for part in later:
        repeated = takewhile(lambda pair: has_header and pair[0] == pair[1], zip(first, part, strict=False))
        lines += part[len(list(repeated)) :]
    return b"\n".join([*lines, b""])


def _title(part: Body) -> bytes:
    found = _TITLE.search(part.data)
    return re.sub(rb"\d+", b"", found[1]) if found else b""
