"""A sitemap or links track: its listing, and then each listed page that may have changed."""

from collections.abc import Iterator
from functools import partial

from turbo.fetch import links, sitemap, validators
from turbo.fetch.lastmod import vouches
from turbo.fetch.reader import Reader
from turbo.fetch.sources import Steps, opening, source
from turbo.model.records import Known, TrackRecord, end
from turbo.model.tracks import Track
from turbo.system import clock
from turbo.system.errors import Failure

_LISTERS = {"sitemap": sitemap.read, "links": links.read}


def needs_reading(known: Known, lastmod: str, rules: str, recheck: float, now: float) -> bool:
    if not lastmod or known.get("lastmod") != lastmod or known.get("rules") != rules:
        return True
    if not vouches(lastmod, known.get("read", 0)):
        return True
    return "error" in known or "held" in known or validators.is_recheck_due(known, recheck, now)


def list_pages(reader: Reader, track: Track, listing: sitemap.Listing) -> Iterator[None]:
    """Fill the listing, with a pause after each request."""
    return _LISTERS[track.traits.lister](reader, track, listing)


def steps(record: TrackRecord, track: Track, reader: Reader) -> Steps:
    listing = sitemap.Listing()
    try:
        yield from list_pages(reader, track, listing)
    except Failure as failure:
        yield from (opening(record), end(track.name, 0, failure))
        return
    keys, known, cap = list(listing.pages), record.pop("known", {}), track.settings["max_pages"]
    # What a file that may come back would list still belongs to the first listing.
    if listing.failure and listing.failure.transient:
        record["provisional"] = True
    if listing.is_open_ended:
        record["open_ended"] = True
    complete = listing.is_complete(record.pop("empty_files", []))
    if listing.empty_files:
        record["empty_files"] = listing.empty_files
    if relisted := list(listing.relisted(known)):
        record["relisted"] = relisted
    yield record | {"listing": keys, "complete": complete}
    rules, recheck, now = track.rules_digest, track.settings["recheck"], clock.seconds(clock.now())
    due = [
        key for key in keys[:cap] if needs_reading(known.get(key, {}), listing.pages[key].lastmod, rules, recheck, now)
    ]
    # Longest unread first, so that a crawl that was interrupted goes on where it stopped.
    due.sort(key=lambda key: (known.get(key, {}).get("read", 0), "error" in known.get(key, {})))
    sent, failure_at_end = 0, listing.failure
    for key in due:
        url, lastmod = listing.pages[key]
        read = source(track, key, known.pop(key, {}), partial(reader.page, url))
        yield read | {"lastmod": lastmod} if lastmod else read
        sent += 1
        if read.get("transient") and sent < len(due) and (reason := reader.resting(url)):
            failure_at_end = Failure(
                f"{reason}; leaving the other pages for the next run", code="slow-down", transient=True
            )
            break
    warnings = []
    if len(keys) > cap:
        warnings.append(f"the {track.traits.listing_name} lists more than max_pages; reading the first {cap}")
    if listing.unread:
        warnings.append(f"the index has over {sitemap.MAX_FILES} files; reading the first, and removing nothing")
    last = end(track.name, sent, failure_at_end) | {"skipped": min(len(keys), cap) - len(due)}
    yield last | {"warning": "; ".join(warnings)} if warnings else last
