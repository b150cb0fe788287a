"""From when a sitemap's lastmod shows that a page has not changed."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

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
