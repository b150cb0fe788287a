"""The only writer of pages and history. The order is objects, journal, pages, states; the journal is the commit."""

import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext

from turbo import clock, digests, packing, records, tracks
from turbo.errors import Failure, Fatal
from turbo.pages import Units
from turbo.records import Record
from turbo.store import Store, events, notices, recovery, revisions
from turbo.store import run as ending
from turbo.store.journal import Line
from turbo.store.out import Out
from turbo.store.run import Removal, Run
from turbo.store.state import TrackState

_BATCH_RECORDS = 200
_BATCH_TEXT = 8 << 20


class Writer:
    """Takes records, and gives `revision`, `notice` and `outcome` records when it is flushed."""

    def __init__(self, store: Store, word_api_removal: Callable[[Units], str]) -> None:
        self._store, self._word_api_removal = store, word_api_removal
        self._out = Out(store, lambda name, message: self._made.append(notices.warning(name, message)))
        self._runs: dict[str, Run] = {}
        self._made: list[Record] = []
        self._lines: list[tuple[Run, Line, str]] = []
        self._touched: dict[str, Run] = {}
        self._ends: dict[str, Record] = {}
        self._taken = self._text = 0
        self._catch_up()

    @property
    def full(self) -> bool:
        return self._taken >= _BATCH_RECORDS or self._text >= _BATCH_TEXT

    def open_tracks(self) -> list[str]:
        return list(self._runs)

    def take(self, record: Record) -> None:
        """Raises Fatal for a record that cannot stand where it does."""
        kind, name = record.get("type"), record.get("track")
        self._taken += 1
        if kind not in ("track", "source", "end"):
            self._made.append(record)
            return
        assert isinstance(name, str)
        if name in self._ends:
            self._commit()
        if (name in self._runs) == (kind == "track"):
            raise Fatal(f"the track {name} is opened twice" if kind == "track" else f"the track {name} is not open")
        if kind == "track":
            self._store.prepare()
            self._runs[name] = Run(record, "" if self._store.locks.take(name) else "locked")
        elif kind == "source":
            self._source(self._runs[name], record)
        elif record["sources"] != len(self._runs[name].seen):
            raise Fatal(f"the track {name} sent {record['sources']} sources, and {len(self._runs[name].seen)} arrived")
        else:
            self._end(self._runs[name], record)

    def flush(self) -> Iterator[Record]:
        self._commit()
        made, self._made = self._made, []
        return iter(made)

    def _catch_up(self) -> None:
        if not self._store.journal.is_settled():
            with recovery.committing(self._store, self._out):
                pass

    def _state(self, run: Run) -> TrackState | None:
        """None when the run is skipped."""
        if run.state is None and not run.skip:
            self._catch_up()
            state = self._store.saved(run.record["track"])
            if run.record.get("generation", state.generation) < state.generation:
                run.skip = "stale"
                return None
            if state.damaged:
                self._made.append(
                    notices.warning(state.name, "its state was damaged or lost; rebuilt it from the journal")
                )
            if not run.record.get("stored"):
                state.begin(run.track, run.record.get("listing"), provisional=bool(run.record.get("provisional")))
            run.state = state
        return run.state

    def _source(self, run: Run, source: Record) -> None:
        if source["key"] in run.seen:
            raise Fatal(f"the source {source['key']} comes twice")
        run.seen.add(source["key"])
        if (state := self._state(run)) is None:
            return
        source["kind"] = run.record["kind"]
        self._touched[state.name] = run
        before = state.sources.get(source["key"], {})
        if source["outcome"] in ("read", "unchanged"):
            try:
                self._keep(run, state, source)
                run.loaded += 1
            except Failure as failure:
                source = records.failed(source, failure)
        if source["outcome"] not in ("read", "unchanged"):
            if run.record.get("stored") == "last":
                return  # the page will be fetched instead
            state.fail(source)
            run.errors.append(state.sources[source["key"]]["error"])
            run.transient |= bool(source.get("transient"))
            run.missing += [source["key"]] if source["outcome"] == "missing" else []
        self._made += notices.of_source(source, before, state.sources.get(source["key"], {}))

    def _keep(self, run: Run, state: TrackState, source: Record) -> None:
        pages = source.get("pages", [])
        if source["outcome"] == "read" and ("pages" not in source or any("change" not in page for page in pages)):
            raise Fatal("a source must pass through turbo-convert and turbo-diff-note before it is written")
        changed = [page for page in pages if page["change"] in ("added", "changed")]
        held = {page.get("key", ""): page.get("held", {}) for page in pages if page["change"] == "held"}
        for page in changed:
            revisions.check(page, run, state)
        size = self._store_body(state, source, as_object=bool(changed or held))
        temporary = self._store.temporary(state.name)
        for page in changed:
            line = revisions.version(self._store.objects, temporary, run.track, source, (source["digest"], size), page)
            self._lines.append((run, line, page["text"]))
            self._text += len(page["text"])
        for page in pages:
            if page["change"] == "unchanged" and page.get("replaces") in state.pages:
                state.set_page(page["key"], state.pages[page["replaces"]])
                state.set_page(page["replaces"], None)
        if held:
            state.hold(source, held)
        else:
            state.accept(source, revised=bool(changed))

    def _store_body(self, state: TrackState, source: Record, *, as_object: bool) -> int:
        """Sets the source's digest to that of what is stored. Returns the size of an object."""
        packed = records.packed_body_of(source)
        if as_object:
            body = records.body_of(source) or b""
            source["digest"] = self._store.objects.put(body, self._store.temporary(state.name), packed)
            return len(body)
        if not (packed and "digest" in source) and (plain := records.body_of(source)) is not None:
            source["digest"], packed = digests.of_bytes(plain), packing.pack(plain)
        if packed and source["digest"] != state.sources.get(source["key"], {}).get("digest"):
            self._store.keep_body(state.name, source["key"], packed)
        return 0

    def _end(self, run: Run, end: Record) -> None:
        name = run.record["track"]
        self._ends[name] = end
        if (end["outcome"] == "interrupted" and not run.seen) or (state := self._state(run)) is None:
            return
        self._touched[name] = run
        if end["outcome"] == "interrupted" or ending.is_broken(run, end):
            return
        if run.record["kind"] in tracks.LISTED:
            del self._ends[name]
            self._commit()  # what is gone depends on the pages that this run has renamed
            self._ends[name], self._touched[name] = end, run
        for gone in [*ending.count_misses(run, state), *ending.strays(run, state)]:
            self._lines.append((run, self._removal(run, state, gone), ""))
            if gone.source is not None:
                state.forget_body(gone.source)

    def _removal(self, run: Run, state: TrackState, gone: Removal) -> Line:
        entry, text = state.pages[gone.page], ""
        last = self._store.journal.find(entry["revision"]) or {}
        try:
            text = self._store.objects.text(last["objects"]["text"]) if last else ""
            if last.get("shape") == "api" and gone.cause == "source":
                gone = gone._replace(reason=self._word_api_removal(self._store.objects.units(last["objects"]["units"])))
        except Failure as failure:
            self._made.append(notices.warning(state.name, str(failure)))
        return revisions.removal(run.track, gone, entry, last, text, clock.now())

    def _commit(self) -> None:
        states = [run.state for run in self._touched.values() if run.state]
        ended = [state for state in states if state.name in self._ends]
        behind = [state for state in ended if not all(map(self._out.is_in_step, state.pages.values()))]
        durable = bool(self._lines or behind or any("leftovers" in state.summary for state in ended))
        self._store.objects.sync()
        with recovery.committing(self._store, self._out) if durable else nullcontext():
            if self._lines:
                self._append()
            for state in ended if durable else ():
                self._mend(state)
            outcomes = [self._close(self._runs[name], end) for name, end in self._ends.items()]
            if durable:
                recovery.save_states(self._store, self._out, states, whole=set(self._ends))
            else:
                for state in states:  # nothing here that a power cut could lose and the next run not find again
                    self._store.save(state, whole=state.name in self._ends, sync=False)
        for name in self._ends:
            if self._runs.pop(name).skip != "locked":
                self._store.locks.release(name)
        self._made += outcomes
        self._lines, self._touched, self._ends = [], {}, {}
        self._taken = self._text = 0

    def _append(self) -> None:
        numbered = self._store.journal.append([line for _, line, _ in self._lines])
        for (run, _, text), line in zip(self._lines, numbered, strict=True):
            assert run.state
            before = run.state.pages.get(line["key"], {})
            run.state.apply(line)
            run.revisions += 1
            self._out.follow(run.state, line, before, text)
            self._made.append({"type": "revision", **line})

    def _mend(self, state: TrackState) -> None:
        """Redo failed writes, and pages that someone deleted or edited."""
        self._out.errors.pop(state.name, None)
        self._out.remove_leftovers(state)
        for key in [key for key, entry in state.pages.items() if not self._out.is_in_step(entry)]:
            self._out.write(state, key)

    def _close(self, run: Run, end: Record) -> Record:
        state, name = run.state, run.record["track"]
        if state is None:
            return notices.outcome(name, "skipped" if run.skip else "interrupted", 0, reason=run.skip)
        if end["outcome"] != "interrupted" and not run.record.get("stored") and not ending.is_broken(run, end):
            for key in ending.stale_sources(run, state):
                state.set_source(key, None)
                self._store.drop_body(name, key)
        error = self._out.errors.pop(name, "") or ending.error_of(run, end)
        before, state.summary = state.summary, ending.summary_after(run, state, end, error, round(time.time(), 3))
        self._made += notices.of_end(name, end, error, before, state.summary)
        if event := notices.event(name, before, state.summary):
            events.record(self._store.folder, event | {"private": bool(run.track.settings.get("private"))})
        outcome = "failed" if error or run.errors else "interrupted" if end["outcome"] == "interrupted" else "ok"
        return notices.outcome(name, outcome, run.revisions, error=error or next(iter(run.errors), ""))
