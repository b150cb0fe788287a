"""Reading a page that comes in parts, each of which links to the next."""

from requests.utils import parse_header_links

from turbo.fetch import sizes
from turbo.fetch.reader import Read, Reader
from turbo.model.tracks import Track
from turbo.syntax import multipart, urls
from turbo.system.errors import Failure


def read(reader: Reader, track: Track) -> Read:
    """Read every part, and return them as one body. If one fails all do, or its entries would seem to have gone."""
    most, limit = track.settings["max_pages"], max(sizes.FILE, track.settings.get("max_size", 0))
    parts: list[Read] = []
    seen: set[str] = set()
    url: str | None = reader.home()
    while url and len(parts) < most:
        seen.add(reader.key_of(url))
        try:
            part = reader.unmasked_page(url, {})
            is_repeat = any(part.url == earlier.url or part.data == earlier.data for earlier in parts)
            following = [] if is_repeat else _following(reader, track, part)
        except Failure as failure:
            if not parts:
                raise
            raise failure.reworded(f"part {len(parts) + 1}, {reader.key_of(url)}: {failure}") from None
        if not is_repeat:
            parts.append(part)
        if sum(len(part.data or b"") for part in parts) > limit:
            raise sizes.too_large(limit)
        seen.add(reader.key_of(part.location))
        url = next((link for link in following if reader.key_of(link) not in seen), None)
    warning = f"there are more parts than max_pages; reading the first {most}" if url else ""
    parts = [reader.masked_read(part) for part in parts]
    data = multipart.packed([multipart.Part(part.data or b"", part.url, part.content_type) for part in parts])
    is_open_ended = any(part.is_open_ended for part in parts)
    return Read(parts[0].url, data, multipart.CONTENT_TYPE, warning=warning, is_open_ended=is_open_ended)


def _following(reader: Reader, track: Track, part: Read) -> list[str]:
    """Return the links that may lead to the next part. A selector may also match those that lead back."""
    declared = parse_header_links(part.link_header) if track.settings["next"] is True else []
    named = [link["url"] for link in declared if "next" in link.get("rel", "").lower().split()]
    return [url for one in named if urls.is_web(url := urls.resolve(part.location, one))] or reader.links_in(part)
