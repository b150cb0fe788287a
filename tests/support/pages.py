"""Web pages converted inside the test's own process."""

from datetime import UTC, datetime

from turbo.convert import formats
from turbo.convert.body import Body, Rules

URL = "https://example.com/a/page"
NOW = datetime(2026, 10, 24, 14, 5, 9, tzinfo=UTC)


def page(markup, content_type="text/html", **rules):
    data = markup.encode() if isinstance(markup, str) else markup
    listed = {name: (value,) if isinstance(value, str) else value for name, value in rules.items()}
    return formats.convert(Body(data, URL, content_type, Rules(**listed), NOW), "url").pages[0]


def markdown(markup, **options):
    return page(markup, **options)["text"].rstrip("\n")


def table(rows):
    """For `parametrize`: named rows."""
    return {"argvalues": list(rows.values()), "ids": list(rows)}
