"""Web pages converted inside the test's own process."""

from datetime import UTC, datetime

from turbo.compare import compare
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.model.pages import version_of

URL = "https://example.com/a/page"
NOW = datetime(2026, 10, 24, 14, 5, 9, tzinfo=UTC)


def page(markup, content_type="text/html", **rules):
    data = markup.encode() if isinstance(markup, str) else markup
    listed = {name: (value,) if isinstance(value, str) else value for name, value in rules.items()}
    return formats.convert(Body(data, URL, content_type, Rules(**listed), NOW), "url").pages[0]


def markdown(markup, **options):
    return page(markup, **options)["text"].rstrip("\n")


def change(old, new, **rules):
    """What the note says of two versions of a page."""
    return compare(version_of(page(old, **rules)), version_of(page(new, **rules))).summary()


def zone_of(words, markup, **rules):
    """Where the block with these words ends up: in the content, in the margin, or nowhere, as furniture."""
    unit = unit_with(words, markup, **rules)
    return unit.get("zone", "content") if unit else "furniture"


def unit_with(words, markup, **rules):
    return next((unit for unit in page(markup, **rules)["units"] if words in unit.get("text", "")), None)


def table(rows):
    """For `parametrize`: named rows."""
    return {"argvalues": list(rows.values()), "ids": list(rows)}
