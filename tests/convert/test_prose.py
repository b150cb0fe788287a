import pytest

from tests.support.pages import URL, page, table
from turbo.model.units import Span, cells_of

UNITS = {
    "a heading": ("<h2>Fees</h2>", [{"kind": "heading", "text": "Fees", "level": 2, "section": "Fees"}]),
    "a link and code": (
        "<p>See <a href=/x>the <code>law</code></a>.",
        [
            {
                "kind": "paragraph",
                "text": "See the law.",
                "links": [[4, 11, "https://example.com/x"]],
                "styles": [[8, 11, "code"]],
            }
        ],
    ),
    "an image": (
        "<p><img src=/m.png alt=Map>",
        [{"kind": "paragraph", "text": "Map", "images": [[0, 3, "https://example.com/m.png"]]}],
    ),
    "clauses": (
        "<ol start=4><li><ol type=a><li><p>Pay.<p>Soon.</ol></ol>",
        [
            {"kind": "paragraph", "text": "Pay.", "marks": ["4.", "a."], "opens": 2, "renumbers": True},
            {"kind": "paragraph", "text": "Soon.", "marks": ["4.", "a."]},
        ],
    ),
    "two tables": (
        "<table><tr><th>a<th>b</table><table><tr><td>c | d<td>e</table>",
        [
            {"kind": "row", "text": "a b", "cells": ["a", "b"], "table": 1, "header": True},
            {"kind": "row", "text": "c | d e", "cells": ["c | d", "e"], "table": 2},
        ],
    ),
}


@pytest.mark.parametrize("markup, expected", **table(UNITS))
def test_units_keep_what_the_walk_knows(markup, expected):
    assert page(markup)["units"] == expected


def test_the_spans_of_a_row_are_those_of_its_cells():
    (row,) = page("<table><tr><td><a href=/a>a</a><td><td>b <del>c</del></table>")["units"]
    assert cells_of(row) == [[Span("a", "https://example.com/a")], [], [Span("b "), Span("c", style="struck")]]


def test_only_the_ids_that_the_page_links_to_are_kept():
    link, first, second = page("<p><a href=#fees>Fees</a><h2 id=fees>A</h2><h2 id=x81>B</h2>")["units"]
    assert (link["links"][0][2], first["anchors"], second.get("anchors")) == (f"{URL}#fees", ["fees"], None)


HEADERS = {
    "header cells": ("<tr><th>a<th>b", True),
    "the table's head": ("<thead><tr><td>a<td>b</thead>", True),
    "bold cells": ("<tr><td><td><b>a</b><td><strong>b</strong>", True),
    "plain cells": ("<tr><td>a<td>b", False),
    "a header for its row": ("<tr><th>a<td>b", False),
}


@pytest.mark.parametrize("row, is_header", **table(HEADERS))
def test_a_table_has_a_header_only_if_it_shows_one(row, is_header):
    assert page(f"<table>{row}<tr><td>c<td>d</table>")["units"][0].get("header", False) == is_header
