"""Word documents. python-docx opens the package; the body is walked here, in reading order."""

from collections.abc import Iterator

import docx
from docx.opc.constants import CONTENT_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE as RELATED
from docx.opc.part import Part
from lxml import etree

from turbo.convert.documents import parts
from turbo.convert.documents.docx_runs import LEFT_OUT, TEXT_BOX, Story, runs_of
from turbo.convert.documents.docx_styles import Styles, W, value
from turbo.convert.documents.flow import Document, Flow, Run, number, table
from turbo.convert.html.tables import MAX_SPAN
from turbo.system.errors import Failure

_NOTES = {RELATED.FOOTNOTES, RELATED.ENDNOTES}
_RUNNING = {RELATED.HEADER, RELATED.FOOTER}
_NEEDED = {RELATED.OFFICE_DOCUMENT, RELATED.CORE_PROPERTIES, RELATED.STYLES, RELATED.NUMBERING, RELATED.HYPERLINK}
_NEEDED |= _NOTES | _RUNNING
_STRICT_NAMESPACES = ("wordprocessingml/main", "officeDocument/relationships", "officeDocument/math")
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_JOINS_NEXT = etree.XPath(
    "boolean(w:pPr/w:rPr/w:del | w:pPr/w:rPr/w:moveFrom | w:pPr/w:framePr[@w:dropCap != 'none'])",
    namespaces={"w": W[1:-1]},
)

# Each note with the reader of its part, by the tag and id of the element that refers to it.
Notes = dict[tuple[str, str | None], tuple["_Reader", etree._Element]]


def read(data: bytes) -> Document:
    package = parts.pack(_plain(parts.unpack(data)))
    try:
        document = docx.Document(package)
        # Asked for a part that is missing, python-docx raises an error (numbering) or makes one up (a title).
        present = {link.reltype for owner in (document.part, document.part.package) for link in owner.rels.values()}
        numbering = document.part.numbering_part.element if RELATED.NUMBERING in present else etree.Element("none")
        title = document.core_properties.title if RELATED.CORE_PROPERTIES in present else ""
        styles = Styles(document.styles.element, numbering)
    except (etree.XMLSyntaxError, KeyError, ValueError, AttributeError, TypeError) as error:
        raise parts.damaged(error) from None
    notes: Notes = {}
    running = etree.Element("div")
    for link in document.part.rels.values():
        if link.reltype in _NOTES:
            reader = _Reader(link.target_part, styles, {})
            notes |= {(str(note.tag) + "Reference", note.get(W + "id")): (reader, note) for note in reader.root}
        elif link.reltype in _RUNNING:
            running.append(_Reader(link.target_part, styles, {}, is_running=True).whole())
    return Document(_Reader(document.part, styles, notes).whole(), running, title)


def _keep_one_alternative(root: etree._Element) -> None:
    """Of content that is stored in several forms, keep the fallback, in which an emoji is text.

    The fallback for a text box may be a mere picture of it, so a form with a text box comes first.
    """
    for forms in list(root.iter(_ALTERNATIVES)):
        boxes = [form for form in forms if form.find(f".//{TEXT_BOX}") is not None]
        forms[:] = boxes[:1] or forms[-1:]


def _plain(members: dict[str, bytes]) -> dict[str, bytes]:
    """Return a copy of the parts that python-docx can open.

    It refuses strict files and templates, and trips over a lost picture.
    """
    members = {name: _transitional(part) for name, part in members.items()}
    types = members.get(parts.CONTENT_TYPES, b"")
    members[parts.CONTENT_TYPES] = parts.WORD_TYPE.sub(CONTENT_TYPE.WML_DOCUMENT_MAIN.encode(), types)
    for name in [name for name in members if name.endswith(".rels")]:
        links = parts.parse(members[name])
        links[:] = [link for link in links if _is_needed(link)]
        members[name] = etree.tostring(links)
    return members


def _is_needed(link: etree._Element) -> bool:
    kind = link.get("Type")
    return kind in _NEEDED and (kind == RELATED.HYPERLINK) == (link.get("TargetMode") == "External")


def _transitional(part: bytes) -> bytes:
    for name in _STRICT_NAMESPACES:
        strict, usual = f"purl.oclc.org/ooxml/{name}", f"schemas.openxmlformats.org/{name.replace('/', '/2006/')}"
        part = part.replace(strict.encode(), usual.encode())
    return part


class _Reader:
    def __init__(self, part: Part, styles: Styles, notes: Notes, *, is_running: bool = False) -> None:
        self.root = parts.parse(part.blob)
        _keep_one_alternative(self.root)
        links = {name: link.target_ref for name, link in part.rels.items() if link.is_external}
        self.story = Story(styles, links, self._aside_at, is_running)
        self.notes = notes

    def whole(self) -> etree._Element:
        return self.blocks(self.root, "div")

    def _aside_at(self, anchor: etree._Element) -> etree._Element | None:
        if anchor.tag == TEXT_BOX:
            return self.blocks(anchor, "div")
        if found := self.notes.pop((str(anchor.tag), anchor.get(W + "id")), None):
            reader, note = found
            return reader.blocks(note, "blockquote")
        return None

    def blocks(self, parent: etree._Element, tag: str) -> etree._Element:
        flow = Flow(tag)
        runs: list[Run] = []  # of paragraphs whose end was deleted, and of drop caps
        for block in _children(parent, "p", "tbl", "altChunk"):
            if block.tag == W + "altChunk":
                raise Failure("the document's text is in an embedded file; open it in Word and save it again")
            if block.tag == W + "tbl":
                flow.add_text("p", runs)
                flow.add(table(self._cells(row) for row in _children(block, "tr") if not _has(row, "trPr", "del")))
            else:
                runs += runs_of(block, self.story)
                if _JOINS_NEXT(block):
                    continue
                role = self.story.styles.role(block)
                flow.add_text(role.tag, runs, role.depth, role.item_of)
            runs = []
        flow.add_text("p", runs)
        return flow.root

    def _cells(self, row: etree._Element) -> Iterator[etree._Element]:
        for _ in range(min(number(value(row, "trPr", "gridBefore"), 0), MAX_SPAN)):
            yield etree.Element("td")
        for cell in _children(row, "tc"):
            if not _has(cell, "tcPr", "cellDel"):
                element = self.blocks(cell, "td")
                element.set("colspan", value(cell, "tcPr", "gridSpan") or "1")
                yield element


def _children(parent: etree._Element, *names: str) -> Iterator[etree._Element]:
    """Yield the children of these names, also from within content controls and other wrappers."""
    tags = [W + name for name in names]
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in LEFT_OUT:
            yield from _children(child, *names)


def _has(element: etree._Element, properties: str, name: str) -> bool:
    return element.find(f"{W}{properties}/{W}{name}") is not None
