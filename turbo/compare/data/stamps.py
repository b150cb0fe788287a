"""The fields that may turn out to be restless: those that only stamp their row or their file."""

import re
from datetime import UTC, datetime

from turbo.compare.data.changes import Difference
from turbo.compare.data.tree import is_plain
from turbo.compare.prose.places import STAMP
from turbo.model import digests
from turbo.syntax import datelines

_DAY = 86400  # seconds; it also covers a time whose zone is not given
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S*")
_SECONDS = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_LOOKS_AHEAD = re.compile(r"(?i)next|expir|until|due|deadline|estimat|expect|schedul|arriv|depart|(?<![a-z])eta\b")


def place_of(change: Difference, now: float) -> str:
    """Return the place of a time that its name calls a stamp, or that keeps step with the reading. Else return ""."""
    if change.kind != "changed" or change.form != "field" or not is_plain(change.old) or not is_plain(change.new):
        return ""
    values, name = (change.old[2:].strip('"'), change.new[2:].strip('"')), change.column.rpartition(".")[2]
    if not all(_SECONDS.fullmatch(value) or datelines.is_time(value) for value in values) or _LOOKS_AHEAD.search(name):
        return ""
    is_stamp = datelines.names_a_stamp(name) or abs(now - _seconds(values[1])) < _DAY
    return f"{STAMP}:{digests.short(name)}" if is_stamp else ""


def _seconds(value: str) -> float:
    """Return a time that is exact to the second in seconds since 1970, and 0 for any other."""
    if found := _SECONDS.fullmatch(value):
        return int(found[1])
    try:
        return datetime.fromisoformat(value).replace(tzinfo=UTC).timestamp() if _MOMENT.fullmatch(value) else 0
    except ValueError:
        return 0
