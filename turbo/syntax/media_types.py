"""The Content-Type header, and how to know a web page when that header says nothing."""

import re

HTML_TYPES = ("text/html", "application/xhtml+xml")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
VAGUE_TYPES = ("", "application/octet-stream", "application/unknown", "unknown/unknown", "*/*")

_HTML_START = re.compile(
    rb"""(?isx)
    (?: \xef\xbb\xbf )?
    (?> \s | <\?xml[^>]*> | <!--.*?--> )*+
    < (?: !doctype[ ]html | html | head | body | title | h1 | div | p | table | main | article | meta ) [\s>]
    """
)


def media_type(content_type: str) -> str:
    """Return the type without its parameters: `Text/HTML; charset=utf-8` is `text/html`."""
    return content_type.partition(";")[0].strip().lower()


def starts_as_html(data: bytes) -> bool:
    return bool(_HTML_START.match(data[:1024]))
