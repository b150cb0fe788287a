"""Questions about a data file: what its fields hold, what they held before, and since when."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import TypeVar

from turbo.compare.data import elements
from turbo.compare.data.elements import Element, element_of, take_from, text_in
from turbo.compare.data.matching import Matching
from turbo.compare.data.tree import DEEPEST, Branch, children, fields_in, portions, root_of, shown
from turbo.model.packed_fields import (
    COPY,
    LABEL,
    KeyedList,
    as_on_page,
    keyed_lists,
    label_step,
    lines_in,
    uncoded,
    unnumbered,
)
from turbo.model.units import Unit, Units
from turbo.syntax import fieldpaths
from turbo.syntax.fieldpaths import Pending

_Label = TypeVar("_Label")
_GLANCE = 30  # rows that show which fields name a row; a history is asked once for each version
_ROW_NUMBER = re.compile(rf"{LABEL}(\d+)")
_ONE_ROW = re.compile(r"\[[^*]+\]")


def text_of(units: Iterable[Unit]) -> str:
    """Return the fields as lines of "path: value", without the escapes that their Markdown has."""
    return "".join(as_on_page(lines_in(unit)).replace("\t", ": ") for unit in units)[1:]


def values_at(units: Units, path: str) -> list[tuple[str, str]]:
    """Return the path and value of each field that a path covers, as `select` would; ValueError if it is no path.

    A row answers to its label, its id and its name. One that is asked for in any of these ways, or by its position,
    has those words in its path. So that path is the same in every version, and no versions need be matched.
    """
    return [(shown(coded), value) for coded, value in _coded_values(units, path).items()]


def values_before(old: Units, new: Units, path: str) -> list[tuple[str, str]]:
    """Return `values_at` of the old version, with the paths that its rows have in the new one."""
    part = "".join(f"\n{coded}\t{value}" for coded, value in _coded_values(old, path).items())
    return [(shown(coded), value) for coded, value in Matching.of(old, new).carried(part)] if part else []


def _coded_values(units: Units, path: str) -> dict[str, str]:
    pending, lists = frozenset([fieldpaths.parse(path)]), keyed_lists(units)
    return dict(field for part in portions(units) for field in _covered(part, "", "", pending, lists))


def _covered(
    branch: Branch, path: str, asked: str, pending: Pending, lists: dict[str, KeyedList], depth: int = 0
) -> Iterator[tuple[str, str]]:
    """Yield the fields of a branch that `pending` covers. `asked` is its path with the rows as they were named."""
    if () in pending:
        yield from ((asked + rest, value) for rest, value in fields_in(branch))
        return
    keys, first = lists.get(uncoded(path), KeyedList((), ()))
    steps = children(branch) if depth < DEEPEST else {}
    called, pending = _called(steps, pending)
    positions = {
        f"[{first[at]}]": (at, rest) for at, rest in fieldpaths.by_position(pending).items() if at < len(first)
    }
    row = _ROW_NUMBER.search(path)
    for step in steps if pending else called:
        child, name = steps[step], unnumbered(step)
        ways = [(step, fieldpaths.advance(pending, name))] if step else []
        if row and step:  # the page's own spelling, `[Ely].day (2)`, names that row alone
            ways.append((step, fieldpaths.advance(pending, f"{name} ({row[1]})") - ways[0][1]))
        if name in positions and not _ROW_NUMBER.search(step):
            ways.append((f"[{positions[name][0]}]", positions[name][1]))
        for way, rest in (*ways, *called.get(step, ())):
            if len(keys) == 1 and way.startswith("[") and (f".{keys[0]}",) in rest:  # the key has no line of its own
                yield f"{asked}{way}.{keys[0]}", element_of(step, child).label
            if rest:
                yield from _covered(child, path + step, asked + way, rest, lists, depth + 1)


def _called(steps: dict[str, Branch], pending: Pending) -> tuple[dict[str, list[tuple[str, Pending]]], Pending]:
    """Find the rows that the next steps call by a word or a number. Return the ways into each, and the other paths."""
    ways: dict[str, list[tuple[str, Pending]]] = {}
    for path in [path for path in pending if _ONE_ROW.fullmatch(path[0])]:
        name, rows = path[0][1:-1], take_from(dict(steps))
        found = _rows_called(name, rows)
        if found is None:
            found = [row for row in rows if row.label == name]
            if len(found) != 1:
                continue
        pending -= {path}
        as_asked = f"[{COPY}{label_step(name)[1:]}"  # reads as the name, and is no step that a matching would carry
        for row in found:
            ways.setdefault(row.step, []).append((as_asked if len(found) == 1 else row.step, frozenset([path[1:]])))
    return ways, pending


def _rows_called(name: str, rows: list[Element]) -> list[Element] | None:
    """Return the rows that have this id or name in a field, or None if it is to be read as a label or a position."""
    if not rows or any(row.label == name and not row.is_position for row in rows):
        return None
    if elements.is_number(name):
        return _rows_numbered(name, rows)
    holders = [row for row in rows if name in row.branch]
    paths = {path for fields in elements.sample_of(holders) for path, value in fields.items() if value == name}
    if not paths:
        return None
    sample = elements.sample_of(rows, _GLANCE)
    if named := elements.name_field(sample, ""):
        paths = {path for path in paths if path == named or elements.is_called_an_id(path)}
    paths = {path for path in paths if path == named or 2 * len({one.get(path) for one in sample}) > len(sample)}
    return [row for row in holders if any(text_in(row.branch, path) == name for path in paths)] or None


def _rows_numbered(number: str, rows: list[Element]) -> list[Element] | None:
    if not rows[0].is_position and elements.is_number(rows[0].label):
        return None
    sample = elements.sample_of(rows, _GLANCE)
    key = elements.id_field(sample)
    if not key:
        return None
    ids = [text_in(row.branch, key) for row in rows]
    found = [row for row, one in zip(rows, ids, strict=True) if one == number]
    # Among small ids, a number must not come to mean a position once its row has left.
    are_small = rows[0].is_position and any(len(one) < 4 and one.isdecimal() for one in ids)
    return found if found or (are_small and number != "0") else None


def blame(label: _Label, units: Units, older: Iterable[tuple[_Label, Units]]) -> Iterator[tuple[_Label, str]]:
    """Return runs of lines of "path: value", each with the label of the version since which they have stood.

    `older` runs from the newest to the oldest, and is read only as far as needed. A pack is opened only once an older
    version lacks it. A field follows its row, wherever that stood.
    """
    packs = {unit["packed"]: unit for unit in units if unit["kind"] == "pack"}  # that are still followed as a whole
    followed = _followed(unit for unit in units if unit["kind"] == "field")
    of_packs, of_lines = dict.fromkeys(packs, label), dict.fromkeys(followed, label)
    newer = units
    for older_label, old in older:
        for packed in packs.keys() - {unit.get("packed") for unit in old}:
            opened = _followed([packs.pop(packed)])
            of_lines |= dict.fromkeys(opened, of_packs.pop(packed))
            followed |= opened
        if followed:
            lines = uncoded(root_of(unit for unit in old if unit.get("packed") not in packs))
            followed = _standing(followed, Matching.of(newer, old), set(lines.split("\n")))
        if not packs and not followed:
            break
        of_packs |= dict.fromkeys(packs, older_label)
        of_lines |= dict.fromkeys(followed, older_label)
        newer = old

    def runs() -> Iterator[tuple[_Label, str]]:
        for unit in units:
            if unit.get("packed") in of_packs:
                yield of_packs[unit["packed"]], text_of([unit])
            else:
                yield from ((one, "\n".join(run)) for one, run in groupby(_lines(unit), of_lines.__getitem__))

    return runs()


def _followed(units: Iterable[Unit]) -> dict[str, str]:
    """Return each field's line in the tree, by its line on the page."""
    lines = (zip(_lines(unit), root_of([unit]).split("\n")[1:], strict=True) for unit in units)
    return dict(chain.from_iterable(lines))


def _standing(followed: dict[str, str], matching: Matching, lines: set[str]) -> dict[str, str]:
    """Return the followed fields that are among the lines of the matching's second version, as that spells them."""
    fields = [(on_page, *line.partition("\t")[::2]) for on_page, line in followed.items()]
    numbered = "".join(f"\n{path}\t{at}" for at, (_, path, _) in enumerate(fields))
    carried = ((path, fields[int(at)]) for path, at in matching.carried(numbered))
    return {on_page: line for path, (on_page, _, value) in carried if uncoded(line := f"{path}\t{value}") in lines}


def _lines(unit: Unit) -> list[str]:
    return text_of([unit]).split("\n") if unit["kind"] in ("field", "pack") else []
