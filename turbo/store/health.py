"""How a track is doing, as `turbo status` and the web pages show it."""

from typing import TypedDict

from turbo.model import schedule
from turbo.model.tracks import Track
from turbo.store import Store
from turbo.system import clock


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
    warning: str | None  # trouble short of failure
    held: int  # how many pages have a version that is held back
    next_run: str | None  # None while it is paused
    paused: bool  # runs leave it out
    running: bool  # a run is reading it now


def report(store: Store, track: Track, now: float) -> Report:
    summary, paused = store.summary(track.name), bool(track.settings.get("paused"))
    return {
        "track": track.name,
        "kind": track.kind,
        "address": track.key,
        "pages": summary.get("pages", 0),
        "last_change": summary.get("changed"),
        "last_run": clock.from_seconds(summary["started"]) if "started" in summary else None,
        "outcome": summary.get("outcome"),
        "error": summary.get("error") or None,
        "warning": summary.get("warning") or None,
        "held": summary.get("held", 0),
        "next_run": None if paused else clock.from_seconds(schedule.next_run(track, summary, now)),
        "paused": paused,
        "running": store.locks.is_taken(track.name),
    }
