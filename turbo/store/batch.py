"""What is committed together. The order is objects, journal, pages, states; the journal is the commit."""

import time
from collections.abc import Callable
from contextlib import nullcontext

from turbo.model.journal_lines import NewLine
from turbo.model.records import End, Outcome, Record, Revision
from turbo.store import Store, events, notices, recovery, wall_key
from turbo.store import run as ending
from turbo.store.out import Out
from turbo.store.run import Run
from turbo.store.state import TrackState

_MOST_RECORDS = 200
_MOST_TEXT = 8 << 20
_GATHERING = 0.2  # seconds for which a revision waits for others, which then share its syncs


class Batch:
    """What one commit will write. `tell` is handed the records that come of it."""

    def __init__(self, store: Store, out: Out, tell: Callable[[Record], None]) -> None:
        self._store, self._out, self._tell = store, out, tell
        self._lines: list[tuple[Run, NewLine, str]] = []
        self._text = 0
        self._due = 0.0
        self.records = 0
        self.states: dict[str, TrackState] = {}  # those to be saved
        self.ends: dict[str, tuple[Run, End]] = {}

    @property
    def full(self) -> bool:
        return self.records >= _MOST_RECORDS or self._text >= _MOST_TEXT

    @property
    def patience(self) -> float:
        """How long the commit may still wait for more input."""
        return max(self._due - time.monotonic(), 0)

    def add(self, run: Run, line: NewLine, text: str = "") -> None:
        self._lines.append((run, line, text))
        self._text += len(text)
        self._due = self._due or time.monotonic() + _GATHERING

    def commit(self) -> None:
        states = list(self.states.values())
        ended = [state for state in states if state.name in self.ends]
        behind = [state for state in ended if not all(map(self._out.is_in_step, state.pages.values()))]
        durable = bool(self._lines or behind or any("leftovers" in state.summary for state in ended))
        self._store.objects.sync()
        with recovery.committing(self._store, self._out) if durable else nullcontext():
            if self._lines:
                self._append()
            for state in ended if durable else ():
                self._mend(state)
            outcomes = [self._close(run, end) for run, end in self.ends.values()]
            if durable:
                recovery.save_states(self._store, self._out, states, whole=set(self.ends))
            else:
                for state in states:  # nothing here that a power cut could lose and the next run not find again
                    self._store.save(state, whole=state.name in self.ends, sync=False)
        for outcome in outcomes:
            self._tell(outcome)

    def _append(self) -> None:
        numbered = self._store.journal.append([line for _, line, _ in self._lines])
        for (run, _, text), line in zip(self._lines, numbered, strict=True):
            assert run.state
            before = run.state.pages.get(line["key"], {})
            run.state.apply(line)
            run.revisions += 1
            self._out.follow(run.state, line, before, text)
            record: Revision = {"type": "revision", **line}
            self._tell(record)

    def _mend(self, state: TrackState) -> None:
        """Redo the writes that failed, and the pages that someone deleted or edited."""
        self._out.errors.pop(state.name, None)
        self._out.remove_leftovers(state)
        for key in [key for key, entry in state.pages.items() if not self._out.is_in_step(entry)]:
            self._out.write(state, key)

    def _close(self, run: Run, end: End) -> Outcome:
        """End a track's run in its state, tell its troubles, and return its outcome."""
        state, name = run.state, run.record["track"]
        outcome: Outcome = {"type": "outcome", "track": name, "outcome": "interrupted", "revisions": run.revisions}
        if state is None:
            return outcome | {"outcome": "skipped", "reason": run.skip} if run.skip else outcome
        if end["outcome"] != "interrupted" and not run.record.get("stored") and not ending.is_broken(run, end):
            for key in ending.stale_sources(run, state):
                state.set_source(key, None)
                self._store.drop_body(name, key)
                self._store.drop_body(name, wall_key(key))
        end = ending.with_listing_warning(run, state, end)
        error = self._out.errors.pop(name, "") or ending.error_of(run, end)
        before, state.summary = state.summary, ending.summary_after(run, state, end, error, round(time.time(), 3))
        for notice in notices.of_end(end, error, before, state.summary):
            self._tell(notice)
        if event := notices.event(run.track, before, state.summary):
            events.record(self._store.folder, event)
        if error or run.errors:
            return outcome | {"outcome": "failed", "error": error or run.errors[0]}
        return outcome if end["outcome"] == "interrupted" else outcome | {"outcome": "ok"}
