"""How the fields of a page have moved: a row for each new value, and the gaps in which nothing is known."""

import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from turbo import VERSION
from turbo.compare.values import values_of
from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.store import Store, purge, value_cache, versions
from turbo.syntax import fieldpaths
from turbo.system.errors import Failure, Fatal

_MOST_COMPARED = 5000  # fields, in the search for one that was misspelt
_QUOTED_NUMBER = re.compile(r'^"(-?[\d.]+)"$')  # as a page spells it where JSON has a price as a string


class Row(NamedTuple):
    time: str
    revision: int
    field: str
    value: str  # empty once the field has gone


class Gap(NamedTuple):
    lines: list[Line]  # whose versions cannot be read, oldest first
    reason: str  # pruned, purged or lost
    until: Line  # the next whose version can be read, or else its own last


class Course(NamedTuple):
    rows: list[Row]  # oldest first
    gaps: list[Gap]
    lines: list[Line]  # that were looked at, oldest first
    is_whole: bool  # False if time ran out before the last version


def course(store: Store, history: Iterable[Line], fields: Sequence[str], patience: float = float("inf")) -> Course:
    """Follow some fields, or else all, through a page's history, which runs from the newest to the oldest.

    `patience` is the seconds that reading may take. Raises Fatal for a field that no version has.
    """
    deadline, gone = time.monotonic() + patience, purge.purged(store)
    lines = [line for line in history if "renamed_to" not in line][::-1]
    followed = [_follow(store, lines, field, gone, deadline) for field in fields or [""]]
    lines_read = lines[: min(one.done for one in followed)]
    is_whole = len(lines_read) == len(lines)
    reasons = {revision: "lost" for one in followed for revision in one.unread}
    reasons |= {revision: gone[revision].replace("forgotten", "purged") for revision in reasons.keys() & gone.keys()}
    for field, one in zip(fields, followed, strict=False):
        if is_whole and not one.rows:
            unread = f" in any version that is left (some were {min(reasons.values())})" if reasons else ""
            raise Fatal(f'the page has no field "{field}"{unread}; {_nearest(store, lines[::-1], field)}')
    places = {line["revision"]: at for at, line in enumerate(lines_read)}
    rows = dict.fromkeys(row for one in followed for row in one.rows if row.revision in places)
    return Course(sorted(rows, key=lambda row: places[row.revision]), _gaps(lines_read, reasons), lines_read, is_whole)


def latest(store: Store, history: Iterable[Line], field: str = "") -> dict[str, str]:
    """Return the values in the last version that can be read. The history runs from the newest to the oldest."""
    gone = purge.purged(store)
    read = (_read(store, line, field) for line in history if "objects" in line and line["revision"] not in gone)
    return next((values for values in read if values is not None), {})


class _Followed(NamedTuple):
    done: int  # how many lines were looked at
    rows: list[Row]
    unread: list[int]


def _follow(store: Store, lines: list[Line], field: str, gone: dict[int, purge.Reason], deadline: float) -> _Followed:
    """Go on from where the cached answer ends, if the lines up to there are still those that it was made from."""
    question = ascii([VERSION, lines[0]["revision"] if lines else 0, field])
    marks = [_mark(store, line, line["revision"] in gone) for line in lines]
    start, rows, unread = 0, list[Row](), list[int]()
    if cached := value_cache.load(store, question):
        done, basis, saved_rows, saved_unread = cached
        if basis == digests.short(*marks[:done]):
            start, rows, unread = done, [Row(*row) for row in saved_rows], saved_unread
    count = start
    last = {row.field: row.value for row in rows}
    for line in lines[start:]:
        values = None if "objects" in line and line["revision"] in gone else _read(store, line, field)
        if values is None:
            unread.append(line["revision"])
        else:
            moved = (dict.fromkeys(last, "") | values).items()
            rows += [Row(line["time"], line["revision"], *one) for one in moved if last.get(one[0], "") != one[1]]
            last = values
        count += 1
        if time.monotonic() > deadline:
            break
    if count > start:
        value_cache.save(store, question, (count, digests.short(*marks[:count]), rows, unread), gone)
    return _Followed(count, rows, unread)


def _mark(store: Store, line: Line, is_gone: bool) -> str:
    """Return what an answer relies on in a line. An object that is lost or mended has another time of writing."""
    with suppress(KeyError, Failure, OSError):
        path = store.objects.path(line["objects"]["units"])
        return f"{line['revision']} {line['time']} {is_gone} {path.name} {path.stat().st_mtime_ns}"
    return f"{line['revision']} {line['time']}"


def _read(store: Store, line: Line, field: str) -> dict[str, str] | None:
    """Return the values of a line's version, or None if it is lost."""
    try:
        version = versions.load(store.objects, line)
        if version.lacks_units:
            return None
        return {path: _QUOTED_NUMBER.sub(r"\1", value) for path, value in values_of(version, field).items()}
    except Failure:
        return None
    except ValueError as error:
        raise Fatal(str(error)) from None


def _gaps(lines: list[Line], reasons: dict[int, str]) -> list[Gap]:
    runs = [(reason, list(run)) for reason, run in groupby(lines, lambda line: reasons.get(line["revision"], ""))]
    ends = pairwise([*runs, ("", lines[-1:])])
    return [Gap(run, reason, following[0]) for (reason, run), (_, following) in ends if reason]


def _nearest(store: Store, history: list[Line], field: str) -> str:
    """Name the fields that are spelt most like this one, or else the first that the page has."""
    known = list(islice(_of_its_row(store, history, field) or latest(store, history), _MOST_COMPARED))
    folded = {name.casefold(): name for name in known}
    if close := get_close_matches(field.casefold(), folded, n=3):
        return "did you mean " + " or ".join(f'"{folded[name]}"' for name in close) + "?"
    return f"it has {', '.join(known[:10])}{' and more' if known[10:] else ''}" if known else "it has none"


def _of_its_row(store: Store, history: list[Line], field: str) -> dict[str, str]:
    """Return the fields of the row that a path names, if there is one, as the path calls it."""
    with suppress(ValueError):
        if row := "".join(fieldpaths.parse(field)[:-1]).removeprefix("."):
            return latest(store, history, row)
    return {}
