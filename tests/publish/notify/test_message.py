import re

import pytest

from turbo.compare.redline import Piece
from turbo.publish.notify import groups, mail, message
from turbo.publish.notify.message import View
from turbo.publish.rows import Row
from turbo.publish.versions import Excerpt, Item


def line(number, detail="a → b"):
    page = {"revision": number, "track": f"track-{number}", "path": f"{number}.md", "change": "changed"}
    return page | {"note": "Changed on 2026-01-01 10:00 UTC: 1 block changed.", "detail": detail}


def event(track, kind="failed"):
    return {"time": "2026-01-01T10:00:00Z", "track": track, "event": kind, "message": "HTTP 500"}


@pytest.mark.parametrize("room", [40, 160, 1600, 10_000])
def test_a_message_fits_its_room(room):
    news, events = [line(n, "long " * 500) for n in range(3000)], [event(f"t{n}") for n in range(3000)]
    body = message.body([[one] for one in news], [[one] for one in events], View(room))
    assert body.startswith("0.md") and len(body) <= room and len(message.subject(news, events)) <= 150


def test_what_is_left_out_is_counted():
    body = message.body([[line(n)] for n in range(100)], [[event("t")]], View(1000))
    assert f"And {100 - body.count('Changed on')} more changes" in body and "t failed on 2026-01-01 10:00 UTC." in body


def test_tracked_text_neither_breaks_lines_nor_rings_a_channel():
    body = message.body([[line(1, "a\n\x1b[2Jb @everyone <!here> <@123> @types/node")]], [], View(1000))
    assert body.splitlines()[2:] == ["a [2Jb @\u2060everyone <\u2060!here> <\u2060@123> @types/node"]


def test_tracks_that_fail_alike_are_told_together_and_each_stays_in_order():
    events = [event("a"), event("b"), event("a", "recovered"), event("a")]
    assert groups.of_events(events) == [events[:2], events[2:3], events[3:]]
    assert message.subject([], events) == "turbo: a, b failed"


def test_the_text_of_one_removed_page_does_not_stand_for_others():
    first, second, third = (line(number) | {"change": "removed"} for number in range(3))
    paragraphs = message.paragraphs([[first, second], [third]], [], View(1000))
    drawn = mail.html(
        paragraphs, lambda at: Excerpt(rows=[Row("removed", "paragraph", "", [Piece("del", f"Text {at}")])])
    )
    assert re.findall(r"Text (\d+)", drawn) == [str(third["revision"])]


@pytest.mark.parametrize("room", [200, 1000])
def test_a_shortened_message_still_ends_with_what_was_kept_quiet(room):
    body = message.body([[line(n)] for n in range(100)], [[event("t")]], View(room, quiet=3))
    assert len(body) <= room
    assert body.endswith("3 minor revisions; see `turbo log --minor`.")


@pytest.mark.parametrize("room", [500, 2000, 10_000])
def test_many_new_items_leave_room_for_the_note_and_no_link_is_cut(room):
    new = [Item(f"Job {number} @everyone", f"https://example.com/jobs/{number}/apply") for number in range(400)]
    body = message.body([[line(1)]], [], View(room, excerpt=lambda _: Excerpt(new)))
    shown = body.count("• Job")
    assert len(body) <= room and line(1)["note"] in body and "@everyone" not in body
    assert 0 < shown == body.count("/apply\n") and f"And {400 - shown} more new items." in body
