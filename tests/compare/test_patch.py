import difflib
import random
import subprocess

import pytest

from turbo.compare.patch import unified


def test_far_edits_get_a_hunk_each():
    old = [f"{n}\n" for n in range(20)]
    rows = list(unified("".join(old), "".join(["x\n", *old[1:19], "y\n"]), "a", "b"))
    assert [row for row in rows if row[0] == "@"] == ["@@ -1,4 +1,4 @@", "@@ -17,4 +17,4 @@"]


def test_equal_texts_give_nothing():
    assert list(unified("a\n", "a\n", "a", "b")) == []


@pytest.mark.needs("patch")
def test_patch_turns_the_old_text_into_the_new(tmp_path):
    chance, file = random.Random(1), tmp_path / "page"
    stock = ["a\n", "b\n", "\n", "--- c\n", "d\u2028e\x0c\n", "f\r\n", "\\ g\n"]
    for _ in range(40):
        lines = chance.choices(stock, k=chance.choice([0, 3, 40]))
        edited = [new for line in lines for new in chance.choice([[line]] * 12 + [[], ["x\n", line], ["y\n"]])]
        old, new = "".join(lines) + chance.choice(["", "end"]), "".join(edited) + chance.choice(["z\n", "z"])
        file.write_bytes(old.encode())
        text = "".join(f"{row}\n" for row in unified(old, new, "page", "page"))
        subprocess.run(["patch", "-s", "-F0", file], input=text.encode(), check=True)
        assert file.read_bytes() == new.encode()


def test_hunks_of_a_large_page_keep_their_line_numbers():
    old = [f"- [{n}].price: 1\n" for n in range(30_000)]
    new = ["- [a].price: 1\n", *old[:15_000], "- [15000].price: 2\n", *old[15_001:-1]]
    expected = [row.removesuffix("\n") for row in difflib.unified_diff(old, new, "a", "b")]
    assert list(unified("".join(old), "".join(new), "a", "b")) == expected
