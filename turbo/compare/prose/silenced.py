"""A stored change to prose, as it was judged: the edits in the places that were restless then are minor."""

from collections import Counter
from collections.abc import Collection, Iterator

from turbo.compare.changes import Change, Edit
from turbo.compare.prose import entries, places
from turbo.compare.prose.note import ProseComparison
from turbo.compare.summary import Summary
from turbo.model.units import Units


class SilencedComparison:
    def __init__(self, whole: ProseComparison, silenced: Collection[str], old: Units, new: Units) -> None:
        self._whole, self._silenced, self._edits = whole, silenced, list(whole.edits())
        news = [edit for edit in self._edits if edit.kind != "same" and not edit.minor and _is_of_text(edit)]
        self._quiet = [edit for edit, place in zip(news, places.of(news, old, new), strict=True) if place in silenced]

    def summary(self) -> Summary:
        return self._whole.without(self._silenced, 0)[0]

    def changes(self) -> Iterator[Change]:
        quiet, last = Counter(map(entries.whole, entries.of(self._quiet))), []
        for change in self._whole.changes():
            if quiet[change]:
                quiet[change] -= 1
                last.append(change._replace(minor=places.RESTLESS))
            else:
                yield change
        yield from last

    def edits(self) -> Iterator[Edit]:
        quiet = set(map(id, self._quiet))
        return (edit._replace(minor=places.RESTLESS) if id(edit) in quiet else edit for edit in self._edits)


def _is_of_text(edit: Edit) -> bool:
    return all(unit["kind"] != "field" for unit in (edit.old, edit.new) if unit)
