import pytest

from tests.support.pages import change, markdown, table

SHOWN = {
    "counted": ("<ol><li>a<li>b</ol>", "1. a\n2. b"),
    "start": ("<ol start=9><li>a<li>b<p>c</ol>", "9. a\n10. b\n\n    c"),
    "value": ("<ol><li>a<li value=5>b<li>c</ol>", "1. a\n5. b\n6. c"),
    "reversed": ("<ol reversed><li>a<li>b<li>c</ol>", "3. a\n2. b\n1. c"),
    "reversed past zero": ("<ol reversed start=0><li>a<li>b</ol>", "0. a\n\n- -1. b"),
    "letters": ("<ol type=a start=26><li>x<li>y</ol>", "- z. x\n- aa. y"),
    "numerals by style": ('<ol start=4 style="list-style-type: upper-roman"><li>x<li>y</ol>', "- IV. x\n- V. y"),
    "a letter before a heading": ("<ol type=A><li><h2>x</h2></ol>", "- A.\n\n  ## x"),
    "a hidden item does not count": ("<ol><li>a<li hidden>x<li>b</ol>", "1. a\n2. b"),
    "letters by the page's rule": (
        "<style>ol ol{list-style:lower-alpha} ol{list-style:decimal}</style><ol><li>x<ol><li>y</ol></ol>",
        "1. x\n   - a. y",
    ),
    "a rule for another list": ("<style>.sub{list-style:lower-alpha}</style><ol><li>x</ol>", "1. x"),
    "letters on a list without an order": (
        "<style>.a{list-style-type:upper-alpha}</style><ul class=a><li>x</ul>",
        "- A. x",
    ),
    "a type beside no image": ("<ol style='list-style: outside none lower-roman'><li>x</ol>", "- i. x"),
    "a counter": (
        "<style>ol{list-style:none;counter-reset:n}"
        "li::before{counter-increment:n;content:'(' counter(n,lower-alpha) ') '}</style><ol><li>x<li>y</ol>",
        "- (a) x\n- (b) y",
    ),
    "nested counters": (
        "<style>ol{counter-reset:n} li{counter-increment:n}"
        "li:before{content:counters(n,'.') '. '}</style><ol><li>x<ol><li>y</ol><li>z<ol><li>w</ol></ol>",
        "1. x\n   - 1.1. y\n2. z\n   - 2.1. w",
    ),
    "no marks, and typed letters": ("<ol style='list-style: none'><li>(a) x</ol>", "- (a) x"),
    "typed letters on every item": ("<ol><li>(a) x<li>(b) y</ol>", "- (a) x\n- (b) y"),
    "no number": ("<ol start=x><li value=''>a</ol>", "1. a"),
}


@pytest.mark.parametrize("markup, expected", **table(SHOWN))
def test_items_show_the_numbers_of_the_source(markup, expected):
    assert markdown(markup) == expected


@pytest.mark.parametrize("opening", ["<ol>", "<ol start=4>", "<ol reversed>", "<ol type=i>"])
def test_an_inserted_clause_is_one_block_added(opening):
    items = "".join(f"<li>clause {word}" for word in ("one", "two", "three"))
    assert change(opening + items, f"{opening}<li>new{items}").note == "1 block added"


def test_items_that_all_state_their_number_take_an_insertion_too():
    def clauses(*words):
        return "<ol>" + "".join(f"<li value={number}>{word}" for number, word in enumerate(words, 1))

    assert change(clauses("a", "c", "d"), clauses("a", "b", "c", "d")).note == "1 block added"


@pytest.mark.parametrize("old, new", [("<ol>", "<ol start=4>"), ("<ol start=4>", "<ol start=6>")])
def test_another_first_number_is_news(old, new):
    summary = change(f"{old}<li>No music<li>No dogs", f"{new}<li>No music<li>No dogs")
    assert (summary.note, summary.minor) == ("1 block changed", "")
