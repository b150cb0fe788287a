"""The way from a sitemap through its files to a listing."""

import gzip
import json

import pytest

from tests.support.fetching import fetch_all, index, no_proxies, urlset  # noqa: F401
from tests.support.site import html


def listing(url, **settings):
    opening, *_, end = fetch_all(url, "sitemap", **settings)
    return [key.rpartition("/")[2] for key in opening.get("listing", ())], opening.get("complete"), end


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


@pytest.mark.parametrize("names", [("/sitemap-1.xml", "/sitemaps/2.xml.gz", "/c"), ("/posts.xml", "/pages.xml")])
def test_a_urlset_that_lists_sitemaps_is_followed(site, names):
    site.serve(names[0], urlset("/a", names[0]))
    site.serve(names[1], index(site.serve("/inner", urlset("/b"))))
    pages, complete, _ = listing(site.serve("/map", urlset(*names)), exclude=["/c"])
    assert (sorted(pages), complete) == (["a", "b"], True)


@pytest.mark.parametrize("name", ["/maps/goods.xml.gz", "/goods.XML.GZ", "/sitemap-2.txt.gz", "/sitemap.gz"])
def test_a_gzipped_sitemap_among_pages_is_followed(site, name):
    site.serve(name, gzip.compress(urlset("/b").encode()))
    site.serve("/data.xml.gz", gzip.compress(b"<prices/>"))
    pages, complete, _ = listing(site.serve("/map", urlset("/a", name, "/data.xml.gz", "/sitemap.tar.gz")))
    assert (sorted(pages), complete) == (["a", "b", "data.xml.gz", "sitemap.tar.gz"], True)


def test_many_gzipped_files_among_pages_stay_pages(site):
    names = [f"{number}.xml.gz" for number in range(60)]
    assert listing(site.serve("/map", urlset("/a", *names)), max_pages=1)[:2] == (["a", *names], True)


def test_other_xml_in_a_urlset_stays_a_page(site):
    site.serve("/sitemap-schema.xml", "<schema/>")
    site.serve("/news.xml", "<rss><channel><item><link>/a</link></item></channel></rss>")
    pages, complete, _ = listing(site.serve("/map", urlset("/sitemap-schema.xml", "/news.xml")))
    assert (pages, complete) == (["sitemap-schema.xml", "news.xml"], True)


def test_a_sitemap_in_a_urlset_that_fails_removes_nothing_until_it_is_excluded(site):
    url = site.serve("/map", urlset("/a", "/sitemap-old.xml"))
    assert listing(url)[:2] == (["a"], False)
    assert listing(url, exclude=["/sitemap-old"])[:2] == (["a"], True)


def test_a_feed_used_as_a_sitemap_removes_no_page(project, site):
    project.configure({"name": "t", "sitemap": site.url + "/feed"})
    for name in "ab":
        link = site.serve(f"/{name}", html(f"All about {name}"))
        site.serve("/feed", f'<feed><entry><link hreflang="en" href="{link}"/></entry></feed>')
        project.run("turbo", "once")
    assert sorted(path.name for path in project.root.glob("out/t/*")) == ["a.md", "b.md"]


def test_a_file_must_be_empty_twice_before_its_pages_go(project, site):
    a, b = (site.serve(f"/{name}", html(f"All about {name}")) for name in "ab")
    files = site.serve("/1", urlset(a, site.serve("/c", html("More")))), "/2", site.serve("/never-filled", urlset())
    project.configure({"name": "t", "sitemap": site.serve("/map", index(*files))})
    kept = []
    for pages in ([b], [], [b], [], []):
        site.serve("/2", urlset(*pages))
        project.run("turbo", "once")
        kept.append((project.root / "out/t/b.md").exists())
    assert kept == [True, True, True, True, False]
