"""Long lists of revisions in pages, and links that keep the request's filters."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import urlencode

from flask import request

from turbo.compare.summary import counted
from turbo.model.journal_lines import Line
from turbo.publish.web.site import line_at, number, view
from turbo.store.history import Query

MOST_LINES = 2000  # that are read for one page or one count, folded ones included
_POSITIONS = ("before", "after")


class Paged(NamedTuple):
    lines: list[Line]  # newest first
    newer: str  # the address of the page before; empty on the first
    older: str  # the address of the next page; empty on the last


def paged(query: Query, count: int, *, folds: bool = False) -> Paged:
    """Return the page that the request's `before` or `after` names. If it `folds` minor lines, they do not count."""
    before, after = (line_at(found)["revision"] if (found := number(name)) else None for name in _POSITIONS)
    if after:
        lines, has_more = _filled(reversed(newer(query, after, MOST_LINES + 1)), count, folds)
        if has_more:
            return Paged(lines[::-1], changed(after=lines[-1]["revision"]), changed(before=lines[0]["revision"]))
    lines, has_more = _filled(view().catalog.lines(query._replace(before=before)), count, folds)
    back = changed(after=lines[0]["revision"] if lines else None) if before else ""
    return Paged(lines, back, changed(before=lines[-1]["revision"]) if has_more else "")


def _filled(lines: Iterable[Line], count: int, folds: bool) -> tuple[list[Line], bool]:
    """Return the lines that fill one page, and whether any are left."""
    taken: list[Line] = []
    for line in lines:
        count -= not (folds and line.get("minor"))
        if count < 0 or len(taken) == MOST_LINES:
            return taken, True
        taken.append(line)
    return taken, False


def screen(rows: Sequence[object], count: int) -> tuple[Sequence[object], int | None]:
    """Return as many rows from the request's `start` on, and where the next screen starts."""
    end = number("start") + count
    return rows[end - count : end], end if end < len(rows) else None


def total(query: Query) -> str:
    """Say how many revisions match."""
    count = sum(1 for _ in view().catalog.lines(query, MOST_LINES + 1))
    return f"More than {MOST_LINES} revisions" if count > MOST_LINES else counted(count, "revision")


def newer(query: Query, revision: int, count: int) -> list[Line]:
    """Return the lines that stand just above a revision, newest first."""
    above = takewhile(lambda line: line["revision"] != revision, view().catalog.lines(query))
    return list(deque(above, maxlen=count))


def changed(**values: object) -> str:
    """Return the request's query with these values in place of its own, and without its place in a list."""
    dropped = {*values, *_POSITIONS}
    kept = [(key, value) for key, value in request.args.items(multi=True) if key not in dropped and value]
    return f"?{urlencode([*kept, *((key, value) for key, value in values.items() if value is not None)])}"
