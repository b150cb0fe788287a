"""The journal lines for a source's pages and for a removal."""

from contextlib import suppress
from pathlib import Path

from turbo.model import digests
from turbo.model.journal_lines import Line, NewLine, ObjectNames
from turbo.model.pages import Page, content_digest, encoded
from turbo.model.records import Source
from turbo.model.state_entries import PageEntry
from turbo.model.tracks import Track
from turbo.store.objects import Objects
from turbo.store.run import Removal
from turbo.system import clock
from turbo.system.errors import Failure


def version(stored: Objects, temporary: Path, track: Track, source: Source, size: int, page: Page) -> NewLine:
    """Store a page's text and units, and return its line. The source's body is stored already, and has this size."""
    objects: ObjectNames = {
        "text": stored.put(page["text"].encode("utf-8", "replace"), temporary),
        "units": stored.put(encoded(page.get("units", [])), temporary),
        "source": source["digest"],
    }
    return line_of(track, source, page, objects, size)


def line_of(track: Track, source: Source, page: Page, objects: ObjectNames, size: int) -> NewLine:
    line: NewLine = {
        "time": clock.from_seconds(clock.seconds(source["time"])),
        "track": track.name,
        "kind": track.kind,
        "path": page["path"],
        "change": "added" if page["change"] == "added" else "changed",
        "cause": page.get("cause", "source"),
        "baseline": page.get("baseline", False),
        "note": page["note"],
        "detail": page.get("detail", ""),
        "lines_added": page.get("lines_added", 0),
        "lines_removed": page.get("lines_removed", 0),
        "title": page.get("title", ""),
        "source": page.get("source", source["key"]),
        "private": track.is_private,
        "key": page.get("key", ""),
        "shape": page.get("shape", "blocks"),
        "origin": {
            "key": source["key"],
            "url": source.get("url", source["key"]),
            "content_type": source.get("content_type", ""),
            "bytes": size,
            "rules": digests.of_settings(track.kind, source.get("rules", {})),
        },
        "objects": objects,
    }
    for name in ("web", "returns_to", "swapping", "compared_with", "silenced", "previous", "replaces"):
        if name in page:
            line[name] = page[name]
    if content := content_digest(page):
        line["content"] = content
    if page.get("minor"):
        line["minor"] = page["minor"]
    return line


def removal(stored: Objects, track: Track, gone: Removal, entry: PageEntry, last: Line | None) -> NewLine:
    """Return the line that removes a page. `last` is the page's last line, unless that is lost."""
    now = clock.now()
    line: NewLine = {
        "time": now,
        "track": track.name,
        "kind": track.kind,
        "path": entry["path"],
        "change": "removed",
        "cause": gone.cause,
        "baseline": False,
        "note": f"Removed on {clock.shown(now, track.settings['timezone'])}: {gone.reason}.",
        "detail": "",
        "lines_added": 0,
        "lines_removed": line_count(stored, last),
        "title": last.get("title", "") if last else "",
        "source": last.get("source", gone.page) if last else gone.page,
        "private": track.is_private,
        "key": gone.page,
        "previous": entry["revision"],
        "origin": {"key": last.get("origin", {}).get("key", gone.page) if last else gone.page},
    }
    if gone.minor:
        line["minor"] = gone.minor
    return line if gone.source is None else line | {"missed": gone.source}


def line_count(stored: Objects, line: Line | None) -> int:
    """Count the lines of a version's Markdown. A version that is lost has none; `turbo verify` tells of it."""
    with suppress(Failure, KeyError):
        return stored.text(line["objects"]["text"]).count("\n") if line else 0
    return 0
