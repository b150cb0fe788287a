"""PDF files: opening one with pdfminer, and refusing one whose text is locked, damaged or only a picture."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFObjRef, PDFStream

from turbo.convert.documents.flow import Document, Flow, Run, target_of
from turbo.convert.documents.parts import damaged
from turbo.convert.documents.pdf_annotations import Link, entries_of, links_of
from turbo.convert.documents.pdf_glyphs import Tags, glyphs_of
from turbo.convert.documents.pdf_lines import Line, lines_of
from turbo.convert.documents.pdf_margins import body_lines, running_texts
from turbo.convert.documents.pdf_objects import File, array, get, text_of
from turbo.convert.documents.pdf_text import tree_of
from turbo.system.errors import Failure

_BLOCKS = ("P", "LI", "TOCI", "Title", "Caption", "H", "H1", "H2", "H3", "H4", "H5", "H6")
_TAGS = dict.fromkeys(_BLOCKS, "block") | {"Table": "table", "TR": "row", "TH": "cell", "TD": "cell"}

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of many sound files


def read(data: bytes) -> Document:
    try:
        file = File(data)
        sheets = _sheets(file)
        links = [list(links_of(sheet)) for sheet in sheets]
        pages, entries = list(_pages(file, sheets, links)), list(filter(None, entries_of(sheets)))
        title = text_of(get(file.info[0], "Title")) if file.info else ""
    except (Failure, MemoryError):
        raise
    except PDFEncryptionError:
        raise Failure("the PDF needs a password; save a copy without one") from None
    except Exception as error:  # on damaged files pdfminer raises errors of every built-in kind
        raise damaged(error) from None
    lines, running = body_lines(pages)
    if not entries and not any(sign.isalnum() for line in lines for sign in line.text):
        raise Failure("the PDF has no text, as with a scan", code="scan")
    on_words = {run.link for page in pages for line in page for run in line.runs}
    others = {target_of(link.url) for page in links for link in page if link.url not in on_words} - {""}
    around = Flow()
    for text in running_texts(running, len(pages)):
        around.add_text("p", [Run(text)])
    return Document(tree_of(lines, entries, sorted(others)), around.root, title)


def _sheets(file: File) -> list[PDFPage]:
    """Return all pages. Refuse the files whose one page only asks for another reader, and so never changes."""
    if get(file.catalog, "NeedsRendering") is True:
        raise Failure("the PDF is an XFA form, which only Adobe's programs show; print it to a plain PDF")
    if "Collection" in file.catalog:
        raise Failure("the PDF is a portfolio of other files; track those instead")
    sheets, count = list(PDFPage.create_pages(file)), get(get(file.catalog, "Pages"), "Count")
    if count and len(sheets) < count:
        raise damaged(f"only {len(sheets)} of {count} pages are there")
    return sheets


def _pages(file: File, sheets: list[PDFPage], links: list[list[Link]]) -> Iterator[list[Line]]:
    tags, fonts = _tags(file), PDFResourceManager()
    for number, sheet in enumerate(sheets, 1):
        contents = array(sheet.contents)
        if sheet.attrs.get("Contents") and not all(isinstance(part, PDFStream) for part in contents or [None]):
            raise damaged(f"the content of page {number} is incomplete")
        glyphs = glyphs_of(contents, sheet.resources, fonts, tags[sheet.pageid])
        if glyphs and not sheet.resources:
            raise damaged(f"the fonts of page {number} are missing")
        yield list(lines_of(glyphs, number, sheet.mediabox, links[number - 1]))


def _tags(file: File) -> dict[object, dict[int, Tags]]:
    """Return the tags of each piece of marked content, by its page's object number."""
    found: dict[object, dict[int, Tags]] = defaultdict(dict)
    seen: set[int] = set()
    waiting: list[tuple[Any, int, Tags]] = [(file.catalog.get("StructTreeRoot"), 0, Tags())]
    while waiting:
        node, page, tags = waiting.pop()
        if isinstance(node, PDFObjRef) and node.objid not in seen:
            seen.add(node.objid)
            waiting.append((node.resolve(), page, tags))
        elif isinstance(node, int):
            found[page][node] = tags
        elif isinstance(node, list):
            waiting += [(child, page, tags) for child in node]
        elif isinstance(node, dict):
            if kind := _TAGS.get(text_of(get(node, "S"))):
                tags = tags._replace(**{kind: id(node)})
            waiting.append((node.get("K", node.get("MCID")), getattr(node.get("Pg"), "objid", page), tags))
    return found
