"""The listing of a links track, taken from the links of its index page."""

from collections.abc import Iterator

from turbo.fetch.reader import Reader
from turbo.fetch.sitemap import Listing
from turbo.fetch.sitemap_file import Entry
from turbo.model import tracks
from turbo.model.tracks import Track
from turbo.syntax import urls
from turbo.system.errors import Failure


def read(reader: Reader, track: Track, listing: Listing) -> Iterator[None]:
    """Fill the listing, and pause. An index that gives no page is broken, so that it removes nothing."""
    index = reader.unmasked_page(reader.home(), {})
    linked = reader.links_in(index)
    listing.is_open_ended = index.is_open_ended
    yield
    own = (reader.home(), index.location)
    if "follow" not in track.settings:
        hosts = {urls.ascii_host_of(url) for url in own}
        linked = [url for url in linked if urls.ascii_host_of(url) in hosts]
    own_keys = {reader.key_of(url) for url in own}
    entries = [(key, Entry(url, "")) for url in linked if (key := reader.key_of(url)) not in own_keys]
    for key, entry in entries:
        if tracks.includes(track.settings, key):
            listing.add(key, entry)
    if listing.pages:
        return
    if entries:
        raise Failure("include and exclude leave none of the index's pages")
    if "follow" in track.settings:
        raise Failure(f'follow "{track.settings["follow"][0]}" matches no link to another page')
    raise Failure("the index's content links to no page on its own host; follow can name other links")
