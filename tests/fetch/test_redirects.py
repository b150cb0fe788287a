import pytest

from turbo.fetch import redirects

REFRESH = '<meta http-equiv="refresh" content="{}">'.format
PAGES = {
    "usual": (REFRESH("0; url=/new"), "/new"),
    "capitals and quotes": ("<META CONTENT=\"0;URL='/new?a=1&amp;b=2'\" HTTP-EQUIV=Refresh>", "/new?a=1&b=2"),
    "no url=": (REFRESH(" 0.0, /new "), "/new"),
    "delayed": (REFRESH("5; url=/new"), None),
    "delayed, with a zero first": (REFRESH("05; url=/new"), None),
    "reload": (REFRESH("0"), None),
    "empty address": (REFRESH("0; url="), None),
    "for browsers without scripts": (f"<noscript>{REFRESH('0; url=/new')}</noscript>", None),
    "in a comment": (f"<!-- {REFRESH('0; url=/new')} -->", None),
    "in a script": (f"<script>write('{REFRESH('0; url=/new')}')</script>", None),
    "tags that never close": ("refresh" + "<meta " * 3000, None),
}
NOW = 784111777 - 120
RESTS = {
    "a space that float does not strip": ("5\x1c", 5),
    "seconds": (" 120 ", 120),
    "a fraction": ("1.5", 1.5),
    "date": ("Sun, 06 Nov 1994 08:49:37 GMT", 120),
    "RFC 850 date": ("Sunday, 06-Nov-94 08:49:37 GMT", 120),
    "asctime date": ("Sun Nov  6 08:49:37 1994", 120),
    "past": ("Sat, 05 Nov 1994 08:49:37 GMT", 0),
    "no such day": ("Sun, 99 Nov 1994 08:49:37 GMT", 60),
    "negative": ("-1", 60),
    "a word": ("soon", 60),
    "empty": ("", 60),
}


@pytest.mark.parametrize("page, target", PAGES.values(), ids=PAGES)
def test_only_an_immediate_refresh_is_followed(page, target):
    assert redirects.target(200, {"Content-Type": "text/html"}, page.encode()) == target


def test_plain_text_refreshes_nothing():
    assert redirects.target(200, {"Content-Type": "text/plain"}, REFRESH("0; url=/new").encode()) is None


@pytest.mark.parametrize("header, seconds", RESTS.values(), ids=RESTS)
def test_retry_after_is_read_in_every_form(header, seconds):
    assert redirects.rest(header, NOW) == seconds
