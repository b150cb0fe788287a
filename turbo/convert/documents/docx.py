"""Word documents. python-docx opens the package; the body is walked here, in reading order."""

from collections.abc import Iterator

import docx
from docx.opc.constants import CONTENT_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE as RELATED
from lxml import etree

from turbo.convert.documents import parts
from turbo.convert.documents.docx_runs import LEFT_OUT, runs_of
from turbo.convert.documents.docx_styles import Styles, W, value
from turbo.convert.documents.flow import Flow, Run, number, table
from turbo.convert.html.tables import MAX_SPAN
from turbo.system.errors import Failure

_NEEDED = {RELATED.OFFICE_DOCUMENT, RELATED.CORE_PROPERTIES, RELATED.STYLES, RELATED.NUMBERING, RELATED.HYPERLINK}
_STRICT_NAMESPACES = ("wordprocessingml/main", "officeDocument/relationships", "officeDocument/math")
_ONLY_CHOICES = etree.XPath(
    "//mc:AlternateContent[not(mc:Fallback)]/mc:Choice[1]",
    namespaces={"mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"},
)
_JOINS_NEXT = etree.XPath(
    "boolean(w:pPr/w:rPr/w:del | w:pPr/w:rPr/w:moveFrom | w:pPr/w:framePr[@w:dropCap != 'none'])",
    namespaces={"w": W[1:-1]},
)


def read(data: bytes) -> tuple[etree._Element, str]:
    """Return the body as HTML elements, and the title."""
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
    for choice in _ONLY_CHOICES(document.element):
        choice.tag = etree.QName(choice.nsmap[choice.prefix], "Fallback")
    links = {name: link.target_ref for name, link in document.part.rels.items() if link.is_external}
    return _Reader(styles, links).blocks(document.element, "div"), title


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
    def __init__(self, styles: Styles, links: dict[str, str]) -> None:
        self.styles = styles
        self.links = links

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
                runs += runs_of(block, self.links)
                if _JOINS_NEXT(block):
                    continue
                role = self.styles.role(block)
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
