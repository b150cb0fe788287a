"""gzip and base64, for bodies and objects.

ISA-L writes the same format as zlib in a quarter of the time, where it exists; pybase64 needs a tenth of binascii's.
"""

import zlib
from functools import cache
from types import ModuleType


def pack(data: bytes) -> bytes:
    packed: bytes = library().compress(data, 1, wbits=31)
    return packed


def unpack(packed: bytes) -> bytes:
    """Unpack gzip, or raise ValueError if it is damaged or cut short."""
    try:
        data: bytes = library().decompress(packed, wbits=31)
    except (library().error, EOFError) as error:
        raise ValueError(str(error)) from None
    return data


def to_base64(data: bytes) -> str:
    import pybase64

    return pybase64.b64encode_as_string(data)


def from_base64(text: str, *, strict: bool = False) -> bytes:
    """Decode Base64, or raise ValueError. Unless it is `strict`, skip line breaks and other stray signs."""
    import pybase64

    return pybase64.b64decode(text, validate=strict)


@cache
def library() -> ModuleType:
    """Return ISA-L's module that works as zlib does, or else zlib."""
    try:
        from isal import isal_zlib
    except ImportError:
        return zlib
    return isal_zlib
