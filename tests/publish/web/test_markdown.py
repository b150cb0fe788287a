import lxml.html
import pytest

from tests.support.pages import page, table
from tests.support.server import texts
from turbo.publish.web import markdown

NUMBERS = {
    "as an older version wrote them": ("1. a\n1. b\n1. c\n", "1 2 3"),
    "from a later start": ("4. a\n4. b\n", "4 5"),
    "with a jump": ("1. a\n2. b\n7. c\n", "1 2 7"),
    "reversed": ("3. a\n2. b\n1. c\n", "3 2 1"),
    "nested": ("1. a\n   1. b\n   1. c\n1. d\n", "1 1 2 2"),
}
HARMFUL = {
    "raw HTML": "<script>x()</script> <img src=x onerror=x()>",
    "a script as a link": "[a](javascript:x()) [b](JaVaScRiPt:x()) <javascript:x()>",
    "data as a link": "[a](data:text/html,x) ![b](data:image/png;base64,AAAA)",
    "one of our own routes": "[a](/me/carry?id=1) [b](//example.com/)",
    "a language": '```"><script>\nx\n```',
}


def drawn(text):
    return lxml.html.fragment_fromstring(markdown.html(text), create_parent=True)


@pytest.mark.parametrize("text, numbers", **table(NUMBERS))
def test_items_show_their_numbers(text, numbers):
    assert drawn(text).xpath("//li/@value") == numbers.split()


@pytest.mark.parametrize("text", HARMFUL.values(), ids=HARMFUL)
def test_tracked_text_stays_text(text):
    tree = drawn(text)
    assert tree.text_content().strip()
    assert not tree.xpath("//script | //img | //@href | //@src | //@onerror")


def test_an_image_is_a_link_to_it_unless_it_stands_in_one():
    tree = drawn("![A <b>](https://example.com/a.png) [![B](https://example.com/b.png)](https://example.com/b)")
    assert texts(tree, "a") == ["Image: A <b>", "Image: B"]
    assert tree.xpath("//@href | //@src") == ["https://example.com/a.png", "https://example.com/b"]


def test_the_parts_of_a_long_version_hold_every_word_once_and_keep_code_as_code():
    clauses = "".join(f"<li>Clause c{n}" for n in range(8))
    code = "\n".join(f"# line l{n}" for n in range(12))
    text = page(f"<p>One<p>Two<ol>{clauses}</ol><pre>{code}</pre><p>Three")["text"]
    start, parts = 0, []
    while start is not None:
        part, start = markdown.cut(text, start, 4)
        parts.append(drawn(part))
    assert len(parts) > 3
    assert " ".join(part.text_content() for part in parts).split() == drawn(text).text_content().split()
    assert [value for part in parts for value in part.xpath("//li/@value")] == list("12345678")
    assert not any(part.xpath("//h1") for part in parts)
