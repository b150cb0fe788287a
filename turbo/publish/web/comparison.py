"""Two versions as the blocks of a diff, each with its place in the document and the weight of its change."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat

from turbo.compare import diff
from turbo.compare.data import field_lines
from turbo.compare.edits import Edit, Pairing, in_order, pairings
from turbo.compare.prose import triage
from turbo.model.journal_lines import Line
from turbo.model.pages import Unit, Units, margin_positions
from turbo.publish import versions
from turbo.publish.web import field_rows, outline
from turbo.publish.web.blocks import Block
from turbo.publish.web.outline import Place
from turbo.publish.web.reading import key_names
from turbo.store.objects import Objects


def blocks_between(
    objects: Objects, old_line: Line | None, new_line: Line | None, *, numbered: bool = True
) -> list[Block]:
    """Return every block of both versions once. Raises Failure if an object is lost.

    Prose is compared by block, data by row, and all else by line. Without `numbered`, no time is spent on
    finding the numbers of clauses.
    """
    old, new = versions.load(objects, old_line), versions.load(objects, new_line)
    if old.shape == new.shape == "blocks":
        old_side, new_side = _side(old.units, old_line), _side(new.units, new_line)
        paired = list(pairings(old_side.units, new_side.units))
        if old.text == new.text or any(one.kind != "same" for one in paired):
            blocks = _blocks(paired, old_side.units, new_side.units, *((old.text, new.text) if numbered else ("", "")))
            are_minor = _are_minor(paired, old_side, new_side) if old.text and new.text else repeat(False)
            return [block._replace(is_minor=is_minor) for block, is_minor in zip(blocks, are_minor, strict=False)]
    edits = diff.edits_between(old, new, field_rows.MARGIN)
    if all(version.shape in field_lines.SHAPES for version in (old, new) if version.text):
        latest = next((line for line in (new_line, old_line) if line and "objects" in line), None)
        return field_rows.blocks_of(edits, key_names(objects.units(latest["objects"]["units"])) if latest else {})
    lines = [edit for edit in edits if not _is_fence(edit)]
    before, after = [edit.old for edit in lines if edit.old], [edit.new for edit in lines if edit.new]
    return list(_blocks(list(_counted(lines)), before, after, "", ""))


def _side(units: Units, line: Line | None) -> triage.Side:
    margin = line.get("margin", []) if line else []
    return triage.Side([Unit(*unit) for unit in units], margin_positions(units, margin))


def _are_minor(paired: Iterable[Pairing], old: triage.Side, new: triage.Side) -> Iterator[bool]:
    """Yield for each pairing whether the note leaves its change out, as one of the margin or of form alone."""
    # Equal blocks may stand in both zones, so they are told apart by identity.
    news = {id(unit) for edit in triage.of(old, new).news for unit in (edit.old, edit.new) if unit}
    for kind, i, j in paired:
        units = (side.units[at] for side, at in ((old, i), (new, j)) if at is not None)
        yield kind != "same" and news.isdisjoint(map(id, units))


def _blocks(
    paired: Sequence[Pairing], old: Sequence[Unit], new: Sequence[Unit], old_text: str, new_text: str
) -> Iterator[Block]:
    old_places, new_places = outline.places(old, old_text), outline.places(new, new_text)
    steady = set(in_order([i for kind, i, _ in paired if i is not None and kind in ("same", "changed")]))
    for kind, i, j in paired:
        unit, place = (new[j], new_places[j]) if j is not None else (old[i or 0], old_places[i or 0])
        before = () if i is None else _cells(old[i], old_places[i])
        after = () if j is None else _cells(unit, place)
        block = Block(kind, unit.key, before, after, place)
        if i is not None and j is not None:
            if old[i].key != unit.key:
                block = block._replace(was=old[i].key, old=before if len(before) == len(after) else (old[i].value,))
            if i not in steady:  # it may have been edited too
                block = block._replace(origin=old_places[i], followed=old[i - 1].value if i else "")
        yield block


def _cells(unit: Unit, place: Place) -> tuple[str, ...]:
    """Cut a row into its cells. One with a bar in its text stays whole, or its cells would get the wrong headers."""
    cells = tuple(unit.value.split(" | "))
    return cells if unit.key == "row" and len(cells) <= max(place.width, len(place.header)) else (unit.value,)


def _counted(edits: Iterable[Edit]) -> Iterator[Pairing]:
    old, new = count(), count()
    return (Pairing(edit.kind, next(old) if edit.old else None, next(new) if edit.new else None) for edit in edits)


def _is_fence(edit: Edit) -> bool:
    return bool(edit.kind == "same" and edit.new and edit.new.value.startswith("```"))
