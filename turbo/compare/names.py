"""File names for a track's pages: readable, inside its folder, and distinct on a disk that ignores letter case."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from turbo.model import digests
from turbo.model.tracks import KINDS
from turbo.syntax import urls

MAX_SEGMENT = 100  # bytes
MAX_DEPTH = 8

_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z][A-Za-z0-9]{1,4}$")
_UNSAFE = r"[^\w.@+\u0300-\u1dff-]+"  # the range holds the marks that many scripts write vowels with
_DOCUMENTS = (".pdf", ".docx", ".odt", ".xlsx", ".csv")
_EDITION = r"[-_. ]?(?:(?<![a-z])(?:v|ver|version|rev)[-_. ]?)?\d+"  # as in dpa-v2.pdf and 2026/03/dpa.pdf
_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


def wanted(address: str, kind: str) -> str:
    """The name, without `.md`, for a page's URL, a file's path, a package's folder or an item's id."""
    if urls.is_web(address):
        address, _, fragment = urls.without_tracking(address).partition("#")
        segments = [unquote(part) for part in urls.path_of(address).split("/") if part] or ["index"]
        more = [unquote(part) for part in (address.partition("?")[2], fragment) if part]
        segments[-1] = "-".join([_EXTENSION.sub("", segments[-1]), *more])
    elif KINDS[kind].lists_files:
        *segments, file = address.split("/")
        segments.append(_EXTENSION.sub("", file.removesuffix(".markdown")))
    elif KINDS[kind].lists_folders:
        segments = [part for part in address.split("/") if part != "."] or ["index"]
    else:
        segments = [address]
    segments[MAX_DEPTH - 1 :] = ["-".join(segments[MAX_DEPTH - 1 :])] if len(segments) >= MAX_DEPTH else []
    *folders, name = map(_safe, segments)
    # A folder must not take the name of a page.
    return "/".join([*(re.sub(r"(?i)\.(md)$", r"_\1", folder) for folder in folders), name])


def heirs(listing: Collection[str], paths: Mapping[str, str], track: str, kind: str) -> dict[str, str]:
    """Map each new URL of a complete listing to the page that has left, if it takes its name or is its next edition."""
    freed = {paths[key].casefold(): key for key in paths.keys() - listing}
    newcomers = (key for key in listing if key not in paths) if freed else ()
    found = ((key, freed.pop(first_choice(track, key, kind).casefold(), None)) for key in newcomers)
    by_name = {key: gone for key, gone in found if gone is not None}
    if not freed:
        return by_name
    before, now, left = _sole_editions(paths), _sole_editions(listing), set(freed.values())
    editions = {key: before[work] for work, key in now.items() if key not in paths and before.get(work) in left}
    return editions | by_name


def _sole_editions(addresses: Iterable[str]) -> dict[str, str]:
    """Return the addresses of documents, each under what is left of it without its query, version and date.

    Documents that share this are left out: they are a series, such as monthly reports, and none replaces another.
    """
    works: dict[str, list[str]] = {}
    for address in addresses:
        path = unquote(urls.path_of(address)).casefold()
        if path.endswith(_DOCUMENTS):
            works.setdefault(f"{urls.host_of(address)} {re.sub(_EDITION, '', path)}", []).append(address)
    return {work: editions[0] for work, editions in works.items() if len(editions) == 1}


def may_be_one_item(old_key: str, new_key: str) -> bool:
    """Whether two keys differ only by the parts that a feed item's key has while another item shares its id."""
    return new_key.startswith(f"{old_key} ") or old_key.startswith(f"{new_key} ")


def first_choice(track: str, address: str, kind: str) -> str:
    """Return the path that a new page gets, unless another has it."""
    return f"{track}/{wanted(address, kind)}.md"


class Names:
    """Hands out the names in one track's folder."""

    def __init__(self, track: str, taken: Iterable[str]) -> None:
        self._track = track
        self._files: set[str] = set()
        self._folders: dict[str, str] = {}
        for path in taken:
            self._take(path)

    def claim(self, name: str, key: str) -> str:
        """The path for a new page. A name that is taken gets a part of the key's digest, the same on every machine."""
        path, attempt = f"{self._track}/{name}.md", 0
        while path.casefold() in self._files:
            path, attempt = f"{self._track}/{name}-{digests.short(key, str(attempt))[:6]}.md", attempt + 1
        return self._take(path)

    def _take(self, path: str) -> str:
        *folders, name = path.split("/")
        spelled = ""
        for folder in folders:  # as it was first spelled
            spelled = self._folders.setdefault(f"{spelled}{folder}/".casefold(), f"{spelled}{folder}/")
        self._files.add(path.casefold())
        return spelled + name


def _safe(segment: str) -> str:
    name = re.sub(_UNSAFE, "-", unicodedata.normalize("NFC", segment)).strip(".-") or "_"
    name = "".join(sign if sign.isprintable() else "-" for sign in name) if not name.isascii() else name
    if len(name.encode()) > MAX_SEGMENT:
        name = f"{name.encode()[: MAX_SEGMENT - 7].decode('utf-8', 'ignore')}-{digests.short(segment)[:6]}"
    return f"_{name}" if _RESERVED.match(name) else name
