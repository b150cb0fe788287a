"""How large a body may be, and unpacking it within that limit."""

import sys
import zlib
from collections.abc import Callable
from typing import Any

from turbo.syntax import media_types
from turbo.syntax.media_types import HTML_SUFFIXES, HTML_TYPES, VAGUE_TYPES
from turbo.system import compression
from turbo.system.errors import Failure

MB = 1 << 20
PAGE = 2 * MB  # as sent; all the others count unpacked bytes
UNPACKED_PAGE = 10 * MB
FILE = 20 * MB
SITEMAP = 50 * MB
MAX_MEMBERS = 1000  # of a gzip or zstd stream

GZIP_MARK = b"\x1f\x8b"
_NO_CODING = ("", "identity", "none", "binary", "utf-8", "utf8")  # servers do send the last ones; browsers shrug
_FILE_MARKS = (b"%PDF", b"PK\x03\x04", b"{", b"[")
_FILE_ENDINGS = (".csv", ".tsv", ".json", ".yaml", ".yml", ".toml", ".xml")


def check(data: bytes, *, sent: int = 0, as_page: bool, max_size: int | None) -> None:
    """Fail if an unpacked body is too large. `sent` is its size on the wire, if a server sent it."""
    has_page_limits = as_page and not max_size
    if has_page_limits and sent > PAGE:
        raise too_large(PAGE)
    limit = UNPACKED_PAGE if has_page_limits else max_size or FILE
    if len(data) > limit:
        raise too_large(limit)


def is_page(content_type: str, path: str, data: bytes) -> bool:
    """Say whether the lower limits hold. Pages and files both come under wrong labels, so the bytes count first."""
    media_type, path = media_types.media_type(content_type), path.lower()
    if media_types.starts_as_html(data) and media_type in (*HTML_TYPES, *VAGUE_TYPES):
        return True
    if data[:64].lstrip().startswith(_FILE_MARKS) or path.endswith(_FILE_ENDINGS):
        return False
    return media_type in (*HTML_TYPES, "text/plain") or (not media_type and path.endswith(HTML_SUFFIXES))


def too_large(limit: int) -> Failure:
    shown = f"{limit / MB:.3g} MB" if limit >= MB else f"{limit / 1024:.3g} KB" if limit >= 1024 else f"{limit} bytes"
    return Failure(f"the body is over the limit of {shown}", code="too-large")


def decoded(data: bytes, content_encoding: str, limit: int) -> bytes:
    for coding in reversed([one.strip() for one in content_encoding.lower().split(",")]):
        if coding in ("gzip", "x-gzip"):
            data = gunzipped(data, limit)
        elif coding == "deflate":
            data = _inflated(data, limit)
        elif coding == "br":  # never asked for, but the archive replays what a browser was sent
            data = _unbrotlied(data, limit)
        elif coding == "zstd":  # likewise
            data = _from_zstd(data, limit)
        elif coding not in _NO_CODING:
            raise Failure(f'the body is packed as "{coding}", which turbo cannot unpack')
    return data


def gunzipped(data: bytes, limit: int) -> bytes:
    if not GZIP_MARK.startswith(data[:2]):  # ISA-L would take a few bytes of anything for a header that is cut short
        raise Failure("the packed body is damaged", transient=True)
    library = compression.library()
    return _joined(data, limit, lambda: library.decompressobj(16 + zlib.MAX_WBITS), library.error, GZIP_MARK)


def _inflated(data: bytes, limit: int) -> bytes:
    has_header = len(data) > 1 and data[0] & 0x0F == 8 and (data[0] << 8 | data[1]) % 31 == 0
    window = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
    return _joined(data, limit, lambda: zlib.decompressobj(window), zlib.error, ())


def _from_zstd(data: bytes, limit: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return _joined(data, limit, zstd.ZstdDecompressor, zstd.ZstdError, b"")


def _joined(
    data: bytes, limit: int, new_unpacker: Callable[[], Any], error: type[Exception], mark: bytes | tuple[()]
) -> bytes:
    """Unpack the members of a stream and join them. Another follows while what is left starts with `mark`."""
    members, room = [], limit
    for _ in range(MAX_MEMBERS):
        unpacker = new_unpacker()
        try:
            members.append(unpacker.decompress(data, room + 1))
        except error:
            raise Failure("the packed body is damaged", transient=True) from None
        room -= len(members[-1])
        if room < 0:
            raise too_large(limit)
        if not unpacker.eof:
            raise Failure("the packed body is cut short", code="unreachable", transient=True)
        data = unpacker.unused_data
        if not data or not data.startswith(mark):
            return b"".join(members)
    raise Failure(f"the body is packed in over {MAX_MEMBERS} parts")


def _unbrotlied(data: bytes, limit: int) -> bytes:
    import brotli

    unpacker, body = brotli.Decompressor(), bytearray()
    try:
        # In pieces, since the library may overshoot its limit by as much again.
        while not unpacker.is_finished() and (piece := unpacker.process(data, output_buffer_limit=MB)):
            body += piece
            data = b""
            if len(body) > limit:
                raise too_large(limit)
    except brotli.error:
        raise Failure("the packed body is damaged", transient=True) from None
    if not unpacker.is_finished():
        raise Failure("the packed body is cut short", code="unreachable", transient=True)
    return bytes(body)
