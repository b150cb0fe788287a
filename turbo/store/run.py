"""One track's run, from its `track` record to its `end`, and what that end decides. There is no I/O here."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from turbo.model import records
from turbo.model.pages import Cause
from turbo.model.records import End, TrackRecord
from turbo.model.state_entries import TrackSummary
from turbo.model.tracks import Kind, Track, kind_named
from turbo.store.state import TrackState
from turbo.system import clock

MISSES = 2  # in a row, to remove a page
LEAST_UNLISTED = 4  # pages that must leave a listing at once, and be most of it, for their removal to wait


class Removal(NamedTuple):
    page: str  # its key
    reason: str
    cause: Cause = "source"
    source: str | None = None  # the key of a source that stays without its page
    minor: str = ""  # why nobody is told of it


class Run:
    __slots__ = (
        "code",
        "errors",
        "held",
        "loaded",
        "may_be_signed_out",
        "missing",
        "owners",
        "record",
        "revisions",
        "seen",
        "skip",
        "state",
        "transient",
    )

    def __init__(self, record: TrackRecord, skip: str) -> None:
        self.record = record
        self.skip = skip  # why nothing of this run may be written
        self.state: TrackState | None = None  # loaded when it is first needed
        self.seen: set[str] = set()
        self.missing: list[str] = []
        self.held: Collection[str] = ()  # the pages that have left the listing, and whose removal waits
        self.errors: list[str] = []
        self.code = ""  # of the first of these errors
        self.owners: dict[str, str] = {}  # path, in one letter case → the page that has it
        self.transient = False
        self.may_be_signed_out = False  # a source met a wall, or a failure that will not pass by itself
        self.loaded = 0
        self.revisions = 0

    @property
    def track(self) -> Track:
        return records.track_of(self.record)

    @property
    def kind(self) -> Kind:
        return kind_named(self.record["kind"])

    @property
    def heirs(self) -> dict[str, str]:
        """For each newly listed URL, the page that has left the listing and whose file it takes over."""
        return self.record.get("heirs", {})


def is_broken(run: Run, end: End) -> bool:
    """Whether no page of a crawl could be read. That says more about the server than about the pages."""
    return run.kind.is_crawl and bool(run.errors) and not run.loaded and not end.get("skipped")


def count_misses(run: Run, state: TrackState) -> Iterator[Removal]:
    """Count this run's 404s in the state, and yield the pages that have now had too many."""
    for key in run.missing:
        entry = state.sources[key]
        misses = min(entry.get("misses", 0) + 1, MISSES)
        state.set_source(key, entry | {"misses": misses})
        page = "" if run.kind.has_one_page else key if key in state.pages else run.heirs.get(key)
        # An address that was mistyped a moment ago never had this page, and a feed's items outlive the feed.
        had_the_page = ("digest" in entry or run.kind.is_crawl) and not run.kind.has_items
        if misses >= MISSES and had_the_page and page is not None and page in state.pages:
            yield Removal(page, f"{entry['error']}, twice in a row", source=key)


def hold_listing(run: Run, state: TrackState) -> None:
    """Let the pages wait for the next run if most leave a listing at once, or any leave one that may be cut short."""
    gone = [key for key in _unlisted(run, state) if not _is_out_of_scope(key, state)]
    just_gone = [key for key in gone if "unlisted" not in state.sources[key]]
    are_most = len(just_gone) >= LEAST_UNLISTED and 2 * len(just_gone) > len(state.pages)
    if run.kind.lists_documents and (are_most or run.record.get("open_ended")):
        run.held = set(just_gone)
        for key in just_gone:
            state.set_source(key, state.sources[key] | {"unlisted": True})


def with_listing_warning(run: Run, state: TrackState, end: End) -> End:
    """Return the end with a warning if the run has held its listing back."""
    if not run.held:
        return end
    held = (
        f"{len(run.held)} of {len(state.pages)} pages are no longer listed; their removal is held back"
        f" until the next run sees the same, or `turbo accept {state.name}`"
    )
    return end | {"warning": "; ".join(filter(None, (end.get("warning"), held))), "told": False}


def _unlisted(run: Run, state: TrackState) -> list[str]:
    """Return the pages that a complete listing lacks; for `turbo accept`, those that the last one lacked."""
    if run.record.get("stored") == "held":
        spared = set(run.record.get("listing", ()))
        return [key for key in state.pages if "unlisted" in state.sources.get(key, {}) and key not in spared]
    if "listing" not in run.record or not run.record.get("complete"):
        return []
    kept = {*run.record["listing"], *run.heirs.values()}
    return [key for key in state.pages if key not in kept]


def _is_out_of_scope(key: str, state: TrackState) -> bool:
    """Whether an edit to the track, and not its source, has taken the page out of the listing."""
    return key not in state.sources or state.sources[key].get("cause") == "rules"


def strays(run: Run, state: TrackState) -> Iterator[Removal]:
    """Yield the pages that the track no longer has."""
    listing = run.record.get("listing")
    if not run.kind.has_listing:
        if run.loaded:
            others = [key for key in state.pages if (key == "") != run.kind.has_one_page]
            yield from (Removal(key, "the track is now of another kind", "rules") for key in others)
        return
    for key in _unlisted(run, state):
        if _is_out_of_scope(key, state):
            yield Removal(key, "the track no longer covers it", "rules")
        elif key not in run.held:
            yield Removal(key, f"no longer in the {run.kind.listing_name}")
    cause: Cause = "rules" if run.record.get("stored") else "source"
    for key in [key for key in state.pages if state.sources.get(key, {}).get("empty")]:
        if listing is None or key in listing:
            yield Removal(key, "it has no page any more", cause)


def stale_sources(run: Run, state: TrackState) -> list[str]:
    """Return the sources that the state need no longer remember."""
    if not run.kind.has_listing:
        return [key for key, entry in state.sources.items() if key != run.track.key and "digest" not in entry]
    if not run.record.get("complete"):
        return []
    return list(state.sources.keys() - run.record.get("listing", ()) - state.pages.keys())


def error_of(run: Run, end: End) -> str:
    """Return why the track failed as a whole. The failures of single sources are told one by one."""
    if is_broken(run, end):
        return _none_read(run)
    return end.get("error", "the track failed" if end["outcome"] == "failed" else "")


def _none_read(run: Run) -> str:
    return f"none of the {run.kind.listing_name}'s pages could be read"


def should_retry_early(run: Run, end: End, track_error: str) -> bool:
    """Whether another try before the next scheduled run could help."""
    has_lasting_error = "error" in end and not end.get("transient")
    if "login" in run.track.settings and (has_lasting_error or run.may_be_signed_out):
        return False  # a wrong password that is sent every few minutes may lock the account
    child_sitemap_is_gone = "listing" in run.record and has_lasting_error and track_error == end["error"]
    if track_error and not child_sitemap_is_gone:
        return True
    # One dead page must not cause a whole site to be crawled again.
    return bool(run.errors) and (run.transient or not run.kind.has_listing)


def _after_accepting(run: Run, state: TrackState) -> TrackSummary:
    """Return what is left of the last run's trouble, now that the user has taken walls or removals."""
    before, after = state.summary, TrackSummary()
    has_removed = len(state.pages) < before.get("pages", 0)
    if has_removed and not any("unlisted" in state.sources.get(key, {}) for key in state.pages):
        after["warning"] = ""
    if run.loaded and before.get("error") and before.get("track_error", "") in ("", _none_read(run)):
        failed = [entry for entry in state.sources.values() if "error" in entry]
        error, code = (failed[0]["error"], failed[0].get("code", "")) if failed else ("", "")
        if error and run.kind.has_listing:
            error = f"{len(failed)} of {len(state.sources)} pages failed; {error}"
        after |= {"outcome": "failed" if error else "ok", "error": error, "code": code, "track_error": ""}
    return after


def summary_after(run: Run, state: TrackState, end: End, track_error: str, now: float) -> TrackSummary:
    """Return the track's summary as it stands once this run has ended."""
    track = run.track
    summary = state.summary | {"runs": state.summary.get("runs", 0) + 1, "pages": len(state.pages)}
    summary["held"] = sum(len(entry["held"]["pages"]) for entry in state.sources.values() if "held" in entry)
    summary["held"] += sum("unlisted" in state.sources.get(key, {}) for key in state.pages)
    if end["outcome"] == "interrupted":
        return summary
    rules, settings = track.rules_digest, track.digest
    if run.record.get("stored") == "last" or all(one.get("rules", rules) == rules for one in state.sources.values()):
        summary["converted"] = [rules, settings]
    if run.record.get("stored"):
        return summary | _after_accepting(run, state) if run.record["stored"] == "held" else summary
    page_error = run.errors[0] if run.errors else ""
    if page_error and run.kind.has_listing:
        page_error = f"{len(run.errors)} of {len(run.seen) + end.get('skipped', 0)} pages failed; {page_error}"
    return summary | {
        "settings": settings,
        "started": min(clock.seconds(run.record["time"]), now) if "time" in run.record else now,
        "ended": now,
        "outcome": "failed" if track_error or page_error else "ok",
        "error": track_error or page_error,
        "code": end.get("code", run.code),
        "failed_once": bool(track_error or page_error) and not state.summary.get("error"),
        "track_error": track_error,
        "warning": end.get("warning", ""),
        "retry": should_retry_early(run, end, track_error),
    }
