import json

import pytest

from tests.support.server import parsed
from turbo.publish.feeds import formats

ATOM, JSON = formats.FORMATS["atom"], formats.FORMATS["json"]
ODD = "<b>&amp; ]]> \x0c\ud800"
FEED = formats.Feed(
    "urn:x:1", ODD, "", "", [formats.Entry("urn:x:2", ODD, formats.NEVER, "t", ODD, "<p>a</p>", "", "")]
)


def test_text_stays_text_and_what_xml_forbids_is_replaced():
    expected = "<b>&amp; ]]> \ufffd\ufffd"
    entry = parsed(ATOM.write(FEED)).entries[0]
    assert (entry.title, entry.title_detail.type) == (expected, "text/plain")
    assert json.loads(JSON.write(FEED))["items"][0]["title"] == expected


def test_an_empty_feed_is_valid():
    assert parsed(ATOM.write(FEED._replace(entries=[]))).feed.updated == formats.NEVER


@pytest.mark.parametrize("form", [ATOM, JSON], ids=["atom", "json"])
def test_a_feed_splits_into_its_whole_entries_whatever_their_text(form):
    lookalike = form.write(FEED).decode()
    entries = [FEED.entries[0]._replace(id=f"urn:x:{number}", html=lookalike) for number in range(3)]
    data = form.write(FEED._replace(entries=entries))
    assert form.split(data) == {entry.id: form.entry(entry) for entry in entries}
    assert list(form.split(data[:-30])) == ["urn:x:0", "urn:x:1"]
