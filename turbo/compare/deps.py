"""The note for a change in a project's dependencies."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from turbo.compare.summary import Summary, clipped, listed
from turbo.compare.versions import direction
from turbo.model.pages import Unit, Units

_VERBS = ("updated", "downgraded", "added", "removed", "moved")


class _Edit(NamedTuple):
    verb: str
    old: Unit | None
    new: Unit | None


def describe(old: Units, new: Units) -> Summary:
    before, after = {Unit(*unit) for unit in old}, {Unit(*unit) for unit in new}
    sides: dict[str, tuple[list[Unit], list[Unit]]] = defaultdict(lambda: ([], []))
    for unit in sorted(before ^ after):
        sides[unit.key][unit in after].append(unit)
    edits = [edit for gone, come in sides.values() for edit in _edits(gone, come)]
    if not edits:
        return Summary("")
    # What the project asks for itself matters more than what came along with it.
    edits.sort(key=lambda edit: (_VERBS.index(edit.verb), _subject(edit).section.startswith("indirect")))
    note = listed(list(dict.fromkeys(map(_worded, edits))))
    return Summary(note[0].upper() + note[1:], _detail(edits[0]))


def _edits(gone: list[Unit], come: list[Unit]) -> Iterator[_Edit]:
    """Pair up the entries of one name: within a section first, and nearest versions first."""
    for within_section in (True, False):
        for was in _best_matched_first(gone, come):
            candidates = [now for now in come if not within_section or now.section == was.section]
            if candidates:
                now = max(candidates, key=lambda now: _likeness(was, now))
                gone.remove(was)
                come.remove(now)
                yield _Edit(_verb(was, now), was, now)
    yield from (_Edit("removed", was, None) for was in gone)
    yield from (_Edit("added", None, now) for now in come)


def _best_matched_first(gone: list[Unit], come: list[Unit]) -> list[Unit]:
    return sorted(gone, key=lambda was: max((_likeness(was, now) for now in come), default=(False, 0)), reverse=True)


def _likeness(was: Unit, now: Unit) -> tuple[bool, int]:
    """The same marker, then the longest shared beginning."""
    shared = next((at for at, sign in enumerate(was.value) if sign != now.value[at : at + 1]), len(was.value))
    return was.value.partition(";")[2] == now.value.partition(";")[2], shared


def _verb(was: Unit, now: Unit) -> str:
    if was.value == now.value:
        return "moved"
    return "downgraded" if direction(was.value, now.value, of_go=now.section == "Go") < 0 else "updated"


def _subject(edit: _Edit) -> Unit:
    found = edit.new or edit.old
    assert found  # an edit has at least one side
    return found


def _worded(edit: _Edit) -> str:
    name, version, section = _subject(edit)
    name = clipped(name, 120)
    if not edit.old or not edit.new:
        return f"{edit.verb} {name} {clipped(version)}".rstrip()
    if edit.verb == "moved":
        return f"moved {name} to {clipped(section)}"
    words = f"{edit.verb} {name} {' → '.join(_versions(edit.old, edit.new))}"
    return words if edit.old.section == section else f"{words} (now in {clipped(section)})"


def _detail(edit: _Edit) -> str:
    name, version, section = _subject(edit)
    if not edit.old or not edit.new:
        return f'{section}: {edit.verb} "{clipped(f"{name} {version}")}"'
    if edit.verb == "moved":
        return f"{name}: {edit.old.section} → {section}"
    old, new = _versions(edit.old, edit.new)
    return f'{section}: {name} "{old}" → "{new}"'


def _versions(was: Unit, now: Unit) -> tuple[str, str]:
    """Long ones, such as addresses that end in a commit, are quoted from shortly before they part."""
    start = _likeness(was, now)[1] - 20
    old, new = (f"…{unit.value[start:]}" if start > 30 else unit.value for unit in (was, now))
    return clipped(old) or "any", clipped(new) or "any"
