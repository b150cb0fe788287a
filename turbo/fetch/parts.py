"""Reading a page that comes in parts, by following its `next`."""

import re
from email.message import Message

from turbo.fetch import sizes
from turbo.fetch.reader import Read, Reader
from turbo.model.tracks import Track
from turbo.syntax import multipart, urls
from turbo.system.errors import Failure

# One link of RFC 8288: its address, and its parameters up to a comma outside quotes. The parser in requests splits at
# every semicolon and equals sign.
_LINK = re.compile(r'<([^<>]*)>((?>[^",]|"(?>\\.|[^"\\])*+")*+)')


def read(reader: Reader, track: Track) -> Read:
    """Read all parts as one body. If a part fails, all do, or its entries would seem removed."""
    most, limit = track.settings["max_pages"], max(sizes.FILE, track.settings.get("max_size", 0))
    parts: list[Read] = []
    seen: set[str] = set()
    url: str | None = reader.home()
    warning = ""
    while url and len(parts) < most:
        seen.add(key := reader.key_of(url))
        try:
            part = reader.unmasked_page(url, {})
            if any(part.url == earlier.url or part.data == earlier.data for earlier in parts):
                warning = "the second part only repeats the first" if len(parts) == 1 else ""
                url = None
                break
            following = _following(reader, track, part)
        except Failure as failure:
            if not parts:
                raise
            raise failure.reworded(f"part {len(parts) + 1}, {key}: {failure}") from None
        if following is None and not parts:
            warning = _no_match(track.settings["next"])
        parts.append(part)
        if sum(len(part.data or b"") for part in parts) > limit:
            raise sizes.too_large(limit)
        seen.add(reader.key_of(part.location))
        url = next((link for link in following or () if reader.key_of(link) not in seen), None)
    if url:
        warning = f"there are more parts than max_pages; reading the first {most}"
    parts = [reader.masked_read(part) for part in parts]
    data = multipart.packed([multipart.Part(part.data or b"", part.url, part.content_type) for part in parts])
    is_open_ended = any(part.is_open_ended for part in parts)
    return Read(parts[0].url, data, multipart.CONTENT_TYPE, warning=warning, is_open_ended=is_open_ended)


def _following(reader: Reader, track: Track, part: Read) -> list[str] | None:
    """Return the links that may lead to the next part, or None if nothing speaks of one.

    A selector may also match those that lead back.
    """
    declared = _declared_next(part.link_header) if track.settings["next"] is True else []
    return [url for one in declared if urls.is_web(url := urls.resolve(part.location, one))] or reader.links_in(part)


def _declared_next(link_header: str) -> list[str]:
    references = []
    for reference, parameters in _LINK.findall(link_header):
        link = Message()
        link["Content-Type"] = f"link{parameters}"  # whose parameters have the same syntax
        is_next = "next" in str(link.get_param("rel", "")).lower().split()
        if is_next and not link.get_param("anchor"):  # with an anchor, the link is that of something else
            references.append(reference.strip())
    return references


def _no_match(rule: bool | str) -> str:
    missing = "there is no link with rel=next" if rule is True else f'next "{rule}" matches nothing'
    return f"{missing}, so only one part was read"
