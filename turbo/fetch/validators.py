"""ETag and Last-Modified: asking whether a source has changed, and when to believe that it has not."""

import re
from collections.abc import Mapping

from turbo.model.records import Known

_HEADERS = {"etag": "ETag", "last_modified": "Last-Modified"}
NAMES = tuple(_HEADERS)
_CODING = re.compile(r'-(?:gzip|br)(?="$)')
_DAILY = 23.5 * 3600  # under a day, or a daily run that starts a moment early would leave it to the next one


def of(headers: Mapping[str, str]) -> dict[str, str]:
    """Return an answer's validators, by the names that records give them."""
    return {name: value for name, header in _HEADERS.items() if (value := headers.get(header))}


def conditions(known: Known) -> dict[str, str]:
    """Return the headers that ask for a 304.

    Apache adds -gzip to the ETag of what it compresses, but compares with the plain one, so both are offered:
    https://bz.apache.org/bugzilla/show_bug.cgi?id=45023
    """
    headers = {}
    if etag := known.get("etag"):
        plain = _CODING.sub("", etag)
        headers["If-None-Match"] = etag if plain == etag else f"{plain}, {etag}"
    if date := known.get("last_modified"):
        headers["If-Modified-Since"] = date
    return headers


def differ(known: Known, sent: Mapping[str, str]) -> bool:
    """Say whether a 304 is about another version than ours, as when a file was replaced by one with an older date."""
    if "etag" in known and "etag" in sent:
        return _bare(known["etag"]) != _bare(sent["etag"])
    return "last_modified" in known and "last_modified" in sent and known["last_modified"] != sent["last_modified"]


def is_recheck_due(known: Known, recheck: float, now: float) -> bool:
    """Say whether the body must be read though validators and lastmod stand still, since both may miss a change."""
    last = known.get("checked", known.get("read", now))
    return not 0 <= now - last < recheck


def is_date_stale(known: Known, now: float) -> bool:
    """Say whether a date without an ETag has been believed for a day. It hides a file's replacement by an older one."""
    return "etag" not in known and is_recheck_due(known, _DAILY, now)


def _bare(etag: str) -> str:
    """Drop what compression adds to an ETag, since a 304 is not compressed. nginx marks it as weak."""
    return _CODING.sub("", etag.removeprefix("W/"))
