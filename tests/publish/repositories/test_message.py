import pytest

from turbo.publish.repositories import message
from turbo.publish.repositories.changes import Content

NOTE = "Changed on 2026-01-02 03:04 UTC: 1 block changed."
LINE = {"revision": 7, "time": "2026-01-02T03:04:05Z", "note": NOTE, "track": "t", "path": "t.md", "cause": "source"}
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
    head = "t.md: 1 block changed\n\nTurbo-Revision: 7\nDate: 2026-01-02T03:04:05Z"
    assert text.startswith(f"{head}\n{expected}\nNote: {NOTE}\nTrack: t\n")
    assert message.read(text) == facts


@pytest.mark.parametrize("text", ["", "By hand", "x\n\nTurbo-Revision: 1", "x\n\nTurbo-Revision: one\nMoved: 3"])
def test_other_peoples_messages_are_not_ours(text):
    assert message.read(text) is None


SUBJECTS = {
    "an edit": ({"detail": 'Notice: "30 days" → "7 days"'}, 't.md: Notice: "30 days" → "7 days"'),
    "a long section": ({"detail": "Long " * 20 + 'end: "a: b" → "c"'}, 't.md: "a: b" → "c"'),
    "a long edit": ({"detail": '"' + "word " * 20 + '" → "c"'}, "t.md: 1 block changed"),
    "a long note": ({"note": "Changed on 1 UTC: " + "added x; " * 20}, "t.md: " + "added x; " * 6 + "added x;…"),
    "a first version": ({"note": "First seen on 2026-01-02 03:04 UTC."}, "t.md: First seen"),
    "a removal": ({"note": "Removed on 2026-01-02 03:04 UTC: HTTP 404."}, "t.md: Removed: HTTP 404"),
    "a long path": ({"path": "t/" + "x" * 90, "detail": "a → b"}, "t/" + "x" * 90 + ": a → b"),
}


@pytest.mark.parametrize("fields, expected", SUBJECTS.values(), ids=SUBJECTS)
def test_the_subject_names_the_page_and_quotes_the_edit_where_it_fits(fields, expected):
    assert message.subject(LINE | fields) == expected


def test_no_sign_reorders_a_line_and_the_paths_still_read_back():
    name = "a\u202eb\u2066"
    facts = message.Facts(7, "id", name, "digest", "text/html", [(name, "c")])
    text = message.write(LINE | dict.fromkeys(["path", "note", "detail", "source"], name), facts, HTML, NOTHING)
    assert text.isascii() and message.read(text) == facts


def test_a_message_with_the_note_as_its_subject_is_ours():
    text = f"{NOTE}\n\nTurbo-Revision: 7\nPath: a/b\nSHA-256: digest\nTurbo-Id: id\n"
    assert message.read(text) == message.Facts(7, "id", "a/b", "digest", "", [])
