"""A sitemap or links track: its listing, and then each listed page that may have changed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from turbo.fetch import sitemap, validators
from turbo.fetch.reader import Reader
from turbo.fetch.sitemap_file import Entry
from turbo.fetch.sources import Steps, source
from turbo.model import tracks
from turbo.model.records import Known, TrackRecord, end
from turbo.model.tracks import Track
from turbo.syntax import urls
from turbo.system import clock
from turbo.system.errors import Failure

_LAST_ZONE = timedelta(hours=12)  # a date does not say whose day it is, and the last day on Earth ends this late
_DATE = re.compile(
    r"""
    (?<![\d:.])
    (?P<date> \d{4}[-/.]\d\d?(?:[-/.]\d\d?)? | \d\d?[-/.]\d\d?[-/.]\d{4} | \d{8}
            | \d\d?\ [a-z]{3,9}\ \d{4} | [a-z]{3,9}\ \d\d?,\ \d{4} )
    (?!\d)
    (?: [T ] (?P<time> \d\d?:\d\d(?::\d\d)? ) )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DAY_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%Y%m%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def needs_reading(known: Known, lastmod: str, rules: str, recheck: float, now: float) -> bool:
    if not lastmod or known.get("lastmod") != lastmod or known.get("rules") != rules:
        return True
    if not vouches(lastmod, known.get("read", 0)):
        return True
    return "error" in known or "held" in known or validators.is_recheck_due(known, recheck, now)


def vouches(lastmod: str, read: float) -> bool:
    """Say whether any edit after a read at this moment would move the lastmod, which may hold several dates.

    A date without a time stays the same through all the edits of its day. So does one that is padded with midnight.
    """
    days = [found["date"] for found in _DATE.finditer(lastmod) if not (found["time"] or "").strip("0:")]
    return all(read >= end for day in days for end in _ends(day))


def _ends(date: str) -> list[float]:
    """Return when a day or month is over everywhere, for each way in which the date can be read."""
    words, ends = " ".join(re.findall(r"\w+", date)), []
    for form in (*_DAY_FORMS, "%Y %m"):
        with suppress(ValueError, OverflowError):
            first = datetime.strptime(words, form).replace(tzinfo=UTC)
            after = first + timedelta(days=1) if form in _DAY_FORMS else (first + timedelta(days=31)).replace(day=1)
            ends.append((after + _LAST_ZONE).timestamp())
    return ends


def list_pages(reader: Reader, track: Track, listing: sitemap.Listing) -> Iterator[None]:
    """Fill the listing, with a pause after each request."""
    return _LISTERS[track.traits.lister](reader, track, listing)


def steps(record: TrackRecord, track: Track, reader: Reader) -> Steps:
    listing = sitemap.Listing()
    yield from list_pages(reader, track, listing)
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


def _list_links(reader: Reader, track: Track, listing: sitemap.Listing) -> Iterator[None]:
    """List the pages that an index page links to. An index without any fails, so that no page is removed."""
    index = reader.unmasked_page(reader.home(), {})
    linked = reader.links_in(index) or []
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


_LISTERS = {"sitemap": sitemap.read, "links": _list_links}
