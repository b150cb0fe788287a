"""The objects of a PDF file. pdfminer would read past damage to them, and give a page with part of its text gone."""

import io
import re
import zlib
from contextlib import suppress
from typing import Any

from pdfminer.ascii85 import ascii85decode
from pdfminer.pdfdocument import PDFDocument, PDFXRefFallback
from pdfminer.pdfexceptions import PDFObjectNotFound
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_ASCII85_DECODE, LITERALS_FLATE_DECODE, PDFStream, resolve1
from pdfminer.psparser import ESC_STRING, PSLiteral, literal_name
from pdfminer.utils import decode_text

from turbo.convert.documents.parts import damaged
from turbo.convert.text import one_line
from turbo.system.errors import Failure

MAX_STREAM = 71 << 20  # bytes, unpacked

# A needless backslash in a string is to be ignored, but pdfminer would drop the sign after it too.
for _code in set(range(256)).difference(b"\r\n"):
    ESC_STRING.setdefault(bytes([_code]), _code)


class File(PDFDocument):
    """Raises Failure for an object that is lost or incomplete."""

    def __init__(self, data: bytes) -> None:
        # A file that was cut inside an update still holds an older, complete version.
        _, end, rest = data.rpartition(b"%%EOF")
        if not end or re.match(rb"\s*(?:\d+ \d+ obj|xref)", rest) or b"endobj" in rest:
            raise damaged("the PDF has no end marker")
        self.parser = PDFParser(io.BytesIO(data))
        super().__init__(self.parser)
        self.parser.fallback = not self.encryption  # a stream ends at its end marker, whatever length it claims

    def getobj(self, objid: int) -> object:
        try:
            found = super().getobj(objid)
        except PDFObjectNotFound:
            if not self._is_listed(objid):
                raise  # a reference to nothing is allowed
            if isinstance(self.xrefs[-1], PDFXRefFallback):
                raise damaged(f"object {objid} is missing") from None
            self.xrefs.append(PDFXRefFallback())  # it may only be misplaced
            self.xrefs[-1].load(self.parser)
            return self.getobj(objid)
        if len(self.parser.results) > 1:  # what follows a whole object is at most the end marker of its stream
            raise damaged(f"object {objid} is incomplete")
        if isinstance(found, PDFStream) and found.rawdata and text_of(get(found, "Subtype")) != "Image":
            _check_stream(found, found.rawdata, objid)
            found.get_data()  # which drops the raw data, so that it is checked once
        return found

    def _is_listed(self, objid: int) -> bool:
        for table in self.xrefs:
            with suppress(KeyError):
                return any(table.get_pos(objid)[:2])
        return False


def _check_stream(stream: PDFStream, data: bytes, objid: int) -> None:
    """Raise Failure unless a stream unpacks to its end with the right checksum. Some programs leave that out."""
    if stream.decipher:
        data = stream.decipher(objid, stream.genno or 0, data, stream.attrs)
    for packing, _ in stream.get_filters():
        if packing in LITERALS_ASCII85_DECODE:
            data = ascii85decode(data)
        elif packing in LITERALS_FLATE_DECODE and data.strip():
            inflater = zlib.decompressobj(-zlib.MAX_WBITS)
            is_flushed = data.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")  # but never closed
            data = inflater.decompress((data.rstrip(b"\r\n") if is_flushed else data)[2:], MAX_STREAM + 1)
            if len(data) > MAX_STREAM:
                raise Failure(f"the PDF is too large to read: a stream unpacks to more than {MAX_STREAM >> 20} MB")
            checksum = inflater.unused_data[:4]
            is_altered = len(checksum) == 4 and int.from_bytes(checksum) != zlib.adler32(data)
            if is_altered or not (inflater.eof or is_flushed):
                raise damaged(f"object {objid} is incomplete")
        else:
            return


def get(holder: Any, name: str) -> Any:
    """Return an entry of a dictionary, or None where there is no such entry or dictionary."""
    return resolve1(holder.get(name)) if isinstance(holder, dict | PDFStream) else None


def array(value: Any) -> list[Any]:
    return [resolve1(entry) for entry in value] if isinstance(value, list) else []


def text_of(value: Any) -> str:
    if isinstance(value, PDFStream):
        value = value.get_data()
    if isinstance(value, bytes):
        return one_line(value.decode(errors="replace") if value.startswith(b"\xef\xbb\xbf") else decode_text(value))
    return one_line(literal_name(value)) if isinstance(value, PSLiteral | int | float) else ""
