"""The body of a page in several parts: each answer as it came, in one MIME document.

The email package is not used, since it may rewrite line ends, and would search the bytes for a boundary that a part
can hold too. Here each part states its length.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from turbo.system.errors import Failure

CONTENT_TYPE = "multipart/mixed; boundary=turbo-part"

_HEAD = re.compile(
    rb"""(?x)
    --turbo-part \r\n
    Content-Location: [ ] (?P<url>.*) \r\n
    Content-Type: [ ] (?P<type>.*) \r\n
    Content-Length: [ ] (?P<length>\d{1,12}) \r\n \r\n
    """
)
_END = b"--turbo-part--\r\n"


class Part(NamedTuple):
    data: bytes
    url: str  # after redirects
    content_type: str  # the header as it was sent


def packed(parts: Iterable[Part]) -> bytes:
    pieces = []
    for data, url, content_type in parts:
        fields = (f"Location: {url}", f"Type: {content_type}", f"Length: {len(data)}")
        head = "".join(f"Content-{' '.join(field.splitlines())}\r\n" for field in fields)
        pieces += [f"--turbo-part\r\n{head}\r\n".encode("utf-8", "replace"), data, b"\r\n"]
    return b"".join([*pieces, _END])


def is_packed(data: bytes) -> bool:
    return bool(_HEAD.match(data)) and data.endswith(_END)


def unpacked(data: bytes) -> list[Part]:
    parts, at = [], 0
    while head := _HEAD.match(data, at):
        end = head.end() + int(head["length"])
        parts.append(Part(data[head.end() : end], *(head[name].decode("utf-8", "replace") for name in ("url", "type"))))
        at = end + 2
    if not parts or data[at:] != _END:
        raise Failure("the body with the page's parts is damaged")
    return parts
