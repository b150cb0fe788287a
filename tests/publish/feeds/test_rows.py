import pytest

from turbo.compare.edits import Edit
from turbo.model.pages import Unit
from turbo.publish.feeds import rows


def edits(pattern):
    units = [Unit("paragraph", f"block {n}") for n in range(len(pattern))]
    pairs = zip(pattern, units, strict=True)
    return [Edit("same", unit, unit) if sign == "=" else Edit("added", None, unit) for sign, unit in pairs]


FOLDS = {
    "little to fold": ("==+=====+=", [("", 2), ("", 1), ("", 5), ("", 1), ("", 1)]),
    "both ends": ("=" * 9 + "+" + "=" * 5, [("unchanged", 7), ("", 2), ("", 1), ("", 2), ("unchanged", 3)]),
    "no change": ("====", [("unchanged", 4)]),
    "a long change": ("+" * 100, [("", 40), ("changed", 60)]),
    "too much to carry": ("+" + "=" * 500, [("", 1), ("", 2), ("unchanged", 0)]),
}


@pytest.mark.parametrize("pattern, expected", FOLDS.values(), ids=FOLDS)
def test_folds(pattern, expected):
    stretches, rest = rows.folded(edits(pattern))
    assert ([(one.fold, len(one.rows)) for one in stretches], rest) == (expected, None)


def test_the_parts_of_a_huge_diff_hold_every_change_once():
    whole, start, seen = edits(("+" * 900 + "=" * 50 + "+=") * 6), 0, []
    while start is not None:
        stretches, start = rows.folded(whole, start)
        assert sum(len(one.rows) for one in stretches) <= rows.PAGE_ROWS
        seen += [row.pieces[0].text for one in stretches for row in one.rows if row.kind == "added"]
    assert seen == [edit.new.value for edit in whole if edit.kind == "added"]


def test_a_feed_gets_the_first_rows_and_a_count():
    shown, more = rows.cut(edits("=+" * 100))
    assert (len(shown), more) == (30, 70)


def test_a_feed_keeps_the_edit_in_a_long_block():
    old, new = (Unit("paragraph", "before " * 5000 + word + " after" * 5000) for word in ("old", "new"))
    (row,), _ = rows.cut([Edit("changed", old, new)])
    assert [piece for piece in row.pieces if piece.mark != "same"] == [("del", "old"), ("ins", "new")]
    assert sum(len(piece.text) for piece in row.pieces) < 400
