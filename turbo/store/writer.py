"""The only writer of pages and history: it follows each track through a stream, and gathers batches to commit."""

from collections.abc import Callable, Iterator

from turbo.model import records
from turbo.model.journal_lines import Line
from turbo.model.records import End, Record, Source, TrackRecord
from turbo.model.tracks import Track
from turbo.store import Store, answers, notices, recovery, revisions, wall_key
from turbo.store import run as ending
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
        self._runs: dict[str, Run] = {}
        self._made: list[Record] = []
        self._out = Out(store, self._warn)
        self._batch = Batch(store, self._out, self._made.append)
        self._catch_up()

    @property
    def full(self) -> bool:
        return self._batch.full

    @property
    def patience(self) -> float:
        return self._batch.patience

    def open_tracks(self) -> list[str]:
        return list(self._runs)

    def take(self, record: Record) -> None:
        """Take one record. Raises Fatal if it cannot stand where it does."""
        self._batch.records += 1
        if records.is_track(record):
            self._open(record)
        elif records.is_source(record):
            self._source(self._open_run(record["track"]), record)
        elif records.is_end(record):
            self._end(self._open_run(record["track"]), record)
        else:
            self._made.append(record)

    def flush(self) -> Iterator[Record]:
        self._commit()
        made = self._made.copy()
        self._made.clear()
        return iter(made)

    def _open(self, record: TrackRecord) -> None:
        name = record["track"]
        if name in self._batch.ends:
            self._commit()
        if name in self._runs:
            raise Fatal(f"the track {name} is opened twice")
        self._store.prepare()
        self._runs[name] = Run(record, "" if self._store.locks.take(name) else "locked")

    def _open_run(self, name: str) -> Run:
        if name not in self._runs or name in self._batch.ends:
            raise Fatal(f"the track {name} is not open")
        return self._runs[name]

    def _commit(self) -> None:
        self._batch.commit()
        for name in self._batch.ends:
            if self._runs.pop(name).skip != "locked":
                self._store.locks.release(name)
        self._batch = Batch(self._store, self._out, self._made.append)

    def _catch_up(self) -> None:
        if not self._store.journal.is_settled():
            with recovery.committing(self._store, self._out):
                pass

    def _state(self, run: Run) -> TrackState | None:
        """Return the run's state, which the batch will then save. Returns None when the run is skipped."""
        if run.state is None and not run.skip:
            self._begin(run)
        if run.state:
            self._batch.states[run.state.name] = run.state
        return run.state

    def _begin(self, run: Run) -> None:
        self._catch_up()
        state = self._store.saved(run.record["track"])
        if "renaming" in state.summary:
            from turbo.store import track_rename

            track_rename.resume(self._store, self._out, state, run.track.settings["timezone"])
        if "renaming" in state.summary or run.record.get("generation", state.generation) < state.generation:
            run.skip = "stale"
            return
        if state.damaged:
            self._warn(state.name, "its state was damaged or lost; rebuilt it from the journal")
        if not run.record.get("stored"):
            state.begin(run.track, run.record.get("listing"), provisional=bool(run.record.get("provisional")))
            state.note_relisted(run.track, run.record.get("relisted", ()))
            state.note_empty_files(run.record.get("empty_files", []))
        run.state = state

    def _source(self, run: Run, source: Source) -> None:
        if source["key"] in run.seen:
            raise Fatal(f"the source {source['key']} comes twice")
        run.seen.add(source["key"])
        if (state := self._state(run)) is None:
            return
        source["kind"] = run.record["kind"]
        before = state.sources.get(source["key"], {})
        if source["outcome"] in ("read", "unchanged"):
            try:
                for line, text in answers.keep(self._store, run, state, source):
                    self._batch.add(run, line, text)
                run.loaded += 1
                if "wall" in before and source.get("stored") != "last":
                    self._store.drop_body(state.name, wall_key(source["key"]))
            except Failure as failure:
                source = records.failed(source, failure)
        if source["outcome"] not in ("read", "unchanged"):
            if run.record.get("stored") == "last":
                return  # the page will be fetched instead
            state.fail(source)
            if source.get("wall"):
                answers.keep_wall(self._store, state, source)
            run.errors.append(state.sources[source["key"]]["error"])
            run.code = run.code or state.sources[source["key"]]["code"]
            run.transient |= bool(source.get("transient"))
            run.may_be_signed_out |= bool(source.get("wall")) or not source.get("transient")
            run.missing += [source["key"]] if source["outcome"] == "missing" else []
        self._made += notices.of_source(source, before, state.sources.get(source["key"], {}))

    def _end(self, run: Run, end: End) -> None:
        if end["sources"] != len(run.seen):
            raise Fatal(f"the track {end['track']} sent {end['sources']} sources, and {len(run.seen)} arrived")
        interrupted = end["outcome"] == "interrupted"
        state = None if interrupted and not run.seen else self._state(run)
        if state and not interrupted and not ending.is_broken(run, end):
            if run.kind.has_listing:
                self._commit()  # what is gone depends on the pages that this run has renamed
                self._batch.states[state.name] = state
            ending.hold_listing(run, state)
            if removals := [*ending.count_misses(run, state), *ending.strays(run, state)]:
                self._remove(run, state, removals)
        self._batch.ends[run.record["track"]] = run, end

    def _remove(self, run: Run, state: TrackState, removals: list[Removal]) -> None:
        explain = self._explainer(self._store, run.track, state)
        for gone in removals:
            page = state.pages[gone.page]
            last, explained = self._store.journal.find(page["revision"]), gone
            if last and gone.cause == "source":
                try:
                    explained = explain(gone, last)
                except Failure as failure:
                    self._warn(state.name, str(failure))
            self._batch.add(run, revisions.removal(self._store.objects, run.track, explained, page, last))
            if gone.source is not None:
                state.forget_body(gone.source)

    def _warn(self, name: str, message: str) -> None:
        self._made.append(notices.warning(name, message))
