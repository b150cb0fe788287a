"""gzip for bodies and objects. ISA-L writes the same format as zlib in a quarter of the time, where it exists."""

import zlib
from functools import cache
from types import ModuleType


def pack(data: bytes) -> bytes:
    packed: bytes = _library().compress(data, 1, wbits=31)
    return packed


def unpack(packed: bytes) -> bytes:
    """Raises ValueError for anything but whole gzip."""
    try:
        data: bytes = _library().decompress(packed, wbits=31)
    except (_library().error, EOFError) as error:
        raise ValueError(str(error)) from None
    return data


@cache
def _library() -> ModuleType:
    try:
        from isal import isal_zlib
    except ImportError:
        return zlib
    return isal_zlib
