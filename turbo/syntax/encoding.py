"""Bytes to text, as a browser reads them. w3lib does all of it, and is imported late since it is slow to load."""

import codecs

# For markup that declares nothing, w3lib guesses from the bytes and the site's country, as Firefox does. With no
# country, one sign makes it read "£5" as "Ł5". With a western one, it prefers Windows-1252.
_WESTERN_SITE = "http://example.uk/"


def decode(data: bytes, content_type: str = "", *, markup: bool = False) -> str:
    """Go by the byte order mark, the header, a declaration in HTML or XML, then UTF-8, then Windows-1252 or a guess."""
    from w3lib.encoding import html_to_unicode

    if not markup:  # A second charset yields to the header's own. It rules out a guess, and a <meta> that is quoted.
        content_type += "; charset=utf-8" if _is_utf8(data) else "; charset=windows-1252"
    name, text = html_to_unicode(content_type, data, url=_WESTERN_SITE)
    # Browsers refuse a few labels, and show one U+FFFD for the whole page. That would hide every change.
    return decode_as(data, "utf-8") if name == "replacement" else text


def markup_in_utf8(data: bytes, content_type: str) -> bytes:
    """Return markup for a parser. What is in UTF-8 already is not checked, as a parser reads a bad byte as U+FFFD."""
    if name_of(data, content_type) == "utf-8":
        return data.removeprefix(codecs.BOM_UTF8)
    return decode(data, content_type, markup=True).encode()


def decode_as(data: bytes, label: str) -> str:
    """Go by the byte order mark, and else by the label."""
    from w3lib.encoding import read_bom, to_unicode

    marked, mark = read_bom(data)
    return to_unicode(data.removeprefix(mark or b""), marked or label)


def name_of(data: bytes, content_type: str, label: str = "") -> str:
    """Return the encoding in which markup is read. `label` is the one that the user names."""
    from w3lib.encoding import html_encoding, read_bom

    return read_bom(data)[0] or label or html_encoding(content_type, data, url=_WESTERN_SITE)


def is_known(label: str) -> bool:
    """Say whether a user may name this encoding: one of the web's, or a code page such as cp850, which Excel writes."""
    from w3lib.encoding import resolve_encoding

    if name := resolve_encoding(label):
        return name != "replacement"
    try:
        return label.isprintable() and codecs.lookup(label).name.startswith(("cp", "mac"))
    except LookupError:
        return False


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True
