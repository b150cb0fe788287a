"""Two versions of a data file, and the views of their matching."""

import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain

from turbo.compare.changes import Change, Edit, Kind
from turbo.compare.data import elements, new_ids, note, rows, tree, wording
from turbo.compare.data.changes import Difference, differences
from turbo.compare.data.matching import Matching
from turbo.compare.data.rows import Breaks, Drawing
from turbo.compare.prose.places import RESTLESS, STAMP
from turbo.compare.summary import Summary
from turbo.model import digests
from turbo.model.journal_lines import Silenced
from turbo.model.packed_fields import keyed_lists, only_fields
from turbo.model.units import Units
from turbo.syntax import datelines

_DAY = 86400  # seconds; it also covers a time whose zone is not given
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S*")
_SECONDS = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_LOOKS_AHEAD = re.compile(r"(?i)next|expir|until|due|deadline|estimat|expect|schedul|arriv|depart|(?<![a-z])eta\b")


class FieldComparison:
    def __init__(self, old: Units, new: Units, silenced: Silenced | None = None) -> None:
        self._silenced = silenced or {}
        self._versions = old, new
        self._old, self._new = only_fields(old), only_fields(new)

    def summary(self) -> Summary:
        summary, root = note.summary(self._differences()), self._matching.root
        if summary.note or root.old == root.new:
            return summary
        if self._silenced:
            return note.summary(differences(self._matching, root))._replace(minor=RESTLESS)
        if self._matching.has_new_ids:
            return Summary("new ids", minor=new_ids.MINOR)
        return Summary("the same elements in another order", minor="only the order changed")

    def without(self, restless: Collection[str], now: float) -> tuple[Summary, list[str]]:
        """Return the summary of the changes outside these places, and all places that have changed."""
        stirred: dict[str, None] = {}
        is_one_field = sum(unit.get("count", 1) for unit in self._new) == 1  # it then stamps nothing

        def is_watched(change: Difference) -> bool:
            if not is_one_field and (place := _stamp_place(change, now)):
                stirred[place] = None
                return place not in restless
            return True

        summary = note.summary(filter(is_watched, self._differences()))
        return summary if summary.note or stirred else self.summary(), list(stirred)

    def changes(self) -> Iterator[Change]:
        """Yield every change in the note's order, whole. One for an element holds all its values."""
        yield from map(_change, note.in_order(self._differences()))
        if self._matching.has_new_ids or self._silenced:
            for one in differences(self._matching, self._matching.root):
                if minor := self._why_minor(one):
                    yield _change(one)._replace(minor=minor)

    def entries(self, kind: Kind) -> Iterator[str]:
        """Yield what has come or gone, less the cells of rows that stay: a new column is no new row."""
        return (wording.whole(one) for one in self._differences() if one.kind == kind and not _is_of_a_cell(one))

    def edits(self, breaks: Breaks = lambda _: False) -> Iterator[Edit]:
        if self._old and self._new:
            drawn = Drawing(self._matching, breaks, self._why_minor).rows()
            is_large = tree.is_packed(self._old) or tree.is_packed(self._new)
            return rows.in_tables(rows.with_gaps(drawn, self._matching.cuts) if is_large else drawn)
        # One version alone has nothing to match, so it is opened only as far as it is read.
        lists = keyed_lists(self._versions[0]), keyed_lists(self._versions[1])
        sides = ((portion, "") if self._old else ("", portion) for portion in tree.portions(self._old or self._new))
        drawings = (Drawing(Matching(*one, lists), breaks, self._why_minor) for one in sides)
        return rows.in_tables(chain.from_iterable(drawing.rows() for drawing in drawings))

    @cached_property
    def _matching(self) -> Matching:
        return Matching.of(*self._versions)

    def _differences(self) -> Iterator[Difference]:
        """Yield the changes that are news."""
        return (one for one in differences(self._matching, self._matching.root) if not self._why_minor(one))

    def _why_minor(self, change: Difference) -> str:
        if change.is_new_id:
            return new_ids.MINOR
        is_silenced = any(_stamp_place(change, time) == place for place, time in self._silenced.items())
        return RESTLESS if is_silenced else ""


def _change(found: Difference) -> Change:
    old, new = (side[2:] if tree.is_plain(side) else "" for side in (found.old, found.new))
    item = found.owner or found.entry
    is_item = found.form == "element" or bool(found.entry and found.entry.is_lone)
    return Change(
        found.kind,
        wording.whole(found),
        field=tree.shown(found.path),
        old=old,
        new=new,
        title=item.title if item else "",
        link=elements.link_of(found.new or found.old) if is_item else "",
        is_whole=is_item and found.kind in ("added", "removed"),
    )


def _is_of_a_cell(found: Difference) -> bool:
    """Whether what came or went is a plain value directly in a row. One that lies deeper may be a map's entry."""
    if not found.owner or found.form != "field" or not tree.is_plain(found.new or found.old):
        return False
    step = found.path.removeprefix(found.owner.path)
    return step.count(".") + step.count("[") == 1


def _stamp_place(change: Difference, now: float) -> str:
    """Return the place of a time that its name calls a stamp, or that keeps step with the reading. Else return ""."""
    if change.kind != "changed" or change.form != "field" or not all(map(tree.is_plain, (change.old, change.new))):
        return ""
    values, name = (change.old[2:].strip('"'), change.new[2:].strip('"')), change.column.rpartition(".")[2]
    if not all(_SECONDS.fullmatch(value) or datelines.is_time(value) for value in values) or _LOOKS_AHEAD.search(name):
        return ""
    is_stamp = datelines.names_a_stamp(name) or abs(now - _seconds(values[1])) < _DAY
    return f"{STAMP}:{digests.short(name)}" if is_stamp else ""


def _seconds(value: str) -> float:
    """Return a time that is exact to the second in seconds since 1970, and 0 for any other."""
    if found := _SECONDS.fullmatch(value):
        return int(found[1])
    try:
        return datetime.fromisoformat(value).replace(tzinfo=UTC).timestamp() if _MOMENT.fullmatch(value) else 0
    except ValueError:
        return 0
