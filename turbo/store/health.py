"""How a track is doing, as `turbo status` and the web pages show it."""

from typing import Any

from turbo.model import schedule
from turbo.model.tracks import Track
from turbo.store import Store
from turbo.system import clock


def report(store: Store, track: Track, now: float) -> dict[str, Any]:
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
