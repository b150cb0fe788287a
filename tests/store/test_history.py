import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from turbo.model.places import Places
from turbo.store import Store
from turbo.store.history import History, Query


def line(day, path, url, **more):
    track = path.partition("/")[0].removesuffix(".md")
    about = {"time": f"2026-01-{day:02}T00:00:00Z", "track": track, "kind": "url", "path": path, "source": url}
    return about | {"change": "changed", "cause": "source", "baseline": False, "note": "n", "private": False} | more


LINES = [
    line(2, "home.md", "https://example.com/terms", baseline=True),
    line(3, "docs/a.md", "https://docs.example.com:8443/guide/a"),
    line(4, "docs/b.md", "https://docs.example.com:8443/guides", private=True),
    line(5, "other.md", "https://notexample.com/"),
    line(6, "home.md", "https://example.com/terms", change="removed"),
    line(1, "home.md", "https://example.com/terms", cause="archive"),
    line(6, "home.md", "https://example.com/terms", change="added"),
]
DOCS = "docs.example.com_8443"
QUERIES = {
    "everything, by time": (Query(), [7, 5, 4, 3, 2, 1, 6]),
    "nothing": (Query(tracks=[]), []),
    "tracks widen": (Query(tracks=["docs", "other", "docs"]), [4, 3, 2]),
    "page": (Query(paths=["home.md"]), [7, 5, 1, 6]),
    "place": (Query(places=[f"{DOCS}/guide/a", DOCS]), [2]),
    "subtree by segments": (Query(subtrees=[f"{DOCS}/guide/"]), [2]),
    "subtree that is a page": (Query(subtrees=[f"{DOCS}/guides"]), [3]),
    "overlapping subtrees": (Query(subtrees=[DOCS, f"{DOCS}/guide"]), [3, 2]),
    "domain": (Query(domains=["Example.com"]), [7, 5, 3, 2, 1, 6]),
    "fields narrow": (Query(domains=["example.com"], tracks=["other", "docs"], subtrees=[f"{DOCS}/guide"]), [2]),
    "page outside a subtree": (Query(paths=["home.md"], subtrees=[DOCS]), []),
    "news": (Query(news_only=True, hidden=["other"], public_only=True), [7, 5, 2]),
    "dates": (Query(since="2026-01-03T00:00:00Z", until="2026-01-04T01:00:00+01:00"), [3, 2]),
    "next page": (Query(before=2), [1, 6]),
    "after no revision": (Query(before=10**30), []),
    "odd text": (Query(tracks=["\udc80' OR 1 --\0"]), []),
}


@pytest.fixture
def store(tmp_path):
    made = Store(Places(tmp_path / "state", tmp_path / "out"))
    made.journal.append(LINES)
    return made


def found(store, limit=None, **query):
    return [one["revision"] for one in History(store).find(Query(**query), limit)]


@pytest.mark.parametrize("query, expected", QUERIES.values(), ids=QUERIES)
def test_find(store, query, expected):
    assert found(store, **query._asdict()) == expected
    assert found(store, 1, **query._asdict()) == expected[:1]


def test_earlier_passes_a_removal_and_reaches_the_archive(store):
    history = History(store)
    earlier = [history.earlier(store.journal.find(revision)) for revision in (7, 1, 6)]
    assert [one and one["revision"] for one in earlier] == [1, 6, None]


def test_a_clock_that_was_ahead_disorders_nothing(store):
    url = "https://example.com/terms"
    store.journal.append([line(7, "home.md", url, time="2027-01-07T00:00:00Z"), line(8, "home.md", url)])
    assert found(store, paths=["home.md"]) == [9, 8, 7, 5, 1, 6]
    assert found(store, before=8, tracks=["home"]) == [7, 5, 1, 6]
    assert History(store).earlier(store.journal.find(9))["revision"] == 8


def test_a_later_copy_from_the_archive_stands_at_its_time(store):
    store.journal.append([line(4, "home.md", "https://example.com/terms", cause="archive")])
    assert found(store, paths=["home.md"]) == [7, 5, 8, 1, 6]
    assert [found(store, 1, paths=["home.md"], before=revision) for revision in (5, 8)] == [[8], [1]]


def test_a_renamed_track_takes_its_whole_past_and_frees_its_name(store):
    url = "https://docs.example.com:8443/guide/a"
    gone = line(7, "docs/a.md", url, change="removed", renamed_to="manual/a.md")
    store.journal.append([gone, line(7, "manual/a.md", url, renamed_from="docs/a.md"), line(8, "docs/a.md", url)])
    assert found(store, tracks=["manual"]) == [9, 8, 3, 2]
    assert found(store, paths=["manual/b.md"]) == [3]
    assert found(store, subtrees=[DOCS], hidden=["manual"]) == [10]
    assert History(store).earlier(store.journal.find(9))["revision"] == 2


HARM = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"junk" * 999),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "cannot be written": lambda path: (path.unlink(), path.mkdir()),
    "cannot be locked": lambda path: (shutil.rmtree(path.with_name("locks")), path.with_name("locks").touch()),
}


@pytest.mark.parametrize("harm", HARM.values(), ids=HARM)
def test_the_index_is_only_a_cache(store, harm):
    before = found(store)
    harm(store.folder / "index.sqlite")
    store.journal.append([line(9, "home.md", "https://example.com/terms")])
    assert found(store) == [8, *before]


def test_a_journal_that_was_replaced_is_read_anew(store):
    found(store)
    store.journal.path.unlink()
    store.journal.append([line(1, "x.md", "https://x.example/")] * 40)
    assert found(store, tracks=["x"]) == list(range(40, 0, -1))


def test_damaged_and_torn_lines_are_passed_over(store):
    store.journal.append([line(9, "home.md", "https://example.com/terms", time="never")])
    with store.journal.path.open("ab") as file:
        file.write(b'junk\n{"revision": 10, "ti')
    assert found(store, 1) == [7]


def test_no_history_leaves_no_folder(tmp_path):
    assert found(Store(Places(tmp_path / "state", tmp_path / "out"))) == []
    assert not list(tmp_path.iterdir())


def test_threads_read_while_lines_are_appended(store):
    history = History(store)
    with ThreadPoolExecutor(4) as pool:
        answers = []
        for _ in range(30):
            answers.append(pool.submit(lambda: [one["revision"] for one in history.find(Query(tracks=["x"]))]))
            store.journal.append([line(9, "x.md", "https://x.example/")])
    for answer in answers:
        assert answer.result() == list(range(7 + len(answer.result()), 7, -1))
    assert len(found(store, tracks=["x"])) == 30
