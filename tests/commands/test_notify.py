import os
import re
import signal
import socket
from base64 import b64encode

import pytest

from tests.support.addresses import Hook, terms
from tests.support.project import PATIENCE
from tests.support.site import html


@pytest.fixture
def hook(other_site):
    return Hook(other_site, "/hook/token-1234")


@pytest.fixture
def second(other_site):
    return Hook(other_site, "/second")


def write_without_notifying(project):
    project.shell("turbo-fetch | turbo-convert | turbo-diff-note | turbo-write")


def test_only_news_is_told_and_only_once(project, site, hook):
    url = terms(site, 30)
    project.configure({"url": url}, notify=[{"to": hook.to}])
    project.turbo("once")
    project.configure({"url": url, "ignore": "h2"}, notify=[{"to": hook.to}])
    project.turbo("once")
    assert [line["cause"] for line in project.journal()] == ["source", "rules"] and not hook.got()
    terms(site, 7)
    assert not project.turbo("once").stderr
    assert not project.turbo("notify").stdout
    (message,), line = hook.got(), project.journal()[-1]
    assert message["title"] == "turbo: 1 change in t"
    assert message["message"].splitlines() == ["t.md: Terms", line["note"], line["detail"], url]


def test_a_new_address_starts_with_the_last_run(project, site, hook, second):
    track = {"url": terms(site, 30)}
    project.configure(track)
    project.turbo("once")
    terms(site, 14)
    project.turbo("once")
    project.configure(track, notify=[hook.to])
    terms(site, 7)
    project.turbo("once")
    project.configure(track, notify=[hook.to, second.to])
    assert project.turbo("notify").stdout == 'address 2: sent "turbo: 1 change in t"\n'
    assert hook.got() == second.got() and "30" not in hook.got()[0]["message"].splitlines()[2]
    project.turbo("once")
    project.configure(track, notify=[hook.to + "?method=post"])
    assert not project.turbo("notify").stdout


def test_a_new_address_misses_nothing_since_it_was_written_down_unless_that_is_long_ago(project, site, hook, second):
    project.configure({"url": terms(site, 30)}, notify=[hook.to])
    os.utime(project.root / "turbo.yaml", (0, 0))
    for days in (30, 14, 7, 7):
        terms(site, days)
        write_without_notifying(project)
    journal = project.state / "journal.jsonl"
    journal.write_text(re.sub(r'"time": "\d{4}', '"time": "2001', journal.read_text(), count=2))
    project.turbo("notify")
    assert [message["title"] for message in hook.got()] == ["turbo: 1 change in t"]


def test_a_failing_address_catches_up_and_holds_no_other_back(project, site, hook, second):
    project.configure({"url": terms(site, 30)}, notify=[hook.to, second.to])
    project.turbo("once")
    hook.answer(500)
    terms(site, 14)
    told = project.turbo("once", status=1).stderr
    assert told == "turbo-notify: address 1: the service answered HTTP 500; its news is kept for the next run\n"
    terms(site, 7)
    write_without_notifying(project)
    assert not project.turbo("once", "--due", status=1).stderr
    hook.answer(200)
    assert "address 1: recovered" in project.turbo("once", "--due").stderr
    assert [message["title"] for message in hook.got()] == ["turbo: 2 changes in t"] and len(second.got()) == 2


def test_news_that_waits_for_an_address_follows_a_renamed_track(project, site, hook):
    project.configure({"url": terms(site, 30)}, notify=[{"to": hook.to, "tracks": ["t"]}])
    project.turbo("once")
    terms(site, 7)
    write_without_notifying(project)
    project.turbo("rename", "t", "new")
    project.turbo("notify")
    assert [message["title"] for message in hook.got()] == ["turbo: 1 change in new"]


def test_a_failure_is_told_once_it_has_lasted_two_runs_and_then_its_end(project, site, hook, second):
    track = {"url": terms(site, 30)}
    project.configure(track, notify=[hook.to])
    told = []
    for status in (200, 503, 200, 503, 500, 502, 502):
        site.serve("/terms", html("Tea"), status=status)
        project.turbo("once", status=int(status != 200))
        told.append(len(hook.got()))
    assert told == [0, 0, 0, 0, 1, 1, 1]
    project.age(-5)
    project.configure(track, notify=[hook.to, second.to])
    project.turbo("notify")
    site.serve("/terms", html("Tea"))
    project.turbo("once")
    assert not second.got()
    failed, recovered = hook.got()
    assert (failed["title"], failed["type"], recovered["title"]) == ("turbo: t failed", "warning", "turbo: t recovered")
    assert "HTTP 500" in failed["message"]


def test_private_tracks_go_only_where_they_are_named(project, site, hook, second):
    names = ("open", "closed", "gone")
    tracks = [{"name": name, "url": terms(site, 30, f"/{name}"), "private": name == "gone"} for name in names]
    project.configure(*tracks, notify=[hook.to])
    project.turbo("once")
    for days, name in enumerate(names):
        terms(site, days, f"/{name}")
    write_without_notifying(project)
    named = [{"to": second.to, "tracks": ["closed"]}, {"to": second.to, "tracks": "closed"}]
    project.configure(tracks[0], tracks[1] | {"private": True}, notify=[hook.to, *named], serve={"base_url": site.url})
    project.turbo("notify")
    assert [message["title"] for message in hook.got() + second.got()] == [
        "turbo: 1 change in open",
        "turbo: 1 change in closed",
    ]
    (public,) = [line for line in project.journal()[3:] if line["track"] == "open"]
    assert hook.got()[0]["message"].endswith(f"\n{site.url}/diff/{public['revision']}")
    assert "/diff/" not in second.got()[0]["message"]


def test_the_same_edit_under_many_headings_is_told_once(project, site, hook):
    def serve(phone, last):
        pages = [html(f"<h1>Part {n}</h1>", f"All about part {n}.", f"Call {phone} today.") for n in range(5)]
        return [site.serve(f"/{n}", page) for n, page in enumerate([*pages, html("<h1>Prices</h1>", last)])]

    listing = "".join(f"<url><loc>{url}</loc></url>" for url in serve("555-1111", "Tea costs ten."))
    sitemap = site.serve("/sitemap.xml", f"<urlset>{listing}</urlset>", content_type="application/xml")
    project.configure({"sitemap": sitemap}, notify=[hook.to])
    project.turbo("once")
    serve("555-2222", "Tea costs nine.")
    project.turbo("once")
    (message,) = hook.got()
    shared, own = message["message"].split("\n\n")
    assert shared.startswith("5 pages: t/0.md, t/1.md") and shared.count("2222") == 1 and "nine" in own


def test_a_kill_in_mid_send_loses_nothing_and_a_run_that_waits_sends_what_it_came_for(project, site, hook):
    project.configure({"url": terms(site, 30)}, notify=[hook.to + "?rto=100"])
    project.turbo("once")
    terms(site, 14)
    write_without_notifying(project)
    asked, _ = hook.site.hold(hook.path)
    killed = project.start("turbo", "notify")
    assert asked.wait(PATIENCE)
    os.killpg(killed.pid, signal.SIGKILL)
    hook.answer(200)
    asked, released = hook.site.hold(hook.path)
    holder = project.start("turbo", "notify")
    assert asked.wait(PATIENCE)
    terms(site, 7)
    waiter = project.start("turbo", "once")
    assert waiter.stdout.readline()
    released.set()
    assert (holder.wait(PATIENCE), waiter.wait(PATIENCE)) == (0, 0)
    details = [message["message"].splitlines()[2] for message in hook.got()]
    assert details == [line["detail"] for line in project.journal()[1:]]


def test_addresses_are_never_repeated(project, site, hook):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    project.env = {"WHOLE": f"json://127.0.0.1:{port}/token-1234", "PASSWORD": "token-1234/#@"}
    login = hook.to.replace("://", "://me:${PASSWORD}@")
    project.configure({"url": terms(site, 30)}, notify=["${WHOLE}", "nosuch://token-1234", "${UNSET}", login])
    first = project.turbo("once", status=1).stderr
    terms(site, 7)
    said = project.turbo("once", status=1).stderr
    assert first.splitlines() == said.splitlines()[1:]
    for cause, line in zip(
        ["cannot be reached", "no such service", "UNSET is not set"], said.splitlines(), strict=True
    ):
        assert cause in line
    assert hook.site.requests[0].headers["authorization"] == "Basic " + b64encode(b"me:token-1234/#@").decode()
    kept = [str(path).encode() + path.read_bytes() for path in project.state.rglob("*") if path.is_file()]
    assert not re.search(f"token-1234|{port}|{hook.site.host}", said + repr(kept))


def test_a_test_message_moves_no_place(project, site, hook, second):
    project.configure({"url": site.url})
    assert "no address" in project.turbo("notify", "--test", status=2).stderr
    second.answer(404)
    project.configure({"url": site.url}, notify=[hook.to, second.to])
    assert "address 2: the service answered HTTP 404" in project.turbo("notify", "--test", status=1).stderr
    assert [message["title"] for message in hook.got()] == ["turbo: a test"] and not project.state.exists()


def test_a_damaged_place_starts_like_a_new_address(project, site, hook):
    project.configure({"url": terms(site, 30)}, notify=[hook.to])
    project.turbo("once")
    (place,) = (project.state / "notify").iterdir()
    place.write_text('{"revision": "x"')
    terms(site, 7)
    project.turbo("once")
    assert len(hook.got()) == 1


@pytest.mark.needs("git")
def test_a_minor_revision_reaches_repositories_and_no_address_or_feed(project, site, hook):
    top = {"notify": [hook.to], "feeds": {"folder": "site"}, "repositories": [{"name": "r", "git": "r"}]}
    project.configure({"url": site.url + "/terms"}, **top)
    for text in ("Give notice in time.", "Give Notice in Time."):
        site.serve("/terms", html(text))
        project.turbo("once")
    reason, message = project.journal()[-1]["minor"], project.run("git", "-C", "r", "log", "-1", "--format=%B").stdout
    assert message.startswith("t.md: (minor) ") and f"\nMinor: {reason}\n" in message
    assert not hook.got() and "<entry>" not in (project.root / "site/all.xml").read_text()


def test_a_private_track_that_reaches_no_address_is_named(project, site, hook):
    tracks = [{"name": name, "url": terms(site, 30), "headers": {"Accept": "text/html"}} for name in ("a", "b")]
    project.configure(*tracks, notify=[hook.to, {"to": hook.to, "tracks": ["b"]}])
    for command in (["check"], ["status"], ["notify", "--test"]):
        (line,) = [line for line in project.turbo(*command).stderr.splitlines() if "private" in line]
        assert "a: it is private" in line and "`tracks: [a]`" in line and "`private: false`" in line
    assert "private" not in project.turbo("check", "b").stderr
    project.configure(*tracks)
    assert not project.turbo("status").stderr


def test_a_private_track_that_reaches_no_repository_is_named(project, site):
    tracks = [{"name": name, "url": terms(site, 30), "headers": {"Accept": "text/html"}} for name in ("a", "b")]
    project.configure(*tracks, repositories=[{"name": "r", "git": "r"}, {"name": "s", "git": "s", "tracks": ["b"]}])
    for command in ("check", "status"):
        (line,) = [line for line in project.turbo(command).stderr.splitlines() if "private" in line]
        assert "a: it is private, so no repository keeps it" in line


def test_a_message_counts_what_was_kept_quiet_since_the_last_one_to_its_address(project, site, hook, second):
    def run(days, footer):
        for path in ("/open", "/closed"):
            site.serve(
                path, f"<main><h1>Terms</h1><p>Give notice {days} days ahead.</p></main><footer>{footer}</footer>"
            )
        project.turbo("once")

    closed = {"name": "closed", "url": site.serve("/closed"), "private": True}
    project.configure(
        {"url": site.serve("/open")}, closed, notify=[hook.to, {"to": second.to, "tracks": ["t", "closed"]}]
    )
    for days, footer in [(30, "Call us"), (30, "Write to us"), (30, "Visit us"), (7, "Visit us")]:
        run(days, footer)
    for address, count in [(hook, 2), (second, 4)]:
        [message] = address.got()
        assert message["message"].endswith(f": {count} minor revisions; see `turbo log --minor`.")
    run(14, "Visit us")
    assert "Kept quiet" not in hook.got()[1]["message"]
