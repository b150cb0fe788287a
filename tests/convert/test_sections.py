import pytest

from tests.support.pages import table, unit_with

HERE = "Here we say that the price is paid back within 14 days of getting the goods."
SECTIONS = {
    "a heading": (f"<h2>Refunds</h2><p>{HERE}", "Refunds"),
    "a heading in a clause": (f"<ol start=4><li><h2>Refunds</h2><p>{HERE}</ol>", "4. Refunds"),
    "a bold line": (f"<p><strong>Refunds</strong><p>{HERE}", "Refunds"),
    "a line that a style makes bold": (f"<p><span style='font-weight:700'>Refunds</span><p>{HERE}", "Refunds"),
    "a bold line above a break": (f"<p><b>Refunds</b><br>{HERE}", "Refunds"),
    "a numbered line": (f"<p>4. Refunds<p>{HERE}", "4. Refunds"),
    "a paragraph sign": (f"<p>§ 4 Erstattung<p>{HERE}", "§ 4 Erstattung"),
    "a number before bold words": (f"<p>4.2 <b>Refunds.</b> {HERE}", "4.2 Refunds"),
    "the bold opening of a clause": (f"<ol start=4><li><b>Refunds</b>. {HERE}</ol>", "4. Refunds"),
    "no bold sentence": (f"<p><b>Read this with care before you buy a thing.</b><p>{HERE}", "Terms"),
    "no bold word in a sentence": (f"<p><b>Note:</b> we may close.<p>{HERE}", "Terms"),
    "no bold link": (f"<p><b><a href=/x>Print</a></b><p>{HERE}", "Terms"),
    "no item of a short list": (f"<ol><li>Tea<li>{HERE}</ol>", "Terms"),
    "no item of a typed list": (f"<p>(a) tea<p>(b) {HERE}", "Terms"),
    "no heading of a sidebar": (f"<aside><h3>Share</h3></aside><p>{HERE}", "Terms"),
}


@pytest.mark.parametrize("markup, section", **table(SECTIONS))
def test_the_section_is_the_nearest_line_that_heads_the_text(markup, section):
    assert unit_with("Here", f"<h1>Terms</h1>{markup}")["section"] == section
