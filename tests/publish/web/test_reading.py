"""Versions and diffs as they are drawn, without a server."""

import json

import lxml.html
import pytest

from tests.support.pages import URL, page
from tests.support.server import texts
from turbo.model.pages import Version, version_of
from turbo.publish.web import reading
from turbo.publish.web.redline_file import TEMPLATES

DRAWING = TEMPLATES.get_template("blocks.html").module


def parsed(html):
    return lxml.html.fragment_fromstring(str(html), create_parent=True)


def drawn(version, **options):
    part = reading.of_version(version, reading.own_links(version, URL), **options)
    return parsed(DRAWING.blocks(part.blocks, part.links))


def diff(old, new):
    return parsed(DRAWING.diff(reading.of_diff(prose(old), prose(new), {}), "block"))


def prose(source):
    return version_of(page(source))


def of_units(*units):
    return Version("text\n", list(units))


@pytest.mark.parametrize("address", ["javascript:x()", "JaVaScRiPt:x()", "data:text/html,x", "/me", "//example.com/"])
def test_tracked_text_stays_text(address):
    text = "<script>x()</script> <img src=x>"
    unit = {"kind": text, "text": text, "marks": [text], "opens": 1, "anchors": [f'">{text}'], "section": text}
    tree = drawn(of_units(unit | {"links": [[0, 5, address]], "images": [[9, 12, address]], "styles": [[1, 3, text]]}))
    assert texts(tree, ".mark") == [text]
    assert not tree.xpath("//script | //img | //@href | //@src")


def test_an_image_is_a_link_to_it_unless_it_stands_in_one():
    tree = drawn(prose('<p><img alt="A <b>" src=/a.png> and <a href=/b><img alt=B src=/b.png></a>'))
    assert texts(tree, "a") == ["Image: A <b>", "Image: B"]
    assert tree.xpath("//@href | //@src") == ["https://example.com/a.png", "https://example.com/b"]


def test_only_a_link_to_the_page_itself_leads_to_an_anchor_even_after_a_redirect():
    version = prose('<p>See <a href="#a">A</a>, <a href="#b">B</a>, <a href="/x#a">X</a><p id=a>One<p id=b>Two')
    for source in (URL, "https://example.com/moved"):
        assert reading.own_links(version, source) == {f"{URL}#a": "#at-a", f"{URL}#b": "#at-b"}


def test_a_page_with_a_base_links_to_itself_by_its_path():
    version = prose('<base href="/"><p>See <a href="a/page#b">the fees</a><p id=b>Fees')
    assert reading.own_links(version, URL) == {f"{URL}#b": "#at-b"}


def test_a_link_finds_its_anchor_in_a_later_part():
    version = prose('<p>See <a href="#z">the end</a>' + "<p>More" * reading.PART_BLOCKS + "<p id=z>End")
    assert reading.own_links(version, URL, "?start={}".format) == {f"{URL}#z": f"?start={reading.PART_BLOCKS}#at-z"}
    assert drawn(version, start=reading.PART_BLOCKS).xpath("//@id") == ["at-z"]


def test_tables_keep_their_cells_and_get_no_header_of_ours():
    tree = drawn(
        prose(
            "<table><tr><th>Plan<th>Fee<tr><td>Pro | Max<td><ul><li>one<li>two</ul></table>"
            "<table><tr><td>Day<td>Hour<tr><td>Mon<td>9</table>"
        )
    )
    assert [texts(table, "th") for table in tree.cssselect("table")] == [["Plan", "Fee"], []]
    cells = [cell.text_content() for cell in tree.cssselect("td")]
    assert (cells[0], cells[1].count("\n"), cells[2:]) == ("Pro | Max", 1, ["Day", "Hour", "Mon", "9"])


def test_a_changed_cell_stands_under_the_column_of_its_own_table():
    tables = (
        "<table><tr><th>Plan<th>Seats<th>Fee<tr><td>Pro<td>2<td>5</table>"
        "<table><tr><th>Day<th>Opens<th>Closes<tr><td>Mon | Tue<td>9<td>{}</table>"
    )
    assert texts(diff(tables.format(17), tables.format(18)), ".where .trail") == ["column Closes"]


def test_a_bold_line_is_a_section():
    terms = "<h1>Terms</h1><p><b>Refunds</b><p>We pay the money back within {} days of your letter."
    assert texts(diff(terms.format(14), terms.format(30)), ".trail") == ["Terms › Refunds"]


def test_an_edit_keeps_its_links_and_spells_out_a_new_address():
    line = '<p>Read <a href="/{}">the rules</a> within {} days, or <a href="/ask">ask us</a>.'
    tree = diff(line.format("old", 5), line.format("new", 6))
    assert texts(tree, "del") == ["https://example.com/old", "5"]
    assert texts(tree, "ins") == ["https://example.com/new", "6"]
    assert texts(tree, ".text a") == ["the rules", "ask us"]


def test_a_price_that_is_newly_struck_is_marked():
    assert texts(diff("<p>It costs 20 coins.", "<p>It costs <s>20</s> coins."), "ins s") == ["20"]


def test_what_is_not_printed_is_in_a_diff_but_not_in_a_version():
    def with_phone(number):
        menu = {"kind": "paragraph", "text": f"Call us on {number}", "zone": "margin", "printed": False}
        return of_units(menu, {"kind": "paragraph", "text": "Welcome"})

    assert texts(drawn(with_phone(1)), ".text") == ["Welcome"]
    tree = parsed(DRAWING.diff(reading.of_diff(with_phone(1), with_phone(2), {}), "block"))
    assert texts(tree, ".changed.minor ins") == ["2"]


def test_the_parts_of_a_version_hold_every_row_once_under_its_header():
    listed = [{"id": f"p{n}", "name": f"Tea {n}"} for n in range(5)]
    version = version_of(page(json.dumps(listed), "application/json"))
    parts = [drawn(version, start=start, count=3) for start in (0, 3)]
    assert [texts(part, "th") for part in parts] == [["id", "name"]] * 2
    assert [cell for part in parts for cell in texts(part, "td")] == [cell for row in listed for cell in row.values()]
    assert [reading.of_version(version, {}, start, 3).following for start in (0, 3)] == [3, None]
