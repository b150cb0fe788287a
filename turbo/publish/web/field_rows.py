"""The diff of a data page as rows of tables, so that a changed value stands beside its element's name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from turbo.compare.data import field_lines
from turbo.compare.diff import LEFT_OUT
from turbo.compare.edits import Edit, Kind
from turbo.model.pages import Unit
from turbo.publish.web.blocks import Block
from turbo.publish.web.outline import Place
from turbo.publish.web.reading import FIELD_COLUMNS, MOST_COLUMNS, name_column, split_path

MARGIN = 4 * MOST_COLUMNS  # unchanged lines that are needed around an edit: the rest of its row, and a few more rows
_FITTING = 6  # columns; in a wider table, those that changed come first
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


class _Field(NamedTuple):
    kind: Kind
    list: str | None  # the path of the list that it is in
    element: str
    column: str  # outside any list, its whole path
    old: str | None  # None if it was added
    new: str | None  # None if it was removed


def blocks_of(edits: Sequence[Edit], keys: dict[str, str]) -> list[Block]:
    """Return a row for each element of a list, and one for each field outside any. `keys` are those of `key_names`."""
    fields = [None if edit.new and edit.new.key == LEFT_OUT else _field(edit) for edit in edits]
    columns = _columns([field for field in fields if field])
    runs = [list(run) for _, run in groupby(enumerate(fields), lambda one: one[1] and (one[1].list, one[1].element))]
    blocks: list[Block] = []
    for run in runs:
        element = [field for _, field in run if field]
        if not element:
            lines = (edits[at].new for at, _ in run)
            blocks += (Block("same", LEFT_OUT, (line.value,), (line.value,), Place()) for line in lines if line)
            continue
        around = fields[max(run[0][0] - 1, 0) : run[-1][0] + 2]
        may_be_cut_short = None in around and all(field.kind == "same" for field in element)
        if names := columns.get(element[0].list):
            blocks += [] if may_be_cut_short else [_row(element, keys.get(element[0].list or "", ""), names)]
        else:
            blocks += _single_rows(element)
    return blocks


def _field(edit: Edit) -> _Field:
    old, new = _parsed(edit.old), _parsed(edit.new)
    path = (new or old or ("", ""))[0]
    return _Field(edit.kind, *split_path(path), old and old[1], new and new[1])


def _parsed(line: Unit | None) -> tuple[str, str] | None:
    """Return the path and the value in a line of Markdown."""
    if line is None:
        return None
    path = field_lines.path_at(line.value, 0)
    return _ESCAPED.sub(r"\1", path.removeprefix("- ")), _ESCAPED.sub(r"\1", line.value[len(path) + 2 :])


def _columns(fields: list[_Field]) -> dict[str | None, list[str]]:
    """Return the columns of each list that makes a table."""
    found: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for field in fields:
        if field.list is not None:
            found[field.list][field.column] = found[field.list].get(field.column) or field.kind == "changed"
    tables: dict[str | None, list[str]] = {}
    for path, has_changed in found.items():
        if len(has_changed) <= MOST_COLUMNS:
            name, is_wide = name_column(has_changed), len(has_changed) > _FITTING
            tables[path] = sorted(has_changed, key=lambda one: (one != name, is_wide and not has_changed[one]))
    return tables


def _row(element: list[_Field], key: str, columns: list[str]) -> Block:
    old = {field.column: field.old for field in element if field.old is not None}
    new = {field.column: field.new for field in element if field.new is not None}
    before, after = (
        (element[0].element, *(side.get(one, "") for one in columns)) if side else () for side in (old, new)
    )
    kinds = {field.kind for field in element}
    place = Place((element[0].list,) if element[0].list else (), header=(key, *columns))
    return Block(kinds.pop() if len(kinds) == 1 else "changed", "row", before, after, place)


def _single_rows(fields: list[_Field]) -> Iterator[Block]:
    """Yield a row for each field. Those of an element stand under its path and its name."""
    values = {field.column: field.new or field.old or "" for field in fields}
    path = f"{fields[0].list}[{fields[0].element}]"
    trail = () if fields[0].list is None else tuple(filter(None, [path, values.get(name_column(values))]))
    for field in fields:
        before, after = (() if value is None else (field.column, value) for value in (field.old, field.new))
        yield Block(field.kind, "row", before, after, Place(trail, header=FIELD_COLUMNS))
