"""Blocks as Markdown. This is the only module that imports html2text, which is under the GPL.

html2text writes each block but the plainest. What it gets wrong is done here: escaping, fences, the bars of a table,
and the indentation of nested lists and quotes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from html2text import HTML2Text
from html2text.utils import escape_md

from turbo.convert import text
from turbo.convert.blocks import Block, Container
from turbo.convert.spans import BREAK, Span

_NEEDS_ESCAPE = re.compile(r"[\\\[\]()]")
_ALT = "\0"  # stands in for an alt text, of which html2text would escape only the brackets


def markdown(blocks: Sequence[Block]) -> str:
    writer = _Writer()
    lines: list[str] = []
    before: tuple[Container, ...] = ()
    for within, written in writer.pieces(blocks):
        shared = 0
        while shared < min(len(before), len(within)) and before[shared] is within[shared]:
            shared += 1
        if lines and not _continues_list(before, within, shared):
            lines.append(_indent(within[:shared]).rstrip())
        before = within
        if not within:
            lines.append(written)
            continue
        first, *rest = written.split("\n")
        if labels := "".join(opened.label for opened in within[shared:]):
            first, rest = _labelled(labels, first, rest)
        lines.append(_indent(within[:shared]) + "".join(opened.mark for opened in within[shared:]) + first)
        lines += [_indent(within) + line if line else _indent(within).rstrip() for line in rest]
    return "\n".join(lines) + "\n"


def _labelled(label: str, first: str, rest: list[str]) -> tuple[str, list[str]]:
    """Put an item's letter before its text. A heading, fence, rule or table must start its line, so it follows."""
    if first.startswith(("#", "```", "|", "* * *")):
        return label.rstrip(), ["", first, *rest]
    return label + first, rest


def _indent(containers: Sequence[Container]) -> str:
    return "".join(["> " if container.mark == "> " else " " * len(container.mark) for container in containers])


def _continues_list(before: Sequence[Container], within: Sequence[Container], shared: int) -> bool:
    """Whether a list item may follow the line before it without a blank line."""
    if len(within) == shared or within[shared].mark == "> ":
        return False
    if len(before) > shared:
        return before[shared].mark[-2:] == within[shared].mark[-2:]
    return shared > 0 and before[-1].mark != "> " and within[shared].mark in ("- ", "1. ")


def _plain_line(spans: list[Span]) -> str | None:
    """Write words and simple links, as html2text would but several times as fast. Return None for anything else."""
    parts = []
    last_link = ""
    for words, link, style, image in spans:
        if style or image:
            return None
        if not link:
            parts.append(text.escape(words))
        elif last_link or "://" in words or (parts and parts[-1].endswith("!")):
            return None
        else:
            parts.append(
                f"[{_in_brackets(text.escape(words))}]({escape_md(link) if _NEEDS_ESCAPE.search(link) else link})"
            )
        last_link = link
    return "".join(parts)


def _in_brackets(written: str) -> str:
    """Disarm the brackets in the words of a link or an image."""
    if "[" not in written and "]" not in written:
        return written
    return re.sub(r"\\.|([\[\]])", lambda found: "\\" + found[1] if found[1] else found[0], written)


class _Writer:
    def __init__(self) -> None:
        self.html2text = HTML2Text(bodywidth=0)
        self.output = self.html2text.outtextlist
        self.html2text.skip_internal_links = False

    def pieces(self, blocks: Sequence[Block]) -> Iterator[tuple[tuple[Container, ...], str]]:
        for table, run in groupby(blocks, key=lambda block: block.kind == "row" and block.level):
            if table:
                rows = list(run)
                yield rows[0].within, self._table(rows)
            else:
                yield from ((block.within, self._block(block)) for block in run)

    def _block(self, block: Block) -> str:
        if block.kind == "code":
            return text.code_block(block.cells[0][0].text, block.language)
        if block.kind == "rule":
            return self._element("hr", [])
        if block.kind == "heading":
            return re.sub(r" (#+)$", r" \\\1", self._element(f"h{block.level}", block.cells[0]))
        return text.escape_starts(self._element("p", block.cells[0]))

    def _table(self, rows: list[Block]) -> str:
        cells = [[self._element("p", cell).replace("|", r"\|") for cell in row.cells] for row in rows]
        width = max(map(len, cells))
        # Renderers drop cells beyond the header's last; short rows they fill by themselves.
        cells[0:1] = [cells[0] + [""] * (width - len(cells[0])), ["---"] * width]
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)

    def _element(self, tag: str, spans: list[Span]) -> str:
        if tag == "p" and (plain := _plain_line(spans)) is not None:
            return plain
        self.output.clear()
        self.html2text.start = True  # no blank lines before the element
        if tag != "p":  # which asks for nothing but those blank lines
            self.html2text.handle_tag(tag, {}, True)
        for link, run in groupby(spans, key=lambda span: span.link):
            if link:
                if self.output and self.output[-1].endswith("!"):
                    self.output[-1] = self.output[-1][:-1] + r"\!"  # or the link would be an image
                self.html2text.handle_tag("a", {"href": link}, True)
            for span in run:
                self._span(span)
            if link:
                self.html2text.handle_tag("a", {}, False)
        return "".join(self.output)

    def _span(self, span: Span) -> None:
        if span is BREAK:
            self.html2text.handle_tag("br", {}, True)
            return
        written = text.code_span(span.text) if span.style == "code" else text.escape(span.text)
        if span.style != "code" and (span.link or span.image):
            written = _in_brackets(written)
        if span.image:
            self.html2text.handle_tag("img", {"src": span.image, "alt": _ALT}, True)
            self.output[-2] = self.output[-2].replace(_ALT, written)
            return
        written = f"~~{written}~~" if span.style == "struck" else written
        if span.link:
            self.html2text.handle_data(written, True)
        else:
            self.html2text.o(written)  # as handle_data does, less a slow pass over spaces that are tidy already
