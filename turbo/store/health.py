"""How a track is doing, as `turbo status` and the web pages show it."""

from typing import NamedTuple, TypedDict

from turbo.model import schedule
from turbo.model.tracks import ADDED, Track
from turbo.store import Store
from turbo.system import advice, clock

GRACE = 3600  # seconds that a run may be late before that is trouble, at least


class Report(TypedDict):
    """One object of `turbo status --json`."""

    track: str  # its name
    kind: str  # its kind
    address: str  # without a login
    pages: int  # how many it has
    last_change: str | None  # the time of its last revision
    last_run: str | None  # when that began
    outcome: str | None  # "ok" or "failed"; None before the first run
    error: str | None  # why the last run failed
    code: str | None  # what sort of failure that is
    warning: str | None  # trouble short of failure
    held: int  # how many pages have a version that is held back
    next_run: str | None  # None while it is paused
    paused: bool  # runs leave it out
    running: bool  # a run is reading it now
    overdue: bool  # its run is long past its time, so nothing seems to be running turbo


def report(store: Store, track: Track, now: float) -> Report:
    summary, paused = store.summary(track.name), bool(track.settings.get("paused"))
    running = store.locks.is_taken(track.name)
    # An edit makes a track due now, which must not hide that it was due weeks ago.
    # A missed early retry is no trouble, since cron may not come that often.
    due = schedule.next_run(track, summary | {"settings": track.digest, "retry": False}, now)
    return {
        "track": track.name,
        "kind": track.kind,
        "address": track.key,
        "pages": summary.get("pages", 0),
        "last_change": summary.get("changed"),
        "last_run": clock.from_seconds(summary["started"]) if "started" in summary else None,
        "outcome": summary.get("outcome"),
        "error": summary.get("error") or None,
        "code": summary.get("code") or None,
        "warning": summary.get("warning") or None,
        "held": summary.get("held", 0),
        "next_run": None if paused else clock.from_seconds(schedule.next_run(track, summary, now)),
        "paused": paused,
        "running": running,
        "overdue": not (paused or running) and now > due + max(GRACE, track.settings["every"] / 4),
    }


class Standing(NamedTuple):
    """A track's report, and what it comes to."""

    report: Report
    word: str  # "paused", "failing", "overdue", "held", "running", "waiting" for its first run, or "ok"

    @property
    def is_trouble(self) -> bool:
        return self.word in ("failing", "overdue", "held")


class SourceTrouble(NamedTuple):
    """A source that failed in its last read, or of which something is held back."""

    key: str  # the source's
    path: str  # of its page under out/; empty if it has none, or many
    error: str  # why it failed, if it did
    code: str  # what sort of failure that is
    held: str  # why a version of it is held back, if one is
    items: list[str]  # the paths of the pages that such a version would change
    is_wall: bool  # its last answer was taken for a wall, and no version is held back
    is_unlisted: bool  # it has left the listing, and its removal is held back
    accept: str  # the command that takes what is held back of this source, and of no other

    @property
    def is_held(self) -> bool:
        return bool(self.held) or self.is_unlisted


def standing(store: Store, track: Track, now: float) -> Standing:
    found = report(store, track, now)
    words = {
        "paused": found["paused"],
        "failing": found["outcome"] == "failed",
        "overdue": found["overdue"],
        "held": found["held"],
        "running": found["running"],
        "waiting": not found["outcome"],
    }
    return Standing(found, next((word for word, holds in words.items() if holds), "ok"))


def source_troubles(store: Store, track: Track) -> list[SourceTrouble]:
    state, found = store.load(track.name), []
    for key, entry in state.sources.items():
        is_present = track.traits.has_listing or key == track.key
        is_unlisted = "unlisted" in entry and key in state.pages
        if is_present and ("error" in entry or "held" in entry or is_unlisted):
            held = entry.get("held", {}).get("pages", {})
            trouble = SourceTrouble(
                key,
                path=state.pages.get("" if track.traits.has_one_page else key, {}).get("path", ""),
                error=entry.get("error", ""),
                code=entry.get("code", ""),
                held=next((one["reason"] for one in held.values()), ""),
                items=[state.pages[page]["path"] for page in held if page in state.pages],
                is_wall="wall" in entry and not held,
                is_unlisted=is_unlisted,
                accept=advice.accepting(track.name, key if track.traits.has_listing else ""),
            )
            found.append(trouble)
    return found


def remedy(track: Track, code: str | None) -> str:
    """Return the advice for a track's failure. One that was added through the web has no entry to edit."""
    return advice.remedy(code, "" if track.name.startswith(ADDED) else track.name, track.traits.keys)
