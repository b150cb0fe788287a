"""What turbo-write has to say besides revisions. A notice is `new` when its trouble starts, changes or ends."""

from collections.abc import Iterator

from turbo.model.records import Record
from turbo.store.events import Event
from turbo.store.state import Entry
from turbo.system import clock


def warning(name: str, message: str) -> Record:
    return _notice(name, "warning", message)


def outcome(name: str, how: str, revisions: int, **why: str) -> Record:
    record = {"type": "outcome", "track": name, "outcome": how, "revisions": revisions}
    return record | {key: value for key, value in why.items() if value}


def of_source(source: Record, before: Entry, after: Entry) -> Iterator[Record]:
    name, where = source["track"], f"{source['key']}: " if source.get("listed") else ""
    if source.get("stored") == "last":
        return
    if "error" in after:
        consequence = "keeping the last version" if "digest" in after else "no version is stored"
        if source["outcome"] == "missing" and "digest" in after and source["kind"] != "feed":
            consequence = "missing again" if after.get("misses") else "keeping the page unless it is missing again"
        notice = _notice(
            name, "error", f"{where}{after['error']}; {consequence}", after["error"] != before.get("error")
        )
        yield notice | {"told": bool(source.get("told"))}
    elif "error" in before:
        yield _notice(name, "recovery", f"{where}recovered; it can be read again")
    if "error" not in after and "held" in after:
        reason = next(iter(after["held"]["pages"].values())).get("reason", "a change")
        message = f"{where}{reason}; held back until the next run sees the same, or `turbo accept {name}`"
        yield _notice(name, "warning", message, "held" not in before)
    if "warning" in source and not source.get("told"):
        yield warning(name, where + source["warning"])


def of_end(name: str, end: Record, error: str, before: Entry, after: Entry) -> Iterator[Record]:
    told = {"told": bool(end.get("told"))}
    if error:
        notice = _notice(name, "error", f"{error}; nothing is lost", error != before.get("track_error"))
        yield notice | (told if error == end.get("error") else {})
    elif before.get("track_error") and not after.get("track_error"):
        yield _notice(name, "recovery", f"recovered from: {before['track_error']}")
    if "warning" in end:
        yield _notice(name, "warning", end["warning"], end["warning"] != before.get("warning")) | told
    elif before.get("warning") and not after.get("warning"):
        yield _notice(name, "recovery", f"no longer so: {before['warning']}")


def event(name: str, before: Entry, after: Entry) -> Event | None:
    if bool(before.get("error")) == bool(after.get("error")):
        return None
    what = "failed" if after.get("error") else "recovered"
    return {"time": clock.now(), "track": name, "event": what, "message": after.get("error") or before["error"]}


def _notice(name: str, level: str, message: str, new: bool = True) -> Record:
    return {"type": "notice", "track": name, "level": level, "message": message, "new": new}
