"""Moving a track's pages and state to another name. Each step may be the last, and a retry or a run does the rest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import cast

from turbo.model import tracks
from turbo.model.journal_lines import Line, NewLine
from turbo.model.state_entries import TrackSummary
from turbo.store import Store, paths, recovery, revisions, track_removal, wall_key
from turbo.store.history import History, Query
from turbo.store.index import track_of
from turbo.store.out import Out
from turbo.store.state import TrackState
from turbo.system import clock, files
from turbo.system.errors import Failure

_OF_ITS_COMPARISON = ("previous", "returns_to", "swapping", "compared_with", "silenced")
_NOT_CARRIED = ("revision", "replaces", "renamed_from", "forgotten", *_OF_ITS_COMPARISON)


def successor(store: Store, name: str) -> str | None:
    """Return the name that a track was given, if that is the last thing that happened to it."""
    last = store.journal.find(store.load(name).revision)
    return track_of(last["renamed_to"]) if last and "renamed_to" in last else None


def rename(store: Store, out: Out, names: tuple[str, str], timezone: str, edit_config: Callable[[], None]) -> None:
    """Move a track to its new name.

    A page that the new name already has, because a run came first, keeps that version and gains the past.
    """
    with track_removal.holding(store, *names), recovery.committing(store, out):
        old, new = map(store.saved, names)
        lines = [*_missing_half(store, old, new), *_moves(store, old, new, timezone)]
        lines = lines or list(_bare_move(store, old, new.name, timezone))
        if not new.pages and old.sources:
            _prepare(store, out, old, new)
        edit_config()  # before the journal, or a run would bring the old name's pages back
        for line in store.journal.append(lines):
            is_arrival = line["track"] == new.name
            out.apply(new if is_arrival else old, line, replay=is_arrival)
        with suppress(OSError):  # losing an import's progress costs only requests
            paths.wayback(store.folder, old.name).rename(paths.wayback(store.folder, new.name))
        track_removal.drop(store, out, old)
        carried: TrackSummary = new.summary.pop("renaming").get("summary", {}) if "renaming" in new.summary else {}
        new.summary |= carried | {"runs": new.summary.get("runs", 0) + 1, "pages": len(new.pages)}
        recovery.save_states(store, out, [new])


def resume(store: Store, out: Out, new: TrackState, timezone: str) -> None:
    """Finish a rename that was cut short. A run must not read the pages while their past is under the old name."""
    begun = new.summary["renaming"]
    old = begun["from"]
    try:
        if successor(store, old) == new.name or store.load(old).generation == begun["generation"]:
            rename(store, out, (old, new.name), timezone, lambda: None)
            out.warn(new.name, f"its renaming from {old} was cut short; finished it")
        else:  # the old track has gone on, so this one merely has the name that it was to get
            with recovery.committing(store, out):
                track_removal.drop(store, out, new)
    except Failure as failure:
        out.warn(new.name, f"its renaming from {old} was cut short, and it waits: {failure}")


def _prepare(store: Store, out: Out, old: TrackState, new: TrackState) -> None:
    """Copy all that the journal does not know: validators, misses, held versions and last good bodies."""
    own = ("revision", "runs", "leftovers", "converted", "renaming")
    carried = cast(TrackSummary, {name: value for name, value in old.summary.items() if name not in own})
    new.summary = {"revision": new.revision, "runs": new.summary.get("runs", 0) + 1}
    new.summary["renaming"] = {"from": old.name, "generation": old.generation, "summary": carried}
    new.sources = dict(old.sources)
    for key in [*old.sources, *map(wall_key, old.sources)]:
        with suppress(FileNotFoundError):
            body = paths.body(store.folder, old.name, key).read_bytes()
            files.replace(paths.body(store.folder, new.name, key), body, store.temporary(new.name), sync=False)
    recovery.save_states(store, out, [new])


def _moves(store: Store, old: TrackState, new: TrackState, timezone: str) -> Iterator[NewLine]:
    """Yield two lines for each page: its removal under the old name, and its arrival under the new."""
    taken = {entry["path"].casefold() for entry in new.pages.values()}
    for key, entry in sorted(old.pages.items(), key=lambda page: page[1]["revision"]):  # a feed's newest body last
        if (last := store.journal.find(entry["revision"])) is None:
            raise Failure(f"revision {entry['revision']}, of {entry['path']}, is not in the journal; see turbo verify")
        path = new.name + entry["path"].removeprefix(old.name)
        yield track_removal.removal(store, old, key, f"renamed to {path}", timezone) | {"renamed_to": path}
        if key not in new.pages and path.casefold() not in taken:
            yield _arrival(store, last, key, path)


def _missing_half(store: Store, old: TrackState, new: TrackState) -> Iterator[NewLine]:
    """Yield the arrival of a page, if a crash cut the journal between that page's two lines."""
    gone = store.journal.find(old.revision)
    if not gone or track_of(gone.get("renamed_to", "")) != new.name or gone["key"] in new.pages:
        return
    following = store.journal.find(old.revision + 1)
    arrived = following and following.get("renamed_from") == gone["path"]
    if not arrived and (last := store.journal.find(gone.get("previous", 0))):
        yield _arrival(store, last, gone["key"], gone["renamed_to"])


def _bare_move(store: Store, old: TrackState, name: str, timezone: str) -> Iterator[NewLine]:
    """Yield one line that moves the past of a track with no page: removed pages, or copies from the archive."""
    for last in History(store).find(Query(tracks=[old.name]), 1):
        path = name + last["path"].removeprefix(last["track"])
        was = old.name + last["path"].removeprefix(last["track"])
        now = clock.now()
        note = f"Removed on {clock.shown(now, timezone)}: renamed to {path}."
        line = _carried(last, "objects", "missed")
        line |= {"time": now, "track": old.name, "path": was, "change": "removed", "cause": "rules", "baseline": False}
        yield line | {"note": note, "detail": "", "lines_added": 0, "lines_removed": 0, "renamed_to": path}


def _arrival(store: Store, last: Line, key: str, path: str) -> NewLine:
    line = _carried(last)
    line |= {"time": clock.now(), "track": track_of(path), "path": path, "key": key, "change": "added"}
    line |= {"cause": "rules", "baseline": False, "lines_removed": 0, "renamed_from": last["path"]}
    line["lines_added"] = revisions.line_count(store.objects, last)
    if tracks.kind_named(last["kind"]).has_listing:  # the page may have passed to another URL without a revision
        line["origin"] = last["origin"] | {"key": key}
    return line


def _carried(last: Line, *dropped: str) -> NewLine:
    return cast(NewLine, {name: value for name, value in last.items() if name not in (*_NOT_CARRIED, *dropped)})
