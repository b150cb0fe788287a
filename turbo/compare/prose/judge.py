"""Sorting the edits between two versions of prose into news, and those that are minor for a reason."""

from collections.abc import Collection, Iterator
from itertools import groupby

from turbo.compare.changes import Edit
from turbo.compare.prose import addresses, counters, fields, form, parts
from turbo.compare.prose.lineup import Lineup
from turbo.compare.prose.match import Pairing
from turbo.model.units import Units, is_content

REASONS = MARGIN, FORM, ADDRESS, ORDER, COUNTER = "margin", "form", "address", "order", "counter"  # for a minor edit

_ALIKE = 0.5  # the share of its words that a block keeps, if it crosses a border and changes


def edits(old: Units, new: Units, rotated_before: Collection[str] = ()) -> Iterator[Edit]:
    """Yield what became of each block. It is content if it is so in either version, wherever a border moves.

    `rotated_before` is what `addresses.rotated` says of the read before: links whose tokens changed then too.
    """
    rotating = addresses.rotated_alike(old, new).union(rotated_before)
    lineup = Lineup(old, new)
    checked = {
        pairing: pairing if pairing[1:] in lineup.reranked else _checked(pairing, old, new, rotating)
        for pairing in lineup.pairings
    }
    subjects = {(pairing.old, pairing.new): lineup.subject_of(pairing) for pairing in checked}
    false_moves = _false_moves([checked[one] for one in checked if one not in lineup.shuffled], old, new)
    old_columns, new_columns = fields.columns(old), fields.columns(new)
    for is_same, group in groupby(checked.values(), key=lambda one: one.kind == "same" or one in lineup.shuffled):
        if is_same:
            run = list(group)
            judged: Iterator[Edit] = (_restyled(pairing.edit(old, new)) for pairing in run)
        else:
            run = [part for pairing in group for part in _split_if_unrelated(pairing, old, new)]
            judged = _judged(run, false_moves, old, new, rotating)
        for pairing, edit in zip(run, judged, strict=True):
            unit, columns = edit.new or edit.old, new_columns if edit.new else old_columns
            named = edit._replace(columns=columns[unit["table"]]) if unit and "table" in unit else edit
            item = subjects.get((pairing.old, pairing.new))
            yield _as_part(named._replace(item=item), pairing in lineup.shuffled) if item else named


def _as_part(edit: Edit, is_shuffled: bool) -> Edit:
    """Judge an edit as part of its item."""
    has_moved = edit.item is not None and edit.item.has_moved
    if is_shuffled and edit.kind == "moved":
        return edit._replace(minor=ORDER)
    if not edit.minor and counters.have_ticked(edit):
        edit = edit._replace(minor=COUNTER)
    hides_move = has_moved and edit.kind == "changed" and edit.minor not in ("", MARGIN)
    return edit._replace(kind="moved", minor="") if hides_move else edit


def _checked(pairing: Pairing, old: Units, new: Units, rotating: set[str]) -> Pairing:
    """Call a block changed if only the loose spelling that lined it up is the same, as with 5 mW and 5 MW."""
    if pairing.kind == "changed" or pairing.old is None or pairing.new is None:
        return pairing
    was, now = old[pairing.old], new[pairing.new]
    is_same = was == now or parts.identity(was) == parts.identity(now) or form.says_the_same([was], [now], rotating)
    return pairing if is_same else pairing._replace(kind="changed")


def _restyled(edit: Edit) -> Edit:
    """Make an edit of form of two blocks that have the same words, but are not written alike."""
    assert edit.old
    assert edit.new
    if edit.old == edit.new:
        return edit
    old, new = ((parts.type_of(unit), parts.identity(unit)) for unit in (edit.old, edit.new))
    return edit if old == new else edit._replace(kind="changed", minor=_form_or_address(edit))


def _form_or_address(edit: Edit) -> str:
    """Return why an edit that changes no meaning is minor."""
    if not edit.old or not edit.new:
        return FORM
    old, new = parts.of(edit.old), parts.of(edit.new)
    was, now = ([part for part in block if isinstance(part, parts.Address)] for block in (old, new))
    return ADDRESS if was != now and len(was) == len(now) else FORM


def _judged(
    run: list[Pairing], false_moves: set[Pairing], old: Units, new: Units, rotating: set[str]
) -> Iterator[Edit]:
    """Yield a run of neighbouring edits, each with the reason why it is minor, if it is."""
    content = {pairing for pairing in run if pairing not in false_moves and any(_in_content(pairing, old, new))}
    is_recut = _only_split_or_joined(content, old, new, rotating)
    come_or_gone = (pairing.edit(old, new) for pairing in content if pairing.kind in ("added", "removed"))
    numbers = {parts.stated_number(unit) for edit in come_or_gone for unit in (edit.old, edit.new) if unit}
    for pairing in run:
        edit = pairing.edit(old, new)
        if pairing not in content:
            yield edit._replace(minor=MARGIN)
        elif is_recut or _is_form(edit, numbers, rotating):
            yield edit._replace(minor=_form_or_address(edit))
        else:
            yield edit


def _in_content(pairing: Pairing, old: Units, new: Units) -> tuple[bool, bool]:
    """Whether the old block is content, and whether the new one is."""
    _, before, after = pairing
    return before is not None and is_content(old[before]), after is not None and is_content(new[after])


def _false_moves(pairings: list[Pairing], old: Units, new: Units) -> set[Pairing]:
    """Return the moves that leave the content's order alone. A menu that jumps over a short text moves no text."""
    moves = {pairing for pairing in pairings if pairing.kind == "moved"}
    if not moves:
        return moves
    kept = (pairing for pairing in pairings if pairing.kind in ("same", "moved"))
    order = [pairing.old or 0 for pairing in kept if all(_in_content(pairing, old, new))]
    return moves if order == sorted(order) else {move for move in moves if not all(_in_content(move, old, new))}


def _split_if_unrelated(pairing: Pairing, old: Units, new: Units) -> list[Pairing]:
    """Undo the pairing of a block of the content with an unrelated one of the margin."""
    was_content, is_content_now = _in_content(pairing, old, new)
    if pairing.kind != "changed" or was_content == is_content_now:
        return [pairing]
    edit = pairing.edit(old, new)
    before, after = (set(form.normalize(parts.of(unit)).split()) for unit in (edit.old, edit.new) if unit)
    if len(before & after) >= _ALIKE * max(len(before), len(after)):
        return [pairing]
    return [Pairing("removed", pairing.old, None), Pairing("added", None, pairing.new)]


def _only_split_or_joined(run: set[Pairing], old: Units, new: Units, rotating: set[str]) -> bool:
    if len(run) < 2 or any(pairing.kind == "moved" for pairing in run):
        return False
    before = [old[place] for place in sorted(pairing.old for pairing in run if pairing.old is not None)]
    after = [new[place] for place in sorted(pairing.new for pairing in run if pairing.new is not None)]
    return bool(before and after) and form.says_the_same(before, after, rotating)


def _is_form(edit: Edit, passed_on: set[str], rotating: set[str]) -> bool:
    """Whether a block is a spacer, only changed its form, or passed a list's first number to an item put before it."""
    old, new = edit.old, edit.new
    if edit.kind != "changed" or not old or not new:
        return not any(parts.written(parts.of(unit)).strip(form.INVISIBLE + " \n") for unit in (old, new) if unit)
    numbers = {parts.stated_number(old), parts.stated_number(new)} - {""}
    is_passed_on = old.get("renumbers") != new.get("renumbers") and numbers <= passed_on
    if numbers and (is_passed_on or parts.number(old) == parts.number(new)):
        old, new = old | {"renumbers": False}, new | {"renumbers": False}
    return form.says_the_same([old], [new], rotating)
