import queue
import threading

from tests.support.fetching import no_proxies, track, urlset  # noqa: F401
from tests.support.project import PATIENCE
from turbo.fetch import lanes
from turbo.fetch.hosts import Hosts
from turbo.fetch.lanes import Lanes
from turbo.fetch.web import Web


def fetched(*tracks):
    return Lanes(Web(Hosts(None))).fetch(tracks)


def ends(records):
    return (record["track"] for record in records if record["type"] == "end")


def crawl(site):
    return track(site.serve("/map", urlset(*(site.serve(f"/{page}", "Tea") for page in "abcd"))), "sitemap", "crawl")


def test_a_slow_host_holds_up_no_other(site, other_site):
    slow, quick = track(site.serve("/", "Tea"), name="slow"), track(other_site.serve("/", "Tea"), name="quick")
    _, released = site.hold("/")
    ended = ends(fetched(slow, quick))
    assert next(ended) == "quick"
    released.set()
    assert list(ended) == ["slow"]


def test_a_short_track_takes_turns_with_a_crawl(site):
    long, short = crawl(site), track(site.serve("/short", "Tea"), name="short")
    asked, released = site.hold("/b")

    def arriving():
        yield long
        asked.wait(PATIENCE)
        yield short
        released.set()

    assert list(ends(Lanes(Web(Hosts(None))).fetch(arriving()))) == ["short", "crawl"]
    assert site.paths() == ["/map", "/a", "/b", "/short", "/c", "/d"]


def test_hosts_beyond_the_limit_wait_and_are_served(site, other_site, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_HOSTS", 1)
    assert list(ends(fetched(track(site.url, name="a"), track(other_site.url, name="b")))) == ["a", "b"]


def test_a_stop_closes_each_open_track_with_its_true_count(site):
    fetcher, long, made = Lanes(Web(Hosts(None))), crawl(site), queue.SimpleQueue()
    asked, _ = site.hold("/c")
    threading.Thread(target=lambda: made.put(list(fetcher.fetch([long]))), daemon=True).start()
    assert asked.wait(PATIENCE)
    fetcher.stop()
    assert made.get(timeout=PATIENCE)[-1] == {"type": "end", "track": "crawl", "sources": 2, "outcome": "interrupted"}


def test_a_429_without_retry_after_spares_the_host_the_other_tracks(site):
    records = list(fetched(track(site.serve("/a", status=429), name="a"), track(site.serve("/b", "Tea"), name="b")))
    assert [record["transient"] for record in records if record["type"] == "source"] == [True, True]
    assert site.paths() == ["/a"]
