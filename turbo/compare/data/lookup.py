"""Questions about one version of a data file: what its fields hold, and since when."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from turbo.compare.data.elements import element_of
from turbo.compare.data.tree import DEEPEST, Branch, children, fields_in, portions, shown
from turbo.model.packed_fields import LABEL, KeyedList, as_on_page, keyed_lists, lines_in, uncoded, unnumbered
from turbo.model.units import Unit, Units
from turbo.syntax import fieldpaths
from turbo.syntax.fieldpaths import Pending

_Label = TypeVar("_Label")
_ROW_NUMBER = re.compile(rf"{LABEL}(\d+)")


def text_of(units: Iterable[Unit]) -> str:
    """Return the fields as lines of "path: value", without the escapes that their Markdown has."""
    return "".join(as_on_page(lines_in(unit)).replace("\t", ": ") for unit in units)[1:]


def values_at(units: Units, path: str) -> list[tuple[str, str]]:
    """Return the path and value of each field that a path covers, as `select` would; ValueError if it is no path.

    A field that is named by its position has that position in its path, so that two versions can be compared.
    """
    pending, lists = frozenset([fieldpaths.parse(path)]), keyed_lists(units)
    return list(dict(field for part in portions(units) for field in _covered(part, "", "", pending, lists)).items())


def _covered(
    branch: Branch, path: str, asked: str, pending: Pending, lists: dict[str, KeyedList], depth: int = 0
) -> Iterator[tuple[str, str]]:
    """Yield the fields of a branch that `pending` covers. `asked` is its path with the positions that were named."""
    if () in pending:
        yield from ((shown(asked + rest), value) for rest, value in fields_in(branch))
        return
    keys, first = lists.get(uncoded(path), KeyedList((), ()))
    positions = {
        f"[{first[at]}]": (at, rest) for at, rest in fieldpaths.by_position(pending).items() if at < len(first)
    }
    row = _ROW_NUMBER.search(path)
    for step, child in children(branch).items() if depth < DEEPEST else ():
        name = unnumbered(step)
        ways = [(step, fieldpaths.advance(pending, name))] if step else []
        if row and step:  # the page's own spelling, `[Ely].day (2)`, names that row alone
            ways.append((step, fieldpaths.advance(pending, f"{name} ({row[1]})") - ways[0][1]))
        if name in positions and not _ROW_NUMBER.search(step):
            ways.append((f"[{positions[name][0]}]", positions[name][1]))
        for way, rest in ways:
            if len(keys) == 1 and way.startswith("[") and (f".{keys[0]}",) in rest:  # the key has no line of its own
                yield shown(f"{asked}{way}.{keys[0]}"), element_of(step, child).label
            if rest:
                yield from _covered(child, path + step, asked + way, rest, lists, depth + 1)


def blame(label: _Label, units: Units, older: Iterable[tuple[_Label, Units]]) -> Iterator[tuple[_Label, str]]:
    """Return runs of lines of "path: value", each with the label of the version since which they have stood.

    `older` runs from the newest to the oldest, and is read only as far as needed. A pack is opened only once an older
    version lacks it.
    """
    packs = {unit["packed"]: unit for unit in units if unit["kind"] == "pack"}  # that are still followed as a whole
    followed = set(_lines(unit for unit in units if unit["kind"] == "field"))
    of_packs, of_lines = dict.fromkeys(packs, label), dict.fromkeys(followed, label)
    for older_label, old in older:
        for packed in packs.keys() - {unit.get("packed") for unit in old}:
            opened = dict.fromkeys(_lines([packs.pop(packed)]), of_packs.pop(packed))
            of_lines |= opened
            followed.update(opened)
        followed = followed.intersection(_lines(unit for unit in old if unit.get("packed") not in packs))
        if not packs and not followed:
            break
        of_packs |= dict.fromkeys(packs, older_label)
        of_lines |= dict.fromkeys(followed, older_label)

    def runs() -> Iterator[tuple[_Label, str]]:
        for unit in units:
            if unit.get("packed") in of_packs:
                yield of_packs[unit["packed"]], text_of([unit])
            else:
                yield from ((one, "\n".join(run)) for one, run in groupby(_lines([unit]), of_lines.__getitem__))

    return runs()


def _lines(units: Iterable[Unit]) -> Iterator[str]:
    return (line for unit in units for line in text_of([unit]).split("\n") if line)
