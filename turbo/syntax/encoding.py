"""Bytes to text, in the order in which a browser looks for the encoding."""

import codecs
import re
from contextlib import suppress

_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_CHARSET = re.compile(r"""(?i)charset\s*=\s*["']?\s*([^\s"';]+)""")
_COMMENT = re.compile(rb"(?s)<!--.*?-->")
_META = re.compile(rb"""(?i)<meta\s[^>]{0,200}?charset\s*=\s*["']?\s*([\w.:-]+)""")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
# The standard looks at 1024 bytes, but browsers start over when they meet a later declaration.
_DECLARED_WITHIN = 16384


def decode(data: bytes, content_type: str = "", *, markup: bool = False) -> str:
    """Go by the byte order mark, the header, a declaration in HTML or XML, then UTF-8, then Windows-1252."""
    if codec := _named(data, content_type, markup):
        return codec.decode(data, "replace")[0]
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return _guess(data)


def markup_in_utf8(data: bytes, content_type: str) -> bytes:
    """Most is in sound UTF-8 already, and encoding it again would cost a fifth of the time for parsing."""
    codec = _named(data, content_type, True)
    if codec is None or codec.name == "utf-8":
        with suppress(UnicodeDecodeError):
            data.decode("utf-8")
            return data
    return decode(data, content_type, markup=True).encode("utf-8", "replace")


def _named(data: bytes, content_type: str, markup: bool) -> codecs.CodecInfo | None:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return codecs.lookup(name)
    sent = _CHARSET.search(content_type)
    return (_codec(sent[1]) if sent else None) or (_declared(data) if markup else None)


def _declared(data: bytes) -> codecs.CodecInfo | None:
    head = data[:_DECLARED_WITHIN]
    found = _XML_DECLARATION.match(head) or _META.search(_COMMENT.sub(b"", head))
    codec = _codec(found[1].decode()) if found else None
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return codecs.lookup("utf-8") if codec and codec.name.startswith("utf-16") else codec


def _codec(label: str) -> codecs.CodecInfo | None:
    import webencodings

    found = webencodings.lookup(label)
    if found is None or found.name == "replacement":
        return None
    return codecs.lookup("gb18030") if found.name == "gbk" else codecs.CodecInfo(*found.codec_info, name=found.name)


def _guess(data: bytes) -> str:
    """One stray byte must not turn every accent of a UTF-8 page into two wrong letters."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return text if sound > broken else data.decode("cp1252", "replace")
