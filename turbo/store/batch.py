"""What is committed together. The order is objects, journal, pages, states; the journal is the commit."""

import time
from collections.abc import Callable

from turbo.model.journal_lines import NewLine
from turbo.model.records import End, Outcome, Record, Revision
from turbo.store import Store, events, notices, recovery, statefile, wall_key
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
        self.runs: dict[str, Run] = {}  # those that have moved on, by the names of their tracks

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
        states = [run.state for run in self.runs.values() if not run.skip]
        growing = {name for name, run in self.runs.items() if not run.end}
        ended = [state for state in states if state.name not in growing]
        self._store.objects.sync()
        if self._lines or any(map(self._is_behind, ended)):
            with recovery.committing(self._store, self._out):
                self._append()
                for state in ended:
                    self._mend(state)
                outcomes = self._close_ended()
                recovery.save_states(self._store, self._out, states, growing)
        else:  # nothing here that a power cut could lose and the next run not find again
            outcomes = self._close_ended()
            statefile.write(states, self._store.folder, growing=growing, sync=False)
        for outcome in outcomes:
            self._tell(outcome)

    def _append(self) -> None:
        numbered = self._store.journal.append([line for _, line, _ in self._lines])
        for (run, _, text), line in zip(self._lines, numbered, strict=True):
            self._out.apply(run.state, line, text)
            run.revisions += 1
            record: Revision = {"type": "revision", **line}
            self._tell(record)

    def _is_behind(self, state: TrackState) -> bool:
        return "leftovers" in state.summary or not all(map(self._out.is_in_step, state.pages.values()))

    def _mend(self, state: TrackState) -> None:
        """Redo the writes that failed, and the pages that someone deleted or edited."""
        self._out.errors.pop(state.name, None)
        self._out.remove_leftovers(state)
        for key in [key for key, entry in state.pages.items() if not self._out.is_in_step(entry)]:
            self._out.write(state, key)

    def _close_ended(self) -> list[Outcome]:
        return [self._close(run, run.end) for run in self.runs.values() if run.end]

    def _close(self, run: Run, end: End) -> Outcome:
        """End a track's run in its state, tell its troubles, and return its outcome."""
        state, name = run.state, run.track.name
        outcome: Outcome = {"type": "outcome", "track": name, "outcome": "interrupted", "revisions": run.revisions}
        if run.skip:
            return outcome if run.skip == "interrupted" else outcome | {"outcome": "skipped", "reason": run.skip}
        if run.shows_what_is_gone(end) and not run.stored:
            for key in run.stale_sources():
                state.set_source(key, None)
                self._store.drop_body(name, key)
                self._store.drop_body(name, wall_key(key))
        end = run.with_listing_warning(end)
        error = self._out.errors.pop(name, "") or run.error_of(end)
        before, state.summary = state.summary, run.summary_after(end, error, round(time.time(), 3))
        for notice in notices.of_end(end, error, before, state.summary):
            self._tell(notice)
        if event := notices.event(run.track, before, state.summary):
            events.record(self._store.folder, event)
        if error or run.errors:
            return outcome | {"outcome": "failed", "error": error or run.errors[0]}
        return outcome if end["outcome"] == "interrupted" else outcome | {"outcome": "ok"}
