"""Damaged input gives a result or a clear error. The good files are those of each module's own tests."""

import json
import random
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.convert.data import test_csv, test_json, test_xlsx, test_xml, test_yaml
from tests.convert.deps import test_deps
from tests.convert.documents import test_docx, test_odt, test_pdf
from tests.convert.feed import test_feed
from tests.convert.go import test_go
from tests.fetch import test_robots, test_sitemap_file
from tests.support import mutants
from tests.support.faults import SOAK
from tests.support.fetching import fetch, fetch_again, no_proxies, wire  # noqa: F401
from tests.support.pages import NOW, table
from tests.support.project import PATIENCE, ROOT
from turbo import config
from turbo.compare import compare
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.features.wayback import captures
from turbo.fetch import gobuild, redirects, robots, sitemap_file
from turbo.model import record_faults
from turbo.model.pages import version_of
from turbo.pipeline import pool
from turbo.syntax import dates, fieldpaths, gomod
from turbo.system.errors import Failure, Fatal

URL = "https://example.com/a"
CONFIG = """\
timezone: UTC
user_agent: turbo/1
out: out
state: .turbo
jobs: 2
wayback: "http://127.0.0.1/"
defaults: &all {every: 6h, timeout: 1m, max_size: 5MB}
tracks:
  - {<<: *all, name: a, url: "https://example.com/", select: [main, //p], ignore_text: ['\\d+'], headers: {A: "${B}"}}
  - {name: b, sitemap: "https://example.com/s.xml", include: ["*/a"], max_pages: 5, recheck: 1d, via: [cat, "{url}"]}
  - {name: c, data: c.json, key: id, ignore: ["a[*].b"], confirm: true}
repositories: [{name: r, svn: ./r, tracks: [a], store: markdown, timeout: 5m}, {name: g, git: "./g"}]
notify: [{to: "json://127.0.0.1/", tracks: [b]}]
feeds: {folder: site}
serve: {base_url: "https://example.com/t", max_urls: 5, every: 1h}
"""
# No Location, whose mutants could lead away from the test's own site.
HEAD = b"""\
HTTP/1.1 200 OK\r
Content-Type: text/html; charset="iso-8859-2"\r
ETag: W/"a"\r
Last-Modified: Sat, 24 Oct 2026 14:05:09 GMT\r
Set-Cookie: a=b; Max-Age=5; Expires=Sat, 24 Oct 2026 14:05:09 GMT; Version=1; Port="80"; Path=/\r
Retry-After: 0\r
Content-Encoding: identity\r
Content-Length: 6\r
Connection: close"""
CONSTRAINTS = ["//go:build a && !(b || c)\n", "// +build a,!b c\n\n"]
DATES = ["9999-12-31 23:59:59.5+02:00", "2026-10"]
REFRESH = '<meta http-equiv="refresh" content="0; url=&#47;a">'
LISTING = [captures.FIELDS, ["k", "20200101000000", URL, "200", "A"], ["k", "20210000000000", URL, "-", "B"], [], ["k"]]


def inputs(cases):
    return [case[0] if isinstance(case, tuple) else case for case in cases.values()]


def converter(kind, name="", **rules):
    def read(data, good):
        """The note is worded too, since it reads what the converter made."""
        new, old = (formats.convert(Body(one, f"{URL}/{name}", "", Rules(**rules), NOW), kind) for one in (data, good))
        for page, before in zip(new.pages, old.pages, strict=False):
            if page["shape"] == before["shape"]:
                assert "\n" not in compare(version_of(before), version_of(page)).summary().note

    return read


def go_package(data, good):
    packed = (json.dumps({"path": "m", "files": {"m.go": one.decode(errors="replace")}}) for one in (data, good))
    converter("go")(*map(str.encode, packed))


def configuration(data, _):
    config.check_selectors(config.parse(data.decode(errors="replace"), Path("turbo.yaml")))


def field_path(data, _):
    try:
        steps = fieldpaths.parse(data.decode(errors="replace"))
    except ValueError as error:
        assert "is not a field path" in str(error)
    else:
        fieldpaths.advance(fieldpaths.advance(frozenset([steps]), ".a"), "[b]")


def listing(data, _):
    for capture in captures.changes(captures.parse(data)[0]):
        captures.base_of(capture.original, URL)


def on_text(read):
    return lambda data, _: read(data.decode(errors="replace"))


# How to read it, the good files, and how many mutants are quick.
TARGETS = {
    "configuration": (configuration, [CONFIG], 150),
    "go.mod": (on_text(lambda text: gomod.module_path(gomod.directives(text))), [test_deps.SAMPLES["go.mod"][0]], 200),
    "constraint": (lambda data, _: gobuild.content_counts(data, "a.go"), CONSTRAINTS, 200),
    "field path": (field_path, ["$.a[*].**.b[c[0]].d*"], 200),
    "date": (on_text(lambda text: dates.span(text, "Asia/Tokyo", "2026-10-24T14:05:09Z")), DATES, 200),
    "archive's list": (listing, [json.dumps(LISTING)], 200),
    "refresh": (lambda data, _: redirects.target(200, {}, data), [REFRESH], 200),
    "Retry-After": (on_text(lambda text: redirects.rest(text, 0)), ["Sat, 24 Oct 2026 14:05:09 +0100", "1.5"], 200),
    "robots.txt": (lambda data, _: robots.verdict(robots.text_of(data), "turbo", URL), inputs(test_robots.CASES), 200),
    "sitemap": (lambda data, _: sitemap_file.parse(data), inputs(test_sitemap_file.FORMS), 200),
    "feed": (converter("feed"), inputs(test_feed.TEXTS) + inputs(test_feed.NAMES), 100),
    "web page": (converter("url", "a.html"), [(ROOT / "tests/demo/after/terms.html").read_bytes()], 40),
    "CSV": (converter("data"), inputs(test_csv.SAVED) + inputs(test_csv.READ), 200),
    "JSON": (converter("url", "a.json", key=("id",)), inputs(test_json.READ), 100),
    "YAML": (converter("data", "a.yaml"), inputs(test_yaml.READ), 100),
    "TOML": (converter("data", "a.toml"), [test_deps.SAMPLES["Cargo.toml"][0]], 50),
    "XML": (converter("data", "a.xml"), inputs(test_xml.READ), 100),
    "XLSX": (converter("url"), [test_xlsx.BOOK], 40),
    "DOCX": (converter("doc"), [test_docx.document("".join(inputs(test_docx.TEXTS)))], 40),
    "ODT": (converter("doc"), [test_odt.document("".join(inputs(test_odt.TEXTS)))], 40),
    "PDF": (converter("doc"), [test_pdf.pdf(*pages) for pages in inputs(test_pdf.TEXTS)], 60),
    "Go": (go_package, [f"package m\n{one}" for one in (test_go.SOURCE, *test_go.VALUES, *inputs(test_go.SAME))], 150),
    **{f"deps {name}": (converter("deps", name), [sample[0]], 50) for name, sample in test_deps.SAMPLES.items()},
}  # fmt: skip


@contextmanager
def no_hang():
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("it hangs"))
    signal.alarm(PATIENCE)
    try:
        yield
    finally:
        signal.alarm(0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("read, samples, count", **table(TARGETS))
def test_a_damaged_file_is_read_or_refused(read, samples, count):
    samples, results = [one.encode() if isinstance(one, str) else one for one in samples], 0
    for seed in range(count * SOAK):
        chance = random.Random(seed)
        good = chance.choice(samples)
        with no_hang(), suppress(Failure, Fatal):
            read(mutants.mutant(chance, good), good)
            results += 1
    assert results, "no mutant got past the first check"


@pytest.mark.filterwarnings("ignore")
def test_a_damaged_head_gives_a_source_that_the_next_stage_and_the_next_run_can_use(site):
    outcomes = set()
    for seed in range(100 * SOAK):
        site.answers["/"] = wire(mutants.mutant(random.Random(seed), HEAD) + b"\r\n\r\n<p>Tea")
        source = fetch(site.url, robots=False)
        assert not list(record_faults.faults(source))
        outcomes.add(source["outcome"])
        if source["outcome"] == "read":
            assert fetch_again(source, robots=False)["outcome"] == "unchanged"
            with suppress(Failure):
                formats.convert(pool.body_of(source), "url")
    assert outcomes >= {"read", "failed"}
