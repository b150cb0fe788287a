"""The Content-Type header."""


def media_type(content_type: str) -> str:
    """Return the type without its parameters: `Text/HTML; charset=utf-8` is `text/html`."""
    return content_type.partition(";")[0].strip().lower()
