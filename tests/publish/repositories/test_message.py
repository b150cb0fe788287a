import pytest

from turbo.publish.repositories import message
from turbo.publish.repositories.changes import Content

LINE = {"revision": 7, "time": "2026-01-02T03:04:05Z", "note": "Changed.", "track": "t", "cause": "source"}
HTML, NOTHING = Content(b"a\nb\n", "text/html"), Content(b"", "")

SIZES = {
    "new": (HTML, NOTHING, "Content-Type: text/html\nBytes: 4\nLines: 2\nDiff: +2/-0"),
    "edited": (HTML, Content(b"a\nc\nd\n", "text/html"), "Content-Type: text/html\nBytes: 4\nLines: 2\nDiff: +1/-2"),
    "removed": (None, HTML, "Bytes: 0\nLines: 0\nDiff: +0/-2"),
    "old version lost": (HTML, None, "Content-Type: text/html\nBytes: 4\nLines: 2"),
    "now binary": (Content(b"\0", "image/png"), HTML, "Content-Type: text/html → image/png\nBytes: 1"),
    "type dropped": (Content(b"\0", ""), HTML, "Content-Type: text/html → none\nBytes: 1"),
}


@pytest.mark.parametrize("new, old, expected", SIZES.values(), ids=SIZES)
def test_a_message_tells_type_and_sizes_and_reads_back(new, old, expected):
    facts = message.Facts(7, "id", "a/ b", "digest" if new else "", new.type if new else "", [("a → b", "ü")])
    text = message.write(LINE, facts, new, old)
    assert text.startswith(f"Changed.\n\nTurbo-Revision: 7\nDate: 2026-01-02T03:04:05Z\n{expected}\nTrack: t\n")
    assert message.read(text) == facts


@pytest.mark.parametrize("text", ["", "By hand", "x\n\nTurbo-Revision: 1", "x\n\nTurbo-Revision: one\nMoved: 3"])
def test_other_peoples_messages_are_not_ours(text):
    assert message.read(text) is None
