"""When a track is due."""

from collections.abc import Mapping
from typing import Any

from turbo.model.tracks import Track

RETRY = 15 * 60


def next_run(track: Track, summary: Mapping[str, Any], now: float) -> float:
    """In seconds since the epoch; `now` or earlier when the track is due."""
    started = summary.get("started")
    if started is None or summary.get("settings") != track.digest or started > now + 60:  # the clock was set back
        return now
    every = track.settings["every"]
    return float(summary.get("ended", started) + min(RETRY, every) if summary.get("retry") else started + every)


def is_due(track: Track, summary: Mapping[str, Any], now: float) -> bool:
    """A little early counts: hourly cron would else run an hourly track every other hour."""
    slack = min(track.settings["every"] / 30, 10 if summary.get("retry") else 60)
    return next_run(track, summary, now) <= now + slack
