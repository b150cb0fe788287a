"""A track's settings for reading, and its secrets."""

import gzip
import json

import pytest

from tests.support.fetching import fetch, fetch_again, no_proxies, resolve_to  # noqa: F401
from tests.support.site import Answer
from turbo.fetch.sizes import PAGE
from turbo.model.records import body_of

DAY = "Sun, 06 Nov 1994 08:49:37 GMT"
SECRET = "S3cret+/ value="


@pytest.mark.parametrize("validator", [{"ETag": '"é"'}, {"Last_Modified": DAY}])
def test_an_unchanged_page_costs_a_304(site, validator):
    again = fetch_again(fetch(site.serve("/", "Tea", **validator)))
    assert (again["outcome"], "body" in again, site.requests[-1].status) == ("unchanged", False, 304)


def test_the_same_bytes_go_no_further(site):
    first = fetch(site.serve("/", "Tea"))
    assert fetch_again(first)["outcome"] == "unchanged"
    site.serve("/", "Tea", content_type="text/plain")
    assert fetch_again(first)["outcome"] == "read"


def test_a_304_from_another_address_confirms_nothing(site):
    first = fetch(site.serve("/", "Tea", ETag='"1"'))
    site.serve("/", status=302, Location=site.serve("/other", status=304))
    assert "HTTP 304" in fetch_again(first)["error"]


def test_a_page_has_a_lower_limit_than_a_file(site):
    assert fetch(site.serve("/", "x" * PAGE))["outcome"] == "read"
    large = "x" * (PAGE + 1)
    assert "over the limit of 2 MB" in fetch(site.serve("/", large))["error"]
    assert fetch(site.url, max_size=PAGE + 1)["outcome"] == "read"
    assert fetch(site.url, kind="feed")["outcome"] == "read"
    assert fetch(site.serve("/", "%PDF" + large))["outcome"] == "read"


@pytest.mark.parametrize("content_type", ["", "application/octet-stream"])
def test_a_page_without_a_label_has_the_limit_of_a_page(site, content_type):
    page = f"<!-- {'a long comment ' * 9} --><html>" + "x" * PAGE
    assert "over the limit of 2 MB" in fetch(site.serve("/", page, content_type=content_type))["error"]
    assert fetch(site.serve("/", "<rows>" + "x" * PAGE, content_type=content_type))["outcome"] == "read"


@pytest.mark.parametrize("headers", [{"Content_Encoding": "gzip"}, {}], ids=["announced", "unannounced"])
def test_a_packed_page_may_unpack_to_ten_megabytes(site, headers):
    page = b"x" * (10 << 20)
    assert len(fetch(site.serve("/", gzip.compress(page), **headers))["body"]) == len(page)
    assert "over the limit of 10 MB" in fetch(site.serve("/", gzip.compress(page + b"x"), **headers))["error"]
    assert fetch(site.url, max_size=len(page) + 1)["outcome"] == "read"
    barely_packed = gzip.compress(page[:PAGE], compresslevel=0)
    assert "over the limit of 2 MB" in fetch(site.serve("/", barely_packed, **headers))["error"]


def test_max_size_counts_unpacked_bytes(site):
    site.serve("/", gzip.compress(b"x" * 1000), Content_Encoding="gzip")
    assert fetch(site.url, max_size=1000)["body"] == "x" * 1000
    assert "over the limit of 999 bytes" in fetch(site.url, max_size=999)["error"]


def test_gzip_that_no_header_announces(site):
    assert fetch(site.serve("/", gzip.compress(b"Tea")))["body"] == "Tea"
    archive = site.serve("/a.gz", gzip.compress(b"Tea"), content_type="application/gzip")
    assert "body_base64" in fetch(archive)
    assert fetch(archive, kind="data")["body"] == "Tea"


def test_verify_type_follows_a_304_with_a_head(site):
    first = fetch(site.serve("/", "Tea", ETag='"1"'))
    assert fetch_again(first, verify_type=True)["outcome"] == "unchanged"
    assert [(request.method, request.status) for request in site.requests[-2:]] == [("GET", 304), ("HEAD", 200)]
    site.serve("/", "Tea", content_type="text/plain", ETag='"1"')
    assert fetch_again(first)["outcome"] == "unchanged"
    assert fetch_again(first, verify_type=True)["content_type"] == "text/plain"


@pytest.mark.parametrize("refusal", [Answer(status=404), Answer(status=405), None], ids=["404", "405", "hang-up"])
def test_a_refused_head_leaves_it_to_get(site, refusal):
    first, page = fetch(site.serve("/", "Tea", ETag='"1"')), site.answers["/"]
    site.answers["/"] = lambda handler: refusal if handler.command == "HEAD" else page
    assert fetch_again(first, verify_type=True)["outcome"] == "unchanged"


def test_a_secret_that_the_server_repeats_is_masked(site, monkeypatch):
    monkeypatch.setenv("KEY", SECRET)
    site.serve("/?*", status=302, Location=f"/{SECRET}")
    site.serve("/S3cret+/%20value=", f"Your key is {SECRET}", content_type=f"text/plain; k={SECRET}", ETag=SECRET)
    source = fetch(site.url + "/?key=${KEY}")
    assert site.paths()[0] == "/?key=S3cret+/%20value="
    assert source["body"] == "Your key is ${KEY}"
    assert "S3cret" not in json.dumps(source)


@pytest.mark.parametrize("codec", ["latin-1", "koi8-r", "shift_jis", "utf-16"])
def test_a_secret_is_masked_in_the_encoding_of_the_page(site, monkeypatch, codec):
    word = "clé" if codec == "latin-1" else "ключ"
    monkeypatch.setenv("KEY", f"{word}'s+1")
    site.serve("/", f"{word}: {word}&#39;s&#x2B;1.".encode(codec), content_type=f"text/html; charset={codec}")
    source = fetch(site.url, headers={"X-Key": "${KEY}"})
    assert body_of(source).decode(codec) == word + ": ${KEY}."


@pytest.mark.parametrize("password", ["${KEY}", "pw"])
def test_a_basic_header_that_the_server_repeats_is_masked(site, monkeypatch, password):
    monkeypatch.setenv("KEY", SECRET)
    url = site.serve("/", "Tea").replace("://", f"://me:{password}@")
    fetch(url)
    site.serve("/", f"You sent {site.requests[-1].headers['authorization']}.")
    assert fetch(url)["body"] == "You sent Basic ${login}."


def test_a_short_secret_stays_out_of_the_address(site, tmp_path, monkeypatch):
    monkeypatch.setenv("TEAM", "Acme")
    monkeypatch.setenv("PIN", "x7q")
    resolve_to(monkeypatch, "127.0.0.1")
    url = site.serve("/?*", "Tea", ETag='"1"').replace("127.0.0.1", "${TEAM}.test").replace("*", "pin=${PIN}")
    first = fetch(url, state=tmp_path)
    assert first["url"] == url
    assert (fetch_again(first)["outcome"], site.requests[-1].status) == ("unchanged", 304)
    failed = fetch(url.replace("/?", "/absent?"), state=tmp_path)
    assert "acme" not in str([failed, *tmp_path.iterdir()]).lower()


def test_a_secret_that_is_unset_or_no_header_fails_before_any_request(site, monkeypatch):
    monkeypatch.delenv("KEY", raising=False)
    assert fetch(site.url, headers={"X-Key": "${KEY}"})["error"] == "the environment variable KEY is not set"
    monkeypatch.setenv("KEY", "s3cret\nX-More: 1")
    assert fetch(site.url, headers={"X-Key": "${KEY}"})["error"] == "a header's value is not one line of text"
    assert not site.requests
