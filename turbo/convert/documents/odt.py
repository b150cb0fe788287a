"""OpenDocument texts. odfpy loads a checked and pruned copy; the body is walked here, in reading order."""

import contextlib
import copy
import io
from collections.abc import Iterator
from typing import Any

from lxml import etree
from odf import opendocument
from odf.namespaces import DCNS, DRAWNS, FONS, MANIFESTNS, OFFICENS, STYLENS, TABLENS, TEXTNS, XLINKNS

from turbo.convert.documents import parts
from turbo.convert.documents.flow import Document, Flow, Run, heading, number, table
from turbo.convert.documents.odt_objects import write_out_objects
from turbo.convert.html.tables import MAX_SPAN
from turbo.system.errors import Failure

MAX_REPEATED = 100_000  # elements that repeated rows and cells may add

Node = Any  # odfpy has no type annotations

_LEFT_OUT = (
    *(f"{{{DRAWNS}}}{name}" for name in ("object", "object-ole")),
    *(f"{{{OFFICENS}}}{name}" for name in ("annotation", "forms", "binary-data", "scripts", "font-face-decls")),
    *(f"{{{TEXTNS}}}{name}" for name in ("tracked-changes", "note-citation", "number", "ruby-text", "script")),
    "{http://www.w3.org/2000/svg}*",
)
# The word processor fills these fields in by itself, whenever it lays out, saves or prints the pages.
_AUTOMATIC = (
    "page-number", "page-count", "date", "time", "print-date", "print-time", "modification-date", "modification-time",
    "file-name", "chapter", "editing-cycles",
)  # fmt: skip
# odfpy validates every attribute, and raises an error for values that word processors do write.
_ATTRIBUTES = {
    f"{{{XLINKNS}}}href",
    *(f"{{{TEXTNS}}}{name}" for name in ("style-name", "outline-level", "level", "change-id", "c")),
    *(f"{{{STYLENS}}}{name}" for name in ("name", "parent-style-name", "default-outline-level")),
    f"{{{STYLENS}}}text-line-through-style",
    f"{{{FONS}}}font-weight",
    *(f"{{{TABLENS}}}number-{name}-repeated" for name in ("rows", "columns")),
}
_PARTS: tuple[str, ...] = ("content.xml", "styles.xml", "meta.xml")
_TAGS = {"Title": "h1", "Quotations": "blockquote", "Preformatted_20_Text": "pre"}
_BOLD = ("bold", "600", "700", "800", "900")
_MAX_SPACES = 100


def read(data: bytes) -> Document:
    members = parts.unpack(data)
    if b"encryption-data" in members.get(parts.MANIFEST, b""):
        raise Failure("the document needs a password; save a copy without one")
    if "content.xml" not in members:
        raise parts.damaged("it has no content.xml")
    roots = {name: parts.parse(members[name]) for name in _PARTS if name in members}
    write_out_objects(roots["content.xml"], members)
    deletions = _deletions(roots["content.xml"])
    if "styles.xml" in roots:
        _prune_running(roots["styles.xml"])
    document = _load(roots)
    titles = (str(node) for node in _elements(document.meta) if node.qname == (DCNS, "title"))
    reader = _Reader(document, deletions)
    return Document(reader.apart(document.body), reader.apart(document.masterstyles), next(titles, ""))


def _prune_running(styles: etree._Element) -> None:
    """Empty the headers and footers that are switched off, and the automatic fields in the others."""
    automatic = {f"{{{TEXTNS}}}{name}" for name in _AUTOMATIC}
    for element in styles.findall(f"{{{OFFICENS}}}master-styles//*"):
        is_automatic = element.tag in automatic and element.get(f"{{{TEXTNS}}}fixed") != "true"
        if is_automatic or element.get(f"{{{STYLENS}}}display") == "false":
            element.clear(keep_tail=True)


def _deletions(content: etree._Element) -> set[str | None]:
    """Return the ids of the tracked deletions whose text is still in the body.

    LibreOffice moves deleted text out, but Word leaves it there between two marks.
    """
    regions = content.iterfind(f".//{{{TEXTNS}}}changed-region[{{{TEXTNS}}}deletion]")
    ended = {end.get(f"{{{TEXTNS}}}change-id") for end in content.iter(f"{{{TEXTNS}}}change-end")}
    return {name for region in regions for name in region.values() if name in ended}


def _load(roots: dict[str, etree._Element]) -> Node:
    manifest = etree.Element(f"{{{MANIFESTNS}}}manifest", nsmap={"manifest": MANIFESTNS})
    for name, root in roots.items():
        etree.strip_elements(root, *_LEFT_OUT, with_tail=False)
        etree.strip_attributes(root, *{name for element in root.iter() for name in element.attrib} - _ATTRIBUTES)
        etree.SubElement(manifest, f"{{{MANIFESTNS}}}file-entry", {f"{{{MANIFESTNS}}}full-path": name})
    members = {name: etree.tostring(root) for name, root in (*roots.items(), (parts.MANIFEST, manifest))}
    # Where odfpy cannot parse a part, it prints the part and goes on with what it has.
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            document = opendocument.load(parts.pack({"mimetype": parts.ODT_TYPE, **members}))
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise parts.damaged(error) from None
    if printed.getvalue():
        raise parts.damaged("a part of it does not parse")
    return document


class _Reader:
    def __init__(self, document: Node, deletions: set[str | None]) -> None:
        defined = [*_elements(document.styles), *_elements(document.automaticstyles)]
        self.styles = {node.getAttrNS(STYLENS, "name"): node for node in defined if node.qname[1] == "style"}
        self.numbered = {
            (node.getAttrNS(STYLENS, "name"), number(level.getAttrNS(TEXTNS, "level"), 1))
            for node in defined
            for level in _elements(node)
            if level.qname[1] == "list-level-style-number"
        }
        self.deletions = deletions
        self.open_deletions: set[str | None] = set()
        self.repeated = 0

    def apart(self, parent: Node, tag: str = "div") -> etree._Element:
        flow = Flow(tag)
        self.blocks(parent, flow)
        return flow.root

    def blocks(self, parent: Node, flow: Flow, depth: int = 0, style: str | None = None, item_of: str = "") -> None:
        for node in _elements(parent):
            name = node.qname[1]
            if name in ("p", "h"):
                flow.add_text(self._tag(node), list(self._runs(node, Run(""))), depth, item_of)
            elif name == "table":
                flow.add(table(self._rows(node)))
            elif name in ("list", "numbered-paragraph"):
                self._list(node, flow, depth + 1, node.getAttrNS(TEXTNS, "style-name") or style)
            else:
                self._follow_changes(node)
                self.blocks(node, flow, depth, style)
                continue
            item_of = ""

    def _list(self, node: Node, flow: Flow, depth: int, style: str | None) -> None:
        tag = "ol" if (style, depth) in self.numbered else "ul"
        for item in _elements(node) if node.qname[1] == "list" else [node]:
            self.blocks(item, flow, depth, style, "" if item.qname[1] == "list-header" else tag)

    def _tag(self, paragraph: Node) -> str:
        names = self._style_names(paragraph)
        styles = (self.styles[name] for name in names if name in self.styles)
        inherited = (style.getAttrNS(STYLENS, "default-outline-level") for style in styles)
        levels = (paragraph.getAttrNS(TEXTNS, "outline-level"), *inherited)
        level = next((found for found in levels if found is not None), None)
        if number(level, 0) or paragraph.qname[1] == "h":
            return heading(number(level, 1))
        return next((_TAGS[name] for name in names[:2] if name in _TAGS), "p")

    def _style_names(self, node: Node) -> list[str | None]:
        """Return the name of an element's style, and then those of the styles that it inherits from."""
        names = [node.getAttrNS(TEXTNS, "style-name")]
        while (style := self.styles.get(names[-1])) is not None and names[-1] not in names[:-1]:
            names.append(style.getAttrNS(STYLENS, "parent-style-name"))
        return names

    def _look(self, node: Node, outer: Run) -> Run:
        """Return a run without text that looks as the text in an element does."""
        look = outer._replace(link=node.getAttrNS(XLINKNS, "href") or outer.link)
        styles = [self.styles[name] for name in reversed(self._style_names(node)) if name in self.styles]
        for properties in (child for style in styles for child in _elements(style)):
            if weight := properties.getAttrNS(FONS, "font-weight"):
                look = look._replace(is_bold=weight in _BOLD)
            if line := properties.getAttrNS(STYLENS, "text-line-through-style"):
                look = look._replace(is_struck=line != "none")
        return look

    def _runs(self, parent: Node, outer: Run) -> Iterator[Run]:
        look = self._look(parent, outer)
        for node in parent.childNodes:
            if node.nodeType != node.ELEMENT_NODE:
                text = node.data.replace("\n", " ")
            elif node.qname[1] == "s":
                text = " " * min(number(node.getAttrNS(TEXTNS, "c"), 1), _MAX_SPACES)
            elif node.qname[1] == "note" or node.qname[0] == DRAWNS:
                yield Run("", aside=self.apart(node, "blockquote" if node.qname[1] == "note" else "div"))
                continue
            else:
                self._follow_changes(node)
                yield from self._runs(node, look)
                text = {"tab": "\t", "line-break": "\n"}.get(node.qname[1], "")
            if text and not self.open_deletions:
                yield look._replace(text=text)

    def _follow_changes(self, node: Node) -> None:
        if (change := node.getAttrNS(TEXTNS, "change-id")) in self.deletions:
            if node.qname[1] == "change-start":
                self.open_deletions.add(change)
            else:
                self.open_deletions.discard(change)

    def _rows(self, parent: Node) -> Iterator[etree._Element]:
        for node in _elements(parent):
            if node.qname[1] != "table-row":
                yield from self._rows(node)  # header rows and groups of rows
                continue
            row = etree.Element("tr")
            for cell in _elements(node):
                is_covered = cell.qname[1] != "table-cell"  # by a merged cell
                filled = etree.Element("td") if is_covered else self.apart(cell, "td")
                row.extend(self._repeat(filled, cell.getAttrNS(TABLENS, "number-columns-repeated")))
            if any(len(cell) for cell in row):
                yield from self._repeat(row, node.getAttrNS(TABLENS, "number-rows-repeated"))

    def _repeat(self, element: etree._Element, times: str | None) -> list[etree._Element]:
        copies = max(number(times, 1) - 1, 0)
        if not len(element):
            copies = min(copies, MAX_SPAN)  # a pasted spreadsheet pads its rows with thousands of empty cells
        elif copies:
            self.repeated += copies * sum(1 for _ in element.iter())
        if self.repeated > MAX_REPEATED:
            raise Failure(f"the document's repeated table cells expand to more than {MAX_REPEATED:,} elements")
        return [element, *(copy.deepcopy(element) for _ in range(copies))]


def _elements(parent: Node) -> list[Node]:
    return [node for node in parent.childNodes if node.nodeType == node.ELEMENT_NODE]
