import json

import pytest

from tests.bench.journals import fabricate
from tests.support.pages import table
from tests.support.project import Project
from tests.support.site import Site, html
from tests.support.terms import edited
from turbo.model.places import Places
from turbo.store import Store, paths, purge, search
from turbo.system.errors import Failure

STEADY = "The seat is in Zürich."
VERSIONS = [
    html(STEADY, "Refunds take 30 days."),
    html(STEADY, "Refunds take 7 days, or go to arbitration.", "返金は七日以内です"),
    html(STEADY, "返金は七日以内です"),
]
QUESTIONS = {
    "a word that came and went": ("arbitration", [2, 3]),
    "one that only a first version added": ("seat", [1]),
    "the start of a word, in any case": ("REFUND", [1, 2, 3]),
    "without its accent": ("zurich", [1]),
    "all words must be there": ("refunds 30", [1, 2]),
    "a number is whole": ("3", []),
    "a phrase": ('"take 7"', [2, 3]),
    "no such phrase": ('"7 take"', []),
    "a note": ("removed", [3]),
    "Japanese": ("七日", [2]),
    "the language of the index is not ours": ('seat OR days NEAR( " text:* \0 \ud800', []),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    project, site = Project(tmp_path_factory.mktemp("search")), Site()
    edited(project, site, *VERSIONS)
    site.close()
    return Store(Places(project.state, project.out))


def found(store, asked):
    return search.find(store, search.terms(asked)).revisions


@pytest.mark.parametrize("asked, revisions", **table(QUESTIONS))
def test_a_revision_is_found_by_its_note_and_what_it_changed(store, asked, revisions):
    assert found(store, asked) == revisions


@pytest.mark.parametrize("asked", ["", '" "', "* -", "a " * 21])
def test_a_question_without_words_or_with_too_many_is_refused(asked):
    with pytest.raises(Failure, match="words"):
        search.terms(asked)


def test_the_index_is_only_a_cache(store):
    path = paths.search_index(store.folder)
    for spoil in (path.unlink, lambda: path.write_bytes(b"damaged" * 999), lambda: (path.unlink(), path.mkdir())):
        assert found(store, "arbitration") == [2, 3]
        spoil()
    assert found(store, "arbitration") == [2, 3]
    path.rmdir()


def test_catching_up_goes_on_where_its_time_ran_out_and_starts_anew_for_another_journal(tmp_path):
    store = fabricate(tmp_path, 3)
    answers = [search.find(store, ["clause"], patience=0) for _ in range(3)]
    assert answers == [([1], False), ([1, 2], False), ([1, 2, 3], True)]
    lines = [line | {"note": "Restored."} for line in store.journal.lines()]
    store.journal.path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert found(store, "restored") == [1, 2, 3]


def test_purged_words_leave_the_index(tmp_path):
    store = fabricate(tmp_path, 3)
    assert found(store, "clause") == [1, 2, 3]
    path = paths.search_index(store.folder)
    before = path.read_bytes()
    purge.give_up(store, {1, 3}, "pruned")
    assert not path.exists()
    path.write_bytes(before)  # as a search that ran meanwhile would leave it
    assert found(store, "clause") == [2]
