import random

import pytest

from turbo.compare import diff
from turbo.compare.diff import Version, edits_between

# The shape, the old and the new lines, and the kinds of the edits.
PAIRS = {
    "another field": ("fields", ["- b: 2"], ["- c: 2"], ["removed", "added"]),
    "a field among new ones": ("fields", ["- b: x"], ["- a: x", "- b: y", "- c: x"], ["added", "changed", "added"]),
    "a colon in the label": ("fields", ["- [It: 1].n: 2"], ["- [It: 2].n: 2"], ["removed", "added"]),
    "an empty cell": ("fields", ["- [A].n:"], ["- [A].n: 2"], ["changed"]),
    "another dependency": ("deps", ["- `b ==2.0`"], ["- `c ==3.0`"], ["removed", "added"]),
    "an update": ("deps", ["- `b 2.0`"], ["- `a 2.0`", "- `b 3.1`"], ["added", "changed"]),
    "another replacement": ("deps", ["- `replace a => x`"], ["- `replace b => x`"], ["removed", "added"]),
    "another function": ("api", ["func Old(a int) error"], ["func New(a int) error"], ["removed", "added"]),
    "another receiver name": ("api", ["func (a T) Do()"], ["func (b *T) Do(n int)"], ["changed"]),
    "another field of a struct": ("api", ["\tA int"], ["\tB int"], ["removed", "added"]),
    "a comment": ("api", ["Do works twice."], ["Do works once."], ["changed"]),
}


def version(lines, shape="fields"):
    return Version("".join(f"{line}\n" for line in lines), shape=shape)


@pytest.mark.parametrize("shape, old, new, kinds", PAIRS.values(), ids=PAIRS)
def test_keyed_lines_are_paired_by_key_alone(shape, old, new, kinds):
    assert [edit.kind for edit in edits_between(version(old, shape), version(new, shape))] == kinds


@pytest.mark.parametrize("seed", range(30))
def test_edits_of_fields_are_exactly_those_that_were_made(seed):
    chance = random.Random(seed)
    old, new = ({key: chance.choice("aab") for key in range(40) if chance.random() < 0.7} for _ in range(2))
    before, after = ([f"- k{key}: {value}" for key, value in side.items()] for side in (old, new))
    edits = edits_between(version(before), version(after))
    assert [edit.old.value for edit in edits if edit.old] == before
    assert [edit.new.value for edit in edits if edit.new] == after
    kinds = [edit.kind for edit in edits if edit.old and edit.new]
    assert kinds == ["same" if old[key] == new[key] else "changed" for key in old if key in new]


def test_long_runs_of_unchanged_fields_are_only_counted():
    old = [f"- [{number}].price: 1" for number in range(30_000)]
    new = [*old[:10_000], "- [10000].price: 2", *old[10_001:]]
    assert [edit.new.value for edit in edits_between(version(old), version(new))] == [
        "… 9,998 unchanged lines …",
        *new[9998:10_003],
        "… 19,997 unchanged lines …",
    ]


def test_a_list_of_very_many_edits_ends_by_saying_so(monkeypatch):
    monkeypatch.setattr(diff, "MOST_EDITS", 3)
    new = version(f"- k{number}: 1" for number in range(5))
    assert [edit.new.key for edit in edits_between(Version(), new)] == ["line", "line", "line", diff.LEFT_OUT]
    assert len(list(diff.each_edit(Version(), new))) == 5
