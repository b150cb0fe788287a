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
    assert once(rss(item("/a", "Tea and cake", "3") + "<title>A</title>")) == [("a", "changed", True)]
    [(name, change, _)] = once(rss(item("/a", "Jam", "4") + "<title>B</title>"))
    assert (name[:2], change) == ("a-", "added")


def notice(text, guid="", day=1):
    return item("/status", text, guid) + f"<title>Notice</title><pubDate>{day} May 2026 08:00 GMT</pubDate>"


@pytest.mark.parametrize("ids", ["123", ["", "", ""]], ids=["with ids", "without"])
def test_a_notice_never_takes_the_page_of_one_with_its_link_and_title(once, project, ids):
    lift, water, again = map(notice, ("Lift", "Water", "Lift"), ids, (1, 2, 3))
    once(rss(lift))
    for feed in (rss(water, lift), rss(again, water)):
        assert [change for _, change, _ in once(feed)] == ["added"]
    assert once(rss(again)) == []
    assert sorted(project.page(name)["text"].strip() for name in project.files()) == ["Lift", "Lift", "Water"]


def test_a_lone_notice_with_a_new_id_and_another_text_is_a_new_item(once):
    once(rss(notice("Lift", "1")))
    assert [change for _, change, _ in once(rss(notice("Water", "2")))] == ["added"]


def test_notices_whose_ids_all_change_keep_their_pages(once):
    once(rss(notice("Water", "1"), notice("Lift", "2")))
    assert once(rss(notice("Water", "3"), notice("Lift", "4"))) == []


def test_a_new_host_or_token_in_the_link_makes_no_new_item(once):
    def feed(link):
        return rss(f"<link>{link}</link><title>Soil</title><description>Tea</description>")

    once(feed("https://a.example.com/p?k=Xq7Lm2Rt9Vb4Nc8Kd1Zs"))
    assert once(feed("https://a.example.com/p?k=Pw3Hy6Jf0Ga5Ue2Ti8Bo")) == []
    assert once(feed("https://example.com/p?k=Mz4Cv7Ns1Qe9Rk3Wd6Ly")) == []
    assert once(feed("https://example.com/p?k=2")) == [("p-k-2", "added", True)]


def test_an_item_that_was_away_when_the_rules_changed_is_news_only_if_it_changed(once):
    def post(name, text="Tea"):
        return item(f"/{name}", f'<p>{text}</p><p class="by">Ann</p>')

    once(rss(post("a"), post("b"), post("c")))
    once(rss(post("c")))
    assert once(rss(post("c")), ignore=[".by"]) == [("c", "changed", False)]
    returned = once(rss(post("a"), post("b", "Cake"), post("c")), ignore=[".by"])
    assert returned == [("a", "changed", False), ("b", "changed", True)]


def test_the_feeds_own_description_gets_a_page_when_its_words_change(once, project):
    def feed(description):
        return rss(item("/a")).replace("<channel>", f"<channel><description>{description}</description>")

    assert once(feed("12 shows, as of Mon 4 May")) == [("a", "added", False)]
    assert once(feed("13 shows, as of Tue 2 June")) == []
    assert once(feed("We have moved")) == [("about-this-feed", "added", True)]
    assert project.page("t/about-this-feed.md")["text"].strip() == "We have moved"
    assert once(feed("We have moved. Decommissioned")) == [("about-this-feed", "changed", True)]
