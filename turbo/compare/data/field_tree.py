"""The fields of a page as a tree, which is opened only where it is looked at.

A branch is a string: for each field under it, a line break, the rest of the field's path, a tab and the value. So two
branches are compared at the speed of strings, and a million rows that did not change never become objects.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from turbo.model import packed_fields
from turbo.model.packed_fields import KeyedList
from turbo.model.pages import Units
from turbo.syntax import fieldpaths
from turbo.syntax.fieldpaths import NUMBERED, ROOT, Pending

Branch = str

OWN = ""  # the step to a branch's own value
EMPTY = ("\n\t[]", "\n\t{}")  # the branches of an empty list and an empty object
DEEPEST = 120  # steps; dots in names can make a path longer than the data is deep
_NEIGHBOURS = 2  # packs on each side of one that differs, which hold the rest of its first and last element
_CHILD = re.compile(
    r"""
    \n ( (?=\t)                                                 # no step: the branch's own value
       | \[ (?>[^\[\]\t\n]++ | \[[^\[\]\t\n]*+\])*+ \] (?=[.\[\t]|\ \(\d+\)\t)   # an element, as in [a[1]]
       | \[ [^\t\n]*? \] (?=[.\[\t])                            # one with a stray bracket
       | [^\t\n] [^.\[\t\n]*+                                   # a name
       ) [^\n]*+
    (?> \n \1 (?<!\n) (?=[.\[\t]) [^\n]*+ )*+                    # the next lines with the same step
    """,
    re.VERBOSE,
)


def root_of(units: Iterable[Sequence[str]]) -> Branch:
    """Return the branch that holds all fields of these units."""
    text = "".join(f"\n{packed_fields.lines_in(unit)}" for unit in units)
    if text.startswith(f"\n{ROOT}\t") and text.count("\n") == 1:
        return text.replace(ROOT, "", 1)
    return text.replace("\n", "\n.").replace("\n.[", "\n[")


def differing_roots(old: Units, new: Units) -> tuple[Branch, Branch, bool]:
    """Return both roots without the packs that lie far from any difference, and whether any were left out."""
    if not old or not new or old[0][0] or new[0][0]:
        return root_of(old), root_of(new), False
    shared = {unit[1] for unit in old} & {unit[1] for unit in new}
    near = {units[at][1] for units in (old, new) for at in _near_differences(units, shared)}
    return (
        root_of(unit for unit in old if unit[1] in near),
        root_of(unit for unit in new if unit[1] in near),
        not near >= shared,
    )


def _near_differences(units: Units, shared: set[str]) -> set[int]:
    near = {
        place
        for at, unit in enumerate(units)
        if unit[1] not in shared
        for place in range(max(0, at - _NEIGHBOURS), min(len(units), at + _NEIGHBOURS + 1))
    }
    for at in range(len(units) - 1, 0, -1):  # rows that share a label can be told apart only from the first of them on
        if at in near and at - 1 not in near and NUMBERED.fullmatch(next(packed_fields.unpack([units[at]]))[0]):
            near.add(at - 1)
    return near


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
    return path.removeprefix(".") or ROOT


def values_at(units: Units, path: str) -> list[tuple[str, str]]:
    """Return the path and value of each field that a path covers, as `select` would; ValueError if it is no path.

    A field that is named by its position has that position in its path, so that two versions can be compared.
    """
    pending, lists = frozenset([fieldpaths.parse(path)]), packed_fields.keyed_lists(units) or {}
    parts = [units] if units and units[0][0] else [[unit] for unit in units]  # packs are opened one at a time
    return list(dict(field for part in parts for field in _covered(root_of(part), "", "", pending, lists)).items())


def _covered(
    branch: Branch, path: str, asked: str, pending: Pending, lists: dict[str, KeyedList], depth: int = 0
) -> Iterator[tuple[str, str]]:
    """Yield the fields of a branch that `pending` covers. `asked` is its path with the positions that were named."""
    if () in pending:
        yield from ((shown(asked + rest), value) for rest, value in fields_in(branch))
        return
    keys, first = lists.get(path.removeprefix("."), KeyedList((), ()))
    positions = {
        f"[{first[at]}]": (at, rest) for at, rest in fieldpaths.by_position(pending).items() if at < len(first)
    }
    for step, child in children(branch).items() if depth < DEEPEST else ():
        ways = [(step, fieldpaths.advance(pending, step))] if step else []
        if step in positions:
            ways.append((f"[{positions[step][0]}]", positions[step][1]))
        for name, rest in ways:
            if len(keys) == 1 and name.startswith("[") and (f".{keys[0]}",) in rest:  # the key has no line of its own
                yield shown(f"{asked}{name}.{keys[0]}"), step[1:-1]
            if rest:
                yield from _covered(child, path + step, asked + name, rest, lists, depth + 1)
