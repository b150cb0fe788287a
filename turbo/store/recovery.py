"""Finishing what a crash left: the journal is the truth, and the pages and states are brought up to it."""

from collections.abc import Container, Iterator
from contextlib import contextmanager

from turbo.store import Store, is_pending, statefile
from turbo.store.out import Out
from turbo.store.state import TrackState


@contextmanager
def committing(store: Store, out: Out) -> Iterator[None]:
    """Hold the journal, with every earlier line applied. What the block appends, it must apply before it ends."""
    with store.journal.locked():
        if not store.journal.is_settled():
            _redo(store, out)
        yield
        store.journal.mark_applied()


def catch_up(store: Store, out: Out) -> None:
    if not store.journal.is_settled():
        with committing(store, out):
            pass


def save_states(store: Store, out: Out, states: list[TrackState], growing: Container[str] = ()) -> None:
    """Write the states, after the pages that they vouch for have reached the disk."""
    out.sync()
    statefile.write(states, store.folder, growing=growing, sync=True)


def _redo(store: Store, out: Out) -> None:
    """Apply the lines that a crash left unapplied.

    No track's lock is needed, since whoever takes one comes through here before it reads that track's state.
    """
    journal = store.journal
    if journal.drop_torn_line():
        out.warn("", "dropped a torn last line from the journal; what it told will be found again")
    out.sweep()
    states: dict[str, TrackState] = {}
    redone: set[str] = set()
    if journal.applied() > journal.size():  # the journal has lost lines that states already count on
        states = {name: store.saved(name) for name in store.names()}
    for line in journal.unapplied():
        if line["track"] not in states:
            states[line["track"]] = store.saved(line["track"])
        state = states[line["track"]]
        if is_pending(line, state):
            out.apply(state, line, replay=True)
            redone.add(state.name)
    save_states(store, out, [state for state in states.values() if state.damaged or state.name in redone])
    journal.mark_applied()
