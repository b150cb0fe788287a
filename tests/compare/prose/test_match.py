import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pages import table
from turbo.compare.changes import Edit
from turbo.compare.prose import match

LETTERS = st.lists(st.sampled_from("abcdef"), max_size=15)


def align(old, new):
    return [
        Edit(kind, None if i is None else old[i], None if j is None else new[j])
        for kind, i, j in match.pairings(old, new)
    ]


@settings(derandomize=True, deadline=None)
@given(LETTERS, LETTERS)
def test_aligning_accounts_for_every_block_once(old, new):
    aligned = align(old, new)
    assert [edit.new for edit in aligned if edit.new] == new
    assert sorted(edit.old for edit in aligned if edit.old) == sorted(old)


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


@pytest.mark.parametrize("old, new, kinds", **table(ORDERS))
def test_only_related_blocks_are_paired_and_all_keep_their_order(old, new, kinds):
    assert [edit.kind for edit in align(old, new)] == kinds.split()


def test_a_long_rewrite_pairs_each_clause_with_its_own():
    old = [f"Clause c{n} lets the buyer return item i{n} within 30 days." for n in range(200)]
    new = [GIFTS, *(value.replace("30", "7") for value in old[:90] + old[95:])]
    aligned = align(old, new)
    assert [edit.kind for edit in aligned] == ["added", *["changed"] * 90, *["removed"] * 5, *["changed"] * 105]
    assert all(edit.old.replace("30", "7") == edit.new for edit in aligned if edit.kind == "changed")
