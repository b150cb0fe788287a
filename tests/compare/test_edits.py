import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from tests.support.pages import table
from turbo.compare import edits

LETTERS = st.lists(st.sampled_from("abcdef"), max_size=15)
REPETITIVE = [f"line {n % 3}" for n in range(1000)]
MANY = [f"line {n}" for n in range(50_000)]
COUNTS = {
    "one inserted among repeats": (REPETITIVE, [*REPETITIVE[:500], "new", *REPETITIVE[500:]], (1, 0)),
    "one added at each end": (REPETITIVE, ["a", *REPETITIVE, "z"], (2, 0)),
    "one of many equal lines edited": (["x"] * 10_000, ["x"] * 5000 + ["y"] + ["x"] * 4999, (1, 1)),
    "every other edited": (MANY, [line + "!" * (n % 2) for n, line in enumerate(MANY)], (25_000, 25_000)),
    "one edited deep inside": (MANY, [*MANY[:30_000], "line 30000!", *MANY[30_001:]], (1, 1)),
    "the last dropped": (MANY, MANY[:-1], (0, 1)),
    "a first version": ([], ["a", "", "b"], (3, 0)),
}


@pytest.mark.parametrize("old, new, counts", **table(COUNTS))
def test_lines_added_and_removed(old, new, counts):
    assert edits.line_counts("".join(f"{line}\n" for line in old), "".join(f"{line}\n" for line in new)) == counts


@settings(derandomize=True, deadline=None)
@given(LETTERS, LETTERS)
def test_matches_are_a_longest_common_subsequence(old, new):
    pairs = edits.matches(old, new)
    assert all(old[i] == new[j] for i, j in pairs)
    assert [sorted(set(side)) for side in zip(*pairs, strict=True)] == [list(side) for side in zip(*pairs, strict=True)]
    assert len(pairs) == LCSseq.similarity(old, new)
