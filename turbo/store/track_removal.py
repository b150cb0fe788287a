"""Taking a track's pages out of out/, and its state out of the state folder."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from turbo.model.journal_lines import NewLine
from turbo.model.tracks import Track
from turbo.store import Store, paths, recovery, revisions, wayback
from turbo.store.out import Out
from turbo.store.run import Removal
from turbo.store.state import TrackState
from turbo.system.errors import Failure


@contextmanager
def holding(store: Store, *names: str) -> Iterator[None]:
    """Keep runs and imports away from these tracks."""
    store.prepare()
    with ExitStack() as stack:
        for name in names:
            if not store.locks.take(name):
                raise Failure(f"{name} is being read by a run; try again when that has ended")
            stack.callback(store.locks.release, name)
            try:
                stack.enter_context(wayback.locked(store, name))
            except BlockingIOError:
                raise Failure(f"{name} is being imported from the archive; try again when that has ended") from None
        yield


def forget(store: Store, out: Out, name: str, timezone: str) -> int:
    """Remove a track's pages and state, and return how many pages went."""
    with holding(store, name), recovery.committing(store, out):
        state = store.saved(name)
        lines = [
            removal(store, state, key, "the track was forgotten", timezone) | {"forgotten": True} for key in state.pages
        ]
        for line in store.journal.append(lines):
            out.apply(state, line)
        drop(store, out, state)
    return len(lines)


def removal(store: Store, state: TrackState, key: str, reason: str, timezone: str) -> NewLine:
    """Return the line that removes one page of a track which may no longer be configured."""
    last = store.journal.find(state.pages[key]["revision"])
    kind, private = (last.get("kind", "url"), last.get("private", True)) if last else ("url", True)
    track = Track(state.name, kind, "", {"timezone": timezone, "private": private})
    return revisions.removal(store.objects, track, Removal(key, reason, "rules"), state.pages[key], last)


def drop(store: Store, out: Out, state: TrackState) -> None:
    """Empty a track's state.

    Its generation stays, so that a stream which is under way, or saved, cannot bring the track back.
    """
    out.remove_leftovers(state)
    rest = TrackState(state.name)
    rest.summary = {"revision": state.revision, "runs": state.summary.get("runs", 0) + 1}
    if "leftovers" in state.summary:
        rest.summary["leftovers"] = state.summary["leftovers"]
    recovery.save_states(store, out, [rest])
    with suppress(FileNotFoundError):
        shutil.rmtree(paths.bodies(store.folder, state.name))
