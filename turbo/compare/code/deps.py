"""The note for a change in a project's dependencies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from turbo.compare.code.versions import direction, series
from turbo.compare.matching import shared_start
from turbo.compare.summary import NOTE_LENGTH, Item, Summary, clipped, listed
from turbo.model.pages import Unit, Units
from turbo.syntax.gomod import without_major_version

_VERBS = ("updated", "downgraded", "added", "removed", "moved")


class _Edit(NamedTuple):
    verb: Literal["updated", "downgraded", "added", "removed", "moved"]
    old: Unit | None
    new: Unit | None
    is_major: bool = False  # it leads to another major version


def items(old: Units, new: Units) -> Iterable[Item]:
    """Return every edit in the order of the note. One that leads to another major version is breaking."""
    return dict.fromkeys(
        Item(
            "changed" if edit.verb in ("updated", "downgraded") else edit.verb, _worded(edit, cut=False), edit.is_major
        )
        for edit in _ranked(old, new)
    )


def describe(old: Units, new: Units) -> Summary:
    edits = _ranked(old, new)
    if not edits:
        return Summary("")
    # A note that has room for everything keeps its established order, with all updates before the rest.
    whole = sorted(edits, key=lambda edit: edit.verb not in ("updated", "downgraded"))
    if len("; ".join(dict.fromkeys(map(_worded, whole)))) + len("; ") <= NOTE_LENGTH:
        edits = whole
    note = listed(list(dict.fromkeys(map(_worded, edits))))
    return Summary(note[0].upper() + note[1:], _detail(edits[0]))


def _ranked(old: Units, new: Units) -> list[_Edit]:
    before, after = {Unit(*unit) for unit in old}, {Unit(*unit) for unit in new}
    sides: dict[str, tuple[list[Unit], list[Unit]]] = defaultdict(lambda: ([], []))
    for unit in sorted(before ^ after):
        sides[unit.key][unit in after].append(unit)
    edits = [edit for gone, come in sides.values() for edit in _edits(gone, come)]
    gone_modules = {_module(_subject(edit)) for edit in edits if edit.verb == "removed"} - {""}
    return sorted((edit._replace(is_major=_is_major(edit, gone_modules)) for edit in edits), key=_rank)


def _module(unit: Unit) -> str:
    """Return the path of a Go module without its major version, or "" for any other dependency."""
    return without_major_version(unit.key) if unit.section.endswith("direct requires") else ""


def _is_major(edit: _Edit, gone_modules: set[str]) -> bool:
    if not edit.old or not edit.new:
        return edit.verb == "added" and _module(_subject(edit)) in gone_modules
    was, now = series(edit.old.value), series(edit.new.value)
    return bool(was and now and was != now and direction(edit.old.value, edit.new.value))


def _rank(edit: _Edit) -> tuple[int, bool, bool, int]:
    """Return an edit's place in the note.

    Major versions and downgrades lead, additions and removals follow, and other updates come last.
    """
    subject = _subject(edit)
    tier = 0 if edit.is_major or edit.verb == "downgraded" else 1 if edit.verb in ("added", "removed") else 2
    # Before 1.0 every minor version counts as a major one, and a lock file has many of those.
    is_early = edit.is_major and edit.verb == "updated" and (series(subject.value) or (0,))[0] == 0
    # What the project asks for itself matters more than what came along with it.
    return tier, subject.section.startswith("indirect"), is_early, _VERBS.index(edit.verb)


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
    """Return how alike two entries are: whether they have one marker, and then how far they start alike."""
    return was.value.partition(";")[2] == now.value.partition(";")[2], shared_start(was.value, now.value)


def _verb(was: Unit, now: Unit) -> Literal["moved", "downgraded", "updated"]:
    if was.value == now.value:
        return "moved"
    return "downgraded" if direction(was.value, now.value, of_go=now.section == "Go") < 0 else "updated"


def _subject(edit: _Edit) -> Unit:
    found = edit.new or edit.old
    assert found  # an edit has at least one side
    return found


def _worded(edit: _Edit, *, cut: bool = True) -> str:
    name, version, section = _subject(edit)
    if cut:
        name, version, section = clipped(name, 120), clipped(version), clipped(section)
    if not edit.old or not edit.new:
        return f"{edit.verb} {name} {version}".rstrip()
    if edit.verb == "moved":
        return f"moved {name} to {section}"
    old, new = _versions(edit.old, edit.new) if cut else (edit.old.value or "any", version or "any")
    words = f"{edit.verb} {name} {old} → {new}"
    return words if edit.old.section == edit.new.section else f"{words} (now in {section})"


def _detail(edit: _Edit) -> str:
    name, version, section = _subject(edit)
    if not edit.old or not edit.new:
        return f'{section}: {edit.verb} "{clipped(f"{name} {version}")}"'
    if edit.verb == "moved":
        return f"{name}: {edit.old.section} → {section}"
    old, new = _versions(edit.old, edit.new)
    return f'{section}: {name} "{old}" → "{new}"'


def _versions(was: Unit, now: Unit) -> tuple[str, str]:
    """Return both versions for a quote.

    Long ones, such as addresses that end in a commit, start shortly before they differ.
    """
    start = shared_start(was.value, now.value) - 20
    old, new = (f"…{unit.value[start:]}" if start > 30 else unit.value for unit in (was, now))
    return clipped(old) or "any", clipped(new) or "any"
