import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.system.errors import Failure

CLEAN = "sku,item,price\nB2,Crème,1234.50\nA1,Tea,0.5\n"
FIELDS = ["[A1].item: Tea", "[A1].price: 0.5", "[B2].item: Crème", "[B2].price: 1234.50"]
SEMICOLONS = CLEAN.replace(",", ";")
SAVED = {
    "clean": CLEAN,
    "byte order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "bars": CLEAN.replace(",", "|"),
    "separator line": "sep=:\n" + CLEAN.replace(",", ":"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands": SEMICOLONS.replace(".", ",").replace("1234", "1.234"),
    "spaces and quotes": CLEAN.replace(",Tea,", ', "Tea" , '),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.split()),
    "no last line end": CLEAN.strip(),
    "stamp of the export": "# Exported: 1 May, 12:00\n" + CLEAN,
    "stamp with a name": "Generated on Monday, 4th May 2026 at 9:15 am CEST by ada\n" + CLEAN,
    "stamp in ISO order": "Report created,2026-05-04T09:15:00Z\n\n" + CLEAN,
}
ABOVE = {
    "title": ("Prices\n" + CLEAN, "Prices"),
    "padded title": ("Prices,,\n,,\n" + CLEAN, "Prices"),
    "title with a comma": ("Prices, October\n\n" + CLEAN, "Prices, October"),
    "commas over semicolons": ("Prices, net, October\n" + SEMICOLONS.replace(".", ","), "Prices, net, October"),
    "comments": ("# Exported: 1 May, 12:00\n# By: me\n" + CLEAN, "# By: me"),
    "groups of columns": ("Goods,,Money\n" + CLEAN, "Goods, Money"),
    "stamp that says more": ("Created 2 May (void)\n" + CLEAN, "Created 2 May (void)"),
}
READ = {
    "as written": ("id,n\n007,1.10\n", ["[007].n: 1.10"]),
    "one column": ("name\nb\nDoe, J\na\n", ["[Doe, J].name: Doe, J", "[a].name: a", "[b].name: b"]),
    "repeated key": ("k,n\na,2\nb,0\na,1\n", ["[a].n: 1", "[a].n (2): 2", "[b].n: 0"]),
    "repeated column": ("k,n,n\na,1,2\n", ["[a].n: 1", "[a].n (2): 2"]),
    "ragged": ("k,n\na\nb,1,2\nc,3\n", ["[a].n:", "[b].column 3: 2", "[b].n: 1", "[c].n: 3"]),
    "unnamed first column": (",n\n0,x\n", ["[0].n: x"]),
    "years as columns": ("land,2025\nNO,1\n", ["[NO].2025: 1"]),
    "no header": ("2026-01-01,5\n2026-01-02,6\n", ["[2026-01-01].column 2: 5", "[2026-01-02].column 2: 6"]),
    "names and amounts": ("Rate,4.5\nFee,10\n", ["[Fee].column 2: 10", "[Rate].column 2: 4.5"]),
    "amount above the header": (
        "Created,2026-01-02\nRate,4.5\n\nk,a,b\nx,1,2\ny,3,4\n",
        ["[x].a: 1", "[x].b: 2", "[y].a: 3", "[y].b: 4", "above header[0]: Rate, 4.5"],
    ),
    "short header": ("k\nx,a,2\n", ["[x].column 2: a", "[x].column 3: 2"]),
    "thousands spaces": ("k;a;b\nx;1,5;4\xa0000\n", ["[x].a: 1.5", "[x].b: 4000"]),
    "no rows": ("k,n\n", ["columns[0]: k", "columns[1]: n"]),
    "notice and no rows": ("Sold out\n\nk,n\n", ["columns[0]: k", "columns[1]: n", "above header[0]: Sold out"]),
    "line break": ('k,n\na,"x\ny;z" \n', ["[a].n: x ↵ y;z"]),
    "inches": ('k,n\na,5" disk\n', ['[a].n: 5" disk']),
    "long cell": ("k,n\na," + "x" * 200_000, ["[a].n: " + "x" * 200_000]),
    "footer": ("k,n\na,1\n\nSource: us", ["[Source: us].n:", "[a].n: 1"]),
    "thousands or decimals": ("k;n\na;1,234\n", ["[a].n: 1,234"]),
    "lists of numbers": ("k;n\na;1,2\nb;1,2,3\n", ["[a].n: 1,2", "[b].n: 1,2,3"]),
    "comma among commas": ('k,n\na,"1,2"\n', ["[a].n: 1,2"]),
}
RULES = {
    "key": ({"key": ["Item"], "select": ["sku"]}, ["[Crème].sku: B2", "[Tea].sku: A1"]),
    "joint key": ({"key": ["sku", "item"]}, ["[A1, Tea].price: 0.5", "[B2, Crème].price: 1234.50"]),
    "ignore a row and a column": ({"ignore": ["[B*]", "[*].item"]}, ["[A1].price: 0.5"]),
    "ignore the first column": ({"ignore": ["sku"]}, ["[Crème].price: 1234.50", "[Tea].price: 0.5"]),
    "ignore_text": ({"select": ["[B2].price"], "ignore_text": [r"\.\d+"]}, ["[B2].price: 1234"]),
}
REFUSED = {
    "cut in a row": (CLEAN[:-7], {}, "cut short: line 3 has 2 of 3 cells"),
    "cut in quotes": (CLEAN + 'C3,x,"1', {}, "opens at line 4"),
    "quote swallows rows": ('k,n\na,"1\nb,2\nc,"3"\n', {}, "opens at line 2"),
    "a message": ("Service unavailable\n", {}, "no table"),
    "code fence": (f"```csv\n{CLEAN}```\n", {}, "code fence"),
    "unknown key": (CLEAN, {"key": ["code"]}, 'key "code" names no column; the columns are sku, item, price'),
}
FUZZ = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize("source", SAVED.values(), ids=SAVED)
def test_way_of_saving_makes_no_difference(fields, source):
    assert fields(source, "csv") == FIELDS


@pytest.mark.parametrize("source, above", ABOVE.values(), ids=ABOVE)
def test_a_row_above_the_header_is_a_field(fields, source, above):
    assert fields(source, "csv") == [*FIELDS, f"above header[0]: {above}"]


def test_select_matches_a_table_without_rows(fields):
    assert fields("k,n\n", "csv", select=["n"]) == []


@pytest.mark.parametrize("source, expected", READ.values(), ids=READ)
def test_reading(fields, source, expected):
    assert fields(source, "csv") == expected


@pytest.mark.parametrize("rules, expected", RULES.values(), ids=RULES)
def test_rules(fields, rules, expected):
    assert fields(CLEAN, "csv", **rules) == expected


@pytest.mark.parametrize("source, rules, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, source, rules, cause):
    with pytest.raises(Failure, match=cause):
        fields(source, "csv", **rules)


@FUZZ
@given(st.lists(st.sampled_from([*'a1,;\t|"\n\r #.\0\xa0\u200b', "sep=", "a,b\n"]), max_size=30).map("".join))
def test_any_text_gives_fields_or_one_line(fields, text):
    try:
        assert fields(text, "csv")
    except Failure as failure:
        assert len(str(failure).splitlines()) == 1


@FUZZ
@given(
    st.lists(st.tuples(*[st.text('a,;|"\n', max_size=4).map("x{}x".format)] * 2), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_written_table_is_read_back(fields, rows, separator, quoting):
    file = io.StringIO()
    numbered = [(f"k{number}", *row) for number, row in enumerate(rows)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("key", "a", "b"), *numbered])
    expected = [f"[{key}].{name}: {cell}" for key, *row in numbered for name, cell in zip("ab", row, strict=True)]
    assert fields(file.getvalue(), "csv") == [field.replace("\n", " ↵ ") for field in expected]
