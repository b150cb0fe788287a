"""A word-level diff between two versions, for terminals, web pages, feeds and messages to draw."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from turbo.compare.code import named_lines
from turbo.compare.data import field_lines
from turbo.compare.edits import Edit, align, gaps
from turbo.compare.prose import quotes
from turbo.model.pages import Unit, Units

LEFT_OUT = "left out"  # the key of a unit that stands for lines which are only counted
MOST_EDITS = 100_000  # of a page of fields, where they are all held at once
_LONGEST_SAME = 100_000  # characters of unchanged fields in a row; more are only counted
_MARGIN = 2  # lines that are kept at each end of those


class Piece(NamedTuple):
    mark: Literal["same", "del", "ins"]
    text: str


class Version(NamedTuple):
    text: str = ""
    units: Units = ()
    shape: str = "blocks"


def edits_between(old: Version, new: Version, margin: int = _MARGIN) -> list[Edit]:
    """Return the edits of `each_edit`. Past MOST_EDITS of a page of fields, a last one says that more follow."""
    edits = each_edit(old, new, margin)
    if _shape(old, new) not in field_lines.SHAPES:
        return list(edits)
    first = list(islice(edits, MOST_EDITS))
    return [*first, _left_out("the rest, which turbo diff shows")] if next(edits, None) else first


def each_edit(old: Version, new: Version, margin: int = _MARGIN) -> Iterator[Edit]:
    """Yield the edits by block where both are prose; otherwise, and where the blocks show nothing, by line.

    Fields, dependencies and declarations are paired by their keys alone. A very long run of unchanged fields is one
    edit of the kind "same", whose unit has the key LEFT_OUT and counts them; `margin` lines stay at each of its ends.
    """
    if old.shape == new.shape == "blocks":
        edits = align(old.units, new.units)
        if old.text == new.text or any(edit.kind != "same" for edit in edits):
            return iter(edits)
    shape = _shape(old, new)
    if shape in field_lines.SHAPES:
        return _field_edits(old.text, new.text, margin)
    if shape in named_lines.SHAPES:
        return named_lines.edits(lines_of(old.text), lines_of(new.text), shape)
    return iter(align(lines_of(old.text), lines_of(new.text)))


def _shape(old: Version, new: Version) -> str:
    """Return the shape that decides how lines are paired. An empty version has none of its own."""
    return old.shape if old.shape in field_lines.SHAPES or not new.text else new.shape


def _field_edits(old: str, new: str, margin: int) -> Iterator[Edit]:
    for kind, before, after in field_lines.stretches(old, new):
        if kind == "same":
            yield from _unchanged(new, after, margin)
        elif kind == "changed":
            yield Edit(kind, _line(old, before), _line(new, after))
        else:
            yield from (Edit("removed", line, None) for line in _lines(old, before))
            yield from (Edit("added", None, line) for line in _lines(new, after))


def _unchanged(text: str, span: range, margin: int) -> Iterator[Edit]:
    hidden = field_lines.inner_span(text, span, margin) if len(span) > _LONGEST_SAME else range(0)
    if not hidden:
        yield from (Edit("same", line, line) for line in _lines(text, span))
        return
    start = hidden.start if span.start else 0
    stop = hidden.stop if span.stop < len(text) else len(text)
    count = text.count("\n", start, stop)
    yield from (Edit("same", line, line) for line in _lines(text, range(span.start, start)))
    yield _left_out(f"{count:,} unchanged {'line' if count == 1 else 'lines'}")
    yield from (Edit("same", line, line) for line in _lines(text, range(stop, span.stop)))


def _left_out(what: str) -> Edit:
    unit = Unit(LEFT_OUT, f"… {what} …")
    return Edit("same", unit, unit)


def _line(text: str, span: range) -> Unit:
    return Unit("line", text[span.start : span.stop].removesuffix("\n"))


def _lines(text: str, span: range) -> Iterator[Unit]:
    return (line for part in field_lines.parts(text, span) for line in lines_of(part))


def lines_of(markdown: str) -> list[Unit]:
    return [Unit("line", line) for line in markdown.split("\n") if line]


def pieces(edit: Edit) -> list[Piece]:
    """Return the block's text, with what went and what came marked."""
    if edit.old is None or edit.new is None:
        unit = edit.old or edit.new
        assert unit
        return [Piece("del" if edit.old else "ins", unit.value)]
    if edit.old.value == edit.new.value:
        return [Piece("same", edit.new.value)]
    return [piece for piece in _marked(quotes.words(edit.old.value), quotes.words(edit.new.value)) if piece.text]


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
