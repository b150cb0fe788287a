"""From the pieces of a block to its unit: the same words in one spelling, however the markup split them."""

import re
from collections.abc import Iterator, Sequence

from turbo.convert import text
from turbo.convert.blocks import BREAK, Piece
from turbo.model.units import Unit, cells_of


def unit_of(kind: str, cells: Sequence[Sequence[Piece]], ignored: Sequence[re.Pattern[str]] = ()) -> Unit:
    """Return the words of a block, with its links, styles and images. The matches of `ignored` are left out."""
    unit: Unit = {"kind": kind, "text": ""}
    if kind == "code":
        unit["text"] = text.lines("".join([piece.text for piece in cells[0]]))
        for pattern in ignored:
            unit["text"] = text.lines(pattern.sub("", unit["text"]))
        return unit
    for pattern in ignored:
        cells = [list(_without(pattern, cell)) for cell in cells]
    if kind != "row":
        unit["text"] = _tidied(cells[0], unit, 0) if cells else ""
        return unit
    written, start = [], 0
    for cell in cells:
        written.append(_tidied(cell, unit, start))
        start += len(written[-1]) + 1
    while written and not written[-1]:
        written.pop()
    unit["text"], unit["cells"] = " ".join(written), written
    return unit


def _tidied(pieces: Sequence[Piece], unit: Unit, offset: int) -> str:
    """Return the words of a cell, and note their looks in the unit, in whose text they start at `offset`.

    Spaces stand outside links and styles.
    """
    line: list[str] = []
    stop = offset
    gap = last_link = last_style = ""  # the gap is the space or line break that is due before the next word
    for run, look in _runs(pieces) if pieces else ():
        if look is BREAK:
            gap = "\n"
            continue
        written = run if run.isascii() or run.isprintable() else text.visible(run)  # white space may hide behind a sign
        if not (words := text.one_line(written)):
            gap = gap or " " * written[:1].isspace()
            continue
        link, style = look.link, look.style
        is_next_link = link != "" and last_link not in ("", link)  # a style sheet parts them, though no space does
        gap = (gap or " " * (is_next_link or written[0].isspace())) if line else ""
        line.append(gap + words)
        start = stop + len(gap)
        stop = start + len(words)
        goes_on = link == last_link and gap != "\n"
        if link and goes_on:
            unit["links"][-1][1] = stop
        elif link:
            unit.setdefault("links", []).append([start, stop, link])
        if style and style == last_style and (goes_on or not gap):
            unit["styles"][-1][1] = stop
        elif style:
            unit.setdefault("styles", []).append([start, stop, style])
        if look.image:
            unit.setdefault("images", []).append([start, stop, look.image])
        gap, last_link, last_style = " " if written[-1].isspace() else "", link, style
    return "".join(line)


def _runs(pieces: Sequence[Piece]) -> Iterator[tuple[str, Piece]]:
    """Yield the text of each run of neighbours that look alike, with the first of them."""
    first, texts = pieces[0], [pieces[0].text]
    for piece in pieces[1:]:
        if piece.link != first.link or piece.style != first.style or piece.image or first.image:
            yield "".join(texts), first
            first, texts = piece, []
        texts.append(piece.text)
    yield "".join(texts), first


def _without(pattern: re.Pattern[str], cell: Sequence[Piece]) -> Iterator[Piece]:
    """Remove the pattern's matches from the words, also those that reach across links, and from the addresses."""
    unit, start = unit_of("paragraph", [cell]), 0
    gone = {at for found in pattern.finditer(unit["text"]) for at in range(*found.span())}
    for words, link, style, image in cells_of(unit)[0]:
        rest = "".join(sign for at, sign in enumerate(words, start) if at not in gone) if gone else words
        start += len(words)
        for number, line in enumerate(rest.split("\n")):
            if number:
                yield BREAK
            yield Piece(line, link and pattern.sub("", link), style, image and pattern.sub("", image))
