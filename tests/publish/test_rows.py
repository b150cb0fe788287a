from turbo.compare.changes import Edit
from turbo.model.units import Unit
from turbo.publish import rows


def edits(pattern):
    units = [Unit(kind="paragraph", text=f"block {n}") for n in range(len(pattern))]
    pairs = zip(pattern, units, strict=True)
    return [Edit("same", unit, unit) if sign == "=" else Edit("added", None, unit) for sign, unit in pairs]


def test_a_feed_gets_the_first_rows_and_a_count():
    shown, more = rows.cut(edits("=+" * 100))
    assert (len(shown), more) == (30, 70)


def test_a_feed_keeps_the_edit_in_a_long_block():
    old, new = (Unit(kind="paragraph", text="before " * 5000 + word + " after" * 5000) for word in ("old", "new"))
    (row,), _ = rows.cut([Edit("changed", old, new)])
    assert [piece for piece in row.pieces if piece.mark != "same"] == [("del", "old"), ("ins", "new")]
    assert sum(len(piece.text) for piece in row.pieces) < 400
