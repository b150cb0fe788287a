import json

from tests.support.server import parsed
from turbo.publish.feeds import formats

ODD = "<b>&amp; ]]> \x0c\ud800"
FEED = formats.Feed(
    "urn:x:1", ODD, "", "", [formats.Entry("urn:x:2", ODD, formats.NEVER, "t", ODD, "<p>a</p>", "", "")]
)


def test_text_stays_text_and_what_xml_forbids_is_replaced():
    expected = "<b>&amp; ]]> \ufffd\ufffd"
    entry = parsed(formats.atom(FEED)).entries[0]
    assert (entry.title, entry.title_detail.type) == (expected, "text/plain")
    assert json.loads(formats.json_feed(FEED))["items"][0]["title"] == expected


def test_an_empty_feed_is_valid():
    assert parsed(formats.atom(FEED._replace(entries=[]))).feed.updated == formats.NEVER
