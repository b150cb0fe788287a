"""Converting a body again, for a comparison with a version that no replay has brought up to date."""

import re
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from turbo.model import digests, records
from turbo.model.journal_lines import Line
from turbo.model.pages import Page
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.store import Store
from turbo.system.errors import Failure

_FRAME = rb"(?s)<!--turbo-frame (.*?)-->.*?<!--/turbo-frame-->"  # as fetch/tab.py marks it


def pages_today(store: Store, track: Track, key: str, line: Line) -> list[Page]:
    """Return the pages that today's rules make of the body that a line came from; none if that is lost or fails."""
    from turbo.pipeline import pool

    old, origin = records.source(track, key), line["origin"]
    old |= {"url": origin.get("url", key), "content_type": origin.get("content_type", "")}
    try:
        records.put_body(old, store.objects.get(line["objects"]["source"]))
    except Failure:
        return []
    return pool.converted(old).get("pages", [])


def without_new_frames(source: Source, last_body: Callable[[], bytes]) -> Source | None:
    """Return a page from the browser without its frames, if the last body has them as a release left them unread.

    It has its pages unless the conversion fails.
    """
    from turbo.convert import skeleton
    from turbo.pipeline import pool

    body, frames = re.subn(_FRAME, lambda frame: unquote_to_bytes(frame[1]), records.body_of(source) or b"")
    if not frames or re.search(_FRAME, last := last_body()) or b"<iframe" not in skeleton.of(last):
        return None
    narrow = source | {"digest": digests.of_bytes(body)}
    del narrow["pages"]
    records.put_body(narrow, body)
    return pool.converted(narrow)
