import pytest

from tests.support.pages import markdown
from turbo.convert.html import open_divs


@pytest.mark.parametrize("box", ["nav", "aside", "noscript", "template", "button", "dialog", "object", "NAV"])
def test_a_box_that_is_dropped_ends_at_its_end_tag(box):
    assert markdown(f"<p>Rent</p><{box}><div><div>Home</{box}><p>Due on Monday") == "Rent\n\nDue on Monday"


def test_a_hidden_list_ends_at_its_end_tag():
    assert markdown("<p>Rent</p><ul hidden><li><div>Home</li></ul><p>Due on Monday") == "Rent\n\nDue on Monday"


def test_the_footer_does_not_become_part_of_the_content():
    assert markdown("<main><div><p>Rent</p></main><footer><a href=/jobs>Jobs</a></footer>") == "Rent"


def test_the_box_ends_though_the_parser_has_stopped_reporting_slips():
    assert markdown("<p>Rent</p>" + "</b>" * 150 + "<nav><div>Home</nav><p>Due") == "Rent\n\nDue"


UNTOUCHED = {
    "a div that is closed": "<nav><div>a</div></nav>",
    "a div that closes itself": "<nav><div/>a</nav>",
    "a div in a comment": "<nav><!-- <div> -->a</nav>",
    "a div in a script": "<nav><script>write('<div>')</script>a</nav>",
    "a div in an attribute": '<nav><a title="> <div>">a</a></nav>',
    "an end tag without its start": "<div>a</nav></div>",
    "an end tag whose box has ended": "<div><nav>a</div><div>b</nav></div>",
    "a tag that never ends": '<nav><div title="a</nav>',
}


@pytest.mark.parametrize("markup", UNTOUCHED.values(), ids=UNTOUCHED)
def test_nothing_else_is_closed(markup):
    assert open_divs.closed(markup.encode()) == markup.encode()


def test_each_open_div_is_closed_once():
    markup = b"<div><main><section><div>a</section><div><div>b</main></div>"
    assert open_divs.closed(markup) == b"<div><main><section><div>a</div></section><div><div>b</div></div></main></div>"


@pytest.mark.parametrize("inside", ["<td>Home", "<tr><td>Home<td>Top", "<tbody><tr><td><div>Home"])
def test_a_template_ends_though_a_cell_in_it_is_open(inside):
    assert markdown(f"<p>Rent</p><template>{inside}</template><p>Due") == "Rent\n\nDue"


def test_a_template_for_a_row_leaves_its_table_whole():
    markup = "<table><tr><th>Rent<th>Due</tr><template><tr><td>a<td>b</template><tr><td>900<td>Monday</table>"
    assert markdown(markup) == "| Rent | Due |\n| --- | --- |\n| 900 | Monday |"
