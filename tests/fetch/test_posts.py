import pytest

from tests.support.fetching import fetch, fetch_again, fetch_all, no_proxies, urlset  # noqa: F401
from tests.support.pages import table
from tests.support.site import html

FORM = "application/x-www-form-urlencoded"
POSTS = {
    "a form": ({"form": {"q": ["é t", ""], "k": ["${KEY}"]}}, FORM, "q=%C3%A9+t&q=&k=se%22cr%26et"),
    "JSON": ({"json": '{"k": "${KEY}"}'}, "application/json", r'{"k": "se\"cr&et"}'),
    "a form as text": ({"body": "a=1&k=${KEY}"}, FORM, "a=1&k=se%22cr%26et"),
    "other text": ({"body": "é ${KEY}", "type": "text/plain"}, "text/plain", 'é se"cr&et'),
    "nothing": ({"body": ""}, FORM, ""),
}


@pytest.mark.parametrize("post, content_type, sent", **table(POSTS))
def test_what_is_sent(site, monkeypatch, post, content_type, sent):
    monkeypatch.setenv("KEY", 'se"cr&et')
    source = fetch(site.serve("/search", f"You sent {sent}", content_type="text/plain"), post=post)
    request = site.requests[-1]
    assert (request.method, request.headers["content-type"], request.body.decode()) == ("POST", content_type, sent)
    assert source["body"].count("${KEY}") == str(post).count("${KEY}")


def test_a_content_type_among_the_headers_holds(site):
    fetch(site.serve("/search", html("Found.")), post={"body": "<a/>"}, headers={"content-type": "text/xml"})
    assert site.requests[-1].headers["content-type"] == "text/xml"


@pytest.mark.parametrize("status, method, body", [(302, "GET", b""), (303, "GET", b""), (307, "POST", b"a=1")])
def test_a_redirect_is_followed_as_a_browser_does(site, status, method, body):
    site.serve("/search", status=status, Location=site.serve("/found", html("Found.")))
    assert "Found." in fetch(f"{site.url}/search", post={"body": "a=1"})["body"]
    assert (site.requests[-1].method, site.requests[-1].body) == (method, body)


def test_a_post_goes_to_no_other_origin(site, other_site):
    source = fetch(site.serve("/search", status=308, Location=other_site.url), post={"body": "a=1"})
    assert ("redirects the POST to another origin" in source["error"], other_site.requests) == (True, [])


def test_a_post_sends_no_validators(site):
    first = fetch(site.serve("/search", html("One."), ETag='"1"'), post={"body": "a=1"})
    site.serve("/search", html("Two."), ETag='"1"')
    assert "Two." in fetch_again(first, post={"body": "a=1"})["body"]


def test_the_pages_of_a_listing_are_asked_with_get(site):
    fetch_all(site.serve("/map", urlset(site.serve("/a", html("A.")))), "sitemap", post={"body": "a=1"})
    assert [(request.method, request.path) for request in site.requests[1:]] == [("POST", "/map"), ("GET", "/a")]


@pytest.mark.parametrize("keys", [{"post": {"body": ""}}, {"browser": True}, {"login": {"url": "", "form": {}}}])
def test_a_url_added_through_the_web_is_only_read(site, keys):
    assert "added through the web may neither" in fetch(site.url, added=True, **keys)["error"]
    assert site.requests == []
