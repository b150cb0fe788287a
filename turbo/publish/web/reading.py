"""One version of a page, made ready to read: prose as a document, and data as tables."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from markupsafe import Markup

from turbo.compare.data import field_lines
from turbo.compare.diff import Version
from turbo.model.packed_fields import keyed_lists, unpack
from turbo.model.pages import Page, Units
from turbo.publish.web import markdown

PART_LINES = 4000  # of Markdown on one page
MOST_COLUMNS = 40  # elements with more are no rows of a table, but trees
FIELD_COLUMNS = ("Field", "Value")  # of a table of single fields

_NAME = re.compile(r"(?i)(?:.*[ _.-]|display|full|product|company)?(name|title|label|summary|description)")
_IN_ELEMENT = re.compile(r"([^\[]*)\[(.*?)\]\.(.+)", re.DOTALL)  # plans[pro].price


class Table(NamedTuple):
    caption: str  # the path of the list
    columns: list[str]  # the first holds what tells the rows apart
    rows: list[list[str]]


class Part(NamedTuple):
    """As much of a version as one page shows."""

    html: Markup  # of prose
    tables: list[Table]  # of data
    following: int | None  # the line at which the next part starts


def version_of(page: Page) -> Version:
    return Version(page["text"], page["units"], page["shape"])


def part_of(version: Version, start: int = 0, count: int = PART_LINES) -> Part:
    if version.shape not in field_lines.SHAPES or not version.units:
        shown, following = markdown.cut(version.text, start, count)
        return Part(markdown.html(shown), [], following)
    fields = list(islice(unpack(version.units), start, start + count + MOST_COLUMNS + 1))
    end = min(count, len(fields))
    while end < min(len(fields), count + MOST_COLUMNS) and _are_one_row(fields[end - 1][0], fields[end][0]):
        end += 1
    return Part(Markup(), list(_tables(fields[:end], key_names(version.units))), start + end if fields[end:] else None)


def split_path(path: str) -> tuple[str | None, str, str]:
    """Return the list, the element and the column that a field's path names. A field outside any list has None."""
    found = _IN_ELEMENT.fullmatch(path)
    return (found[1], found[2], found[3]) if found else (None, "", path)


def key_names(units: Units) -> dict[str, str]:
    """Return, by the path of each list, the fields that tell its elements apart. The paths give only their values."""
    return {path: ", ".join(found.keys) for path, found in (keyed_lists(units) or {}).items()}


def name_column(columns: Iterable[str]) -> str:
    """Return the column that best tells a reader which element a row is, or an empty string."""
    named = [(found[1].lower() == "description", len(one), one) for one in columns if (found := _NAME.fullmatch(one))]
    return min(named)[2] if named else ""


def _are_one_row(path: str, other: str) -> bool:
    return split_path(path)[0] is not None and split_path(path)[:2] == split_path(other)[:2]


def _tables(fields: Iterable[tuple[str, str]], keys: dict[str, str]) -> Iterator[Table]:
    for caption, run in groupby(fields, key=lambda field: split_path(field[0])[0]):
        listed = list(run)
        rows: dict[str, dict[str, str]] = {}
        for path, value in listed:
            _, element, column = split_path(path)
            rows.setdefault(element, {})[column] = value
        columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
        columns.sort(key=name_column(columns).__ne__)
        if caption is None or len(columns) > MOST_COLUMNS:
            yield Table("", list(FIELD_COLUMNS), [list(field) for field in listed])
        else:
            lines = [[element, *(cells.get(column, "") for column in columns)] for element, cells in rows.items()]
            yield Table(caption, [keys.get(caption, ""), *columns], lines)
