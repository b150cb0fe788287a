import pytest

from tests.support.pages import markdown, page, table
from turbo.system.errors import Failure

ROWS = "<table id=t><tr><td>a<td>b<tr><td>c<td>d</table>"
SELECTED = {
    "in the page's order": ("<p id=a>a</p><p>x</p><p id=b>b</p>tail", {"select": ("#b", "#a")}, "a\n\nb"),
    "nested matches once": ("<div>a<div>b</div></div>", {"select": "div"}, "a\n\nb"),
    "a nav that is named": ("<nav>a</nav><p>x</p>", {"select": "nav"}, "a"),
    "inside a nav": ("<nav><b>a</b> x</nav>", {"select": "nav b"}, "a"),
    "named inside what is named": ("<main>a<aside><p hidden>b</p></aside></main>", {"select": "main, p"}, "a\n\nb"),
    "the whole document": ("<title>t</title><p>a", {"select": "html"}, "a"),
    "the implied tbody": (ROWS, {"select": "#t > tbody > tr:nth-child(2) > td:first-child"}, "c"),
    "the tbody left out": (ROWS, {"select": "#t > tr:nth-child(2) > td:first-child"}, "c"),
    "XPath": ("<p>a</p><p>b</p>", {"select": "//p[2]"}, "b"),
    "the tbody left out of an XPath": (ROWS, {"select": "//table/tr[2]/td[1]"}, "c"),
    "the first of a type": ("<p>x</p><b class=a>a</b><b class=a>x</b>", {"select": ".a:first-of-type"}, "a"),
    "by its text": ("<p>x</p><p>a <b>fee</b></p>", {"select": "p:contains('fee')"}, "a fee"),
    "in a shadow root": ("<p>x<div><template shadowrootmode=open><b>a</b></template></div>", {"select": "b"}, "a"),
    "an attribute": ("<p data-price=49>x</p>", {"select": "//p/@data-price"}, "49"),
    "a meta element": ("<meta name=version content=1.2><p>x", {"select": "meta[name=version]"}, "1.2"),
    "ignoring keeps the tail": ("<p>a <time>x</time>b", {"ignore": "time"}, "a b"),
    "ignoring a block still parts": ("<div>a<div class=ad>x</div>b</div>", {"ignore": ".ad"}, "a\n\nb"),
    "positions as served": ("<p>a<p>b<p>c<p>d", {"ignore": ("p:nth-child(2)", "p:nth-child(3)")}, "a\n\nd"),
    "ignoring around what is selected": ("<p>a</p><div><p>x</p></div>", {"select": "p", "ignore": "div"}, "a"),
    "ignoring text by XPath": ("<p>x<b>a</b></p>", {"ignore": "//p/text()"}, "a"),
    "rows keep their columns": (
        "<table><tr><td>a<td><td>b</table>",
        {"select": "tr"},
        "| a |  | b |\n| --- | --- | --- |",
    ),
    "a table's body": (ROWS, {"select": "tbody"}, "| a | b |\n| --- | --- |\n| c | d |"),
    "rows with a gap": (
        "<table><tr class=x><td rowspan=2>a<td>b<tr><td>x<tr class=x><td>c<td>d</table>",
        {"select": ".x"},
        "| a | b |\n| --- | --- |\n| c | d |",
    ),
    "ignoring around a selected text": ("<p>a<b><i>x</i></b></p>", {"select": "//p//text()", "ignore": "b"}, "a"),
    "ignoring a selected attribute": ("<p id=a>b<p id=x>c", {"select": "//p/@id", "ignore": "//p[2]/@id"}, "a"),
    "ignoring a link's target": ("<a href=/x>a</a>", {"ignore": "//a/@href"}, "a"),
}


@pytest.mark.parametrize("markup, rules, expected", **table(SELECTED))
def test_select_and_ignore(markup, rules, expected):
    assert markdown(markup, **rules) == expected


def test_a_selector_that_matches_nothing_fails_with_its_code():
    with pytest.raises(Failure, match='"#terms" matches nothing') as raised:
        page("<p>a", select="#terms")
    assert raised.value.code == "no-match"


def test_a_selector_that_matches_no_text_fails():
    with pytest.raises(Failure, match=r"#terms.* no text"):
        page("<p>a<div id=terms></div>", select="#terms")


def test_the_title_can_be_ignored():
    assert page("<title>3 unread</title><p>a", ignore="title")["title"] == ""


SHELL = "<meta name=v content=1.2><script id=state>1.2</script><main data-v=1.2><p>Loading</p></main>"


@pytest.mark.parametrize("select", ["#state", "//script/text()", "meta[name=v]", "//main/@data-v"])
def test_data_is_read_from_an_empty_shell(select):
    assert "1.2" in markdown(SHELL, select=select)


@pytest.mark.parametrize("select", ["main", "//p/text()"])
def test_what_an_empty_shell_shows_is_refused(select):
    with pytest.raises(Failure, match="an empty shell"):
        page(SHELL, select=select)
