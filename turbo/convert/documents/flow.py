"""A document's paragraphs, one after another, as a tree of HTML elements."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lxml import etree

from turbo.convert.text import visible
from turbo.syntax.urls import resolve, without_tracking

_NOT_IN_XML = re.compile("[\x0b\x0c\x1c-\x1f]")
_LINKED = ("http://", "https://", "ftp://", "mailto:", "tel:")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Run(NamedTuple):
    text: str  # may hold line breaks
    link: str = ""
    is_bold: bool = False
    is_struck: bool = False
    aside: etree._Element | None = None  # the footnote, endnote or text box that is anchored here


class Document(NamedTuple):
    body: etree._Element
    running: etree._Element  # its headers, footers and watermarks
    title: str


class Flow:
    """Fills one element: the body, a table's cell, a note or a text box."""

    def __init__(self, tag: str = "div") -> None:
        self.root = etree.Element(tag)
        self._lists: list[tuple[int, etree._Element]] = []  # the open ones, each with its depth

    def add_text(self, tag: str, runs: Sequence[Run], depth: int = 0, item_of: str = "") -> None:
        """Add a paragraph, and then what is anchored in it. Notes get no number, which a new note would shift."""
        words = "".join(run.text for run in runs)
        if tag == "pre" and any(run.is_struck for run in runs):
            tag = "p"  # a block of code cannot show what is struck
        if tag == "pre" and not depth:
            self._add_code(words)
        elif words.strip() and tag in _HEADINGS:
            self.add(_element(tag, runs))  # numbered headings are stored as lists
        elif words.strip():
            self.add(_element("p" if depth else tag, runs), depth, item_of)
        for run in runs:
            if run.aside is not None and len(run.aside):
                self.add(run.aside, depth)

    def add(self, block: etree._Element, depth: int = 0, item_of: str = "") -> None:
        """Add a block that stands within `depth` lists.

        With `item_of`, it opens an item of a `ul` or `ol`; otherwise it goes on with the open item.
        """
        lists = self._lists
        while lists and (lists[-1][0] > depth or (lists[-1][0] == depth and item_of not in ("", lists[-1][1].tag))):
            lists.pop()
        parent = lists[-1][1][-1] if lists else self.root
        if item_of:
            if not lists or lists[-1][0] < depth:
                lists.append((depth, etree.SubElement(parent, item_of)))
            parent = etree.SubElement(lists[-1][1], "li")
        parent.append(block)

    def _add_code(self, line: str) -> None:
        """Add a line to the open block of code. In a word processor, each line is a paragraph of its own."""
        code = next(self.root.iterchildren(reversed=True), None)
        if code is None or code.tag != "pre":
            self.add(code := etree.Element("pre"))
        etree.SubElement(code, "span").text = _clean(line) + "\n"


def heading(level: int) -> str:
    return _HEADINGS[min(max(level, 1), len(_HEADINGS)) - 1]


def table(rows: Iterable[Iterable[etree._Element]]) -> etree._Element:
    """Return the rows as a table whose first row is the header.

    Where the cells hold whole sections, the table only lays out the page.
    """
    element = etree.Element("table")
    for cells in rows:
        row = etree.Element("tr")
        row.extend(cells)
        if any(len(cell) for cell in row):
            element.append(row)
    if len(element) and all(title.getnext() is None for title in element.iter(*_HEADINGS)):
        for cell in element[0]:
            cell.tag = "th"
    return element


def target_of(link: str) -> str:
    """Return a link's address as a page shows it, or nothing for one that leads to a local file or a script."""
    return without_tracking(resolve("", _clean(link))) if link.lower().startswith(_LINKED) else ""


def check_box(is_checked: bool) -> str:
    return "☒" if is_checked else "☐"


def number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch("[0-9]{1,9}", written) else default


def _element(tag: str, runs: Sequence[Run]) -> etree._Element:
    block = etree.Element(tag)
    for run in runs:
        target = target_of(run.link)
        first, *rest = _clean(run.text).split("\n")
        inline = etree.SubElement(block, "a", href=target) if target else etree.SubElement(block, "span")
        if run.is_bold:
            inline = etree.SubElement(inline, "b")
        if run.is_struck:
            inline = etree.SubElement(inline, "s")
        inline.text = first
        for line in rest:
            etree.SubElement(inline, "br").tail = line
    return block


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", visible(text))
