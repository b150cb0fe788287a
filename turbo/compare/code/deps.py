"""Two versions of a project's dependencies: the note, its changes, and the page's edits."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from turbo.compare.changes import Change, Edit, Kind
from turbo.compare.code.versions import direction, series
from turbo.compare.matching import shared_start
from turbo.compare.summary import NOTE_LENGTH, Summary, clipped, listed
from turbo.model.dependencies import Dependency, from_unit
from turbo.model.units import Unit, Units
from turbo.syntax.gomod import without_major_version

_VERBS = ("updated", "downgraded", "added", "removed", "moved")
_COLUMNS = ("Name", "Version")


class _Difference(NamedTuple):
    verb: Literal["same", "updated", "downgraded", "added", "removed", "moved"]
    subject: Dependency  # as it is now, or as it was if it has been removed
    earlier: Dependency | None = None  # if both versions have it
    is_major: bool = False  # it leads to another major version

    @property
    def kind(self) -> Kind:
        return "changed" if self.verb == "updated" or self.verb == "downgraded" else self.verb

    @property
    def sides(self) -> tuple[Dependency | None, Dependency | None]:
        return (self.subject, None) if self.verb == "removed" else (self.earlier, self.subject)


class DependencyComparison:
    def __init__(self, old: Units, new: Units) -> None:
        self._old, self._new = _dependencies(old), _dependencies(new)
        self._found = _ranked(self._old, self._new)

    def summary(self) -> Summary:
        edits = self._found
        if not edits:
            return Summary("")
        # A note that has room for everything has all updates before the rest, as the specification's example does.
        whole = sorted(edits, key=lambda edit: edit.kind != "changed")
        if len("; ".join(dict.fromkeys(map(_worded, whole)))) + len("; ") <= NOTE_LENGTH:
            edits = whole
        note = listed(list(dict.fromkeys(map(_worded, edits))))
        return Summary(note[0].upper() + note[1:], _detail(edits[0]))

    def changes(self) -> Iterator[Change]:
        """Yield every change in the order of the note. One that leads to another major version is breaking."""
        return iter(dict.fromkeys(map(_change, self._found)))

    def edits(self) -> Iterator[Edit]:
        """Yield a table for each section. Its heading comes and goes with the section."""
        old, new = {one.section for one in self._old}, {one.section for one in self._new}
        rows = defaultdict(list)
        for edit in (*self._found, *(_Difference("same", one, one) for one in self._old & self._new)):
            rows[edit.subject.section].append(edit)
        for table, section in enumerate(sorted(old | new, key=lambda name: (name.lower(), name)), 1):
            heading = Unit(kind="heading", text=section, level=2, section=section)
            kind: Kind = "added" if section not in old else "same" if section in new else "removed"
            yield Edit(kind, heading if section in old else None, heading if section in new else None)
            for edit in sorted(rows[section], key=lambda edit: edit.subject):
                before, after = (_row(one, table) if one else None for one in edit.sides)
                yield Edit(edit.kind, before, after, breaking=edit.is_major, columns=_COLUMNS)


def _dependencies(units: Units) -> set[Dependency]:
    return {from_unit(unit) for unit in units if unit["kind"] == "dependency"}


def _row(one: Dependency, table: int) -> Unit:
    cells = [one.name, one.version]
    return Unit(kind="row", text=" ".join(cells), cells=cells, table=table, section=one.section)


def _change(edit: _Difference) -> Change:
    old, new = (one.version if one else "" for one in edit.sides)
    return Change(edit.kind, _worded(edit, cut=False), edit.is_major, old=old, new=new)


def _ranked(before: set[Dependency], after: set[Dependency]) -> list[_Difference]:
    sides: dict[str, tuple[list[Dependency], list[Dependency]]] = defaultdict(lambda: ([], []))
    for one in sorted(before ^ after):
        sides[one.name][one in after].append(one)
    edits = [edit for gone, come in sides.values() for edit in _edits(gone, come)]
    gone_modules = {_module(edit.subject) for edit in edits if edit.verb == "removed"} - {""}
    return sorted((edit._replace(is_major=_is_major(edit, gone_modules)) for edit in edits), key=_rank)


def _module(one: Dependency) -> str:
    """Return the path of a Go module without its major version, or "" for any other dependency."""
    return without_major_version(one.name) if one.section.endswith("direct requires") else ""


def _is_major(edit: _Difference, gone_modules: set[str]) -> bool:
    if not edit.earlier:
        return edit.verb == "added" and _module(edit.subject) in gone_modules
    was, now = series(edit.earlier.version), series(edit.subject.version)
    return bool(was and now and was != now and direction(edit.earlier.version, edit.subject.version))


def _rank(edit: _Difference) -> tuple[int, bool, bool, int]:
    """Return an edit's place in the note.

    Major versions and downgrades lead, additions and removals follow, and other updates come last.
    """
    subject = edit.subject
    tier = 0 if edit.is_major or edit.verb == "downgraded" else 1 if edit.verb in ("added", "removed") else 2
    # Before 1.0 every minor version counts as a major one, and a lock file has many of those.
    is_early = edit.is_major and edit.verb == "updated" and (series(subject.version) or (0,))[0] == 0
    # What the project asks for itself matters more than what came along with it.
    return tier, subject.section.startswith("indirect"), is_early, _VERBS.index(edit.verb)


def _edits(gone: list[Dependency], come: list[Dependency]) -> Iterator[_Difference]:
    """Pair up the entries of one name: within a section first, and nearest versions first."""
    for within_section in (True, False):
        for was in _best_matched_first(gone, come):
            candidates = [now for now in come if not within_section or now.section == was.section]
            if candidates:
                now = max(candidates, key=lambda now: _likeness(was, now))
                gone.remove(was)
                come.remove(now)
                yield _Difference(_verb(was, now), now, was)
    yield from (_Difference("removed", was) for was in gone)
    yield from (_Difference("added", now) for now in come)


def _best_matched_first(gone: list[Dependency], come: list[Dependency]) -> list[Dependency]:
    return sorted(gone, key=lambda was: max((_likeness(was, now) for now in come), default=(False, 0)), reverse=True)


def _likeness(was: Dependency, now: Dependency) -> tuple[bool, int]:
    """Return how alike two entries are: whether they have one marker, and then how far they start alike."""
    return was.version.partition(";")[2] == now.version.partition(";")[2], shared_start(was.version, now.version)


def _verb(was: Dependency, now: Dependency) -> Literal["moved", "downgraded", "updated"]:
    if was.version == now.version:
        return "moved"
    return "downgraded" if direction(was.version, now.version, of_go=now.section == "Go") < 0 else "updated"


def _worded(edit: _Difference, *, cut: bool = True) -> str:
    name, version, section = edit.subject
    if cut:
        name, version, section = clipped(name, 120), clipped(version), clipped(section)
    if not edit.earlier:
        return f"{edit.verb} {name} {version}".rstrip()
    if edit.verb == "moved":
        return f"moved {name} to {section}"
    old, new = _versions(edit.earlier, edit.subject) if cut else (edit.earlier.version or "any", version or "any")
    words = f"{edit.verb} {name} {old} → {new}"
    return words if edit.earlier.section == edit.subject.section else f"{words} (now in {section})"


def _detail(edit: _Difference) -> str:
    name, version, section = edit.subject
    if not edit.earlier:
        return f'{section}: {edit.verb} "{clipped(f"{name} {version}")}"'
    if edit.verb == "moved":
        return f"{name}: {edit.earlier.section} → {section}"
    old, new = _versions(edit.earlier, edit.subject)
    return f'{section}: {name} "{old}" → "{new}"'


def _versions(was: Dependency, now: Dependency) -> tuple[str, str]:
    """Return both versions for a quote.

    Long ones, such as addresses that end in a commit, start shortly before they differ.
    """
    start = shared_start(was.version, now.version) - 20
    old, new = (f"…{one.version[start:]}" if start > 30 else one.version for one in (was, now))
    return clipped(old) or "any", clipped(new) or "any"
