"""The fields of a page as a tree, which is opened only where it is looked at.

A branch is a string: for each field under it, a line break, the rest of the field's coded path, a tab and the value. So
two branches are compared at the speed of strings, and a million rows that did not change never become objects.
The tree forks at every dot, also within a name: the page and `select` read `a.b` the same either way.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from turbo.model.packed_fields import COPY, DOT, lines_in, uncoded
from turbo.model.units import Unit, Units
from turbo.syntax.fieldpaths import ROOT

Branch = str

OWN = ""  # the step to a branch's own value
EMPTY = ("\n\t[]", "\n\t{}")  # the branches of an empty list and an empty object
DEEPEST = 120  # steps; dots in names can make a path longer than the data is deep
_NEIGHBOURS = 2  # packs on each side of one that differs, which hold the rest of its first and last element
_PORTION = 20  # packs that are opened at a time
_CHILD = re.compile(
    r"""
    \n ( (?=\t)                                 # no step: the branch's own value
       | \[ [^\]\t\n]*+ \]                      # an element
       | [^\t\n] [^.\[\t\n]*+                   # a name
       ) [^\n]*+
    (?> \n \1 (?<!\n) (?=[.\[\t]) [^\n]*+ )*+   # the next lines with the same step
    """,
    re.VERBOSE,
)


class Cut(NamedTuple):
    """Fields that are the same in both versions, and were left in their pack."""

    after: int  # how many fields of the new root precede them
    size: int


def root_of(units: Iterable[Unit]) -> Branch:
    """Return the branch that holds all fields of these units."""
    return "".join(lines_in(unit).replace(DOT, ".").replace(COPY, "") for unit in units)


def is_packed(units: Units) -> bool:
    return bool(units) and units[-1]["kind"] == "pack"


def portions(units: Units) -> Iterator[Branch]:
    """Yield the fields as roots of a handy size. An element stays whole, unless it is larger than that."""
    size, rest = _PORTION if is_packed(units) else len(units) + 1, ""
    for start in range(0, len(units), size):
        branch = rest + root_of(units[start : start + size])
        last_path = branch[branch.rfind("\n") :].partition("\t")[0]
        last_element = branch.find(last_path[: last_path.find("]") + 1])
        end = last_element if last_element > 0 and start + size < len(units) else len(branch)
        rest = branch[end:]
        yield branch[:end]


def differing_roots(old: Units, new: Units) -> tuple[Branch, Branch, list[Cut]]:
    """Return both roots without the packs that lie far from any difference. The units are fields or packs."""
    cuts = []
    if all(unit["kind"] == "pack" for unit in (*old, *new)):
        shared = {unit["packed"] for unit in old} & {unit["packed"] for unit in new}
        near = {*_near_differences(old, shared), *_near_differences(new, shared)}
        done = 0
        for unit in new:
            if unit["packed"] in near:
                done += unit["count"]
            else:
                cuts.append(Cut(done, unit["count"]))
        old, new = ([unit for unit in units if unit["packed"] in near] for units in (old, new))
    before, after = root_of(old), root_of(new)
    # What the page spells the same has not changed, though a position may have become a label.
    return after if uncoded(before) == uncoded(after) else before, after, cuts


def _near_differences(packs: Units, shared: set[str]) -> Iterator[str]:
    for at, unit in enumerate(packs):
        if unit["packed"] not in shared:
            yield from (near["packed"] for near in packs[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1])


def children(branch: Branch) -> dict[str, Branch]:
    """Return the branches one step down, by their steps: ".name", "[label]" or OWN."""
    found: dict[str, Branch] = {}
    scattered: defaultdict[str, list[Branch]] = defaultdict(list)
    for run in _CHILD.finditer(branch):
        step = run[1]
        child = run[0].replace(f"\n{step}", "\n")
        if step in found:
            scattered[step].append(child)
        else:
            found[step] = child
    for step, rest in scattered.items():
        found[step] += "".join(rest)
    return found


def fields_in(branch: Branch) -> Iterator[tuple[str, str]]:
    """Yield the rest of the path, and the value, of each field."""
    for line in islice(branch.split("\n"), 1, None):
        path, _, value = line.partition("\t")
        yield path, value


def value_in(branch: Branch, path: str) -> str:
    """Return the value at the rest of a path, or "" if there is none."""
    return branch.partition(f"\n{path}\t")[2].partition("\n")[0]


def is_plain(branch: Branch) -> bool:
    """Whether the branch is one value."""
    return branch.startswith("\n\t") and branch.count("\n") == 1


def shown(path: str) -> str:
    """Return a path from the root as the page spells it."""
    return uncoded(path).removeprefix(".") or ROOT
