import json
from html import escape

import pytest

from turbo.convert.body import Body, Rules
from turbo.convert.feed import convert, recognise
from turbo.system.errors import Failure

URL = "https://example.com/news/feed.xml"
NAMESPACES = (
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:m="http://search.yahoo.com/mrss/" '
    'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
)


def rss(*items):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel><title>News</title>{entries}</channel></rss>'


def atom(*entries, attributes=""):
    inner = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACES} {attributes}><title>News</title>{inner}</feed>'


def json_feed(*items):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": items})


def pages(feed, content_type="", **rules):
    return convert(Body(feed if isinstance(feed, bytes) else feed.encode(), URL, content_type, Rules(**rules)))[0]


RDF = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
    '<channel/><item rdf:about="urn:a"><description>Tea</description></item></rdf:RDF>'
)
FULL = "<content:encoded><![CDATA[<p>Full</p>]]></content:encoded>"
CAPTION = '<m:content url="a.jpg"><m:description type="plain">A long caption of a photo</m:description></m:content>'
TEXTS = {
    "XHTML without its namespace": (
        atom('<content type="xhtml"><div><svg><title>Icon</title></svg><p>Tea</p></div></content>'),
        "Tea",
    ),
    "Atom within XHTML": (atom('<content type="xhtml"><p>Tea</p><title/></content>'), "Tea"),
    "description": (rss("<description>&lt;p&gt;Tea&lt;/p&gt;Cake</description>"), "Tea\n\nCake"),
    "description without tags": (rss("<description>Tea\n\nCake</description>"), "Tea\n\nCake"),
    "content after a longer summary": (rss(f"<description>A longer summary</description>{FULL}"), "Full"),
    "content before the summary": (rss(f"{FULL}<description>A longer summary</description>"), "Full"),
    "content beside a caption": (rss(f"<description>Short</description>{CAPTION}{FULL}"), "Full"),
    "summary beside a caption": (rss(f"<description>Story</description>{CAPTION}"), "Story"),
    "only a caption": (atom("<m:group><m:description>a &lt; b\nc</m:description></m:group>"), "a < b  \nc"),
    "short iTunes summary": (rss("<description>Notes</description><itunes:summary>No</itunes:summary>"), "Notes"),
    "long iTunes summary": (rss("<description>No</description><itunes:summary>Notes</itunes:summary>"), "Notes"),
    "empty content": (rss("<description>Tea</description><content:encoded/>"), "Tea"),
    "content elsewhere": (atom('<summary>Tea</summary><content type="text/html" src="/a"/>'), "Tea"),
    "plain text stays text": (atom("<content>&lt;b&gt;Tea&lt;/b&gt;</content>"), r"\<b>Tea\</b>"),
    "XHTML": (
        atom('<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><h2>A &amp; B</h2></div></content>'),
        "## A & B",
    ),
    "script": (rss(f"<description>{escape('Tea<script>go()</script>')}</description>"), "Tea"),
    "only a title": (rss("<title>Tea &amp; cake</title>"), "Tea & cake"),
    "enclosure": (
        rss('<description>Tea</description><enclosure url="/e 1.mp3?utm_source=x" type="audio/mpeg"/>'),
        "Tea\n\n[e 1.mp3](https://example.com/e%201.mp3)",
    ),
    "thumbnail": (rss('<description>Tea</description><enclosure url="/a.jpg" type="image/jpeg"/>'), "Tea"),
    "links start at the item": (
        rss("<link>/2026/a</link><description><![CDATA[<a href='b'>B</a>]]></description>"),
        "[B](https://example.com/2026/b)",
    ),
    "links follow xml:base": (
        atom("<content type='html'>&lt;a href='b'>B&lt;/a></content>", attributes='xml:base="/notes/"'),
        "[B](https://example.com/notes/b)",
    ),
    "RSS 1.0": (RDF, "Tea"),
    "bare ampersand, HTML entities": (rss("<description>R&D caf&eacute;&nbsp;x</description>"), "R&D café x"),
    "impossible characters": (rss("<description>a&#xD800;b\x0cc</description>"), "a b c"),
    "blank lines first": ('\n\n<?xml version="1.0"?>' + rss("<description>Tea</description>"), "Tea"),
    "a server's warning first": ("<b>Notice</b>: x" + rss("<description>Tea</description>"), "Tea"),
    "junk last": (rss("<description>Tea</description>") + "<script>x</script>", "Tea"),
    "unclosed tag": (rss("<description>Tea<br>Cake</description>"), "Tea  \nCake"),
    "own entity": ('<!DOCTYPE rss [<!ENTITY t "Tea">]>' + rss("<description>&t;</description>"), "Tea"),
    "UTF-16": (rss("<description>café</description>").encode("utf-16"), "café"),
    "Latin-1": (
        ('<?xml version="1.0" encoding="iso-8859-1"?>' + rss("<description>café</description>")).encode("latin-1"),
        "café",
    ),
    "JSON, HTML first": (json_feed({"id": "1", "content_html": "<h2>A</h2>", "content_text": "B"}), "## A"),
    "JSON, text": (json_feed({"id": "1", "content_text": "<b>\n\nB\ud800", "summary": "C"}), "\\<b>\n\nB"),
    "JSON, odd values": (json_feed({"id": None, "title": [], "summary": "C", "attachments": 3}), "C"),
    "JSON, attachment": (
        json_feed({"id": "1", "attachments": [{"url": "a.mp3"}]}),
        "[a.mp3](https://example.com/news/a.mp3)",
    ),
}


@pytest.mark.parametrize("feed, text", TEXTS.values(), ids=TEXTS)
def test_an_item_becomes_a_page(feed, text):
    assert [page["text"] for page in pages(feed)] == [text + "\n"]


def test_a_number_too_large_for_a_character_does_not_stop_the_feed():
    found = pages(rss("<title>a&#11111111111;</title><guid>1</guid>", "<title>Tea</title>"))
    assert found[1]["title"] == "Tea"


TITLES = {
    "HTML": (atom("<title type='html'>&lt;em>A&lt;/em> &amp;amp; B</title>"), "A & B"),
    "text": (atom("<title>The &lt;em> tag</title>"), "The <em> tag"),
    "escaped twice": (rss("<title>It&amp;#8217;s\n here</title>"), "It’s here"),
    "beside a photo's": (rss("<m:title>Photo</m:title><title>Story</title>"), "Story"),
}


@pytest.mark.parametrize("feed, title", TITLES.values(), ids=TITLES)
def test_the_title_is_plain_text(feed, title):
    assert pages(feed)[0]["title"] == title


A = "https://example.com/a"
NAMES = {
    "id and link": (rss(f"<guid>7</guid><link>{A}#v1</link>"), "7", f"{A}#v1"),
    "tracking": (rss(f"<link>{A}?p=1&amp;utm_source=rss#v1</link>"), f"{A}?p=1#v1", f"{A}?p=1#v1"),
    "tracking in the id": (rss(f"<guid>{A}?utm_medium=x</guid>"), A, A),
    "relative link": (rss("<guid>abc</guid><link>../a</link>"), "abc", A),
    "an id is no link": (rss("<title>T</title><guid>123</guid>"), "123", None),
    "no permalink": (rss(f"<title>T</title><guid isPermaLink='false'>{A}</guid>"), A, None),
    "Atom's id is no link": (atom(f"<title>T</title><id>{A}</id>"), A, None),
    "alternate link": (atom("<id>urn:a</id><link rel='replies' href='/b'/><link href='/a'/>"), "urn:a", A),
    "xml:base": (atom("<id>urn:a</id><link href='a'/>", attributes="xml:base='https://example.com/'"), "urn:a", A),
    "script as link": (rss("<title>T</title><guid>1</guid><link>javascript:go()</link>"), "1", None),
    "neither": (rss("<title>Tea</title><description>Cake</description>"), "Tea", None),
    "JSON number": (json_feed({"id": 10, "url": "/a"}), "10", A),
}


@pytest.mark.parametrize("feed, key, source", NAMES.values(), ids=NAMES)
def test_key_and_source(feed, key, source):
    [page] = pages(feed)
    assert (page["key"], page.get("source")) == (key, source)


CLASHES = {
    "one link": ("<guid>1</guid><link>/a</link>", "<guid>2</guid><link>/a</link>"),
    "one id": ("<guid>1</guid><link>/a</link>", "<guid>1</guid><link>/b</link>"),
    "one link, no ids": ("<title>A</title><link>/a</link>", "<title>B</title><link>/a</link>"),
    "one title": ("<title>A</title><pubDate>1 May 2026</pubDate>", "<title>A</title><pubDate>2 May 2026</pubDate>"),
}


@pytest.mark.parametrize("first, second", CLASHES.values(), ids=CLASHES)
def test_keys_outlast_edits_and_a_new_order(first, second):
    def item(marks, text):
        return f"{marks}<description>{text}</description>"

    old = [page["key"] for page in pages(rss(item(first, "a"), item(second, "b")))]
    new = [page["key"] for page in pages(rss(item(second, "c"), item(first, "d")))]
    assert len(set(old)) == 2
    assert new == old[::-1]


def version(day, text, link="/a", more=""):
    return (
        f'<id>urn:a</id><link href="{link}"/><updated>2026-05-0{day}T08:00:00Z</updated><summary>{text}</summary>{more}'
    )


MAY, JUNE = (f"<published>2026-{month}-01T08:00:00Z</published>" for month in ("05", "06"))
REPEATS = {
    "the latest first": ([version(2, "Tea is 5"), version(1, "Tea is 4")], ["Tea is 5"]),
    "the latest last": ([version(1, "Tea is 4"), version(2, "Tea is 5")], ["Tea is 5"]),
    "written anew": ([version(1, "Tea", more=MAY), version(2, "Cake", more=MAY)], ["Cake"]),
    "published apart": (
        [version(1, "Tea is 4", more=MAY), version(2, "Tea is 5", more=JUNE)],
        ["Tea is 4", "Tea is 5"],
    ),
    "another link": ([version(1, "Tea is 4"), version(2, "Tea is 5", "/b")], ["Tea is 4", "Tea is 5"]),
    "another matter": ([version(1, "Tea is 4"), version(2, "We close early")], ["Tea is 4", "We close early"]),
}


@pytest.mark.parametrize("entries, texts", REPEATS.values(), ids=REPEATS)
def test_a_repeated_atom_entry_counts_once_in_its_latest_version(entries, texts):
    assert [page["text"].strip() for page in pages(atom(*entries))] == texts


@pytest.mark.parametrize(
    "sent, kept",
    [
        ("a.mp3?t=1798200000&amp;h=Xq7Lm2Rt9Vb4Nc8Kd1Zs&amp;part=2", "a.mp3?part=2"),
        ("a.mp3?id=Xq7Lm2Rt9Vb4Nc8Kd1Zs", "a.mp3?id=Xq7Lm2Rt9Vb4Nc8Kd1Zs"),
        ("get.php?f=Xq7Lm2Rt9Vb4Nc8Kd1Zs", "get.php?f=Xq7Lm2Rt9Vb4Nc8Kd1Zs"),
    ],
)
def test_an_enclosure_loses_its_tokens_where_its_path_names_the_file(sent, kept):
    [page] = pages(rss(f'<guid>1</guid><enclosure type="audio/mpeg" url="/{sent}"/>'))
    assert page["text"].endswith(f"/{kept})\n")


def test_items_with_nothing_but_text_are_kept_and_copies_count_once():
    tea, cake = "<description>Tea</description>", "<description>Cake</description>"
    assert [page["text"] for page in pages(rss(tea, cake, tea, ""))] == ["Tea\n", "Cake\n"]


def test_rules_see_the_markup_as_it_was_sent():
    first = escape("Teaser<main data-part='a'>Tea 12:30<x-ad>Buy</x-ad></main>")
    feed = rss(f"<description>{first}</description>", "<description>Cake</description>")
    found = pages(feed, select=("main[data-part]",), ignore=("x-ad",), ignore_text=(r"\d+:\d+",))
    assert [page["text"] for page in found] == ["Tea\n", "Cake\n"]


@pytest.mark.parametrize("feed", [rss(), atom(), json_feed(), '<feed xmlns="http://www.w3.org/2005/Atom"/>'])
def test_a_feed_may_have_no_items(feed):
    assert pages(feed, "text/html") == []


WHOLE = rss("<title>A</title>", "<title>B</title><description><![CDATA[It ends in </rss>, always]]></description>")
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    "empty": (" \n", "empty"),
    "web page": ("<!doctype html><p>Checking your browser", "HTML page"),
    "web page that quotes a feed": (f"<html><body><pre>{WHOLE}</pre></body></html>", "HTML page"),
    "sitemap": ("<urlset><url/></urlset>", "not an RSS"),
    "other RDF": ('<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"></rdf:RDF>', "not an RSS"),
    "cut between items": (WHOLE[: WHOLE.index("</item>") + 7], "cut short"),
    "cut after a quoted end tag": (WHOLE[: WHOLE.index(", always")], "cut short"),
    "a tag that swallows items": (atom("<content type='xhtml'>A", "<title>B</title>"), "cannot be read"),
    "entity bomb": (f'<!DOCTYPE rss [<!ENTITY e0 "ha">{LAUGHS}]>' + rss("<title>&e9;</title>"), "XML is broken"),
    "other JSON": ('{"items": []}', "not a JSON Feed"),
    "cut JSON": (json_feed({"id": "1"})[:-2], "cut short"),
    "deep JSON": ('{"a":' * 100_000, "nested too deeply"),
    "JSON without items": ('{"version": "https://jsonfeed.org/version/1"}', "no list of items"),
}


@pytest.mark.parametrize("feed, cause", REFUSED.values(), ids=REFUSED)
def test_what_is_no_whole_feed_is_refused(feed, cause):
    with pytest.raises(Failure, match=cause):
        pages(feed)


def test_a_body_that_names_a_file_is_not_opened(tmp_path):
    file = tmp_path / "<rss ></rss>"
    file.parent.mkdir()
    file.write_text(rss("<title>Secret</title>"))
    assert pages(str(file)) == []


RECOGNISED = {
    "RSS": ('\ufeff<?xml version="1.0"?>\n<?xml-stylesheet href="a"?><!-- hi -->' + rss(), True),
    "Atom": (atom(), True),
    "RSS 1.0": (RDF, True),
    "JSON Feed": (json_feed().replace("/", r"\/"), True),
    "JSON": ('{"version": "1", "items": []}', False),
    "XML about cattle": ("<feed kind='hay'/>", False),
    "page about feeds": (f"<html>{rss()}</html>", False),
}


@pytest.mark.parametrize("text, is_feed", RECOGNISED.values(), ids=RECOGNISED)
def test_recognise_goes_by_the_bytes(text, is_feed):
    assert recognise(Body(text.encode(), URL, "text/html")) is is_feed


def test_an_rss_title_keeps_its_angle_brackets_and_loses_its_entities():
    [page] = pages(rss("<guid>1</guid><title><![CDATA[Vec<T> &amp; Box&#8217;s x&copy=1]]></title>"))
    assert page["title"] == "Vec<T> & Box\u2019s x&copy=1"
