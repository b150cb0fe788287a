"""Dates as users type them."""

import re
from datetime import datetime, timedelta

from turbo.system import clock
from turbo.system.errors import Fatal

_DATE = re.compile(
    r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?)?)?",
    re.ASCII | re.IGNORECASE,
)
_DAYS_AGO = {"today": 0, "yesterday": 1}


def span(word: str, timezone: str, now: str) -> tuple[str, str]:
    """Return the first and the last second of a year, month, day, minute or second."""
    today = clock.local(now, timezone)
    found = _DATE.fullmatch(str(today.date() - timedelta(_DAYS_AGO[word])) if word in _DAYS_AGO else word.strip())
    try:
        if not found:
            raise ValueError
        numbers = [int(part) for part in found.groups()[:6] if part]
        year, month, day, hour, minute, second = numbers + [0, 1, 1, 0, 0, 0][len(numbers) :]
        zone = today.tzinfo if timezone else None  # the machine's offset on that date may not be today's
        if found[7]:
            zone = datetime.fromisoformat(f"2000-01-01T00:00{found[7].upper().replace('UTC', 'Z')}").tzinfo
        if year < 1000:
            raise ValueError
        first = datetime(year, month, day, hour, minute, second, tzinfo=zone)
        return clock.written(first), clock.from_seconds(_after(first, len(numbers)) - 1)
    except (ValueError, OverflowError):
        raise Fatal(f'"{word}" is no date; write one like 2026-10-24, 2026-10 or "2026-10-24 14:05"') from None


def _after(first: datetime, parts: int) -> float:
    if parts == 1:
        return first.replace(year=first.year + 1).timestamp()
    if parts == 2:
        return (first + timedelta(31)).replace(day=1).timestamp()
    if parts == 3:
        return (first + timedelta(1)).timestamp()
    return first.timestamp() + (60 if parts == 5 else 1)
