"""The zip files that DOCX and ODT documents are, and the XML parts inside them."""

import io
import re
import zipfile
import zlib

from lxml import etree

from turbo.convert.zip_guard import check_zip
from turbo.system.errors import Failure

ODT_TYPE = b"application/vnd.oasis.opendocument.text"
MANIFEST = "META-INF/manifest.xml"
CONTENT_TYPES = "[Content_Types].xml"
# Templates and documents with macros differ from plain ones in this label only.
WORD_TYPE = re.compile(rb"application/vnd\.(?:openxmlformats-officedocument\.wordprocessingml|ms-word)[\w.]+main\+xml")

_LABEL_SIZE = 1 << 20


def format_of(data: bytes, labelled: str | None) -> str | None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in {"mimetype", MANIFEST, CONTENT_TYPES}.intersection(archive.namelist()):
                with archive.open(name) as member:
                    label = member.read(_LABEL_SIZE)
                if name == CONTENT_TYPES and WORD_TYPE.search(label):
                    return "docx"
                if name == "mimetype" and label.startswith(ODT_TYPE):
                    return "odt"
                if name == MANIFEST and ODT_TYPE in label and "mimetype" not in archive.namelist():
                    return "odt"
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        # The directory is at the end, but each member's name also stands before its data.
        if ODT_TYPE in data[:200]:
            return "odt"
        return "docx" if b"word/document" in data or b"word/_rels/" in data else labelled
    return None


def unpack(data: bytes) -> dict[str, bytes]:
    """Return the XML parts by name. Pictures, which are most of the bytes, stay packed."""
    check_zip(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if name.lower().endswith((".xml", ".rels"))]
        return {name.replace("\\", "/"): archive.read(name) for name in names}


def pack(parts: dict[str, bytes]) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed


def parse(part: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(part, parser)
    except etree.XMLSyntaxError as error:
        raise damaged(error.msg) from None
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def damaged(cause: object) -> Failure:
    return Failure(f"the document is damaged or cut short: {' '.join(str(cause).split())[:200]}")
