from turbo.compare.diff import Version, edits_between
from turbo.compare.excerpts import excerpts


def test_a_long_block_is_cut_down_to_the_words_around_its_edit():
    old = " ".join(f"w{n}" for n in range(60))
    versions = (Version(text, [["paragraph", text, "Fees"]]) for text in (old, old.replace("w30", "new")))
    [(section, kind, pieces)] = excerpts(edits_between(*versions))
    assert (section, kind) == ("Fees", "changed")
    assert pieces == [
        ("same", "… w22 w23 w24 w25 w26 w27 w28 w29 "),
        ("del", "w30"),
        ("ins", "new"),
        ("same", " w31 w32 w33 w34 w35 w36 w37 w38 …"),
    ]


def test_lines_stand_under_the_heading_above_them():
    old, new = (Version(f"## Types\na\n## Functions\n{line}\n", shape="api") for line in ("f()", "g()"))
    assert [excerpt.section for excerpt in excerpts(edits_between(old, new))] == ["Functions"]
