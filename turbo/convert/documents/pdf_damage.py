"""The damage that pypdf reads past, giving a PDF with part of its text gone."""

import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pypdf import PageObject
from pypdf.generic import StreamObject

from turbo.convert.documents.parts import damaged

# Sound files cause many warnings too. These mean that text was skipped.
_SKIPPED = re.compile(r"(?i)decompress|impossible to decode|invalid stream|stream has ended|content is skipped")
_MISPLACED = re.compile(r"wrong pointing object (\d+) \d+ \(offset [1-9]")
_UNDEFINED = re.compile(r"Object (\d+) \d+ not defined")


def check_end(data: bytes) -> None:
    """Raise Failure unless the file has its end.

    One that was cut inside an update still holds an older, complete version, which pypdf would read.
    """
    _, end, rest = data.rpartition(b"%%EOF")
    if not end or re.match(rb"\s*(?:\d+ \d+ obj|xref)", rest) or b"endobj" in rest:
        raise damaged("the PDF has no end marker")


@contextmanager
def watching_for_loss() -> Iterator[None]:
    """Raise Failure at the end if pypdf lost part of the file, which it only logs.

    The handler also keeps its other warnings off stderr.
    """
    logger, log = logging.getLogger("pypdf"), _Log()
    logger.addHandler(log)
    try:
        yield
    finally:
        logger.removeHandler(log)
    if skipped := next(filter(_SKIPPED.search, log.messages), None):
        raise damaged(skipped)
    text = "\n".join(log.messages)
    if lost := set(_MISPLACED.findall(text)) & set(_UNDEFINED.findall(text)):
        raise damaged(f"object {min(lost)} is missing")


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def check_content(page: PageObject, number: int) -> None:
    contents: Any = page.get("/Contents")
    if not hasattr(contents, "idnum") and not contents:
        return  # a blank page
    contents = contents.get_object()
    for stream in [part.get_object() for part in contents] if isinstance(contents, list) else [contents]:
        if not isinstance(stream, StreamObject) or not _is_whole(stream):
            raise damaged(f"the content of page {number} is incomplete")
        if "/Resources" not in page and re.search(rb"\bT[jJ]\b", stream.get_data()):
            raise damaged(f"the fonts of page {number} are missing")


def _is_whole(stream: StreamObject) -> bool:
    """Whether a stream unpacks to its end with the right checksum, which pypdf does not check.

    Some programs leave out just the checksum, and that is harmless.
    """
    unpacked = stream.get_data()  # first, since pypdf refuses a bomb
    packed = StreamObject.get_data(stream)
    if stream.get("/Filter") not in ("/FlateDecode", ["/FlateDecode"]) or not packed.strip():
        return True
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        inflated = inflater.decompress(packed[2:], 2 * len(unpacked) + 1024)
    except zlib.error:
        return False
    checksum = inflater.unused_data[:4]
    if inflater.eof:
        return len(checksum) < 4 or int.from_bytes(checksum) == zlib.adler32(inflated)
    return packed.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")  # flushed, but never closed
