import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from turbo.convert import formats
from turbo.convert.body import Body
from turbo.convert.data import xlsx_cells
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
    "error": ("#N/A", "#N/A"),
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
    assert fields(data, "xlsx", key=["id"]) == ["Cake[b].n: 2", "Tea[a].n: 1", "Tea.above header[0]: Our teas"]


def test_stored_result_is_read_whatever_size_the_sheet_claims(fields):
    data = edited(BOOK, lambda xml: xml.replace("<v></v>", "<v>2</v>").replace("A1:B3", "A1:A1"))
    assert fields(data, "xlsx", select=["S"]) == ["S[a].n: 1", "S[b].n: 2"]


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, data, cause):
    with pytest.raises(Failure, match=cause):
        fields(data, "xlsx")


def test_far_row_is_refused(fields, monkeypatch):
    monkeypatch.setattr(xlsx_cells, "MAX_CELLS", 1000)
    with pytest.raises(Failure, match="more than 1,000 cells"):
        fields(edited(BOOK, lambda xml: xml.replace('<row r="3"', '<row r="999999999"')), "xlsx")


def test_a_workbook_is_known_without_a_name_or_a_type():
    with zipfile.ZipFile(holding := io.BytesIO(), "w") as archive:
        archive.writestr("prices.xlsx", BOOK)
    forms = [formats.format_of(Body(data), "url") for data in (BOOK, BOOK[:-100], holding.getvalue())]
    assert forms == ["xlsx", "xlsx", "file"]


def rewritten(data, *changes):
    """The workbook with these replacements in the names and the XML of all its parts."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        unused = {before for before, _ in changes}
        for name in old.namelist():
            text = f"{name}\0{old.read(name).decode()}"
            for before, after in changes:
                unused -= {before} if before in text else set()
                text = text.replace(before, after)
            new.writestr(*text.split("\0"))
    assert not unused
    return file.getvalue()


DATED = workbook(S=[["k", "n"], ["a", 1], ["b", date(2026, 1, 2)]])
SLOPPY = {
    "strict": [
        ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
        ('t="n"><v>46024', 't="d"><v>2026-01-02'),
    ],
    "size as rows": [('ref="A1:B3"', 'ref="1:3"')],
    "empty fill": [("<fills", "<fills><fill/></fills><fills")],
    "unknown attribute": [("<sheetView ", '<sheetView odd="1" ')],
    "other case and slashes": [("xl/worksheets/sheet1.xml\0", "XL\\Worksheets\\Sheet1.xml\0")],
    "no places": [(' r="A2"', ""), (' r="B2"', ""), (' r="2"', "")],
    "cells out of order": [('<c r="A2"', '<c r="B2"><v>1</v></c><c r="A2"'), ('<c r="B2" t="n"><v>1</v></c>', "")],
    "rows out of order": [('<row r="2"', '<row r="4"')],
    "style that is not there": [('<c r="B2"', '<c s="99" r="B2"')],
    "runs and a phonetic guide": [("<t>a</t>", "<r><t>a</t></r><rPh><t>x</t></rPh>")],
    "calendar of 1904": [("<workbookPr/", '<workbookPr date1904="1"/'), ("46024", "44562")],
}


@pytest.mark.parametrize("changes", SLOPPY.values(), ids=SLOPPY)
def test_a_file_that_excel_opens_reads_like_a_clean_one(fields, changes):
    assert fields(rewritten(DATED, *changes), "xlsx") == ["S[a].n: 1", "S[b].n: 2026-01-02"]


def test_shared_strings_and_formulas(fields):
    data = rewritten(
        workbook(S=[["k", "n"], ["a", "=A2"], ["b", "=X"]]),
        ("<f>A2</f>", '<f t="shared" si="0">A2</f>'),
        ("<f>X</f>", '<f t="shared" si="0"/>'),
        ('t="inlineStr"><is><t>b</t></is>', 't="s"><v>1</v>'),
    )
    with pytest.raises(Failure, match="damaged"):
        fields(data, "xlsx")
    with zipfile.ZipFile(file := io.BytesIO(data), "a") as archive:
        archive.writestr("xl/SharedStrings.xml", "<sst><si><t/></si><si><t>c</t></si></sst>")
    assert fields(file.getvalue(), "xlsx") == ["S[a].n: =A2", "S[c].n: =A3"]


def test_links_are_fields_of_their_own_and_change_no_key(fields):
    rows = [
        ["Until June"],
        ["Price list"],
        ["# Source: shop"],
        ["Exported: 2026-01-02 03:04"],
        [],
        ["k", "n"],
        ["a", "Get"],
        ["b", "x@example.com"],
        ["c", '=HYPERLINK("c.pdf","Get")'],
    ]
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=rows)))
    targets = {"A1": "https://e.com/t", "A7": "https://e.com/a?utm_source=x", "B8": "mailto:x@example.com"}
    for cell, target in targets.items():
        book["S"][cell].hyperlink = target
    book.save(file := io.BytesIO())
    assert fields(file.getvalue(), "xlsx", ignore=["S[c].n"]) == [
        "S[a].k.link: https://e.com/a",
        "S[a].n: Get",
        "S[b].n: x@example.com",
        "S[c].k: c",
        "S.above header[0]: Until June",
        "S.above header[1]: Price list",
        "S.above header[2]: # Source: shop",
        "S.above header[3]: https://e.com/t",
    ]
    assert "S[c].n.link: c.pdf" in fields(file.getvalue(), "xlsx", select=["S[c].n"])
    assert "June" not in str(fields(file.getvalue(), "xlsx", ignore=["*.above header"]))


BUILT_IN = dict.fromkeys([14, 27, 31, 36, 50, 57, 58, 71, 81], "2026-01-02") | {59: "46024", 79: "1104576:00:00"}


@pytest.mark.parametrize("number, text", BUILT_IN.items())
def test_a_built_in_format_of_any_language_tells_a_date(fields, number, text):
    data = workbook(S=[["k", "n"], ["a", date(2026, 1, 2)]])
    data = rewritten(data, ('<xf numFmtId="164"', f'<xf numFmtId="{number}"'))
    assert fields(data, "xlsx") == [f"S[a].n: {text}"]
