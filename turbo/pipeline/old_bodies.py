"""Converting a revision's body again, for a comparison with a version that no replay has brought up to date."""

from turbo.model import records
from turbo.model.journal_lines import Line
from turbo.model.pages import Page
from turbo.model.tracks import Track
from turbo.store import Store
from turbo.system.errors import Failure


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
