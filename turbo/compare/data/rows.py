"""Two matched versions of a data file as rows of tables, so that a changed value stands beside its element's name."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from turbo.compare.changes import Edit, Kind
from turbo.compare.data import elements
from turbo.compare.data.changes import Difference, differences
from turbo.compare.data.matching import ListMatch, Matching, Pair
from turbo.compare.data.tree import EMPTY, Branch, Cut, fields_in, is_plain, shown
from turbo.compare.matching import in_page_order
from turbo.model.packed_fields import uncoded
from turbo.model.units import Unit

MOST_COLUMNS = 40  # elements with more are no rows of a table, but trees
FIELD_COLUMNS = ("Field", "Value")  # of a table of single fields
CONTEXT = 3  # unchanged rows that stay on each side of a change in a large file
_FITTING = 6  # columns; in a wider table, those that changed come first
# A cell of a row that is a list; or a member, where the values of a list share one cell.
_CELL = re.compile(r"\[\d+\]|([^\[]*)(?:\[\d+\])?")

Breaks = Callable[[Pair], bool]  # whether a change of this pair is part of one that breaks something


class Row(NamedTuple):
    edit: Edit
    size: int  # how many fields of the new version it stands for


class Drawing:
    def __init__(self, matching: Matching, breaks: Breaks, why_minor: Callable[[Difference], str]) -> None:
        self._matching, self._breaks, self._why_minor = matching, breaks, why_minor

    def rows(self) -> Iterator[Row]:
        root = self._matching.root
        return self._rows(root, "", "") if root.old or root.new else iter(())

    def _rows(self, pair: Pair, holder: str, section: str) -> Iterator[Row]:
        """Yield the rows of a pair. `holder` is the path of the element that it lies in, which `section` names."""
        if pair.is_opaque or all(is_plain(side) for side in (pair.old, pair.new) if side):
            name = shown(pair.place.path.removeprefix(holder) or holder)
            cells = ([name, ", ".join(value for _, value in fields_in(side))] for side in (pair.old, pair.new))
            yield self._row(pair, section, FIELD_COLUMNS, *cells)
        elif pair.is_replaced:
            yield from self._rows(pair._replace(new=""), holder, section)
            yield from self._rows(pair._replace(old=""), holder, section)
        else:
            before, after, listed = self._matching.parts(pair)
            for step in _merged(list(before), list(after)):
                member = Pair(before.get(step, ""), after.get(step, ""), pair.place.member(step))
                yield from self._rows(member._replace(has_moved=pair.has_moved), holder, section)
            if listed:
                yield from self._list(listed, holder, section, has_moved=pair.has_moved)

    def _list(self, listed: ListMatch, holder: str, section: str, *, has_moved: bool) -> Iterator[Row]:
        columns = _columns(listed)
        key = [", ".join(listed.keys)] if listed.has_labels else []
        header = (*key, *(uncoded(column).removeprefix(".") or FIELD_COLUMNS[1] for column in columns))
        caption = shown(listed.place.path) if listed.place.path else ""
        for element in listed.in_page_order():
            pair = element._replace(has_moved=True) if has_moved else element
            if columns:
                old, new = _cells(pair.old) or {}, _cells(pair.new) or {}
                cells = (
                    [label] * len(key) + [side.get(column, "") for column in columns]
                    for label, side in zip(pair.labels, (old, new), strict=True)
                )
                yield self._row(pair, caption, header, *cells)
            elif is_plain(pair.new or pair.old):
                yield from self._rows(pair, holder, section)
            else:
                yield from self._rows(pair, pair.place.path, _title(pair))

    def _row(self, pair: Pair, section: str, columns: tuple[str, ...], old: list[str], new: list[str]) -> Row:
        kind: Kind
        minor = None
        if not pair.old or not pair.new:
            kind = "removed" if pair.old else "added"
        elif pair.has_moved:
            kind = "moved"
        else:
            # One change that is news has no reason, which sorts first, and makes the whole row news.
            minor = min(map(self._why_minor, differences(self._matching, pair)), default=None)
            kind = "same" if minor is None else "changed"
        before = _unit(new if kind == "same" else old, section) if pair.old else None
        after = _unit(new, section) if pair.new else None
        breaking = kind != "same" and self._breaks(pair)
        return Row(Edit(kind, before, after, minor or "", breaking, columns), pair.new.count("\n"))


def _merged(old: list[str], new: list[str]) -> Iterator[str]:
    """Yield the steps of both versions once, in the order of the page."""
    places = {step: i for i, step in enumerate(old)}
    partners = {j: places[step] for j, step in enumerate(new) if step in places}
    for i, j in in_page_order(len(old), len(new), partners):
        if j is not None:
            yield new[j]
        elif i is not None:
            yield old[i]


def _title(element: Pair) -> str:
    """Return an element's path, and its name if it has one."""
    fields = elements.cells_of(element.new or element.old)
    name, path = fields.get(elements.name_field([fields], "")), shown(element.place.path)
    return f"{path}: {name}" if name and not path.endswith(f"[{name}]") else path


def _unit(cells: list[str], section: str) -> Unit:
    unit = Unit(kind="row", text=" ".join(cells), cells=cells)
    if section:
        unit["section"] = section
    return unit


def _cells(branch: Branch) -> dict[str, str] | None:
    """Return the cells of an element by their columns, or None if it is too deep for a row."""
    values: dict[str, list[str]] = {}
    for path, value in fields_in(branch) if branch != EMPTY[1] else ():
        if not (found := _CELL.fullmatch(path)):
            return None
        values.setdefault(found[1] or path, []).append(value)
    return {column: ", ".join(several) for column, several in values.items()}


def _columns(listed: ListMatch) -> list[str]:
    """Return the columns of a list that makes a table, with that of the names first. Any other list has none."""
    shapes: dict[tuple[str, ...], None] = {}  # the columns that elements have, in the order of their first use
    for element in listed.new + listed.old:
        cells = None if is_plain(element.branch) else _cells(element.branch)
        if cells is None or len(cells) > MOST_COLUMNS:
            return []
        shapes[tuple(cells)] = None
    columns = list(dict.fromkeys(column for shape in shapes for column in shape))
    is_ragged = len(shapes) > 1 and any(column.startswith("[") for column in columns)  # its cells would seem to shift
    if is_ragged or len(columns) > MOST_COLUMNS:
        return []
    sample = elements.sample_of(listed.new or listed.old)
    name = elements.name_field(sample, "") or elements.telling_field(sample, "")
    changed: set[str] = set()
    for pair in listed.differing() if len(columns) > _FITTING and listed.old and listed.new else ():
        if (old := _cells(pair.old)) and (new := _cells(pair.new)):
            changed.update(column for column, _ in old.items() ^ new.items())
    return sorted(columns, key=lambda column: (column != name, column not in changed))


def in_tables(rows: Iterable[Row]) -> Iterator[Edit]:
    """Yield the edits, with a number for each run of rows that share their section and their columns."""
    number, last = 0, None
    for edit, _ in rows:
        for unit in filter(None, (edit.old, edit.new)):
            if unit["kind"] == "row":
                table = unit.get("section"), edit.columns
                number, last = number + (table != last), table
                unit["table"] = number
        yield edit


def with_gaps(rows: Iterable[Row], cuts: Iterable[Cut]) -> Iterator[Row]:
    """Yield the rows of a large file, with one gap for each long run of unchanged ones."""
    for is_same, run in groupby(_with_cuts(rows, deque(cuts)), lambda row: row.edit.kind == "same"):
        if not is_same:
            yield from run
            continue
        same = list(run)
        head = list(takewhile(_is_drawn, same[:CONTEXT]))
        tail = list(takewhile(_is_drawn, reversed(same[len(head) :][-CONTEXT:])))[::-1]
        hidden = same[len(head) : len(same) - len(tail)]
        yield from (*head, _gap(sum(row.size for row in hidden)), *tail) if hidden else same


def _with_cuts(rows: Iterable[Row], cuts: deque[Cut]) -> Iterator[Row]:
    """Put a gap where packs were left unopened. A row that touches one may lack cells, and so joins the gap."""
    done, last_cut = 0, -1
    for row in rows:
        follows_cut, left_out = done == last_cut, 0
        done += row.size
        while cuts and cuts[0].after <= done:
            last_cut, size = cuts.popleft()
            left_out += size
        yield _gap(row.size) if row.edit.kind == "same" and (follows_cut or left_out) else row
        if left_out:
            yield _gap(left_out)
    yield from (_gap(cut.size) for cut in cuts)


def _is_drawn(row: Row) -> bool:
    return bool(row.edit.columns)


def _gap(size: int) -> Row:
    unit = Unit(kind="gap", text=f"{size:,} unchanged {'field' if size == 1 else 'fields'}", count=size)
    return Row(Edit("same", unit, unit), size)
