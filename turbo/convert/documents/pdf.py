"""PDF files: opening one with pypdf, and refusing one whose text is locked, damaged or only a picture."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import Any

from lxml import etree
from pypdf import PageObject, PdfReader
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdf.generic import StreamObject

from turbo.convert.documents.parts import damaged
from turbo.convert.documents.pdf_fonts import Font
from turbo.convert.documents.pdf_lines import Line, lines_of
from turbo.convert.documents.pdf_margins import body_lines
from turbo.convert.documents.pdf_text import tree_of
from turbo.errors import Failure

# Sound files cause many warnings too. These mean that text was skipped.
_LOSS = re.compile(r"(?i)decompress|impossible to decode|invalid stream|stream ended|incomplete|truncated")
_BLOCK_TAGS = {"/P", "/LI", "/TR", "/TOCI", "/Title", "/Caption", "/H", *(f"/H{level}" for level in range(1, 7))}


def read(data: bytes) -> tuple[etree._Element, str]:
    """The text as HTML elements, and the title."""
    # A file that was cut inside an update still holds an older, complete version, which pypdf would read.
    _, end, rest = data.rpartition(b"%%EOF")
    if not end or re.match(rb"\s*(?:\d+ \d+ obj|xref)", rest) or b"endobj" in rest:
        raise damaged("the PDF has no end marker")
    try:
        with _watching_for_loss():
            reader = PdfReader(io.BytesIO(data))
            pages, title = list(_pages(reader)), _title(reader)
    except (Failure, MemoryError):
        raise
    except FileNotDecryptedError:
        raise Failure("the PDF needs a password; save a copy without one") from None
    except LimitReachedError as error:
        raise Failure(f"the PDF is too large or too complex to read: {error}") from None
    except Exception as error:  # on damaged files pypdf raises errors of every built-in kind
        raise damaged(error) from None
    lines = body_lines(pages)
    if not any(sign.isalnum() for line in lines for sign in line.text):
        raise Failure("the PDF has no text; if it is a scan, run it through OCR first")
    return tree_of(lines), title


@contextmanager
def _watching_for_loss() -> Iterator[None]:
    """pypdf only logs a stream that it cannot unpack, and goes on with an empty page."""
    logger, log = logging.getLogger("pypdf"), _Losses(1)
    logger.addHandler(log)
    try:
        yield
    finally:
        logger.removeHandler(log)
    if log.buffer:
        raise damaged(log.buffer[0].getMessage())


class _Losses(BufferingHandler):
    def emit(self, record: logging.LogRecord) -> None:
        if _LOSS.search(record.getMessage()):
            self.buffer.append(record)


def _pages(reader: PdfReader) -> Iterator[list[Line]]:
    pages = list(reader.pages)
    tree: Any = reader.root_object["/Pages"]
    if "/Count" in tree and len(pages) < tree["/Count"]:
        raise damaged(f"only {len(pages)} of {tree['/Count']} pages are there")
    blocks = _tagged_blocks(reader)
    fonts: dict[int, Font] = {}
    for number, page in enumerate(pages, 1):
        if not _is_whole(page):
            raise damaged(f"the content of page {number} is missing")
        yield lines_of(page, number, blocks[getattr(page.indirect_reference, "idnum", 0)], fonts)


def _is_whole(page: PageObject) -> bool:
    contents: Any = page.get("/Contents")
    if not hasattr(contents, "idnum") and not contents:
        return True  # a blank page
    contents = contents.get_object()
    streams = [part.get_object() for part in contents] if isinstance(contents, list) else [contents]
    return all(isinstance(stream, StreamObject) for stream in streams)


def _tagged_blocks(reader: PdfReader) -> dict[int, dict[int, int]]:
    """For each page's object number, the paragraph of each piece of marked content. Empty without tags."""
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
