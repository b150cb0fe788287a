"""The journal lines for a source's pages and for a removal."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from turbo.model import digests
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.store import pagefile
from turbo.store.journal import Line
from turbo.store.objects import Objects
from turbo.store.run import Removal, Run
from turbo.store.state import TrackState
from turbo.system import clock
from turbo.system.errors import Failure

_COPIED = ("path", "change", "cause", "baseline", "note", "detail", "lines_added", "lines_removed", "title", "source")
_DEFAULTS: Line = {
    "cause": "source",
    "baseline": False,
    "detail": "",
    "lines_added": 0,
    "lines_removed": 0,
    "title": "",
}


def check(page: Record, run: Run, state: TrackState) -> None:
    """Raises Failure unless this page may be written, whatever the record claims."""
    path, key = page.get("path", ""), page.get("key", "")
    entry = state.pages.get(page.get("replaces") or key, {})
    if not pagefile.belongs_to(path, state.name, run.record["kind"]):
        raise Failure(f"the path {path!r} is not this track's to write")
    if not run.owners:
        run.owners = {entry["path"].casefold(): key for key, entry in state.pages.items()}
    if (
        run.owners.setdefault(path.casefold(), key) not in (key, page.get("replaces"))
        or entry.get("path", path) != path
    ):
        raise Failure(f"the path {path!r} is another page's")
    if entry.get("revision", 0) != page.get("previous", 0):
        raise Failure(f"{path} was compared with a version that is no longer the last", transient=True)
    if not page.get("note") or page.get("cause", "source") not in ("source", "rules"):
        raise Failure(f"{path} has no note, or an unknown cause")


def version(
    stored: Objects, temporary: Path, track: Track, source: Record, body: tuple[str, int], page: Record
) -> Line:
    """Store a page's text and units, and return its line. `body` is the digest and size of the stored source."""
    objects = {
        "text": stored.put(page["text"].encode("utf-8", "replace"), temporary),
        "units": stored.put_units(page.get("units", []), temporary),
        "source": body[0],
    }
    origin = {
        "key": source["key"],
        "url": source.get("url", source["key"]),
        "content_type": source.get("content_type", ""),
        "bytes": body[1],
        "rules": digests.of_rules(track.kind, source.get("rules", {})),
    }
    fields = _DEFAULTS | {"source": source["key"]} | page
    links: Line = {name: page[name] for name in ("previous", "replaces") if name in page}
    about = {"key": page.get("key", ""), "shape": page.get("shape", "blocks"), **links}
    return _line(track, source["time"], fields) | about | {"origin": origin, "objects": objects}


def removal(track: Track, gone: Removal, entry: Mapping[str, Any], last: Line, text: str, time: str) -> Line:
    """`last` is the page's last line, and `text` its last text; both are empty if they are lost."""
    fields = _DEFAULTS | {
        "path": entry["path"],
        "change": "removed",
        "cause": gone.cause,
        "note": f"Removed on {clock.shown(time, track.settings['timezone'])}: {gone.reason}.",
        "lines_removed": text.count("\n"),
        "title": last.get("title", ""),
        "source": last.get("source", gone.page),
    }
    origin = {"key": last.get("origin", {}).get("key", gone.page)}
    missed = {} if gone.source is None else {"missed": gone.source}
    return _line(track, time, fields) | {"key": gone.page, "previous": entry["revision"], "origin": origin} | missed


def _line(track: Track, time: str, fields: Mapping[str, Any]) -> Line:
    line = {"time": clock.from_seconds(clock.seconds(time)), "track": track.name, "kind": track.kind}
    return line | {name: fields[name] for name in _COPIED} | {"private": bool(track.settings.get("private"))}


def is_news(line: Line) -> bool:
    return bool(line["cause"] == "source" and not line["baseline"])
