"""Sorting the edits between two versions of prose into news, edits in the margin, and edits of form."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from turbo.compare.edits import Edit, align
from turbo.compare.prose import form
from turbo.model.pages import Unit

_ALIKE = 0.5  # the share of its words that a block keeps, if it crosses a border and changes


class Side(NamedTuple):
    """One version."""

    units: list[Unit]
    margin: set[int]  # the places of the units that are margin

    def is_content(self, place: int | None) -> bool:
        return place is not None and place not in self.margin


class Triage(NamedTuple):
    news: list[Edit]
    margin: list[Edit]
    form: list[Edit]


class _Pair(NamedTuple):
    """An edit, with the places of its blocks."""

    edit: Edit
    old: int | None
    new: int | None


def of(old: Side, new: Side) -> Triage:
    """Compare two versions. A block is content if it is so in either, so no edit hides by moving a border."""
    found = Triage([], [], [])
    pairs = _without_false_moves(list(_pairs(old, new)), old, new)
    for is_same, run in groupby(pairs, key=lambda pair: pair.edit.kind == "same"):
        if is_same:
            restyled = (edit for edit, _, _ in run if edit.old and edit.new and edit.old[:2] != edit.new[:2])
            found.form.extend(edit._replace(kind="changed") for edit in restyled)
            continue
        content: list[_Pair] = []
        for pair in (part for whole in run for part in _parted(whole, old, new)):
            if old.is_content(pair.old) or new.is_content(pair.new):
                content.append(pair)
            else:
                found.margin.append(pair.edit)
        if _is_cut_anew(content, old, new):
            found.form.extend(pair.edit for pair in content)
            continue
        numbers = _numbers_that_came_or_went(content)
        for edit, _, _ in content:
            (found.form if _is_form(edit, numbers) else found.news).append(edit)
    return found


def _pairs(old: Side, new: Side) -> Iterator[_Pair]:
    """Line the blocks up by their words. Most are in both versions as they are, and need no other spelling."""
    shared = {unit.value for unit in old.units} & {unit.value for unit in new.units}

    def stand_ins(side: Side) -> list[Unit]:
        return [
            Unit("", unit.value if unit.value in shared or unit.key == "code" else form.words(unit.value), str(place))
            for place, unit in enumerate(side.units)
        ]

    for edit in align(stand_ins(old), stand_ins(new)):
        before, after = (int(unit.section) if unit else None for unit in (edit.old, edit.new))
        yield _pair(edit.kind, before, after, old, new)


def _pair(
    kind: Literal["same", "changed", "added", "removed", "moved"],
    before: int | None,
    after: int | None,
    old: Side,
    new: Side,
) -> _Pair:
    units = (None if place is None else side.units[place] for place, side in ((before, old), (after, new)))
    return _Pair(Edit(kind, *units), before, after)


def _without_false_moves(pairs: list[_Pair], old: Side, new: Side) -> list[_Pair]:
    """Keep a move only where the content's order has changed. A menu that jumps over a short text moves no text."""
    if not any(pair.edit.kind == "moved" for pair in pairs):
        return pairs
    kept = [pair for pair in pairs if pair.edit.kind in ("same", "moved")]
    order = [pair.old or 0 for pair in kept if old.is_content(pair.old) and new.is_content(pair.new)]
    is_in_order = order == sorted(order)
    return [
        pair._replace(old=None, new=None)
        if pair.edit.kind == "moved" and (is_in_order or not (old.is_content(pair.old) and new.is_content(pair.new)))
        else pair
        for pair in pairs
    ]


def _parted(pair: _Pair, old: Side, new: Side) -> list[_Pair]:
    """Undo the pairing of a block of the content with an unrelated one of the margin."""
    if pair.edit.kind != "changed" or old.is_content(pair.old) == new.is_content(pair.new):
        return [pair]
    before, after = (set(form.words(unit.value).split()) for unit in (pair.edit.old, pair.edit.new) if unit)
    if len(before & after) >= _ALIKE * max(len(before), len(after)):
        return [pair]
    return [_pair("removed", pair.old, None, old, new), _pair("added", None, pair.new, old, new)]


def _is_cut_anew(run: list[_Pair], old: Side, new: Side) -> bool:
    """Whether neighbouring blocks were only split or joined."""
    if len(run) < 2 or any(pair.edit.kind == "moved" for pair in run):
        return False
    before = [old.units[place] for place in sorted(pair.old for pair in run if pair.old is not None)]
    after = [new.units[place] for place in sorted(pair.new for pair in run if pair.new is not None)]
    return bool(before and after) and form.says_the_same(before, after)


def _numbers_that_came_or_went(run: list[_Pair]) -> set[str]:
    units = (edit.old or edit.new for edit, _, _ in run if edit.kind in ("added", "removed"))
    return {found[0] for unit in units if unit and (found := form.ITEM_NUMBER.match(unit.value))}


def _is_form(edit: Edit, passed_on: set[str]) -> bool:
    """Whether a block is a spacer, only changed its form, or passed a list's first number to an item put before it."""
    if edit.kind != "changed" or not edit.old or not edit.new:
        return not any(unit.value.strip(form.INVISIBLE + " \n") for unit in (edit.old, edit.new) if unit)
    bare, numbered = sorted((edit.old.value, edit.new.value), key=len)
    only_number_differs = numbered.endswith(bare) and numbered.removesuffix(bare) in passed_on
    return only_number_differs or form.says_the_same([edit.old], [edit.new])
