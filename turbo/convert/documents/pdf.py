"""PDF files: opening one with pypdf, and refusing one whose text is locked, damaged or only a picture."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdf.generic import BooleanObject

from turbo.convert.documents.flow import Document, Flow, Run, target_of
from turbo.convert.documents.parts import damaged
from turbo.convert.documents.pdf_annotations import Link, entries_of, links_of
from turbo.convert.documents.pdf_damage import check_content, check_end, watching_for_loss
from turbo.convert.documents.pdf_fonts import Font
from turbo.convert.documents.pdf_lines import Line, lines_of
from turbo.convert.documents.pdf_margins import body_lines, running_texts
from turbo.convert.documents.pdf_tables import with_empty_cells
from turbo.convert.documents.pdf_text import tree_of
from turbo.system.errors import Failure

_BLOCK_TAGS = {"/P", "/LI", "/TR", "/TOCI", "/Title", "/Caption", "/H", *(f"/H{level}" for level in range(1, 7))}


def read(data: bytes) -> Document:
    check_end(data)
    try:
        with watching_for_loss():
            reader = PdfReader(io.BytesIO(data))
            _check_kind(reader)
            links = [list(links_of(page)) for page in reader.pages]
            pages, title = list(_pages(reader, links)), _title(reader)
            entries = list(filter(None, entries_of(reader)))
    except (Failure, MemoryError):
        raise
    except FileNotDecryptedError:
        raise Failure("the PDF needs a password; save a copy without one") from None
    except LimitReachedError as error:
        raise Failure(f"the PDF is too large or too complex to read: {error}") from None
    except Exception as error:  # on damaged files pypdf raises errors of every built-in kind
        raise damaged(error) from None
    lines, running = body_lines(pages)
    if not entries and not any(sign.isalnum() for line in lines for sign in line.text):
        raise Failure("the PDF has no text; if it is a scan, run it through OCR first")
    on_words = {span.link for page in pages for line in page for span in line.spans}
    others = {target_of(link.url) for page in links for link in page if link.url not in on_words} - {""}
    around = Flow()
    for text in running_texts(running, len(pages)):
        around.add_text("p", [Run(text)])
    return Document(tree_of(with_empty_cells(lines), entries, sorted(others)), around.root, title)


def _check_kind(reader: PdfReader) -> None:
    """Refuse the files whose one page only asks for another reader, and so never changes."""
    if reader.root_object.get("/NeedsRendering") == BooleanObject(True):
        raise Failure("the PDF is an XFA form, which only Adobe's programs show; print it to a plain PDF")
    if "/Collection" in reader.root_object:
        raise Failure("the PDF is a portfolio of other files; track those instead")


def _pages(reader: PdfReader, links: list[list[Link]]) -> Iterator[list[Line]]:
    pages = list(reader.pages)
    tree: Any = reader.root_object["/Pages"]
    if "/Count" in tree and len(pages) < tree["/Count"]:
        raise damaged(f"only {len(pages)} of {tree['/Count']} pages are there")
    blocks = _tagged_blocks(reader)
    fonts: dict[int, Font] = {}
    for number, page in enumerate(pages, 1):
        yield lines_of(page, number, blocks[getattr(page.indirect_reference, "idnum", 0)], fonts, links[number - 1])
        check_content(page, number)


def _tagged_blocks(reader: PdfReader) -> dict[int, dict[int, int]]:
    """Return the paragraph of each piece of marked content, by its page's object number.

    A PDF without tags gives none.
    """
    blocks: dict[int, dict[int, int]] = defaultdict(dict)
    seen: set[int] = set()
    waiting: list[tuple[Any, int, int]] = [(reader.root_object.get("/StructTreeRoot"), 0, 0)]
    while waiting:
        node, page, block = waiting.pop()
        if hasattr(node, "idnum"):
            if node.idnum not in seen:
                seen.add(node.idnum)
                waiting.append((node.get_object(), page, block))
        elif isinstance(node, int):
            blocks[page][node] = block
        elif isinstance(node, list):
            waiting += [(child, page, block) for child in node]
        elif isinstance(node, dict):
            page = getattr(dict.get(node, "/Pg"), "idnum", page)
            block = id(node) if str(node.get("/S")) in _BLOCK_TAGS else block
            waiting.append((dict.get(node, "/K", node.get("/MCID")), page, block))
    return blocks


def _title(reader: PdfReader) -> str:
    title = reader.metadata.title if reader.metadata else None
    return str(title) if isinstance(title, str) else ""
