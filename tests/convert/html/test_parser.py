import pytest

from tests.support.pages import markdown, page, table
from turbo.system.errors import Failure

KEPT = {
    "300 nested divs": ("<div>" * 300 + "a" + "</div>" * 300 + "<p>b", "a\n\nb"),
    "400 unclosed fonts": ("<font>a " * 400, ("a " * 400).strip()),
    "an undecodable byte": (b"<meta charset=shift_jis><p>a\x81 b<p>c", "a\ufffd b\n\nc"),
    "broken UTF-8": (
        b"<meta charset=utf-8><p>\xc3\xa9 a\xe2\x82<p>b\xff<img alt=c\xf0>",
        "é a\ufffd\n\nb\ufffd c\ufffd",
    ),
    "a byte order mark": (b"\xef\xbb\xbf<!doctype html><p>\xc3\xa9", "é"),
    "undeclared UTF-8": ("<p>café".encode(), "café"),
    "Windows quotes under a Latin-1 label": (b"<meta charset=iso-8859-1><p>\x93a\x94", "“a”"),
    "an XML declaration": ('<?xml version="1.0" encoding="utf-8"?><html><p>é', "é"),
    "text after the end": ("<html><body><p>a</p></body><p>b</p></html><p>c", "a\n\nb\n\nc"),
    "a page that closes its first tag at once": ('<!DOCTYPE html /><html lang="de" /><body><p>a<p>b', "a\n\nb"),
    "no body tag": ("<title>t</title><section>a</section><p>b", "a\n\nb"),
    "void elements": ("<p>long<wbr>word <embed src=x> <picture><source src=y>after</picture>", "longword after"),
    "a control character beside a dropped element": ("<p>a&#11;<script>x</script>b\x01<button>y</button>c", "a bc"),
    "NUL": ("<p>a\0b<p>c", "ab\n\nc"),
    "a table's foot in a template": ("<template><tfoot><tr><td>x</template><p>a", "a"),
    "a heading after an open drawing": ("<svg><path d=M0><h5>a</h5>", "##### a"),
    "a break written as an end tag": ("<p>a</br>b", "a  \nb"),
    "a table only in noscript": (
        "<p>a</p><noscript><table><tr><td>b<td>c</table></noscript>",
        "a\n\n| b | c |\n| --- | --- |",
    ),
    "text after a comment": ("<p>a<!-- x -->b<?pi?>c", "abc"),
    "a marked section": ("<p>a<![foo[ x ]]>b", "ab"),
}


@pytest.mark.parametrize("markup, expected", **table(KEPT))
def test_no_text_is_lost(markup, expected):
    assert markdown(markup) == expected


def test_nesting_beyond_the_parser_fails_in_place_of_losing_the_rest():
    with pytest.raises(Failure, match="levels deep"):
        page("<p>a</p>" + "<div>" * 3000 + "b")


@pytest.mark.parametrize("head", ["<thead><th>Plan<th>Price</thead>", "<th>Plan</th><th>Price</th>"])
def test_cells_outside_a_row_make_one(head):
    rest = "<tr><td>Pro<td>49</table>"
    assert markdown(f"<table>{head}{rest}") == markdown(f"<table><tr><th>Plan<th>Price{rest}")


TITLES = {
    "in the head": ("<title> A\n b </title><p>x", "A b"),
    "after the head was ended early": ("<head><img src=x><title>A</title></head><p>x", "A"),
    "not that of a drawing": ("<p>x<svg><title>Icon</title></svg>", ""),
    "else the first heading": ("<p>x<h1>Big</h1>", "Big"),
}


@pytest.mark.parametrize("markup, title", **table(TITLES))
def test_the_title(markup, title):
    assert page(markup)["title"] == title


@pytest.mark.parametrize("box", ["nav", "aside", "template", "button", "dialog", "object", "NAV"])
def test_a_box_that_is_dropped_ends_at_its_end_tag(box):
    assert markdown(f"<p>Rent</p><{box}><div><div>Home</{box}><p>Due on Monday") == "Rent\n\nDue on Monday"


def test_a_template_for_a_row_leaves_its_table_whole():
    markup = "<table><tr><th>Rent<th>Due</tr><template><tr><td>a<td>b</template><tr><td>900<td>Monday</table>"
    assert markdown(markup) == "| Rent | Due |\n| --- | --- |\n| 900 | Monday |"


def test_a_flood_of_open_tags_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.delattr("turbo.convert.html.parser.LexborHTMLParser")
    with pytest.raises(Failure, match="levels deep"):
        page("<div>" * 300_000)
