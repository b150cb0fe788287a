"""One track's run, from its `track` record to its `end`, and what that end decides. No I/O."""

from collections.abc import Iterator
from typing import NamedTuple

from turbo.model import tracks
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.store.state import Entry, TrackState
from turbo.system import clock

MISSES = 2  # in a row, to remove a page


class Removal(NamedTuple):
    page: str  # its key
    reason: str
    cause: str = "source"
    source: str | None = None  # the key of a source that stays without its page


class Run:
    __slots__ = ("errors", "loaded", "missing", "owners", "record", "revisions", "seen", "skip", "state", "transient")

    def __init__(self, record: Record, skip: str) -> None:
        self.record = record
        self.skip = skip  # why nothing of this run may be written
        self.state: TrackState | None = None  # loaded when it is first needed
        self.seen: set[str] = set()
        self.missing: list[str] = []
        self.errors: list[str] = []
        self.owners: dict[str, str] = {}  # path, in one letter case → the page that has it
        self.transient = False
        self.loaded = 0
        self.revisions = 0

    @property
    def track(self) -> Track:
        return Track.of(self.record)

    @property
    def heirs(self) -> dict[str, str]:
        """A listed URL → the page, gone from the listing, whose file it takes over."""
        heirs: dict[str, str] = self.record.get("heirs", {})
        return heirs


def is_broken(run: Run, end: Record) -> bool:
    """A sitemap none of whose pages load says more about the server than about the pages."""
    return run.record["kind"] == "sitemap" and bool(run.errors) and not run.loaded and not end.get("skipped")


def count_misses(run: Run, state: TrackState) -> Iterator[Removal]:
    kind = run.record["kind"]
    for key in run.missing:
        entry = state.sources[key]
        state.set_source(key, entry | {"misses": min(entry.get("misses", 0) + 1, MISSES)})
        page = "" if kind in tracks.ONE_PAGE else key if key in state.pages else run.heirs.get(key)
        # An address that was mistyped a moment ago never had this page; a feed's items outlive the feed.
        had_it = "digest" in entry or (kind == "sitemap" and page is not None)
        if state.sources[key]["misses"] >= MISSES and page in state.pages and had_it and kind != "feed":
            yield Removal(page, f"{entry['error']}, twice in a row", source=key)


def strays(run: Run, state: TrackState) -> Iterator[Removal]:
    """The pages that the track no longer has."""
    kind, listing = run.record["kind"], run.record.get("listing")
    if kind not in tracks.LISTED:
        if run.loaded:
            others = [key for key in state.pages if (key == "") != (kind in tracks.ONE_PAGE)]
            yield from (Removal(key, "the track is now of another kind", "rules") for key in others)
        return
    if listing is not None and run.record.get("complete"):
        kept = {*listing, *run.heirs.values()}
        for key in [key for key in state.pages if key not in kept]:
            if key not in state.sources or state.sources[key].get("cause") == "rules":
                yield Removal(key, "the track no longer covers it", "rules")
            else:
                yield Removal(key, "no longer in the sitemap")
    cause = "rules" if run.record.get("stored") else "source"
    for key in [key for key in state.pages if state.sources.get(key, {}).get("empty")]:
        if listing is None or key in listing:
            yield Removal(key, "it has no page any more", cause)


def stale_sources(run: Run, state: TrackState) -> list[str]:
    if run.record["kind"] not in tracks.LISTED:
        return [key for key, entry in state.sources.items() if key != run.track.key and "digest" not in entry]
    if not run.record.get("complete"):
        return []
    return list(state.sources.keys() - run.record.get("listing", ()) - state.pages.keys())


def error_of(run: Run, end: Record) -> str:
    """What failed beyond single sources, which are told one by one."""
    if is_broken(run, end):
        return "none of the sitemap's pages could be read"
    return str(end.get("error", "the track failed" if end["outcome"] == "failed" else ""))


def summary_after(run: Run, state: TrackState, end: Record, error: str, now: float) -> Entry:
    track = run.track
    summary = state.summary | {"runs": state.summary.get("runs", 0) + 1, "pages": len(state.pages)}
    summary["held"] = sum(len(entry["held"]["pages"]) for entry in state.sources.values() if "held" in entry)
    if end["outcome"] == "interrupted":
        return summary
    rules, settings = track.rules_digest, track.digest
    if run.record.get("stored") == "last" or all(one.get("rules", rules) == rules for one in state.sources.values()):
        summary["converted"] = [rules, settings]  # no stored body waits for these rules at this address
    if run.record.get("stored"):
        return summary
    listed = track.kind in tracks.LISTED
    first = run.errors[0] if run.errors else ""
    pages = f"{len(run.errors)} of {len(run.seen) + end.get('skipped', 0)} pages failed; {first}"
    part_for_good = "listing" in run.record and error == end.get("error") and not end.get("transient")  # of an index
    summary |= {
        "settings": settings,
        "started": min(clock.seconds(run.record["time"]), now) if "time" in run.record else now,
        "ended": now,
        "outcome": "failed" if error or first else "ok",
        "error": error or (pages if listed and first else first),
        "track_error": error,
        "warning": end.get("warning", ""),
        # Where only some pages failed, and for good, an early retry would only fail again.
        "retry": bool((error and not part_for_good) or (first and (run.transient or not listed))),
    }
    return summary
