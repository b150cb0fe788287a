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


@settings(derandomize=True, deadline=None)
@given(LETTERS, LETTERS)
def test_aligning_accounts_for_every_block_once(old, new):
    aligned = edits.align([("p", value, "") for value in old], [("p", value, "") for value in new])
    assert [edit.new.value for edit in aligned if edit.new] == new
    assert sorted(edit.old.value for edit in aligned if edit.old) == sorted(old)


FEES = "The customer pays the fees within {} days of the date on the invoice."
LAW = "This agreement is governed by the law of {}, whose courts decide any dispute."
DATA = "We keep backups of all uploaded files in two places for one month."
GIFTS = "Staff may accept no present from a supplier that is worth over ten euros."
ORDERS = {
    "a removal between two edits": (
        [FEES.format(30), DATA, LAW.format("Spain")],
        [FEES.format(7), LAW.format("Peru")],
        "changed removed changed",
    ),
    "a removal after an edit": ([FEES.format(30), DATA], [FEES.format(7)], "changed removed"),
    "what went precedes what came": ([FEES.format(30), DATA], [FEES.format(7), GIFTS], "changed removed added"),
    "a rewrite": ([FEES.format(30), DATA], [GIFTS, LAW.format("Peru")], "removed removed added added"),
    "short blocks keep their places": (["In stock", "Red"], ["Sold out", "Blue"], "changed changed"),
    "but not in a rewrite": (["Usage", DATA], ["Liability", GIFTS, "Fees", "Law"], "removed removed" + " added" * 4),
    "an edited block that passes others": (
        [FEES.format(30), DATA, "Pay by card.", LAW.format("Spain")],
        [LAW.format("Peru"), FEES.format(7), "Pay by debit card."],
        "changed changed removed changed",
    ),
    "one block for another": ([DATA], [GIFTS], "changed"),
}


def paragraphs(values):
    return [("paragraph", value, "") for value in values]


@pytest.mark.parametrize("old, new, kinds", **table(ORDERS))
def test_only_related_blocks_are_paired_and_all_keep_their_order(old, new, kinds):
    assert [edit.kind for edit in edits.align(paragraphs(old), paragraphs(new))] == kinds.split()


def test_a_long_rewrite_pairs_each_clause_with_its_own():
    old = [f"Clause c{n} lets the buyer return item i{n} within 30 days." for n in range(200)]
    new = [GIFTS, *(value.replace("30", "7") for value in old[:90] + old[95:])]
    aligned = edits.align(paragraphs(old), paragraphs(new))
    assert [edit.kind for edit in aligned] == ["added", *["changed"] * 90, *["removed"] * 5, *["changed"] * 105]
    assert all(edit.old.value.replace("30", "7") == edit.new.value for edit in aligned if edit.kind == "changed")
