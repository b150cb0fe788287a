import pytest

from turbo.publish.repositories import content
from turbo.publish.repositories.changes import Content

TYPES = {
    "html keeps its charset": ("text/html;charset=utf-8", b"x", "text/html; charset=utf-8"),
    "capitals": ("TEXT/HTML", b"x", "text/html"),
    "sent twice": ("text/html, text/html", b"x", "text/html"),
    "json": ("application/json; charset=utf-8", b"{}", "text/plain"),
    "a kind of xml": ("application/atom+xml", b"<a/>", "text/plain"),
    "svg": ("image/svg+xml", b"<svg/>", "text/plain"),
    "a zip with xml in its name": ("application/vnd.openxmlformats-officedocument.x", b"PK", None),
    "pdf": ("application/pdf", b"%PDF-", None),
    "text of no type": ("", b"a: 1", "text/plain"),
    "text that claims to be bytes": ("application/octet-stream", b"{}", "text/plain"),
    "bytes of a malformed type": ("html", b"\0", "application/octet-stream"),
}


@pytest.mark.parametrize("header, data, expected", TYPES.values(), ids=TYPES)
def test_subversion_gets_a_type_that_it_accepts_and_diffs(header, data, expected):
    assert content.svn_type(Content(data, content.tidy_type(header))) == (expected or header)
