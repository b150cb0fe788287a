"""The only writer of pages and history: it follows each track through a stream, and gathers batches to commit."""

from collections.abc import Callable, Iterator

from turbo.model import records
from turbo.model.journal_lines import Line
from turbo.model.records import End, Record, Source, TrackRecord
from turbo.model.tracks import Track
from turbo.store import Store, answers, notices, recovery, revisions, wall_key
from turbo.store.batch import Batch
from turbo.store.out import Out
from turbo.store.run import Removal, Run
from turbo.store.state import TrackState
from turbo.system.errors import Failure, Fatal

Explain = Callable[[Removal, Line], Removal]


class Writer:
    """Takes records, and gives `revision`, `notice` and `outcome` records when it is flushed."""

    def __init__(self, store: Store, explainer: Callable[[Store, Track, TrackState], Explain]) -> None:
        self._store, self._explainer = store, explainer
        self._opened: dict[str, TrackRecord] = {}
        self._locked_out: set[str] = set()  # those of them that another process holds
        self._runs: dict[str, Run] = {}  # of those that have had a source or their end
        self._made: list[Record] = []
        self._out = Out(store, self._warn)
        self._batch = Batch(store, self._out, self._made.append)
        recovery.catch_up(store, self._out)

    @property
    def full(self) -> bool:
        return self._batch.full

    @property
    def patience(self) -> float:
        return self._batch.patience

    def open_tracks(self) -> list[str]:
        return list(self._opened)

    def take(self, record: Record) -> None:
        """Take one record. Raises Fatal if it cannot stand where it does."""
        self._batch.records += 1
        if records.is_track(record):
            self._open(record)
        elif records.is_source(record):
            self._source(record)
        elif records.is_end(record):
            self._end(record)
        else:
            self._made.append(record)

    def flush(self) -> Iterator[Record]:
        self._commit()
        made = self._made.copy()
        self._made.clear()
        return iter(made)

    def _open(self, record: TrackRecord) -> None:
        name = record["track"]
        if self._has_ended(name):
            self._commit()
        if name in self._opened:
            raise Fatal(f"the track {name} is opened twice")
        self._store.prepare()
        self._opened[name] = record
        if not self._store.locks.take(name):
            self._locked_out.add(name)

    def _has_ended(self, name: str) -> bool:
        return name in self._runs and bool(self._runs[name].end)

    def _commit(self) -> None:
        self._batch.commit()
        for name in filter(self._has_ended, self._batch.runs):
            del self._opened[name], self._runs[name]
            if name not in self._locked_out:
                self._store.locks.release(name)
            self._locked_out.discard(name)
        self._batch = Batch(self._store, self._out, self._made.append)

    def _run(self, name: str, *, interrupted: bool = False) -> Run:
        """Return a track's run, and begin it if need be. One that is interrupted before it has begun is skipped."""
        if name not in self._opened or self._has_ended(name):
            raise Fatal(f"the track {name} is not open")
        if name not in self._runs:
            record = self._opened[name]
            skip = "locked" if name in self._locked_out else "interrupted" if interrupted else ""
            self._runs[name] = Run(record, TrackState(name), skip) if skip else self._begin(record)
        return self._runs[name]

    def _begin(self, record: TrackRecord) -> Run:
        recovery.catch_up(self._store, self._out)
        state = self._store.saved(record["track"])
        run = Run(record, state)
        if "renaming" in state.summary:
            from turbo.store import track_rename

            track_rename.resume(self._store, self._out, state, run.track.settings["timezone"])
        if "renaming" in state.summary or record.get("generation", state.generation) < state.generation:
            return Run(record, TrackState(state.name), "stale")
        if state.damaged:
            self._warn(state.name, "its state was damaged or lost; rebuilt it from the journal")
        if not run.stored:
            state.begin(run.track, record.get("listing"), provisional=bool(record.get("provisional")))
            state.note_relisted(run.track, record.get("relisted", ()))
            state.note_empty_files(record.get("empty_files", []))
        return run

    def _source(self, source: Source) -> None:
        run, key = self._run(source["track"]), source["key"]
        if key in run.seen:
            raise Fatal(f"the source {key} comes twice")
        run.seen.add(key)
        if run.skip:
            return
        self._batch.runs[run.track.name] = run
        source["kind"] = run.track.kind
        before = run.state.sources.get(key, {})
        if source["outcome"] in ("read", "unchanged"):
            try:
                for line, text in answers.keep(self._store, run, source):
                    self._batch.add(run, line, text)
                run.loaded += 1
                if "wall" in before and source.get("stored") != "last":
                    self._store.drop_body(run.track.name, wall_key(key))
            except Failure as failure:
                source = records.failed(source, failure)
        if source["outcome"] not in ("read", "unchanged"):
            if run.stored == "last":
                return  # the page will be fetched instead
            run.fail(source)
            if source.get("wall"):
                answers.keep_wall(self._store, run.state, source)
        self._made += notices.of_source(source, before, run.state.sources.get(key, {}))

    def _end(self, end: End) -> None:
        run = self._run(end["track"], interrupted=end["outcome"] == "interrupted")
        if end["sources"] != len(run.seen):
            raise Fatal(f"the track {end['track']} sent {end['sources']} sources, and {len(run.seen)} arrived")
        if run.shows_what_is_gone(end):
            if run.kind.has_listing:
                self._commit()  # what is gone depends on the pages that this run has renamed
            if removals := run.removals():
                self._remove(run, removals)
        run.end = end
        self._batch.runs[run.track.name] = run

    def _remove(self, run: Run, removals: list[Removal]) -> None:
        explain = self._explainer(self._store, run.track, run.state)
        for gone in removals:
            page = run.state.pages[gone.page]
            last, explained = self._store.journal.find(page["revision"]), gone
            if last and gone.cause == "source":
                try:
                    explained = explain(gone, last)
                except Failure as failure:
                    self._warn(run.track.name, str(failure))
            self._batch.add(run, revisions.removal(self._store.objects, run.track, explained, page, last))
            if gone.source is not None:
                run.state.forget_body(gone.source)

    def _warn(self, name: str, message: str) -> None:
        self._made.append(notices.warning(name, message))
