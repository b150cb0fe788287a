import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from turbo.convert import formats
from turbo.convert.body import Body
from turbo.convert.data import xlsx
from turbo.system.errors import Failure

SHEET = "xl/worksheets/sheet1.xml"
CELLS = {
    "whole": (3.0, "3"),
    "binary noise": (0.1 + 0.2, "0.3"),
    "text": ("007", "007"),
    "truth": (True, "TRUE"),
    "date": (date(2026, 1, 2), "2026-01-02"),
    "moment": (datetime(2026, 1, 2, 3, 4), "2026-01-02 03:04:00"),
    "time": (time(3, 4), "03:04:00"),
    "duration": (timedelta(hours=26), "26:00:00"),
    "formula without a result": ("=1+1", "=1+1"),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(data, edit):
    """The workbook with its first sheet's XML edited, or left out where the edit gives None."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = edit(old.read(name).decode()) if name == SHEET else old.read(name)
            if part is not None:
                new.writestr(name, part)
    return file.getvalue()


BOOK = workbook(S=[["k", "n"], ["a", 1], ["b", "=B2*2"]], T=[["k", "n"], ["c", 3]])
REFUSED = {
    "cut file": (BOOK[:-100], "cut short"),
    "cut sheet": (edited(BOOK, lambda xml: xml[: xml.index('<row r="3"')]), "damaged"),
    "missing sheet": (edited(BOOK, lambda xml: None), "sheets is missing"),
    "row that Excel has not": (edited(BOOK, lambda xml: xml.replace('<row r="3"', '<row r="999999999"')), "past row"),
    "no cells": (workbook(S=[]), "no cells"),
}


@pytest.mark.parametrize("value, text", CELLS.values(), ids=CELLS)
def test_cell(fields, value, text):
    assert fields(workbook(S=[["k", "n"], ["a", value]]), "xlsx") == [f"S[a].n: {text}"]


def test_each_sheet_is_a_keyed_table(fields):
    data = workbook(Tea=[["Our teas"], [], [None, "k", "n"], [None, "a", 1]], Empty=[], Cake=[["n", "id"], [2, "b"]])
    assert fields(data, "xlsx", key=["id"]) == ["Cake[b].n: 2", "Tea[a].n: 1"]


def test_stored_result_is_read_whatever_size_the_sheet_claims(fields):
    data = edited(BOOK, lambda xml: xml.replace("<v></v>", "<v>2</v>").replace("A1:B3", "A1:A1"))
    assert fields(data, "xlsx", select=["S"]) == ["S[a].n: 1", "S[b].n: 2"]


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, data, cause):
    with pytest.raises(Failure, match=cause):
        fields(data, "xlsx")


def test_far_row_is_refused(fields, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_CELLS", 1000)
    with pytest.raises(Failure, match="more than 1,000 cells"):
        fields(edited(BOOK, lambda xml: xml.replace('<row r="3"', '<row r="999999999"')), "xlsx")


def test_a_workbook_is_known_without_a_name_or_a_type():
    with zipfile.ZipFile(holding := io.BytesIO(), "w") as archive:
        archive.writestr("prices.xlsx", BOOK)
    forms = [formats.format_of(Body(data), "url") for data in (BOOK, BOOK[:-100], holding.getvalue())]
    assert forms == ["xlsx", "xlsx", "file"]
