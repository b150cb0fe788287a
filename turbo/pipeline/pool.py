"""Converting the sources of a stream in worker processes, with the records kept in their order."""

import select
from collections import deque
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from turbo.convert.body import Body, Rules
from turbo.model import records
from turbo.model.records import Record, Source, is_source, is_track
from turbo.pipeline.stream import Input, flush
from turbo.system import clock, cores
from turbo.system.errors import Failure, Fatal, Wall

if TYPE_CHECKING:
    from turbo.system.workers import Worker

MAX_JOBS = 4
_AHEAD = 16  # records for each worker that may wait behind an unfinished one
_FORMER_HINT = " (if JavaScript builds the page, see browser in turbo.yaml(5))"  # in walls that were accepted earlier
_LARGE = 4 << 20  # characters of Markdown after which a worker is replaced, to give its memory back


class _Slot:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.done = False


def converted(source: Source) -> Source:
    """Convert one source, for a command that has no stream. It forks, so a process with threads must not call it."""
    pool, slot = _Pool(1), _Slot(source)
    pool.start(slot)
    while not slot.done:
        pool.collect([])
    pool.close()
    return cast(Source, slot.record)


def convert_stream(stream: Input, jobs: int | None) -> Iterator[Record]:
    """Yield the stream's records in their order, with the sources converted.

    Without `jobs`, the tracks' setting says how many workers there may be, so it holds however the stages were
    composed.
    """
    pool, waiting = _Pool(jobs), deque[_Slot]()
    broken: Fatal | None = None
    reading = True
    while reading or waiting:
        while waiting and waiting[0].done:
            yield waiting.popleft().record
        has_room = reading and pool.has_room and len(waiting) < _AHEAD * pool.jobs
        if waiting and not (has_room and stream.ready()):
            flush()
            pool.collect([stream] if has_room else [])
        elif reading:
            try:
                waiting.append(_Slot(next(stream)))
                pool.start(waiting[-1])
            except StopIteration:
                reading = False
            except Fatal as error:  # what came before it still counts
                reading, broken = False, error
    pool.close()
    if broken:
        raise broken


class _Pool:
    """The workers. One starts only when there is work and the others are busy."""

    def __init__(self, jobs: int | None) -> None:
        self._flag = jobs
        self.jobs = jobs or min(cores.count(), MAX_JOBS)
        self._idle: list[Worker] = []
        self._busy: dict[Any, tuple[Worker, _Slot]] = {}

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self.jobs

    def start(self, slot: _Slot) -> None:
        record = slot.record
        if is_track(record) and not self._flag:
            self.jobs = max(record.get("settings", {}).get("jobs", self.jobs), 1)
        slot.done = not is_source(record) or record["outcome"] != "read" or "pages" in record
        if slot.done:
            return
        from turbo.system.workers import Worker

        if not self._idle and "html" in cast(Source, record).get("content_type", ""):
            import_module("turbo.convert.formats")  # loaded before the fork, these serve all workers
            import_module("turbo.convert.html")
        worker = self._idle.pop() if self._idle else Worker(_convert)
        worker.start(record)
        self._busy[worker.connection] = worker, slot

    def collect(self, others: list[Input]) -> None:
        """Wait until a worker is done, or one of the others can be read."""
        for ready in select.select([*self._busy, *others], [], [])[0]:
            if ready in self._busy:
                worker, slot = self._busy.pop(ready)
                source = _finished(cast(Source, slot.record), worker)
                slot.record, slot.done = source, True
                if worker.alive and sum(len(page["text"]) for page in source.get("pages", ())) > _LARGE:
                    worker.close()
                if worker.alive:
                    self._idle.append(worker)

    def close(self) -> None:
        for worker in self._idle:
            worker.close()


def _convert(source: Source) -> tuple[object, str, bool]:
    """Return the source's pages and its tree, and whether a wall was overruled to get them."""
    from turbo.convert import formats

    known = None if source.get("rules", {}).get("raw") else source.get("known", {}).get("tree")
    body, kind = body_of(source), source.get("kind", "url")
    try:
        return *formats.convert(body, kind, known), False
    except Wall as wall:
        if not source.get("stored") and str(wall) != source.get("overruled", "").replace(_FORMER_HINT, ""):
            raise
    return *formats.convert(body._replace(accepted=True), kind, known), True


def body_of(source: Source) -> Body:
    data = records.body_of(source)
    if data is None:
        raise Failure("the source has no body")
    written = source.get("rules", {})
    rules = Rules(
        select=tuple(written.get("select", ())),
        ignore=tuple(written.get("ignore", ())),
        ignore_text=tuple(written.get("ignore_text", ())),
        key=tuple(written.get("key", ())),
        quiet=written.get("quiet", True),
        encoding=written.get("encoding", ""),
    )
    time = clock.local(source.get("fetched") or source["time"], source.get("timezone", ""))
    url = (source.get("url") or source["key"]).encode("utf-8", "replace").decode()  # a file's name may be any bytes
    return Body(data, url, source.get("content_type", ""), rules, time, asked=source["key"])


def _finished(source: Source, worker: "Worker") -> Source:
    try:
        pages, tree, is_wall = worker.result()
    except Failure as failure:
        return records.failed(source, failure)
    source.pop("known", None)
    if pages is not None and not is_wall:  # the page is itself again, so the wall's return is a failure
        source.pop("overruled", None)
    if tree:
        source = source | {"tree": tree}
    return source | {"outcome": "unchanged"} if pages is None else source | {"pages": pages}
