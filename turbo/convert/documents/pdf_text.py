"""A PDF's paragraphs and tables as HTML elements, with the words that line ends divided made whole again."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

from lxml import etree

from turbo.convert.documents.flow import Flow, Run, heading, table
from turbo.convert.documents.pdf_lines import Line
from turbo.convert.documents.pdf_margins import body_size
from turbo.convert.documents.pdf_paragraphs import BULLET, paragraphs
from turbo.convert.documents.pdf_tables import tables_of

# By size relative to the body's. Ranking the sizes instead would let one new heading change all others.
_HEADING_SIZES = (1.7, 1.35, 1.12)
_HEADING_LENGTH = 200
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]+)[-‐]([^\W\d_]+))")
_DIVIDED = re.compile(r"\b([^\W\d_]+)[-‐]$")
_NO_SPACE_AFTER = re.compile(r"\S[-‐–—/]$|\xad$")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]")
_CONJUNCTIONS = {"and", "or", "und", "oder"}  # as in "pre- and post-war"


def tree_of(lines: Sequence[Line], entries: Sequence[str], urls: Sequence[str]) -> etree._Element:
    """Return the paragraphs, then the form's entries, and then those of the URLs that no words link to."""
    flow, size, words = Flow(), body_size(lines), _Words(lines)
    tables = dict(tables_of(lines))
    in_tables = {line for rows in tables for line in rows}
    starts = {rows[0]: cells for rows, cells in tables.items()}
    for paragraph in paragraphs(lines, in_tables):
        if paragraph[0] in starts:
            flow.add(table([words.cell(cell) for cell in row] for row in starts[paragraph[0]]))
        if paragraph[0] in in_tables:
            continue
        runs = words.join(paragraph)
        text = "".join(run.text for run in runs)
        if bullet := BULLET.match(text):
            flow.add_text("p", [runs[0]._replace(text=runs[0].text[bullet.end() :]), *runs[1:]], 1, "ul")
        else:
            flow.add_text(_tag(paragraph, text, size), runs)
    for title, items in ("Form entries", [Run(entry) for entry in entries]), ("Links", [Run(url, url) for url in urls]):
        if items:
            flow.add_text("h1", [Run(title)])
        for item in items:
            flow.add_text("p", [item], 1, "ul")
    return flow.root


def _tag(paragraph: Sequence[Line], text: str, size: float) -> str:
    if len(text) > _HEADING_LENGTH:
        return "p"
    for level, factor in enumerate(_HEADING_SIZES, 1):
        if paragraph[0].size >= factor * size:
            return heading(level)
    bold = all(line.bold and not line.in_cells and line.size >= size for line in paragraph)
    return heading(len(_HEADING_SIZES) + 1) if bold and text[-1] not in ".,;" else "p"


class _Words:
    """The document is its own dictionary: it tells "termi-nation" from "third-party" in any language."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.words: set[str] = set()
        self.compounds: set[tuple[str, str]] = set()
        divided = False
        for line in lines:
            words = _WORD.findall(line.text.lower())[divided:]
            divided = bool(_DIVIDED.search(line.text))
            self.words.update(words[:-1] if divided else words)
            self.compounds.update(_COMPOUND.findall(line.text.lower()))
        halves = [found for a, b in pairwise(lines) if (found := _halves(a.text, b.text))]
        doubtful = [pair for pair in halves if pair not in self.compounds]
        # Word processors and browsers rarely divide words; typesetters do so every few lines.
        self.divides = any(a + b in self.words for a, b in doubtful) or 30 * len(doubtful) > len(lines)

    def cell(self, lines: Sequence[Line]) -> etree._Element:
        flow = Flow("td")
        flow.add_text("p", self.join(lines))
        return flow.root

    def join(self, lines: Sequence[Line]) -> list[Run]:
        """Join a paragraph's lines. A link stays one run wherever they break it, and has no space at either end."""
        pieces: list[Run] = []
        for line, following in zip_longest(lines, lines[1:]):
            pieces += line.runs
            ended = self._ended(line.text, following.text) if following else line.text
            if len(ended) < len(line.text):
                pieces[-1] = pieces[-1]._replace(text=pieces[-1].text[:-1])
            elif len(ended) > len(line.text):
                pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + " ")
        runs = []
        for link, group in groupby(pieces, lambda piece: piece.link):
            text = "".join(piece.text for piece in group)
            before, after = Run(" " * text.startswith(" ")), Run(" " * text.endswith(" "))
            runs += [before, Run(text.strip(), link), after] if link else [Run(text)]
        return [run for run in runs if run.text]

    def _ended(self, line: str, following: str) -> str:
        if halves := _halves(line, following):
            first, second = halves
            if halves in self.compounds:
                return line
            if first + second in self.words:
                return line[:-1]
            if second in _CONJUNCTIONS:
                return line + " "
            whole_words = len(first) > 2 and len(second) > 2 and first in self.words and second in self.words
            return line[:-1] if self.divides and not whole_words else line
        unspaced = _UNSPACED_SCRIPT.match(line[-1]) and _UNSPACED_SCRIPT.match(following)
        return line if unspaced or _NO_SPACE_AFTER.search(line[-2:]) else line + " "


def _halves(line: str, following: str) -> tuple[str, str] | None:
    """Return the letters on both sides of a hyphen that may only divide a word."""
    first, second = _DIVIDED.search(line), _WORD.match(following)
    if first and second and (second[0].islower() or (first[1] + second[0]).isupper()):
        return first[1].lower(), second[0].lower()
    return None
