import pytest

from turbo.syntax import dates
from turbo.system.errors import Fatal

NOW = "2026-03-10T01:00:00Z"
SPANS = {
    "year": ("2025", "UTC", "2025-01-01T00:00:00Z", "2025-12-31T23:59:59Z"),
    "month": ("2024-02", "UTC", "2024-02-01T00:00:00Z", "2024-02-29T23:59:59Z"),
    "december": ("2024-12", "UTC", "2024-12-01T00:00:00Z", "2024-12-31T23:59:59Z"),
    "day in a zone": ("2026-10-24", "America/Sao_Paulo", "2026-10-24T03:00:00Z", "2026-10-25T02:59:59Z"),
    "day of 25 hours": ("2026-10-25", "Europe/Berlin", "2026-10-24T22:00:00Z", "2026-10-25T22:59:59Z"),
    "minute from a note": ("2026-10-24 14:05 -03", "UTC", "2026-10-24T17:05:00Z", "2026-10-24T17:05:59Z"),
    "time from the journal": ("2026-10-24T14:05:09Z", "Asia/Tokyo", "2026-10-24T14:05:09Z", "2026-10-24T14:05:09Z"),
    "yesterday there": ("yesterday", "America/Sao_Paulo", "2026-03-08T03:00:00Z", "2026-03-09T02:59:59Z"),
}


@pytest.mark.parametrize("word, zone, first, last", SPANS.values(), ids=SPANS)
def test_span(word, zone, first, last):
    assert dates.span(word, zone, NOW) == (first, last)


@pytest.mark.parametrize("word", ["", "soon", "2026-02-30", "24/10/2026", "0000", "9999", "0001", "2026-01-01 25:00"])
def test_what_is_no_date_is_refused(word):
    with pytest.raises(Fatal, match="is no date"):
        dates.span(word, "UTC", NOW)
