"""The note for a change in a Go package's API."""

from turbo.compare.apidiff import Edit, edits
from turbo.compare.summary import NOTE_LENGTH, QUOTE_LENGTH, Summary, clipped
from turbo.model.declarations import Declaration, from_unit
from turbo.model.pages import Units

_HEADS = {"changed": "Changed", "removed": "Removed", "added": "Added", "documented": "Documentation changed"}
_VERBS = list(_HEADS)


def describe(old: Units, new: Units) -> Summary:
    before, after = [from_unit(unit) for unit in old], [from_unit(unit) for unit in new]
    found = list(edits(before, after))
    # What a type only inherits is told once, where it was edited; unless that would hide a break.
    found = [edit for edit in found if edit.breaking or "inherited" not in _subject(edit).traits] or found
    if any("internal" in declaration.traits for declaration in after):
        found = [edit._replace(breaking=False) for edit in found]
    found.sort(key=lambda edit: (not edit.breaking, _VERBS.index(edit.verb), _subject(edit).full_name))
    return Summary(_note(found), _detail(found[0])) if found else Summary("")


def removal(old: Units) -> str:
    """The reason in the note of a package that went away."""
    package = next((found for found in map(from_unit, old) if found.kind == "package"), Declaration("package", ""))
    return f"{'' if 'internal' in package.traits else 'Breaking: '}removed package {package.name}".rstrip()


def _subject(edit: Edit) -> Declaration:
    found = edit.new or edit.old
    assert found  # an edit has at least one side
    return found


def _label(edit: Edit) -> str:
    found = _subject(edit)
    if found.kind == "embedded":
        return f"{clipped(found.written)} in type {found.owner}"
    return f"{found.kind} {found.full_name}"


def _note(found: list[Edit]) -> str:
    note = last_head = ""
    for shown, edit in enumerate(found):
        head = "Breaking" if edit.breaking else _HEADS[edit.verb]
        opening = ", " if head == last_head else f". {head}: " if note else f"{head}: "
        part = opening + (f"{edit.verb} " if edit.breaking else "") + _label(edit)
        if note and len(note + part) > NOTE_LENGTH:
            return f"{note} and {len(found) - shown} more"
        note, last_head = note + part, head
    return note


def _detail(edit: Edit) -> str:
    label = _label(edit)
    if edit.reason:
        return f"{label}: {edit.reason}"
    if not edit.old or not edit.new:
        return f'{label}: {edit.verb} "{clipped(_subject(edit).written)}"'
    if edit.verb == "documented":
        return f"{label}: its comment changed"
    old, new = edit.old.written, edit.new.written
    if old == new:
        old, new = edit.old.meaning, edit.new.meaning
    # Long signatures are quoted from just before the place where they part.
    shared = next((at for at, sign in enumerate(old) if sign != new[at : at + 1]), len(old))
    start = old.rfind(" ", 0, shared - QUOTE_LENGTH // 4) + 1 if shared > QUOTE_LENGTH * 3 // 4 else 0
    dots = "…" if start else ""
    return f'{label}: "{dots}{clipped(old[start:])}" → "{dots}{clipped(new[start:])}"'
