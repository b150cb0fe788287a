"""The repository path of a revision: where repositories keep its source, and how feeds name it."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from turbo import digests, urls

MAX_SEGMENT = 150  # bytes; a checkout fails at 256, and a repository may add a suffix

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|%~\u2028\u2029\ufffd]|^\.|[. ]$')


def repository_path(line: Mapping[str, Any]) -> str:
    """For a journal line. Feed items and Go packages are Markdown, below the path of what they came from."""
    if line["kind"] == "go":
        return f"local/{line['path']}"
    address = line.get("origin", {}).get("key") or line["source"]
    if line["kind"] == "feed":
        inside = line["path"].removeprefix(f"{line['track']}/")
        return f"{of_url(address)}/{inside}" if urls.is_web(address) else f"local/{line['path']}"
    if urls.is_web(address):
        return of_url(address)
    return f"local/{line['track']}/{_segment(address.rstrip('/').rpartition('/')[2])}"


def of_url(url: str) -> str:
    """`https://example.com:8080/a/b?y=2&x=1` is `example.com_8080/a/b,x=1,y=2`; a folder's own page is `index`."""
    url = urls.without_tracking(url).partition("#")[0]
    *folders, name = (unquote(part) for part in urls.path_of(url).split("/"))
    pairs = sorted((pair for pair in url.partition("?")[2].split("&") if pair), key=lambda one: one.partition("=")[0])
    name = ",".join([name or "index", *(unquote(pair.replace("+", " ")) for pair in pairs)])
    return "/".join(map(_segment, [re.sub(r"[:\[\]]", "_", urls.host_of(url)), *filter(None, folders), name]))


def _segment(text: str) -> str:
    safe = _UNSAFE.sub(_escaped, unicodedata.normalize("NFC", text)) or "index"
    if len(safe.encode()) > MAX_SEGMENT:
        return f"{safe.encode()[: MAX_SEGMENT - 9].decode('utf-8', 'ignore')}-{digests.short(text)[:8]}"
    return safe


def _escaped(sign: re.Match[str]) -> str:
    return f"%{ord(sign[0]):02X}" if sign[0].isascii() else quote(sign[0])
