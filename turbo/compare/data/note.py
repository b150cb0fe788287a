"""The note for a change in a data file, and the order in which its changes are told."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from turbo.compare.data import elements, wording
from turbo.compare.data.changes import Difference
from turbo.compare.data.element_names import Owner
from turbo.compare.summary import NOTE_LENGTH, Summary, listed, tallied
from turbo.syntax import datelines

_WORDED = NOTE_LENGTH // 8  # more parts than this never fit
_FEW = 3  # elements that are named before anything else gets a turn; a field that came to more is a new column
_MOST_GROUPS = 10_000  # in an object with millions of names, each is a path of its own
_KINDS = ("changed", "added", "removed", "moved")
_COUNTED_KINDS = ("added", "removed", "changed", "moved")
_NOUNS = ("row", "element", "value", "field")
_BOOKKEEPING = re.compile(
    r"(?i)updated|modified|generated|fetched|retrieved|timestamp|etag|last.?(?:update|seen|check)"
)
_ABOUT_THE_FILE = {"version", "revision", "build", "serial", "count", "total", "anzahl", "date", "time"}
_VERSION = re.compile(r"v?\d+(?:\.\d+){2,}")


@dataclass(slots=True)
class _Group:
    """The changes of one kind at one path, whatever the labels in it."""

    changes: list[Difference] = field(default_factory=list)  # the first ones
    size: int = 0

    @property
    def kind(self) -> str:
        return self.changes[0].kind

    @property
    def is_of_elements(self) -> bool:
        return self.changes[0].form == "element"

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it is a stamp, or the file's own version, count or date."""
        first = self.changes[0]
        if self.kind != "changed":
            return False
        if _BOOKKEEPING.search(first.column.rpartition(".")[2]):
            return True
        if first.owner:
            return False
        value = elements.unquoted(first.new[2:])
        is_named_so = elements.last_word(first.column) in _ABOUT_THE_FILE
        return is_named_so or bool(_VERSION.fullmatch(value)) or datelines.is_time(value)

    @property
    def stage(self) -> int:
        """Its part of the note: new elements, changes within elements, those that went, and the file's own fields."""
        first = self.changes[0]
        if not first.owner:
            return 3
        if not self.is_of_elements:
            return 1
        if self.kind == "added":
            return 1 if wording.is_told_as_a_field(first) else 0
        return 2

    @property
    def is_a_column(self) -> bool:
        came_or_went = self.changes[0].form == "field" and self.kind != "changed"
        return came_or_went and self.size > _FEW and self.changes[0].column == self.changes[-1].column


def summary(found: Iterable[Difference]) -> Summary:
    counts = Counter[tuple[str, str]]()
    groups, fits = _ranked(_counting(found, counts), _WORDED)
    if fits:
        changes = [change for group in groups for change in group.changes]
        return Summary("; ".join(map(wording.part, changes)), wording.detail(changes))
    opening = f"{_counts(counts)}: "
    chosen = _chosen(groups, NOTE_LENGTH - len(opening))
    total = sum(1 if group.is_a_column else group.size for group in groups)
    note = opening + listed([part for part, _ in chosen], total=total)
    return Summary(note, wording.detail([change for _, change in chosen]))


def in_order(found: Iterable[Difference]) -> Iterator[Difference]:
    """Return every change, in the note's order."""
    groups, _ = _ranked(found, None)
    return (change for group in groups for change in group.changes)


def _ranked(changes: Iterable[Difference], most: int | None) -> tuple[list[_Group], bool]:
    """Return the groups in the note's order, with at most so many changes each, and whether a note can name all.

    Where it cannot, the rare goes before the common: one new price says more than a count that moved in every row.
    """
    by_column: dict[tuple[str, str, str], _Group] = {}
    for change in changes:
        mark = change.kind, change.form, change.column
        if len(by_column) >= _MOST_GROUPS and mark not in by_column:
            mark = change.kind, change.form, "all others"
        group = by_column.setdefault(mark, _Group())
        group.size += 1
        if most is None or group.size <= most:
            group.changes.append(change)
    groups = sorted(by_column.values(), key=lambda one: (one.is_bookkeeping, one.stage, _KINDS.index(one.kind)))
    total = sum(group.size for group in groups)
    parts = (wording.part(change) for group in groups for change in group.changes)
    if total == 1 or (total <= _WORDED and len("; ".join(parts)) <= NOTE_LENGTH):
        return groups, True
    groups.sort(
        key=lambda one: (one.is_bookkeeping, one.stage, not one.is_of_elements, one.size, one.kind == "changed")
    )
    return groups, False


def _chosen(groups: list[_Group], room: int) -> list[tuple[str, Difference]]:
    """Return the parts that fit, in the order of their groups. The groups take turns, so a large one hides no other."""
    turns = []
    for rank, group in enumerate(groups):
        for at in range(1 if group.is_a_column else len(group.changes)):
            turn = at // _FEW if group.is_of_elements else at
            turns.append((group.is_bookkeeping, turn, not group.is_of_elements, group.size, rank, at))
    chosen: dict[tuple[int, int], tuple[str, Difference]] = {}
    for *_, rank, at in sorted(turns):
        group, change = groups[rank], groups[rank].changes[at]
        part = wording.column_part(change, group.size) if group.is_a_column else wording.part(change)
        room -= len(part) + len("; ")
        if room < 0 and chosen:
            break
        chosen[rank, at] = part, change
    return [chosen[place] for place in sorted(chosen)]


def _counting(changes: Iterable[Difference], counts: Counter[tuple[str, str]]) -> Iterator[Difference]:
    """Pass the changes on, and count them by noun and kind. An element counts once, however much in it changed."""
    latest: dict[int, Owner] = {}  # the element that was counted last, for each depth of lists
    for change in changes:
        owner = change.owner
        if not owner:
            counts["value" if change.form == "value" else "field", change.kind] += 1
        elif change.form == "element":
            counts[owner.noun, change.kind] += 1
        elif latest.get(depth := owner.path.count("[")) is not owner:
            latest[depth] = owner
            counts[owner.noun, "changed"] += 1
        yield change


def _counts(counts: Counter[tuple[str, str]]) -> str:
    """Return the counts in words, as in "1 row added, 301 removed, 2 changed"."""
    nouns = sorted(_NOUNS, key=lambda noun: not (counts[noun, "added"] or counts[noun, "removed"]))
    tallies = (tallied(noun, {kind: counts[noun, kind] for kind in _COUNTED_KINDS}) for noun in nouns)
    return ", ".join(chain.from_iterable(tallies))
