"""Pairs of editions: noise that must be silent, and near misses that must alert."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

FIRST = datetime(2026, 3, 9, 8, 4, 31, tzinfo=UTC)  # the moments at which the two editions are read
SECOND = datetime(2026, 7, 21, 19, 47, 8, tzinfo=UTC)


class Trial(NamedTuple):
    name: str
    before: str
    after: str
    alerts: bool
    place: str = "text"  # among the article's paragraphs; or at the "end" of the body; or the whole "page"


def pairs(rows, *, alerts, around="{}", place="text"):
    """A row is markup in which [[old|new]] marks what differs."""

    def side(row, number):
        return around.format(re.sub(r"(?s)\[\[(.*?)\|(.*?)\]\]", rf"\{number}", row))

    return [Trial(" ".join(row.split())[:150], side(row, 1), side(row, 2), alerts, place) for row in rows]
