"""What turbo-write has to say besides revisions. A notice is `new` when its trouble starts, changes or ends."""

from collections.abc import Iterator
from typing import Literal

from turbo.model.journal_lines import Event
from turbo.model.records import End, Notice, Source
from turbo.model.state_entries import SourceEntry, TrackSummary
from turbo.model.tracks import ADDED, Track, kind_named
from turbo.store.out import REMEDY
from turbo.system import advice, clock


def warning(name: str, message: str) -> Notice:
    return _notice(name, "warning", message)


def of_source(source: Source, before: SourceEntry, after: SourceEntry) -> Iterator[Notice]:
    """Yield what there is to say of one source, given its entries before and after the run."""
    name, where = source["track"], f"{source['key']}: " if source.get("listed") else ""
    if source.get("stored") == "last":
        return
    if "error" in after:
        message = f"{where}{after['error']}; {_consequence(source, after)}"
        if not name.startswith(ADDED):
            code, keys = after.get("code"), kind_named(source["kind"]).keys
            message = advice.with_hint(message, code, name, keys)
            if code == before.get("code") == "wall":  # it lasts
                message += f". {advice.remedy(code, name, keys)}"
        yield _notice(name, "error", message, new=after["error"] != before.get("error"), told=bool(source.get("told")))
    elif "error" in before:
        yield _notice(name, "recovery", f"{where}recovered; it can be read again")
    if "error" not in after and "held" in after:
        reason = next(iter(after["held"]["pages"].values())).get("reason", "a change")
        message = f"{where}{reason}; held back until the next run sees the same, or `{_accepting(source)}`"
        yield _notice(name, "warning", message, new="held" not in before)
    if "warning" in source and not source.get("told"):
        yield warning(name, where + source["warning"])


def of_end(end: End, error: str, before: TrackSummary, after: TrackSummary) -> Iterator[Notice]:
    """Yield what there is to say of a track as a whole, given its summaries before and after the run."""
    name, told = end["track"], bool(end.get("told"))
    if error:
        is_new = error != before.get("track_error")
        message = error if error.endswith(REMEDY) else f"{error}; nothing is lost"
        yield _notice(name, "error", message, new=is_new, told=told and error == end.get("error"))
    elif before.get("track_error") and not after.get("track_error"):
        yield _notice(name, "recovery", f"recovered from: {before['track_error']}")
    if "warning" in end:
        yield _notice(name, "warning", end["warning"], new=end["warning"] != before.get("warning"), told=told)
    elif before.get("warning") and not after.get("warning"):
        yield _notice(name, "recovery", f"no longer so: {before['warning']}")


def event(track: Track, before: TrackSummary, after: TrackSummary) -> Event | None:
    """Return the event of a run in which the track failed for the second time in a row, or recovered from that."""
    if _keeps_failing(before) == _keeps_failing(after):
        return None
    return {
        "time": clock.now(),
        "track": track.name,
        "event": "failed" if after.get("error") else "recovered",
        "message": after.get("error") or before["error"],
        "private": track.is_private,
    }


def _keeps_failing(summary: TrackSummary) -> bool:
    return bool(summary.get("error")) and not summary.get("failed_once")


def _consequence(source: Source, entry: SourceEntry) -> str:
    can_be_taken = "wall" in entry and "held" not in entry
    overrule = f" (if this is the page, `{_accepting(source)}` takes it)" if can_be_taken else ""
    if "digest" not in entry:
        return "no version is stored" + overrule
    if source["outcome"] == "missing" and not kind_named(source["kind"]).has_items:
        return "missing again" if entry.get("misses") else "keeping the page unless it is missing again"
    return "keeping the last version" + overrule


def _accepting(source: Source) -> str:
    return advice.accepting(source["track"], source["key"] if kind_named(source["kind"]).has_listing else "")


def _notice(
    name: str, level: Literal["error", "warning", "recovery"], message: str, *, new: bool = True, told: bool = False
) -> Notice:
    return {"type": "notice", "track": name, "level": level, "message": message, "new": new, "told": told}
