"""Digests that name objects, and that tell when work can be skipped."""

import hashlib
import json

# Raise this when the same bytes and rules give another page. Stored pages are then converted again with the
# cause `rules`, so that a new release is never news.
CONVERTER_VERSION = 4

_SORTED = json.JSONEncoder(sort_keys=True, check_circular=False)


def of_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def short(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else part.encode("utf-8", "replace"))
        digest.update(b"\0")
    return digest.hexdigest()[:24]


def of_settings(*settings: object) -> str:
    """A release that converts differently gives another one."""
    return short(_SORTED.encode([CONVERTER_VERSION, *settings]))
