import pytest

from tests.support.pages import URL, markdown, page, table
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.system.errors import Failure

FORMS = {
    "HTML": (b"<!doctype html><p>a", "text/html", "html"),
    "a fragment of HTML": (b"Closed <b>today</b>", "text/html", "html"),
    "HTML without a label": (b"\xef\xbb\xbf<!-- x --><html><p>a", "", "html"),
    "XHTML": (b'<?xml version="1.0"?><html><body><p>a</p></body></html>', "application/xhtml+xml", "html"),
    "markup sent as text": (b"<html><p>a", "text/plain", "text"),
    "text in UTF-16": ("words".encode("utf-16"), "text/plain", "text"),
    "JSON labelled HTML": (b'{"a": 1}', "text/html", "json"),
    "a table": (b"a,b\n1,2\n", "text/csv", "csv"),
    "a PDF labelled HTML": (b"%PDF-1.7\n", "text/html", "document"),
    "an image": (b"\x89PNG\r\n\x1a\n\0\0", "image/png", "file"),
    "an image labelled HTML": (b"\x89PNG\r\n\x1a\n\0\0", "text/html", "file"),
}


@pytest.mark.parametrize("data, content_type, form", **table(FORMS))
def test_a_url_track_reads_what_it_is_sent(data, content_type, form):
    assert formats.format_of(Body(data, URL, content_type), "url") == form


def test_plain_text_keeps_its_lines_and_its_markup():
    found = page("<a>\r\n  <b/>  \r\n\r\n\r\n# not a heading\r\n", "text/plain")
    assert found["text"] == "```\n<a>\n  <b/>\n\n# not a heading\n```\n"
    assert len(found["units"]) == 2


def test_an_unknown_file_is_its_type_size_and_digest():
    assert markdown(b"\0\1", content_type="image/png").split("\n") == [
        "- type: image/png",
        "- size: 2 bytes",
        "- sha256: b413f47d13ee2fe6c845b2ee141af81de858df4ec549a58b7970bb96645bc8d2",
    ]


@pytest.mark.parametrize("markup", ["", " \n", "<!-- x -->", "<html><body><script>x</script><div id=app></div>"])
def test_an_answer_with_no_text_fails(markup):
    with pytest.raises(Failure, match=r"empty|no text"):
        page(markup)


def test_a_selector_on_plain_text_fails_in_place_of_being_ignored():
    with pytest.raises(Failure, match="matches nothing"):
        page("Opening hours", "text/plain", select="#terms")


def convert(markup, known=None, url=URL, **rules):
    return formats.convert(Body(markup.encode(), url, "text/html", Rules(**rules)), "url", known)


def test_the_same_cleaned_tree_is_not_rendered():
    first = convert("<title>T</title><nav>a</nav><main><a href=x>b</a><script>1</script></main>")
    again = convert("<title>T</title><nav>z</nav><main><a href=x>b</a><script>2</script></main>", first.tree)
    assert (again.pages, again.tree.partition("-")[2]) == (None, first.tree.partition("-")[2])


def test_the_tree_digest_covers_title_address_and_rules():
    markup = "<title>T</title><a href=x>b</a>"
    trees = [
        convert(markup).tree,
        convert(markup.replace("T", "U")).tree,
        convert(markup, url="https://example.com/b/").tree,
        convert(markup, ignore_text=("c",)).tree,
    ]
    assert len(set(trees)) == 4
