import pytest

from tests.compare.data.test_note import as_csv, units
from turbo.compare.data import compare, values_before
from turbo.compare.data.new_ids import MINOR

HUTS = {"Col Hut": 12, "Lake Hut": 30, "Pine Hut": 8}


def huts(key, first, beds=HUTS):
    return [{key: first + at, "hut": hut, "beds": count} for at, (hut, count) in enumerate(beds.items())]


FORMS = {"keyed": ("id", list), "by position": ("OBJECTID", list), "a table": ("hut_id", as_csv)}


@pytest.mark.parametrize("key, written", FORMS.values(), ids=FORMS)
def test_new_ids_alone_are_minor_in_every_view(key, written):
    found = compare(units(written(huts(key, 100))), units(written(huts(key, 200))))
    assert found.summary().minor == MINOR
    assert [(one.title, one.minor) for one in found.changes()] == [(hut, MINOR) for hut in HUTS]
    assert [(one.kind, one.minor) for one in found.edits()] == [("changed", MINOR)] * 3


@pytest.mark.parametrize("key, written", FORMS.values(), ids=FORMS)
def test_an_edit_among_new_ids_names_its_row(key, written):
    old, new = huts(key, 100), huts(key, 200, {"Ash Hut": 5} | HUTS | {"Lake Hut": 0})
    summary = compare(units(written(old)), units(written(new))).summary()
    assert (summary.note, summary.minor) == ("added [Ash Hut]; [Lake Hut].beds 30 → 0", "")


def test_values_follow_rows_with_new_ids():
    before = values_before(units(huts("id", 100)), units(huts("id", 200)), "beds")
    assert before == [("[200].beds", "12"), ("[201].beds", "30"), ("[202].beds", "8")]


NEWS = {
    "the id of another thing": (huts("image_id", 100), huts("image_id", 200)),
    "a key that is no id": (as_csv(huts("year", 2001)), as_csv(huts("year", 2011))),
    "one id among those that last": (huts("id", 100), [*huts("id", 100)[:2], huts("id", 200)[2]]),
    "too little to know a row by": ([{"id": 1, "state": "open"}], [{"id": 2, "state": "open"}]),
    "other rows": (huts("id", 100), huts("id", 200, {"Col Hut": 12, "Elm Hut": 1, "Oak Hut": 2})),
}


@pytest.mark.parametrize("old, new", NEWS.values(), ids=NEWS)
def test_without_evidence_another_id_is_news(old, new):
    assert not any(change.minor for change in compare(units(old), units(new)).changes())
    assert not compare(units(old), units(new)).summary().minor
