import pytest

from tests.support.pages import markdown, table

SHORT = "<h1>Lunch</h1><p>This week we cook:</p>"
LONG = SHORT + "<p>We cook all our meals in the house, from what the farms around us bring each morning.</p>" * 20
SHOWN = {
    "beside little text": f"{SHORT}<img src=/week1.jpg>",
    "with an empty alt text": f"{SHORT}<p><img src=/week1.jpg alt=''>",
    "a large one beside much text": f"{LONG}<img src=/week1.jpg width=900>",
}
LEFT_OUT = {
    "a small one": f"{SHORT}<img src=/week1.jpg width=20>",
    "an ornament beside much text": f"{LONG}<img src=/week1.jpg width=900 alt=''>",
    "one in the footer": f"<main>{SHORT}</main><footer><img src=/week1.jpg></footer>",
    "many": SHORT + "<img src=/week1.jpg>" * 9,
}


@pytest.mark.parametrize("markup", **table(SHOWN))
def test_a_picture_that_is_the_content_is_shown(markup):
    assert markdown(markup).endswith("![week1.jpg](https://example.com/week1.jpg)")


@pytest.mark.parametrize("markup", **table(LEFT_OUT))
def test_other_pictures_without_an_alt_text_are_not(markup):
    assert "week1" not in markdown(markup)
