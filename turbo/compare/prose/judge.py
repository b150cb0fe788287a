"""Sorting the edits between two versions of prose into news, and those that are minor for a reason."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from turbo.compare.changes import Edit
from turbo.compare.prose import counters, fields, form, parts
from turbo.compare.prose.lineup import Lineup
from turbo.compare.reasons import ADDRESS, COUNTER, FORM, MARGIN, ORDER
from turbo.model.units import Units, is_content

_ALIKE = 0.5  # the share of its words that a block keeps, if it crosses a border and changes


def edits(old: Units, new: Units, rotating: Collection[str] = ()) -> Iterator[Edit]:
    """Yield what became of each block. It is content if it is so in either version, wherever a border moves.

    `rotating` names the links whose tokens are known to mean nothing.
    """
    found = list(Lineup(old, new, rotating).edits())
    places = {id(unit): at for at, unit in enumerate(old)}
    found = _without_false_moves(found, places)
    old_columns, new_columns = fields.columns(old), fields.columns(new)
    for has_stayed, run in groupby(found, lambda edit: edit.kind == "same" or edit.minor == ORDER):
        for edit in map(_restyled, run) if has_stayed else _judged(run, places, rotating):
            unit, columns = edit.unit, new_columns if edit.new else old_columns
            named = edit._replace(columns=columns[unit["table"]]) if "table" in unit else edit
            yield named if named.kind == "same" else _as_part(named)


def _without_false_moves(edits: list[Edit], places: dict[int, int]) -> list[Edit]:
    """Make the moves minor that leave the content's order alone. A menu that jumps over a short text moves no text."""
    if not any(edit.kind == "moved" for edit in edits):
        return edits
    kept = (edit for edit in edits if edit.kind in ("same", "moved") and not edit.minor)
    order = [places[id(edit.old)] for edit in kept if all(map(is_content, edit.sides))]
    is_in_order = order == sorted(order)

    def is_false(edit: Edit) -> bool:
        return edit.kind == "moved" and not edit.minor and (is_in_order or not all(map(is_content, edit.sides)))

    return [edit._replace(minor=MARGIN) if is_false(edit) else edit for edit in edits]


def _restyled(edit: Edit) -> Edit:
    """Make an edit of form of two blocks that have the same words, but are not written alike."""
    if edit.old == edit.new or parts.are_written_alike(*edit.sides):
        return edit
    return edit._replace(kind="changed", minor=_form_or_address(edit))


def _form_or_address(edit: Edit) -> str:
    """Return why an edit that changes no meaning is minor."""
    was, now = (parts.addresses(parts.of(unit)) if unit else [] for unit in (edit.old, edit.new))
    return ADDRESS if was != now and len(was) == len(now) else FORM


def _judged(neighbours: Iterable[Edit], places: dict[int, int], rotating: Collection[str]) -> Iterator[Edit]:
    """Yield a run of neighbouring edits, each with the reason why it is minor, if it is."""
    run = [part for edit in neighbours for part in _split_if_unrelated(edit)]
    run = [edit if any(map(is_content, edit.sides)) else edit._replace(minor=MARGIN) for edit in run]
    content = [edit for edit in run if not edit.minor]
    is_recut = _only_split_or_joined(content, places, rotating)
    numbers = {parts.stated_number(edit.unit) for edit in content if edit.kind in ("added", "removed")}
    for edit in run:
        is_form = not edit.minor and (is_recut or _is_form(edit, numbers, rotating))
        yield edit._replace(minor=_form_or_address(edit)) if is_form else edit


def _split_if_unrelated(edit: Edit) -> list[Edit]:
    """Undo the pairing of a block of the content with an unrelated one of the margin."""
    if edit.kind != "changed" or is_content(edit.sides[0]) == is_content(edit.sides[1]):
        return [edit]
    before, after = (set(form.normalize(parts.of(unit)).split()) for unit in edit.sides)
    if len(before & after) >= _ALIKE * max(len(before), len(after)):
        return [edit]
    return [Edit("removed", edit.old, None), Edit("added", None, edit.new)]


def _only_split_or_joined(run: list[Edit], places: dict[int, int], rotating: Collection[str]) -> bool:
    if len(run) < 2 or any(edit.kind == "moved" for edit in run):
        return False
    before = sorted((edit.old for edit in run if edit.old), key=lambda unit: places[id(unit)])
    after = [edit.new for edit in run if edit.new]
    return bool(before and after) and form.says_the_same(before, after, rotating)


def _is_form(edit: Edit, passed_on: set[str], rotating: Collection[str]) -> bool:
    """Whether a block is a spacer, only changed its form, or passed a list's first number to an item put before it."""
    if edit.kind != "changed":
        return not any(parts.written(parts.of(unit)).strip(form.INVISIBLE + " \n") for unit in edit.sides)
    old, new = edit.sides
    numbers = {parts.stated_number(old), parts.stated_number(new)} - {""}
    is_passed_on = old.get("renumbers") != new.get("renumbers") and numbers <= passed_on
    if numbers and (is_passed_on or parts.number(old) == parts.number(new)):
        old, new = old | {"renumbers": False}, new | {"renumbers": False}
    return form.says_the_same([old], [new], rotating)


def _as_part(edit: Edit) -> Edit:
    """Judge an edit as part of its item, if it has one."""
    if not edit.minor and counters.have_ticked(edit):
        edit = edit._replace(minor=COUNTER)
    hides_move = edit.item and edit.item.has_moved and edit.kind == "changed" and edit.minor not in ("", MARGIN)
    return edit._replace(kind="moved", minor="") if hides_move else edit
