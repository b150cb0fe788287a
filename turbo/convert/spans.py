"""The runs of text inside one block, and their white space."""

import re
from collections.abc import Sequence

from turbo.convert import text
from turbo.convert.blocks import BREAK, Piece
from turbo.model.units import Span

_SPACE, _LINE_BREAK = Span(" "), Span("\n")


def tidy(pieces: Sequence[Piece]) -> list[Span]:
    """Return the same words in one spelling, however markup split them. Spaces stand outside links and styles."""
    runs = _joined(pieces) if len(pieces) > 1 else pieces
    if len(runs) == 1:
        run = runs[0]
        return [Span(words, run.link, run.style, run.image)] if (words := text.one_line(run.text)) else []
    tidied: list[Span] = []
    gap: Span | None = None  # the space or line break that is due before the next word
    for run in runs:
        if run is BREAK:
            gap = _LINE_BREAK
            continue
        written, link, style, image = run.text, run.link, run.style, run.image
        if not written.isascii():
            written = text.visible(written)
        if written[:1].isspace():
            gap = gap or _SPACE
        if words := text.one_line(written):
            if tidied and link and tidied[-1].link not in ("", link):
                gap = gap or _SPACE  # a style sheet parts them, or a minifier has joined them
            if gap and tidied:
                is_inside = gap is _SPACE and tidied[-1].link == link
                _append(tidied, Span(" ", link, style if tidied[-1].style == style else "") if is_inside else gap)
            _append(tidied, Span(words, link, style, image))
            gap = _SPACE if written[-1].isspace() else None
    return tidied


def without(pattern: re.Pattern[str], spans: list[Span]) -> list[Span]:
    """Remove the pattern's matches from the words, also those that reach across links, and from the addresses."""
    whole = "".join(span.text for span in spans)
    gone = {at for found in pattern.finditer(whole) for at in range(*found.span())}
    kept, start = [], 0
    for words, link, style, image in spans:
        rest = "".join(sign for at, sign in enumerate(words, start) if at not in gone) if gone else words
        start += len(words)
        for line in rest.split("\n"):
            kept += [Piece(line, link and pattern.sub("", link), style, image and pattern.sub("", image)), BREAK]
        kept.pop()
    return tidy(kept)


def _joined(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """Make one of the neighbours that look alike. White space at the end is left out, as most blocks have some."""
    stop = len(pieces) - pieces[-1].text.isspace()
    joined, start = [], 0
    for at, piece in enumerate([*pieces[1:stop], BREAK], 1):
        first = pieces[start]
        if piece.link != first.link or piece.style != first.style or piece.image or first.image or first is BREAK:
            if at > start + 1:
                first = Piece("".join([one.text for one in pieces[start:at]]), first.link, first.style)
            joined.append(first)
            start = at
    return joined


def _append(spans: list[Span], span: Span) -> None:
    if spans and not span.image and spans[-1][1:] == span[1:]:
        spans[-1] = Span(spans[-1].text + span.text, span.link, span.style)
    else:
        spans.append(span)
