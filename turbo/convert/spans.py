"""The runs of text inside one block, and their white space."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from turbo.convert import text


class Span(NamedTuple):
    text: str
    link: str = ""
    style: str = ""  # code or struck
    image: str = ""  # its address; the text is then the alt text


BREAK = Span("\n", style="break")
_SPACE = Span(" ")
_LOOK = itemgetter(1, 2, 3)


def tidy(spans: Sequence[Span]) -> list[Span]:
    """One spelling for the same words, however markup split them; spaces stand outside links and styles."""
    if len(spans) == 1 and spans[0] is not BREAK:
        words = text.one_line(spans[0].text)
        return [Span(words, *spans[0][1:])] if words else []
    tidied: list[Span] = []
    gap: Span | None = None  # the space or line break that is due before the next word
    for span in _joined(spans):
        if span is BREAK:
            gap = BREAK
            continue
        written = text.visible(span.text)
        if written[:1].isspace():
            gap = gap or _SPACE
        if words := " ".join(written.split()):
            if tidied and span.link and tidied[-1].link not in ("", span.link):
                gap = gap or _SPACE  # a style sheet parts them, or a minifier has joined them
            if gap and tidied:
                inside = gap is not BREAK and tidied[-1].link == span.link
                style = span.style if tidied[-1].style == span.style else ""
                tidied.append(Span(" ", span.link, style) if inside else gap)
            tidied.append(Span(words, span.link, span.style, span.image))
            gap = _SPACE if written[-1].isspace() else None
    return _joined(tidied)


def cut(spans: list[Span], pattern: re.Pattern[str]) -> list[Span]:
    """Remove the pattern's matches, also those that reach across links."""
    whole = "".join(span.text for span in spans)
    gone = {at for found in pattern.finditer(whole) for at in range(*found.span())}
    if not gone:
        return spans
    kept, start = [], 0
    for span in spans:
        rest = "".join(sign for at, sign in enumerate(span.text, start) if at not in gone)
        start += len(span.text)
        if rest:
            kept.append(span if rest == span.text else span._replace(text=rest))
    return tidy(kept)


def plain(spans: Sequence[Span]) -> str:
    """The words as a note quotes them. Targets follow in angle brackets, so that a moved link is an edit."""
    if len(spans) == 1 and not spans[0].link:
        return _words(spans[0])
    parts = []
    for link, run in groupby(spans, key=lambda span: span.link):
        words = "".join(map(_words, run))
        parts.append(f"{words} <{link}>" if link and link != words else words)
    return "".join(parts)


def _words(span: Span) -> str:
    if span.image:
        return f"{span.text} <{span.image}>"
    return f"~~{span.text}~~" if span.style == "struck" else span.text


def _joined(spans: Sequence[Span]) -> list[Span]:
    if len(spans) < 2:
        return list(spans)
    joined: list[Span] = []
    for (link, style, image), run in groupby(spans, key=_LOOK):
        alike = list(run)
        if len(alike) == 1 or image or style == BREAK.style:
            joined += alike
        else:
            joined.append(Span("".join([span.text for span in alike]), link, style))
    return joined
