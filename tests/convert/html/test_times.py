import pytest

from tests.support import pages
from tests.support.pages import markdown, table

# The page is read on 2026-10-24 at 14:05:09 UTC.
MOVING = {
    "minutes": ("Posted by Ann 5 minutes ago.", "Posted by Ann some time ago."),
    "an hour": ("Updated about an hour ago", "Updated some time ago"),
    "short form": ("News · 3h ago · World", "News · some time ago · World"),
    "days after a verb": ("Last updated 3 days ago", "Last updated some time ago"),
    "days on their own": ("Ann <span>3 days ago</span>", "Ann some time ago"),
    "years after a verb of posting": ("Posted 3 years ago", "Posted some time ago"),
    "just now": ("Edited just now", "Edited some time ago"),
    "a time element keeps its date": ('<time datetime="2026-10-20T08:00Z">4 days ago</time>', "2026-10-20"),
    "in French": ("Publié il y a 5 minutes", "Publié some time ago"),
    "the moment of the fetch": ("Served 2026-10-24T14:05:08Z", "Served (time of reading)"),
    "in words": ("Sat, 24 Oct 2026 14:05:01 GMT", "(time of reading)"),
    "with an offset": ("As of 2026-10-24 11:05 -03:00", "As of (time of reading)"),
    "in the server's zone": ("Generated October 24, 2026 at 9:05 AM", "Generated (time of reading)"),
    "a clock": ("Server time: 16:05:10", "Server time: (time of reading)"),
}
CONTENT = {
    "a date": "Last updated 24 October 2026",
    "an earlier time": "Last updated 2026-10-24 09:05",
    "the same time on another day": "Generated 2026-10-23 14:05:09",
    "the same time in another month": "Generated 2026-09-24 14:05:09",
    "opening hours": "Open until 14:05",
    "a threshold": "We keep orders placed more than 24 hours ago.",
    "history": "The firm was founded 20 years ago.",
    "a sentence that goes on": "What you sent 5 minutes ago can be recalled.",
    "an age in years": "Built 5 years ago.",
    "a period": "Refunds take 5 minutes.",
}


@pytest.mark.parametrize("markup, expected", **table(MOVING))
def test_a_time_that_moves_by_itself_is_settled(markup, expected):
    assert markdown(f"<p>{markup}</p>") == expected
    assert markdown(f"<p>{markup}</p>", quiet=False) != expected


@pytest.mark.parametrize("text", **table(CONTENT))
def test_other_times_are_content(text):
    assert markdown(f"<p>{text}</p>") == text


@pytest.mark.parametrize("time, is_clock", [("0:00", False), ("00:00", False), ("9:00", True)])
def test_a_video_players_counter_is_no_clock(monkeypatch, time, is_clock):
    monkeypatch.setattr(pages, "NOW", pages.NOW.replace(minute=0))
    assert (markdown(f"<p>Current Time {time}</p>") == "Current Time (time of reading)") == is_clock


def test_code_is_left_alone():
    assert "5 minutes ago" in markdown("<pre>CREATED\n5 minutes ago</pre>")
