"""Long lists of revisions in pages, and links that keep the request's filters."""

from collections import deque
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import urlencode

from flask import request

from turbo.model.journal_lines import Line
from turbo.publish.web.site import line_at, number, view
from turbo.store.history import Query

_POSITIONS = ("before", "after")


class Paged(NamedTuple):
    lines: list[Line]  # newest first
    newer: str  # the address of the page before; empty on the first
    older: str  # the address of the next page; empty on the last


def paged(query: Query, count: int) -> Paged:
    """Return the page that the request's `before` or `after` names."""
    before, after = (line_at(found)["revision"] if (found := number(name)) else None for name in _POSITIONS)
    if after and len(lines := newer(query, after, count + 1)) > count:
        return Paged(lines[1:], changed(after=lines[1]["revision"]), changed(before=lines[-1]["revision"]))
    lines = view().catalog.find(query._replace(before=before), count + 1)
    back = changed(after=lines[0]["revision"] if lines else None) if before else ""
    return Paged(lines[:count], back, changed(before=lines[count - 1]["revision"]) if lines[count:] else "")


def newer(query: Query, revision: int, count: int) -> list[Line]:
    """Return the lines that stand just above a revision, newest first."""
    above = takewhile(lambda line: line["revision"] != revision, view().catalog.lines(query))
    return list(deque(above, maxlen=count))


def changed(**values: object) -> str:
    """Return the request's query with these values in place of its own, and without its place in a list."""
    dropped = {*values, *_POSITIONS}
    kept = [(key, value) for key, value in request.args.items(multi=True) if key not in dropped and value]
    return f"?{urlencode([*kept, *((key, value) for key, value in values.items() if value is not None)])}"
