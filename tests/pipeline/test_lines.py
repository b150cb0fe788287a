"""Under --quiet, the middle stages pass lines on unread until one needs work."""

import json

import pytest

from tests.support.project import records


def stream(*parts):
    return "".join(json.dumps(part, separators=(",", ":")) + "\n" for part in parts)


def track(name, **settings):
    return {"type": "track", "track": name, "kind": "url", "address": "http://localhost/", "settings": settings}


def source(name, **fields):
    return {"type": "source", "track": name, "key": "http://localhost/", "time": "2026-01-01T00:00:00Z", **fields}


def end(name):
    return {"type": "end", "track": name, "sources": 1, "outcome": "done"}


IDLE = [track("a"), track("b"), {"type": "mine"}, source("a", outcome="unchanged"), end("a")]
READ = source("b", outcome="read", body="Tea", content_type="text/plain")


@pytest.mark.parametrize("given", [IDLE, [*IDLE, READ, end("b")]], ids=["no work", "work at the end"])
def test_the_stream_is_the_same_as_without_the_flag(project, given):
    quiet = project.shell("turbo-convert --quiet | turbo-diff-note --quiet", input=stream(*given)).stdout
    assert quiet == project.shell("turbo-convert | turbo-diff-note", input=stream(*given)).stdout
    assert [record["type"] for record in records(quiet)] == [record["type"] for record in given]


def test_a_page_is_compared_under_the_track_record_that_was_passed_on(project):
    page = READ | {"pages": [{"text": "Tea\n"}]}
    done = project.shell("turbo-diff-note --quiet", input=stream(track("b") | {"kind": "sitemap"}, page))
    assert records(done.stdout)[1]["pages"][0]["path"] == "b/index.md"


@pytest.mark.parametrize("stage", ["turbo-convert --quiet", "turbo-diff-note --quiet"])
def test_a_bad_line_keeps_its_number(project, stage):
    done = project.shell(stage, input=stream(*IDLE) + '{"type":"end","tr', status=2)
    assert ("stdin line 6: " in done.stderr, records(done.stdout)) == (True, IDLE)
