"""Two versions of a Go package's API: the note, its changes, and the page's edits."""

from collections.abc import Iterator

from turbo.compare.changes import Change, Edit
from turbo.compare.code import api_page
from turbo.compare.code.apidiff import Difference, differences
from turbo.compare.matching import shared_start
from turbo.compare.summary import NOTE_LENGTH, QUOTE_LENGTH, Summary, clipped, headed
from turbo.model.declarations import Declaration, from_unit
from turbo.model.units import Units

_HEADS = {"removed": "Removed", "changed": "Changed", "added": "Added", "documented": "Documentation changed"}
_VERBS = list(_HEADS)
_KINDS = ("package", "type", "func")  # these come before variables, constants and members


class PackageComparison:
    def __init__(self, old: Units, new: Units) -> None:
        self._old, self._new, self._found = old, new, _ranked(old, new)

    def summary(self) -> Summary:
        found = self._found
        if not found:
            return Summary("")
        # A note that has room for everything has changes before removals, as the specification's example does.
        whole = sorted(found, key=lambda edit: (not edit.breaking, edit.verb != "changed"))
        if len(note := headed(map(_part, whole), len(whole), room=None)) <= NOTE_LENGTH:
            return Summary(note, _detail(whole[0]))
        return Summary(headed(map(_part, found), len(found)), _detail(found[0]))

    def changes(self) -> Iterator[Change]:
        """Yield every change: those that break first, and removals before the others."""
        for edit in self._found:
            label = _label(edit, cut=False)
            if edit.verb == "documented":
                yield Change("changed", f"changed the comment of {label}")
                continue
            old = "" if edit.verb == "added" else (edit.earlier or edit.subject).written
            new = "" if edit.verb == "removed" else edit.subject.written
            yield Change(edit.verb, f"{edit.verb} {label}{_difference(edit)}", edit.breaking, old=old, new=new)

    def edits(self) -> Iterator[Edit]:
        broken = [edit.subject for edit in self._found if edit.breaking]
        return api_page.edits(self._old, self._new, broken)


def _declarations(units: Units) -> list[Declaration]:
    return [from_unit(unit) for unit in units if unit["kind"] == "declaration"]


def removal(old: Units) -> str:
    """Return the reason in the note of a package that went away."""
    package = next((found for found in _declarations(old) if found.kind == "package"), Declaration("package", ""))
    return f"{'' if 'internal' in package.traits else 'Breaking: '}removed package {package.name}".rstrip()


def _ranked(old: Units, new: Units) -> list[Difference]:
    before, after = _declarations(old), _declarations(new)
    found = list(differences(before, after))
    # What a type only inherits is told once, where it was edited; unless that would hide a break.
    found = [edit for edit in found if edit.breaking or "inherited" not in edit.subject.traits] or found
    if any("internal" in declaration.traits for declaration in after):
        found = [edit._replace(breaking=False) for edit in found]
    return sorted(found, key=_rank)


def _rank(edit: Difference) -> tuple[bool, int, int, str]:
    """Return an edit's place in the note.

    Removed types come before other removals, since each takes its members with it.
    """
    subject = edit.subject
    weight = _KINDS.index(subject.kind) if edit.verb == "removed" and subject.kind in _KINDS else len(_KINDS)
    return not edit.breaking, _VERBS.index(edit.verb), weight, subject.full_name


def _label(edit: Difference, *, cut: bool = True) -> str:
    found = edit.subject
    if found.kind == "embedded":
        return f"{clipped(found.written) if cut else found.written} in type {found.owner}"
    return f"{found.kind} {found.full_name}"


def _part(edit: Difference) -> tuple[str, str]:
    return ("Breaking", f"{edit.verb} {_label(edit)}") if edit.breaking else (_HEADS[edit.verb], _label(edit))


def _difference(edit: Difference) -> str:
    """Return what follows the label in an item, uncut."""
    if edit.reason:
        return f": {edit.reason}"
    return ': "{}" → "{}"'.format(*_spellings(edit.earlier, edit.subject)) if edit.earlier else ""


def _spellings(old: Declaration, new: Declaration) -> tuple[str, str]:
    return (old.meaning, new.meaning) if old.written == new.written else (old.written, new.written)


def _detail(edit: Difference) -> str:
    label = _label(edit)
    if edit.reason:
        return f"{label}: {edit.reason}"
    if not edit.earlier:
        return f'{label}: {edit.verb} "{clipped(edit.subject.written)}"'
    if edit.verb == "documented":
        return f"{label}: its comment changed"
    old, new = _spellings(edit.earlier, edit.subject)
    # Long signatures are quoted from just before the place where they part.
    shared = shared_start(old, new)
    start = old.rfind(" ", 0, shared - QUOTE_LENGTH // 4) + 1 if shared > QUOTE_LENGTH * 3 // 4 else 0
    dots = "…" if start else ""
    return f'{label}: "{dots}{clipped(old[start:])}" → "{dots}{clipped(new[start:])}"'
