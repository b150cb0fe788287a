import pytest

from tests.support.pages import markdown, table

ENDED = {
    "a drawing at a paragraph": "<svg><g><path d=M0><p>Due</p>",
    "a list of choices at the next control": "<select><option>Home<input><p>Due",
    "a button at the next": "<button>Home<button>Top</button><p>Due",
    "a paragraph at a section": "<p hidden>Home<section>Due</section>",
    "a paragraph hidden by a class": "<style>.shut{display:none}</style><p class=shut>Home<figure>Due</figure>",
    "an item at the next": "<ul><li hidden><span>Home<li>Due</ul>",
    "two items in a row": "<ul><li hidden><span>Home<li hidden><span>Top<li>Due</ul>",
    "a definition at the next": "<dl><dd hidden>Home<dd>Due</dl>",
    "a cell at the next": "<table><tr><td hidden><div>Home<td>Due</table>",
    "a row at the next": "<table><tr hidden><td><span>Home<tr><td>Due</table>",
    "a ruby's bracket at its text": "<p><ruby><rp>Home<rt>Due<rp>Top</ruby>",
}
SHELTERED = {
    "a paragraph in a drawing's own HTML": "<svg><foreignObject><p>Home</p></foreignObject></svg>",
    "an item of an inner list": "<ul><li hidden>Top<ul><li>Home</li></ul></li></ul>",
    "a definition of an inner list": "<dl><dd hidden><dl><dd>Home</dd></dl></dd></dl>",
    "a cell of an inner table": "<table><tr><td hidden><table><tr><td>Home</table></table>",
    "a row of an inner table": "<table><tr hidden><td><table><tr><td>Home</table></table>",
}


@pytest.mark.parametrize("markup", **table(ENDED))
def test_what_follows_a_dropped_element_without_an_end_tag_stays(markup):
    assert markdown(f"<p>Rent</p>{markup}").translate(str.maketrans("", "", "-|")).split() == ["Rent", "Due"]


@pytest.mark.parametrize("markup", **table(SHELTERED))
def test_what_belongs_to_a_dropped_element_goes_with_it(markup):
    assert markdown(f"<p>Rent</p>{markup}") == "Rent"


def test_the_text_that_is_moved_keeps_its_order():
    markup = "<div>1 <svg><g><g><b>2 </b>3 </g>4 <i>5 </i></g>6\x0b<i>7 </i></svg>8 <i>9</i></div>"
    assert markdown(markup) == "1 2 3 4 5 6 7 8 9"
