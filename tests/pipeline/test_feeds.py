"""Feed tracks through the real pipeline."""

import json
from html import escape

import pytest


def item(link="", text="Tea", guid=""):
    fields = {"link": link and f"https://example.com{link}", "guid": guid, "description": text}
    return "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value)


def rss(*items):
    return f'<rss version="2.0"><channel>{"".join(f"<item>{one}</item>" for one in items)}</channel></rss>'


@pytest.fixture
def once(project, site):
    """Serves a feed, runs, and gives the new revisions: the file's name, the change, and whether it is news."""

    def run(feed, answer=200, status=0, **settings):
        before = len(project.journal())
        project.configure({"feed": site.serve("/feed", feed, answer, "application/xml"), **settings})
        project.turbo("once", status=status)
        return sorted(
            (line["path"][2:-3], line["change"], line["cause"] == "source" and not line["baseline"])
            for line in project.journal()[before:]
        )

    return run


def test_items_are_named_after_their_link_with_its_fragment_or_their_id(once):
    feed = rss(item("/log#v1"), item("/log#v2"), item("/2026/post.html?utm_source=rss"), item(guid="note-7"))
    assert once(feed) == [(name, "added", False) for name in ("2026/post", "log-v1", "log-v2", "note-7")]


def test_a_new_or_edited_item_is_news_and_one_that_falls_off_stays(once, project):
    once(rss(item("/b"), item("/a")))
    assert once(rss(item("/c"), item("/b", "Cake"))) == [("b", "changed", True), ("c", "added", True)]
    assert list(project.files()) == ["t/a.md", "t/b.md", "t/c.md"]
    assert once(rss(item("/a"), item("/b", "Cake"), item("/c"))) == []


def test_the_first_item_of_a_feed_that_was_empty_is_news(once):
    assert [once(rss()), once(rss(item("/a")))] == [[], [("a", "added", True)]]


def test_items_that_share_a_link_keep_their_files(once, project):
    once(rss(item("/status", "Down", "1")))
    [(name, *_)] = once(rss(item("/status", "Up", "2"), item("/status", "Down", "1")))
    assert [project.page(f"t/{one}.md")["text"].strip() for one in ("status", name)] == ["Down", "Up"]


def test_select_and_ignore_apply_to_each_item_and_new_ones_are_no_news(once, project):
    feed = rss(item("/a", '<p>Ad</p><div class="post"><p>Tea</p><p class="by">Ann</p></div>'), item("/b", "Whole"))
    once(feed)
    assert once(feed, select=".post", ignore=[".by"]) == [("a", "changed", False)]
    assert [project.page(f"t/{name}.md")["text"].strip() for name in "ab"] == ["Tea", "Whole"]


def test_a_cut_or_missing_feed_keeps_every_item(once, project):
    feed = rss(item("/a"), item("/b"))
    once(feed)
    files = project.files()
    cut = rss(item("/a", "Cake"), item("/b"))[:-30]
    assert [once(cut, status=1), once("", 404, 1), once("", 404, 1), once(feed)] == [[], [], [], []]
    assert project.files() == files


def test_a_json_feed_on_disk(project):
    entry = {"id": "1", "url": "https://example.com/a", "content_text": "Tea"}
    (project.root / "f.json").write_text(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [entry]}))
    project.configure({"feed": "f.json"})
    project.turbo("once")
    assert project.page("t/a.md")["text"].strip() == "Tea"


def test_a_move_to_https_or_www_is_no_news(once):
    def feed(home, slash):
        return rss(
            f"<guid>{home}/?p=1</guid><description>Tea</description>", f"<link>{home}/b{slash}</link><title>B</title>"
        )

    assert [name for name, _, _ in once(feed("http://example.com", ""))] == ["b", "index-p-1"]
    assert once(feed("https://www.example.com", "/")) == []


def test_an_item_with_a_new_id_and_its_old_link_and_title_keeps_its_page(once):
    once(rss(item("/a", "Tea", "1") + "<title>A</title>"))
    assert once(rss(item("/a", "Tea", "2") + "<title>A</title>")) == []
    assert once(rss(item("/a", "Cake", "3") + "<title>A</title>")) == [("a", "changed", True)]
    [(name, change, _)] = once(rss(item("/a", "Jam", "4") + "<title>B</title>"))
    assert (name[:2], change) == ("a-", "added")
