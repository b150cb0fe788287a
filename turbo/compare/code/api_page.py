"""The edits between two pages of a Go package. Blocks are paired by the names that they are about."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from turbo.compare.changes import Edit
from turbo.compare.edits import matches
from turbo.compare.matching import in_page_order
from turbo.model.declarations import Declaration
from turbo.model.units import Unit, Units


def edits(old_units: Units, new_units: Units, broken: Sequence[Declaration]) -> Iterator[Edit]:
    """Yield the edits. Those of the code that shows a broken declaration are breaking."""
    old, new = _entries(old_units), _entries(new_units)
    on_pages = {name for entry in (*old, *new) for name in _names(entry[0])}
    broken_names = {_shown_under(declaration, on_pages) for declaration in broken}
    for i, j in in_page_order(len(old), len(new), _partners(old, new)):
        for edit in _within([] if i is None else old[i], [] if j is None else new[j]):
            code = [unit for unit in (edit.old, edit.new) if unit and "language" in unit and edit.kind != "same"]
            yield edit._replace(breaking=any(not broken_names.isdisjoint(_names(unit)) for unit in code))


def _shown_under(declaration: Declaration, on_pages: set[str]) -> str:
    """Return the name of the entry that shows a declaration. A member without its own is in that of its type."""
    if declaration.kind == "package":
        return "package"
    return declaration.full_name if declaration.full_name in on_pages else declaration.owner


def _partners(old: list[list[Unit]], new: list[list[Unit]]) -> dict[int, int]:
    """Return, for each new entry, an old one that is about one of the same names."""
    places = {name: i for i, entry in enumerate(old) for name in _names(entry[0])}
    partners = {}
    for j, entry in enumerate(new):
        if found := [places[name] for name in _names(entry[0]) if name in places]:
            partners[j] = found[0]
            for name in _names(old[found[0]][0]):
                places.pop(name, None)
    return partners


def _entries(units: Units) -> list[list[Unit]]:
    """Return the blocks of each declaration, or of each group of them."""
    blocks = (unit for unit in units if unit["kind"] != "declaration")
    return [list(run) for _, run in groupby(blocks, _names)]


def _names(block: Unit) -> list[str]:
    return block.get("about") or [f"{block['kind']} {block.get('text')}"]


def _within(old: list[Unit], new: list[Unit]) -> Iterator[Edit]:
    """Yield the edits of one entry. Between the blocks that stayed, those of one sort are taken for edits."""
    partners = {j: i for i, j in matches(list(map(_content, old)), list(map(_content, new)))}
    i = j = 0
    for new_end, old_end in [*partners.items(), (len(new), len(old))]:
        sorts = list(map(_sort, old[i:old_end])), list(map(_sort, new[j:new_end]))
        partners.update((j + b, i + a) for a, b in matches(*sorts))
        i, j = old_end + 1, new_end + 1
    for a, b in in_page_order(len(old), len(new), partners):
        was, now = None if a is None else old[a], None if b is None else new[b]
        if was and now:
            yield Edit("same" if _content(was) == _content(now) else "changed", was, now)
        else:
            yield Edit("removed" if was else "added", was, now)


def _sort(block: Unit) -> tuple[str, str]:
    return block["kind"], block.get("language", "")


def _content(block: Unit) -> tuple[object, ...]:
    return _sort(block), block.get("text"), block.get("heads"), *block.get("marks", ())
