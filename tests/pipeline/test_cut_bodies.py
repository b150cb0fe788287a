"""An answer without a length ends when its connection does, so one that is cut short looks whole."""

import gzip

import pytest

from tests.support.pages import table
from tests.support.site import html

PAGE = html("Tea is sold by the pound.", "The price is 107", "Delivery is free.")
ROWS = "name,price\ntea,12\ncake,107\nbread,3\n"
TEXT = "Tea is sold by the pound.\nThe price is 107\n"


def until(text, end):
    return text[: text.index(end) + len(end)]


def with_token(page, token):
    return page.replace("<head>", f'<head><meta name="token" content="{token}">')


def send(site, body, content_type="text/html", header="Connection: close"):
    """Serve a body with no other header than these."""
    head = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n{header}\r\n\r\n".encode()

    def answer(handler):
        handler.wfile.write(head + (body.encode() if isinstance(body, str) else body))

    site.answers["/a"] = answer


def track(project, site, body, content_type="text/html", **settings):
    send(site, body, content_type)
    project.configure({"url": site.url + "/a", **settings})
    project.turbo("once")


CUTS = {
    "a figure": (PAGE, until(PAGE, "is 1"), "text/html", {}),
    "a token differs too": (with_token(PAGE, 1), with_token(until(PAGE, "is 1"), 2), "text/html", {}),
    "a row": (ROWS, until(ROWS, "cake,1"), "text/csv", {}),
    "between rows": (ROWS, until(ROWS, "107\n"), "text/csv", {}),
    "plain text": (TEXT, until(TEXT, "is 1"), "text/plain", {}),
    "a part": (ROWS, until(ROWS, "cake,1"), "text/csv", {"next": True}),
}


@pytest.mark.parametrize("whole, cut, content_type, settings", **table(CUTS))
def test_a_body_that_is_cut_short_is_no_news(project, site, whole, cut, content_type, settings):
    track(project, site, whole, content_type, **settings)
    send(site, cut, content_type)
    assert "only the start of the last one; held back" in project.turbo("once").stderr
    send(site, whole, content_type)
    project.turbo("once")
    assert len(project.journal()) == 1


@pytest.mark.needs("chromium")
def test_nor_is_one_that_the_browser_completes(project, site):
    track(project, site, PAGE, browser=True)
    send(site, until(PAGE, "is 1"))
    assert "held back" in project.turbo("once").stderr


def test_a_body_that_has_really_lost_its_end_is_told_on_the_next_run(project, site):
    track(project, site, ROWS, "text/csv")
    send(site, until(ROWS, "107\n"), "text/csv")
    assert project.turbo("once").stdout == ""
    assert "bread" in project.turbo("once").stdout


SHORTER = until(PAGE, "107</p>")
WHOLE = {
    "a length": (SHORTER, f"Content-Length: {len(SHORTER)}"),
    "chunks": (f"{len(SHORTER):x}\r\n{SHORTER}\r\n0\r\n\r\n", "Transfer-Encoding: chunked"),
    "gzip": (gzip.compress(SHORTER.encode()), "Content-Encoding: gzip"),
    "an end tag": (SHORTER + "</main></body></html>\n", "Connection: close"),
    "another start": (SHORTER.replace("Tea", "Ale"), "Connection: close"),
}


@pytest.mark.parametrize("body, header", **table(WHOLE))
def test_any_other_shorter_body_is_news_at_once(project, site, body, header):
    track(project, site, PAGE)
    send(site, body, header=header)
    assert "removed" in project.turbo("once").stdout


@pytest.mark.parametrize(
    "kind, line, content_type", [("sitemap", "{}\n", "text/plain"), ("links", '<p><a href="{}">Go</a>', "text/html")]
)
def test_a_listing_that_is_cut_short_removes_nothing_until_it_is_seen_again(project, site, kind, line, content_type):
    lines = [line.format(site.serve(f"/{name}", html(f"About {name}."))) for name in ("tea", "cake", "bread")]
    project.configure({kind: site.url + "/a"})
    kept = []
    for listed in (3, 2, 3, 2, 2):
        send(site, "".join(lines[:listed]), content_type)
        project.turbo("once")
        kept.append(len(project.files()))
    assert kept == [3, 3, 3, 3, 2]
