"""A word-level diff between two versions, for terminals, web pages, feeds and messages to draw."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from turbo.compare import blocks
from turbo.compare.edits import Edit, align, gaps
from turbo.model.pages import Unit, Units


class Piece(NamedTuple):
    mark: Literal["same", "del", "ins"]
    text: str


class Version(NamedTuple):
    text: str = ""
    units: Units = ()
    shape: str = "blocks"


def edits_between(old: Version, new: Version) -> list[Edit]:
    """By block where both are prose; otherwise, and where the blocks show nothing, by line of the Markdown."""
    if old.shape == new.shape == "blocks":
        edits = align(old.units, new.units)
        if old.text == new.text or any(edit.kind != "same" for edit in edits):
            return edits
    return align(lines_of(old.text), lines_of(new.text))


def lines_of(markdown: str) -> list[Unit]:
    return [Unit("line", line) for line in markdown.split("\n") if line]


def pieces(edit: Edit) -> list[Piece]:
    """The block's text, with what went and what came marked."""
    if edit.old is None or edit.new is None:
        unit = edit.old or edit.new
        assert unit
        return [Piece("del" if edit.old else "ins", unit.value)]
    if edit.old.value == edit.new.value:
        return [Piece("same", edit.new.value)]
    return [piece for piece in _marked(blocks.words(edit.old.value), blocks.words(edit.new.value)) if piece.text]


def _marked(old: Sequence[str], new: Sequence[str]) -> Iterator[Piece]:
    done = 0
    for gone, come in gaps([word.strip() for word in old], [word.strip() for word in new]):
        same = "".join(new[done : come.start])
        before, after = "".join(old[gone.start : gone.stop]), "".join(new[come.start : come.stop])
        yield Piece("same", same + " " if same[-1:].strip() and old[gone.start - 1][-1:].isspace() else same)
        yield Piece("del", before.rstrip())
        yield Piece("ins", after.rstrip())
        last = after or before
        yield Piece("same", last[len(last.rstrip()) :] if come.stop < len(new) else "")
        done = come.stop
    yield Piece("same", "".join(new[done:]))
