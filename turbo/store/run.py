"""One track's run, from its `track` record to its `end`, and what that end decides. There is no I/O here."""

from collections.abc import Iterator
from typing import NamedTuple

from turbo.model import records
from turbo.model.pages import Cause
from turbo.model.records import End, Source, TrackRecord
from turbo.model.state_entries import TrackSummary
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
    """It is made when the track's first source or its end comes, since ten thousand tracks may wait for theirs."""

    def __init__(self, record: TrackRecord, state: TrackState, skip: str = "") -> None:
        self.record, self.state = record, state
        self.skip = skip  # why nothing of this run may be written: it is "locked", "stale" or "interrupted"
        self.track = records.track_of(record)
        self.kind = self.track.traits
        self.stored = record.get("stored")
        self.heirs = record.get("heirs", {})  # a newly listed URL → the page whose file it takes over
        self.end: End | None = None
        self.seen: set[str] = set()
        self.owners: dict[str, str] = {}  # path, in one letter case → the page that has it
        self.loaded = 0
        self.revisions = 0
        self.errors: list[str] = []
        self._code = ""  # of the first of these errors
        self._missing: list[str] = []
        self._transient = False
        self._may_be_signed_out = False  # a source met a wall, or a failure that will not pass by itself
        self._held: set[str] = set()  # the pages that have left the listing, and whose removal waits

    def fail(self, source: Source) -> None:
        """Note a source that could not be read."""
        self.state.fail(source)
        entry = self.state.sources[source["key"]]
        self.errors.append(entry["error"])
        self._code = self._code or entry["code"]
        self._transient |= bool(source.get("transient"))
        self._may_be_signed_out |= bool(source.get("wall")) or not source.get("transient")
        if source["outcome"] == "missing":
            self._missing.append(source["key"])

    def shows_what_is_gone(self, end: End) -> bool:
        return not self.skip and end["outcome"] != "interrupted" and not self._is_broken(end)

    def removals(self) -> list[Removal]:
        """Return the pages to remove, and note in the state those whose removal waits for the next run."""
        self._hold_listing()
        return [*self._count_misses(), *self._strays()]

    def stale_sources(self) -> list[str]:
        """Return the sources that the state need no longer remember."""
        sources = self.state.sources
        if not self.kind.has_listing:
            return [key for key, entry in sources.items() if "digest" not in entry and key != self.track.key]
        if not self.record.get("complete"):
            return []
        return list(sources.keys() - self.record.get("listing", ()) - self.state.pages.keys())

    def with_listing_warning(self, end: End) -> End:
        """Return the end with a warning if the run has held its listing back."""
        if not self._held:
            return end
        held = (
            f"{len(self._held)} of {len(self.state.pages)} pages are no longer listed; their removal is held back"
            f" until the next run sees the same, or `turbo accept {self.track.name}`"
        )
        return end | {"warning": "; ".join(filter(None, (end.get("warning"), held))), "told": False}

    def error_of(self, end: End) -> str:
        """Return why the track failed as a whole. The failures of single sources are told one by one."""
        if self._is_broken(end):
            return self._none_read
        return end.get("error", "the track failed" if end["outcome"] == "failed" else "")

    def summary_after(self, end: End, track_error: str, now: float) -> TrackSummary:
        """Return the track's summary as it stands once this run has ended."""
        state = self.state
        summary = state.summary | {"runs": state.summary.get("runs", 0) + 1, "pages": len(state.pages)}
        summary["held"] = sum(len(entry["held"]["pages"]) for entry in state.sources.values() if "held" in entry)
        summary["held"] += len(state.unlisted())
        if end["outcome"] == "interrupted":
            return summary
        rules, settings = self.track.rules_digest, self.track.digest
        if self.stored == "last" or all(one.get("rules", rules) == rules for one in state.sources.values()):
            summary["converted"] = [rules, settings]
        if self.stored:
            return summary | self._after_accepting() if self.stored == "held" else summary
        error = track_error or self._told_together(self.errors, len(self.seen) + end.get("skipped", 0))
        return summary | {
            "settings": settings,
            "started": min(clock.seconds(self.record["time"]), now) if "time" in self.record else now,
            "ended": now,
            "outcome": "failed" if error else "ok",
            "error": error,
            "code": end.get("code", self._code),
            "failed_once": bool(error) and not state.summary.get("error"),
            "track_error": track_error,
            "warning": end.get("warning", ""),
            "retry": self._should_retry_early(end, track_error),
        }

    def _is_broken(self, end: End) -> bool:
        """Whether no page of a crawl could be read. That says more about the server than about the pages."""
        return bool(self.errors) and self.kind.is_crawl and not self.loaded and not end.get("skipped")

    @property
    def _none_read(self) -> str:
        return f"none of the {self.kind.listing_name}'s pages could be read"

    def _told_together(self, errors: list[str], sources: int) -> str:
        """Return the first error, and for a listing how many there are."""
        if not errors:
            return ""
        return f"{len(errors)} of {sources} pages failed; {errors[0]}" if self.kind.has_listing else errors[0]

    def _count_misses(self) -> Iterator[Removal]:
        """Count this run's 404s in the state, and yield the pages that have now had too many."""
        state = self.state
        for key in self._missing:
            entry = state.sources[key]
            misses = min(entry.get("misses", 0) + 1, MISSES)
            state.set_source(key, entry | {"misses": misses})
            page = "" if self.kind.has_one_page else key if key in state.pages else self.heirs.get(key)
            # An address that was mistyped a moment ago never had this page, and a feed's items outlive the feed.
            had_the_page = ("digest" in entry or self.kind.is_crawl) and not self.kind.has_items
            if misses >= MISSES and had_the_page and page is not None and page in state.pages:
                yield Removal(page, f"{entry['error']}, twice in a row", source=key)

    def _hold_listing(self) -> None:
        """Let the pages wait if most leave a listing at once, or any leave one that may be cut short."""
        state = self.state
        gone = [key for key in self._unlisted() if not self._is_out_of_scope(key)]
        just_gone = [key for key in gone if "unlisted" not in state.sources[key]]
        are_most = len(just_gone) >= LEAST_UNLISTED and 2 * len(just_gone) > len(state.pages)
        if (are_most or self.record.get("open_ended")) and self.kind.lists_documents:
            self._held = set(just_gone)
            for key in just_gone:
                state.set_source(key, state.sources[key] | {"unlisted": True})

    def _unlisted(self) -> list[str]:
        """Return the pages that a complete listing lacks; for `turbo accept`, those that the last one lacked."""
        kept = set(self.record.get("listing", ()))
        if self.stored == "held":
            return [key for key in self.state.unlisted() if key not in kept]
        if "listing" not in self.record or not self.record.get("complete"):
            return []
        kept.update(self.heirs.values())
        return [key for key in self.state.pages if key not in kept]

    def _is_out_of_scope(self, key: str) -> bool:
        """Whether an edit to the track, and not its source, has taken the page out of the listing."""
        return key not in self.state.sources or self.state.sources[key].get("cause") == "rules"

    def _strays(self) -> Iterator[Removal]:
        """Yield the pages that the track no longer has."""
        state, listing = self.state, self.record.get("listing")
        if not self.kind.has_listing:
            if self.loaded:
                others = [key for key in state.pages if (key == "") != self.kind.has_one_page]
                yield from (Removal(key, "the track is now of another kind", "rules") for key in others)
            return
        for key in self._unlisted():
            if self._is_out_of_scope(key):
                yield Removal(key, "the track no longer covers it", "rules")
            elif key not in self._held:
                yield Removal(key, f"no longer in the {self.kind.listing_name}")
        for key in state.pages:
            if state.sources.get(key, {}).get("empty") and (listing is None or key in listing):
                yield Removal(key, "it has no page any more", "rules" if self.stored else "source")

    def _should_retry_early(self, end: End, track_error: str) -> bool:
        """Whether another try before the next scheduled run could help."""
        has_lasting_error = "error" in end and not end.get("transient")
        if "login" in self.track.settings and (has_lasting_error or self._may_be_signed_out):
            return False  # a wrong password that is sent every few minutes may lock the account
        child_sitemap_is_gone = "listing" in self.record and has_lasting_error and track_error == end["error"]
        if track_error and not child_sitemap_is_gone:
            return True
        # One dead page must not cause a whole site to be crawled again.
        return bool(self.errors) and (self._transient or not self.kind.has_listing)

    def _after_accepting(self) -> TrackSummary:
        """Return what is left of the last run's trouble, now that the user has taken walls or removals."""
        state, before, after = self.state, self.state.summary, TrackSummary()
        if len(state.pages) < before.get("pages", 0) and not state.unlisted():
            after["warning"] = ""
        if self.loaded and before.get("error") and before.get("track_error", "") in ("", self._none_read):
            failed = [entry for entry in state.sources.values() if "error" in entry]
            error = self._told_together([entry["error"] for entry in failed], len(state.sources))
            code = failed[0].get("code", "") if failed else ""
            after |= {"outcome": "failed" if error else "ok", "error": error, "code": code, "track_error": ""}
        return after
