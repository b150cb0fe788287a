import pytest

from tests.support.pages import table
from turbo.publish.web import folds

FOLDS = {
    "little to fold": ("==+=====+=", [(False, 10, 0)]),
    "both ends": ("=" * 9 + "+" + "=" * 5, [(True, 7, 0), (False, 5, 0), (True, 3, 0)]),
    "no change": ("====", [(True, 4, 0)]),
    "a long change is never folded": ("+" * 100, [(False, 100, 0)]),
    "too much to carry": ("+" + "=" * 500, [(False, 3, 0), (True, 0, 0)]),
    "minor changes are counted apart": ("+====~=~==", [(False, 3, 0), (True, 7, 2)]),
    "a large fold keeps its minor changes": ("+" + "=" * 500 + "~", [(False, 3, 0), (True, 1, 1)]),
}


def weights(pattern):
    return [{"=": "same", "~": "minor", "+": "change"}[sign] for sign in pattern]


@pytest.mark.parametrize("pattern, expected", **table(FOLDS))
def test_folds(pattern, expected):
    stretches, rest = folds.stretches(weights(pattern))
    assert ([(one.is_fold, len(one.places), one.minor) for one in stretches], rest) == (expected, None)


def test_the_parts_of_a_huge_diff_hold_every_change_once():
    whole, start, seen = weights(("+" * 900 + "=" * 50 + "+=" + "~=" * 2100) * 4), 0, []
    while start is not None:
        stretches, rest = folds.stretches(whole[start:])
        assert sum(len(one.places) for one in stretches) <= folds.PAGE_ROWS
        seen += [start + at for one in stretches for at in one.places if whole[start + at] != "same"]
        start = rest and start + rest
    assert seen == [at for at, weight in enumerate(whole) if weight != "same"]


def test_a_shown_stretch_is_cut_at_the_headings_between_its_changes():
    whole = weights("==+===+==++==")
    parts = folds.by_section(folds.Stretch(range(len(whole))), whole, {1, 4, 5, 9, 11})
    assert [part.places for part in parts] == [range(4), range(4, 9), range(9, 13)]
