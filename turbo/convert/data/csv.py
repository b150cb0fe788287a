"""CSV and TSV, with the separator found from the rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from turbo.convert.data.header import Row, table_of
from turbo.convert.data.tree import CELL_BREAK, Table
from turbo.system.errors import Failure

# In a tie the earlier wins: a comma is the likeliest of them to be part of a cell.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_HINT = re.compile(r'(?i)\s*"?sep=([^\w\r\n" ])"?[,;\t]*(?=[\r\n])')
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")

_COMMA_NUMBER = re.compile(r"[-+]?(?:\d++|[1-9]\d{0,2}(?>[. \xa0\u202f]\d{3})++)(?:,\d++(?:[eE][-+]?\d++)?)?")
_ANY_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MARK = re.compile("[,.\xa0\u202f]")
_TO_POINT = str.maketrans(",", ".", ". \xa0\u202f")


def read_csv(text: str) -> Table:
    text = text.replace(CELL_BREAK, " ").removesuffix("\x1a")
    if text.startswith("```"):
        raise Failure("line 1 is a Markdown code fence, not CSV; remove the fences")
    hint = _HINT.match(text)
    separator = hint[1] if hint else separator_of(text)
    table = table_of(_rows(text[hint.end() :] if hint else text, separator or CELL_BREAK))
    if table is None or not (separator or table.rows):
        raise Failure("the file holds no table")
    if table.rows and separator not in (",", ""):
        _use_decimal_points(table)
    return table


def separator_of(text: str) -> str:
    """Return the sign that splits the most rows, most evenly; empty for a table of one column."""
    lines = list(islice((line for line in _lines(text) if line.strip()), _SAMPLE_LINES))
    lines = [line for line in lines if not line.startswith("# ")] or lines

    def merit(separator: str) -> tuple[int, int]:
        widths = [len(row) for row in _reader(iter(lines), separator)]
        split = Counter(width for width in widths if width > 1)
        if not split or (widths[0] == 1 and 2 * split.total() < len(widths)):
            return 0, 0
        alike, width = max((count, width) for width, count in split.items())
        # As a share of the rows, because under the wrong sign a line break in quotes starts a row.
        return 1000 * (split.total() + alike) // len(widths), width

    best = max(_SEPARATORS, key=merit)
    return best if merit(best)[0] else ""


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows.

    A stray quote within a line is forgiven, as in spreadsheets, but not one that swallows the lines after it.
    """
    taken: list[str] = []
    number = 1
    width, even = 0, False

    def lines() -> Iterator[str]:
        for line in _lines(text):
            taken.append(line)
            yield line
        taken.append("")  # joins the last row only if that is still inside quotes

    for row in _reader(lines(), separator):
        if len(taken) > 1:
            _check_quotes(taken, separator, number)
        if even and len(row) < width and taken[-1][-1] not in "\r\n" and row[0].strip()[:1] not in ("", "#"):
            raise Failure(f"the CSV is cut short: line {number} has {len(row)} of {width} cells and no line end")
        width, even = len(row), len(row) == width or number == 1
        number += len(taken)
        taken.clear()
        yield row


def _check_quotes(lines: list[str], separator: str, number: int) -> None:
    closed = re.sub(rf'" +(?=[{re.escape(separator)}\r\n])', '"', "".join(lines))
    try:
        list(_reader(_lines(closed), separator, strict=True))
    except csv.Error:
        raise Failure(f"the CSV is broken or cut short: a quote that opens at line {number} is not closed") from None


def _reader(lines: Iterator[str], separator: str, *, strict: bool = False) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in _LINE.finditer(text))


def _use_decimal_points(table: Table) -> None:
    """Respell `1.234,50` as `1234.50` in the columns that can be read in no other way.

    A spreadsheet writes decimal commas or not by the language of the machine that saves the file.
    """
    columns = _comma_columns(table)
    for number, row in enumerate(table.rows if columns else ()):
        cells = row.split(CELL_BREAK)
        for at in columns:
            if at < len(cells) and _COMMA_NUMBER.fullmatch(cell := cells[at].strip()):
                cells[at] = cell.translate(_TO_POINT)
        table.rows[number] = CELL_BREAK.join(cells)


def _comma_columns(table: Table) -> set[int]:
    """Return the columns whose numbers surely have a decimal comma.

    `1,234` or `1.234` alone proves nothing, and `1.5` or `1,2,3` shows that a column is something else.
    """
    if not any("," in row for row in table.rows):
        return set()
    marked, certain, refuted = set(), set(), set()
    for row in table.rows:
        for at, written in enumerate(row.split(CELL_BREAK)):
            if at in refuted or not _MARK.search(written):
                continue
            cell = written.strip()
            if not _COMMA_NUMBER.fullmatch(cell):
                if _ANY_NUMBER.fullmatch(cell):
                    refuted.add(at)
            elif "," in cell or "." not in cell:
                marked.add(at)
                if "," in cell and not _MAY_BE_THOUSANDS.fullmatch(cell):
                    certain.add(at)
    return marked - refuted if certain - refuted else set()
