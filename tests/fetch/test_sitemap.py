"""Sitemaps in the forms found in the wild."""

import gzip
import json

import pytest

from tests.support.fetching import fetch_all, index, no_proxies, urlset  # noqa: F401
from turbo.fetch import sitemap
from turbo.system.errors import Failure

A = "https://example.com/a"
ENTRY = f"<url><loc>{A}</loc></url>"
FORMS = {
    "the usual namespace": urlset(A),
    "no namespace": f"<urlset>{ENTRY}</urlset>",
    "Google's old namespace": f'<urlset xmlns="http://www.google.com/schemas/sitemap/0.84">{ENTRY}</urlset>',
    "a prefix": f'<s:urlset xmlns:s="urn:s"><s:url><s:loc>{A}</s:loc></s:url></s:urlset>',
    "a template's blank lines": "\n" * 2000 + urlset(f"\n  {A}\n"),
    "byte order marks": "\ufeff\n\ufeff" + urlset(A),
    "a style sheet and comments": f'<?xml-stylesheet href="a.xsl"?><!-- a --><urlset>{ENTRY}</urlset><!-- b -->',
    "CDATA": urlset(f"<![CDATA[{A}]]>"),
    "images": f'<urlset xmlns:i="urn:i"><url><i:image><i:loc>{A}.png</i:loc></i:image><loc>{A}</loc></url></urlset>',
    "an undeclared prefix": f"<urlset><url><i:image><i:loc>{A}.png</i:loc></i:image><loc>{A}</loc></url></urlset>",
    "translations": f'<urlset><url><link rel="alternate" hreflang="de" href="{A}/de"/><loc>{A}</loc></url></urlset>',
    "an entry without loc": f"<urlset><url><loc/></url>{ENTRY}</urlset>",
    "an image outside its wrapper": (
        f'<urlset xmlns:image="urn:i"><url><image:loc>{A}.png</image:loc><loc>{A}</loc></url></urlset>'
    ),
    "a script's warning before it": f'Warning: no & such <file>\n<?xml version="1.0"?><urlset>{ENTRY}</urlset>',
    "a comment before the declaration": f'<!-- theme -->\n<?xml version="1.0"?><urlset>{ENTRY}</urlset>',
    "a script after it": urlset(A) + "\n<script>count()</script>Cached at noon",
    "text": f"\ufeff{A}\r\n\r\n",
    "RSS": f"<rss><channel><link>{A}/home</link><item><link>{A}</link></item></channel></rss>",
    "Atom": f'<feed><entry><link rel="edit" href="{A}/edit"/><link href="{A}">\n</link></entry></feed>',
}
BROKEN = {
    "empty": ("", "no sitemap"),
    "words": ("Service unavailable", "no sitemap"),
    "a web page": ("<!DOCTYPE html><p>Just a moment", "a web page"),
    "other XML": ("<Error><Code>AccessDenied</Code></Error>", "<Error>"),
    "half": (urlset(A, A).removesuffix("</urlset>"), "cut short"),
    "half, after a warning": ("<b>Warning</b>" + urlset(A, A).removesuffix("</urlset>"), "cut short"),
    "entries after its end": (urlset(A) + ENTRY, "cut short"),
    "a second one that is cut": (urlset(A) + "<urlset><ur", "cut short"),
    "a page that quotes one": (f"<html><textarea>{urlset(A)}</textarea>", "a web page"),
    "millions of tags": ("<urlset>" + "<a/>" * sitemap.MAX_PARTS + "</urlset>", "tags and lines"),
}


def listing(url, **settings):
    opening, *_, end = fetch_all(url, "sitemap", **settings)
    return [key.rpartition("/")[2] for key in opening.get("listing", ())], opening.get("complete"), end


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_lists_its_page(text):
    assert sitemap.parse(text.encode()) == (False, [(A, "")])


def test_a_bare_ampersand_and_any_lastmod_stay_as_written():
    assert sitemap.parse(urlset((f"{A}?a=1&b=2", "last May")).encode("utf-16"))[1] == [(f"{A}?a=1&b=2", "last May")]


def test_an_ampersand_that_was_escaped_once_too_often_is_read():
    assert sitemap.parse(urlset(f"<![CDATA[{A}?a=1&amp;b=2]]>").encode())[1] == [(f"{A}?a=1&b=2", "")]


@pytest.mark.parametrize("text, cause", BROKEN.values(), ids=BROKEN)
def test_what_is_no_sitemap_is_not_an_empty_one(text, cause):
    with pytest.raises(Failure, match=cause):
        sitemap.parse(text.encode())


def test_gzip_is_known_by_its_bytes(site):
    packed = {name: gzip.compress(urlset(f"{site.url}/{name}").encode()) for name in "abc"}
    files = [
        site.serve("/1.xml", packed["a"], content_type="application/octet-stream"),
        site.serve("/2.gz", packed["b"], Content_Encoding="gzip"),
        site.serve("/3.gz", gzip.compress(packed["c"]), Content_Encoding="gzip"),
        site.serve("/4.gz", urlset(f"{site.url}/d")),
    ]
    assert listing(site.serve("/map", index(*files)))[:2] == (list("abcd"), True)


def test_indexes_may_nest_loop_and_keep_files_elsewhere(site, other_site):
    site.serve("/again", status=301, Location="/map")
    site.serve("/inner", index("/map", "/inner", "/again", other_site.serve("/text", f"{site.url}/b")))
    site.serve("/pages", urlset("/a"))
    assert listing(site.serve("/map", index("/inner", "/pages")), headers={"X-Key": "1"})[:2] == (["a", "b"], True)
    assert not any("x-key" in request.headers for request in other_site.requests)


def test_only_pages_of_its_own_host_are_listed_and_each_once(site, other_site):
    entries = ["/a", "/a#top", "/a?utm_source=map", "/b c", "/d\ne", other_site.url + "/x", "file:///absent"]
    assert listing(site.serve("/map", urlset(*entries)))[0] == ["a", "b%20c", "de"]
    assert not other_site.requests


def test_a_sitemap_that_moved_brings_its_new_host(site, other_site):
    moved = other_site.serve("/map", urlset(other_site.url + "/a"))
    assert listing(site.serve("/map", status=301, Location=moved))[0] == ["a"]


def test_a_page_listed_twice_moves_with_either_date(site):
    dates = set()
    for pair in (("2020", "2021"), ("2020", "2022"), ("2023", "2022")):
        url = site.serve("/map", urlset(("/a#one", pair[0]), ("/a#two", pair[1])))
        dates.add(fetch_all(url, "sitemap")[1]["lastmod"])
    assert len(dates) == 3


def test_a_file_that_may_come_back_is_the_one_that_is_told(site):
    files = ["/absent", site.serve("/down", status=500), site.serve("/pages", urlset("/a"))]
    pages, complete, end = listing(site.serve("/map", index(*files)))
    assert (pages, complete, end["transient"]) == (["a"], False, True)
    assert end["error"].startswith(f"{site.url}/down: HTTP 500")


def test_a_secret_in_listed_addresses_is_sent_and_not_kept(site, other_site, monkeypatch):
    monkeypatch.setenv("KEY", "s3cret-value")
    site.serve("/s3cret-value/pages", urlset(site.serve("/s3cret-value/a", "Tea")))
    site.serve("/s3cret-value/map", index("pages", "absent", other_site.url + "/${KEY}"))
    records = fetch_all(site.url + "/${KEY}/map", "sitemap")
    assert (records[1]["key"], records[1]["body"]) == (site.url + "/${KEY}/a", "Tea")
    assert "s3cret" not in json.dumps([records, other_site.paths()])


def test_a_host_that_asks_for_a_rest_ends_the_crawl_in_one_line(site):
    pages = [site.serve("/a", "Tea"), site.serve("/b", status=429, Retry_After="60"), "/c", "/d"]
    *_, last, end = fetch_all(site.serve("/map", urlset(*pages)), "sitemap")
    assert (last["key"], end["sources"], end["transient"]) == (pages[1], 2, True)
    assert end["error"].endswith("asks to slow down; leaving the other pages for the next run")
