import pytest

from turbo.store import statefile
from turbo.store.state import TrackState


@pytest.fixture
def saved(tmp_path):
    """A state with one batch appended, and the size of the file before that."""
    path, state = tmp_path / "tracks/t.jsonl", TrackState("t")
    state.set_page("a", {"path": "t/a.md", "revision": 1})
    statefile.write([state], tmp_path, sync=False)
    first = path.read_bytes()
    state.set_page("a", None)
    state.set_source("b", {"etag": "2"})
    state.summary["revision"] = 2
    statefile.write([state], tmp_path, growing={"t"}, sync=False)
    assert path.read_bytes().startswith(first)
    return path, len(first)


def test_later_batches_replace_earlier_ones(saved):
    state = statefile.read(saved[0], "t")
    assert (state.pages, state.sources, state.revision) == ({}, {"b": {"etag": "2"}}, 2)


def test_a_batch_counts_whole_or_not_at_all(saved, tmp_path):
    path, start = saved
    whole = path.read_bytes()
    for size in range(start, len(whole)):
        path.write_bytes(whole[:size])
        state = statefile.read(path, "t")
        assert (list(state.pages), state.sources, state.revision) == (["a"], {}, 0)
        state.set_source("c", {})
        statefile.write([state], tmp_path, growing={"t"}, sync=False)
        assert statefile.read(path, "t").sources == {"c": {}}


@pytest.mark.parametrize("data", [b"", b"\0\0\n", b"[]\n", b'{"summary": {"revision": "x"}}\n{"saved": true}\n'])
def test_damage_is_noticed(tmp_path, data):
    (tmp_path / "t.jsonl").write_bytes(data)
    with pytest.raises(ValueError):
        statefile.read(tmp_path / "t.jsonl", "t")
    assert statefile.read_summary(tmp_path / "t.jsonl") == {}
