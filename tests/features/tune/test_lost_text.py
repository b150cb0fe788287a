import pytest

from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.features.tune.lost_text import new_select

FIRST, SECOND = "<p>You may cancel within thirty days of paying.</p>", "<p>Refunds take two weeks to arrive.</p>"
REST = "<p>Follow us for news about our many other fine products and events.</p>"

PAGES = {
    "renamed": (f"<div class='legal'>{FIRST}{SECOND}</div>{REST}", "div.legal"),
    "renamed and edited": (f"<div id='legal'>{FIRST}{SECOND.replace('two', 'six')}</div>{REST}", "#legal"),
    "inside generated classes": (f"<article><div class='css-1x2y3z'>{FIRST}{SECOND}</div></article>{REST}", "article"),
    "split up": (f"<div class='clause'>{FIRST}</div>{REST}<div class='clause'>{SECOND}</div>", "div.clause"),
    "in a sidebar": (f"{REST}<aside id='legal'>{FIRST}{SECOND}</aside>", "#legal"),
    "all that is left": (FIRST + SECOND.replace("p>", "h2>"), "body"),
    "gone": (REST, None),
}


def found(old, new, kind, select):
    rules = Rules(select=(select,))
    units = formats.convert(Body(old.encode(), rules=rules), kind).pages[0]["units"]
    proposal = new_select(Body(new.encode(), rules=rules), kind, units)
    return proposal and proposal.rule


@pytest.mark.parametrize("markup, selector", PAGES.values(), ids=PAGES)
def test_the_old_text_is_found(markup, selector):
    assert found(f"<div id='terms'>{FIRST}{SECOND}</div>", f"<body>{markup}", "url", "#terms") == selector


def test_the_old_fields_are_found():
    plans = '[{"id": "a", "seats": 1}, {"id": "b", "seats": 5}]'
    new = f'{{"data": {{"offers": {plans}, "region": "eu"}}, "page": 1}}'
    assert found(f'{{"plans": {plans}}}', new, "data", "plans") == "data.offers"
