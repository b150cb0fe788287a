"""A page that goes back to an earlier version, once or on run after run."""

from itertools import groupby, islice
from typing import NamedTuple

from turbo.compare.judge.stored_version import StoredVersion
from turbo.model.journal_lines import Line

LOOKED_AT = 12  # revisions before the last


class Return(NamedTuple):
    to: Line  # the revision in which the page last came to have this content
    swapping: bool  # it has just gone back the other way too
    was_told: bool  # the revision before this one was a swap already


def find(content: str, last: StoredVersion, *, restless: bool) -> Return | None:
    """Look for an earlier version with this content.

    `restless` says that the page has not stayed put for two runs since it last went back.
    """
    lines = [last.line, *(version.line for version in islice(last.earlier(), LOOKED_AT))]
    # Revisions that differ only in their margin are one version, which the oldest of them brought.
    present, *older = (list(same)[-1] for _, same in groupby(lines, content_of))
    contents = list(map(content_of, older))
    if content == content_of(present) or content not in contents:
        return None
    swapping = restless and contents[:2] == [content, content_of(present)]
    return Return(older[contents.index(content)], swapping, was_told=swapping and "swapping" in present)


def content_of(line: Line) -> str:
    return line.get("content") or line["objects"]["text"]
