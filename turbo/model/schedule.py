"""When a track is due."""

from turbo.model.state_entries import TrackSummary
from turbo.model.tracks import Track
from turbo.syntax import cron

RETRY = 15 * 60


def next_run(track: Track, summary: TrackSummary, now: float) -> float:
    """Return when the track is next due, in seconds since 1970. That is `now` or earlier if it is due already."""
    started = summary.get("started")
    if started is None or summary.get("settings") != track.digest or started > now + 60:  # the clock was set back
        return now
    if "cron" in track.settings:  # counted from the last run, so a time that was missed comes once
        regular = cron.next_after(track.settings["cron"], track.settings["timezone"], started)
        return min(regular, summary.get("ended", started) + RETRY) if summary.get("retry") else regular
    every = track.settings["every"]
    return summary.get("ended", started) + min(RETRY, every) if summary.get("retry") else started + every


def is_due(track: Track, summary: TrackSummary, now: float) -> bool:
    """Whether the track should run now.

    A little early counts, or hourly cron would run an hourly track every other hour.
    """
    slack = min(track.settings["every"] / 30, 10 if summary.get("retry") else 60)
    # A run before its time in `cron` would leave that time still to come, and so run twice.
    return next_run(track, summary, now) <= now + (0 if "cron" in track.settings else slack)
