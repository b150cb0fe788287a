"""The repository path of a revision: where repositories keep its source, and how feeds name it."""

import re
import unicodedata
from itertools import accumulate
from urllib.parse import quote, unquote

from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.tracks import kind_named
from turbo.syntax import urls

MAX_SEGMENT = 150  # bytes; a checkout fails at 256, and a repository may add a suffix
MAX_FOLDERS = 500  # bytes for all of them together; some systems end a whole path at 1024

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|%~\u2028\u2029\ufffd-\uffff\ud800-\udfff]|^\.|[. ]$')


def repository_path(line: Line) -> str:
    """For a journal line. Feed items and Go packages are Markdown, below the path of what they came from."""
    kind = kind_named(line["kind"])
    if kind.lists_folders:
        return f"local/{line['path']}"
    address = line.get("origin", {}).get("key") or line["source"]
    if kind.has_items:
        inside = line["path"].removeprefix(f"{line['track']}/")
        return f"{of_url(address)}/{inside}" if urls.is_web(address) else f"local/{line['path']}"
    if kind.lists_files:
        return "/".join(["local", line["track"], *map(_segment, address.split("/"))])
    if urls.is_web(address):
        return of_url(address)
    return f"local/{line['track']}/{_segment(address.rstrip('/').rpartition('/')[2])}"


def of_url(url: str) -> str:
    """`https://example.com:8080/a/b?y=2&x=1` is `example.com_8080/a/b,x=1,y=2`; a folder's own page is `index`."""
    url = urls.without_tracking(url).partition("#")[0]
    *folders, name = (unquote(part) for part in urls.path_of(url).split("/"))
    pairs = sorted((pair for pair in url.partition("?")[2].split("&") if pair), key=lambda one: one.partition("=")[0])
    name = ",".join([name or "index", *(unquote(pair.replace("+", " ")) for pair in pairs)])
    segments = [_segment(one) for one in (re.sub(r"[:\[\]]", "_", urls.host_of(url)), *filter(None, folders))]
    kept = sum(size <= MAX_FOLDERS for size in accumulate(len(one.encode()) + 1 for one in segments))
    rest = [digests.short(*segments)[:8]] if segments[kept:] else []
    return "/".join([*segments[:kept], *rest, _segment(name)])


def _segment(text: str) -> str:
    safe = _UNSAFE.sub(_escaped, unicodedata.normalize("NFC", text)) or "index"
    if len(safe.encode()) > MAX_SEGMENT:
        return f"{safe.encode()[: MAX_SEGMENT - 9].decode('utf-8', 'ignore')}-{digests.short(text)[:8]}"
    return safe


def _escaped(sign: re.Match[str]) -> str:
    return f"%{ord(sign[0]):02X}" if sign[0].isascii() else quote(sign[0], errors="surrogatepass")
