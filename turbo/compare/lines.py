"""Comparing two versions by the lines of their text, where their units cannot show the change."""

from collections.abc import Iterator
from functools import cached_property

from turbo.compare.changes import Change, Edit
from turbo.compare.prose import match, quotes
from turbo.compare.summary import Summary
from turbo.model.units import Unit


class LineComparison:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    def summary(self) -> Summary:
        return Summary("the text changed")

    def changes(self) -> Iterator[Change]:
        return (quotes.whole(edit) for edit in self._edits if edit.kind != "same")

    def edits(self) -> Iterator[Edit]:
        return iter(self._edits)

    @cached_property
    def _edits(self) -> list[Edit]:
        old, new = lines_of(self._old), lines_of(self._new)
        pairings = match.pairings([line["text"] for line in old], [line["text"] for line in new])
        return [Edit(kind, None if i is None else old[i], None if j is None else new[j]) for kind, i, j in pairings]


def lines_of(text: str) -> list[Unit]:
    return [{"kind": "text", "text": line} for line in text.split("\n") if line]
