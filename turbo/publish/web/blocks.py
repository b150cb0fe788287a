"""The blocks that a diff or a version is drawn from: a comparison's edits, each with its place in the document."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from turbo.compare.changes import Edit
from turbo.compare.reasons import ORDER
from turbo.model.units import BULLET, QUOTE, Unit, cells_of, is_content
from turbo.publish.web.folds import Weight

_LOWEST = 7  # the level of a line that heads what follows, which stands below every heading

Numbered = set[tuple[str, str]]  # the headings that start an item and show its number, each with that number


class Block(NamedTuple):
    edit: Edit
    trail: tuple[str, ...] = ()  # the headings above it, the outermost first
    origin: tuple[str, ...] = ()  # where it stood in the old version, if that was elsewhere
    header: tuple[str, ...] = ()  # of a row: what to draw above its table
    clause: tuple[str, ...] = ()  # the numbered item that it stands in, unless a heading gives that number

    @property
    def unit(self) -> Unit:
        """The block as it is now, or as it was if it is removed."""
        unit = self.edit.new or self.edit.old
        assert unit
        return unit

    @property
    def weight(self) -> Weight:
        return "same" if self.edit.kind == "same" else "minor" if self.edit.minor else "change"

    @property
    def is_heading(self) -> bool:
        return _level(self.unit) > 0

    @property
    def place(self) -> tuple[str, ...]:
        """Its headings, its clause, and in a changed row the columns that differ."""
        columns = ", ".join(self.changed_columns.values())
        headings = (name for name, _ in groupby(self.trail))
        return *headings, *self.clause, *([f"column {columns}"] if columns else [])

    @property
    def changed_columns(self) -> dict[int, str]:
        """The names of the cells that differ in a row, by their places. Where only one can differ, it goes unsaid."""
        old, new, names = self.edit.old, self.edit.new, self.edit.columns
        if self.edit.kind == "same" or not (old and new) or "header" in new or len(names) <= 2:
            return {}
        cells = enumerate(zip_longest(cells_of(old), cells_of(new), names))
        return {at: name or f"{at + 1}" for at, (before, after, name) in cells if (before or []) != (after or [])}


def blocks_of(edits: Iterable[Edit]) -> Iterator[Block]:
    old_headings: dict[int, str] = {}
    new_headings: dict[int, str] = {}
    tables: set[tuple[int, int]] = set()  # those that have started, each with its side
    plain_starts: set[tuple[str, ...]] = set()  # a first row may name the columns for the note, yet be no header
    numbered: Numbered = set()
    for edit in edits:
        for side, unit in enumerate((edit.old, edit.new)):
            if unit and _level(unit) and _shows_its_number(unit):
                numbered.add((unit["section"], _number(unit)))
            if unit and "table" in unit and (side, unit["table"]) not in tables:
                tables.add((side, unit["table"]))
                plain_starts.add(() if "header" in unit else tuple(unit.get("cells", ())))
        before = _trail(edit.old, old_headings) if edit.old and edit.kind != "moved" else ()
        trail = _trail(edit.new, new_headings) if edit.new else before
        if edit.item and edit.item.is_card:  # its first blocks may stand under the title of the card before it
            above = trail[: trail.index(edit.item.section) + 1] if edit.item.section in trail else ()
            trail = (*above, edit.item.title)
        header = () if edit.columns in plain_starts else edit.columns
        yield Block(edit, trail, _origin(edit, numbered), header, _clause(edit.new or edit.old, trail, numbered))


def _origin(edit: Edit, numbered: Numbered) -> tuple[str, ...]:
    """Return the section and the clause that a block has left. A heading's section is its own, as is a card's."""
    old, new = edit.old, edit.new
    is_in_its_list = edit.item and (edit.item.is_card or edit.minor == ORDER)
    if not old or not new or _level(new) or is_in_its_list:
        return ()
    has_left = edit.kind == "moved" or (edit.kind == "changed" and old.get("section") != new.get("section"))
    section = (old["section"],) if old.get("section") else ()
    return (*section, *_clause(old, section, numbered)) if has_left else ()


def _level(unit: Unit) -> int:
    """Return the level at which a unit heads what follows, or 0."""
    return unit.get("level", _LOWEST if "heads" in unit else 0)


def by_table(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Yield the rows of each table together, and the other blocks between them."""
    run: list[Block] = []
    for block in blocks:
        if run and not _continues(run, block):
            yield run
            run = []
        run.append(block)
    if run:
        yield run


def _continues(run: list[Block], block: Block) -> bool:
    """Whether a block belongs with those before it. Each version numbers its tables in its own way."""
    if "cells" not in block.unit or "cells" not in run[-1].unit:
        return ("cells" in block.unit) == ("cells" in run[-1].unit)
    last = run[-1].edit
    sides = [(last.new, block.edit.new), (last.old, block.edit.old)]
    numbers = [one.get("table") == other.get("table") for one, other in sides if one and other]
    return all(numbers[:1]) and (last.columns, run[-1].trail) == (block.edit.columns, block.trail)


def _trail(unit: Unit, headings: dict[int, str]) -> tuple[str, ...]:
    """Return the headings above a unit. `headings` holds those that are open, by level, and is kept up to date."""
    section, level = unit.get("section", ""), _level(unit)
    if not is_content(unit):
        return (section,) if section and not level else ()
    if not level:
        trail = tuple(headings.values())
        return trail if not section or section in trail[-1:] else (*trail, section)
    for closed in [other for other in headings if other >= level]:
        del headings[closed]
    headings[level] = section
    return tuple(name for other, name in headings.items() if other < level or other == _LOWEST)


def _clause(unit: Unit | None, trail: Sequence[str], numbered: Numbered) -> tuple[str, ...]:
    """Name the numbered item that a unit stands in, unless one of its headings is that item's and says so."""
    number = _number(unit) if unit else ""
    return (f"item {number}",) if number and not any((name, number) in numbered for name in trail) else ()


def _shows_its_number(heading: Unit) -> bool:
    marks = heading.get("marks")
    return bool(marks and marks[-1] and heading.get("section", "").startswith(f"{marks[-1]} "))


def _number(unit: Unit) -> str:
    """Return the number of the item that a unit stands in, if any: "5.2", or "4(b)"."""
    number = ""
    for mark in unit.get("marks", ()):
        if mark in ("", BULLET, QUOTE):
            continue
        own = mark.removesuffix(".")
        is_whole = not number or own.startswith(f"{number}.")
        number = own if is_whole else number + own if own.startswith("(") else f"{number}.{own}"
    return number
