"""How large a body may be, counted after unpacking."""

import zlib

from turbo.syntax.media_types import media_type
from turbo.system.errors import Failure

MB = 1 << 20
PAGE = 2 * MB
FILE = 20 * MB
SITEMAP = 50 * MB
MAX_MEMBERS = 1000  # of a gzip stream

GZIP_MARK = b"\x1f\x8b"
_NO_CODING = ("", "identity", "none", "binary", "utf-8", "utf8")  # servers do send the last ones; browsers shrug
_PAGES = ("text/html", "application/xhtml+xml", "text/plain")
_FILE_MARKS = (b"%PDF", b"PK\x03\x04", b"{", b"[")
_FILE_ENDINGS = (".csv", ".tsv", ".json", ".yaml", ".yml", ".toml", ".xml")


def is_page(content_type: str, path: str, start: bytes) -> bool:
    """A track that reads whatever it is sent may be sent a file, often under a wrong label."""
    if start.lstrip()[:4].startswith(_FILE_MARKS) or path.lower().endswith(_FILE_ENDINGS):
        return False
    return media_type(content_type) in _PAGES


def too_large(limit: int) -> Failure:
    shown = f"{limit / MB:.3g} MB" if limit >= MB else f"{limit / 1024:.3g} KB" if limit >= 1024 else f"{limit} bytes"
    return Failure(f"the body is over the limit of {shown} (max_size raises it)")


def decoded(data: bytes, content_encoding: str, limit: int) -> bytes:
    for coding in reversed([one.strip() for one in content_encoding.lower().split(",")]):
        if coding in ("gzip", "x-gzip"):
            data = gunzipped(data, limit)
        elif coding == "deflate":
            has_header = len(data) > 1 and data[0] & 0x0F == 8 and (data[0] << 8 | data[1]) % 31 == 0
            data = _inflated(data, zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS, limit, limit)[0]
        elif coding == "br":  # never asked for, but the archive replays what a browser was sent
            data = _unbrotlied(data, limit)
        elif coding not in _NO_CODING:
            raise Failure(f'the body is packed as "{coding}", which turbo cannot unpack')
    return data


def gunzipped(data: bytes, limit: int) -> bytes:
    members, room = [], limit
    for _ in range(MAX_MEMBERS):
        member, data = _inflated(data, 16 + zlib.MAX_WBITS, room, limit)
        members.append(member)
        room -= len(member)
        if not data.startswith(GZIP_MARK):
            return b"".join(members)
    raise Failure(f"the body is packed in over {MAX_MEMBERS} parts")


def _inflated(data: bytes, window: int, room: int, limit: int) -> tuple[bytes, bytes]:
    inflater = zlib.decompressobj(window)
    try:
        body = inflater.decompress(data, room + 1)
    except zlib.error:
        raise Failure("the packed body is damaged", transient=True) from None
    if len(body) > room:
        raise too_large(limit)
    if not inflater.eof:
        raise Failure("the packed body is cut short", transient=True)
    return body, inflater.unused_data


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
        raise Failure("the packed body is cut short", transient=True)
    return bytes(body)
