"""Converting the sources of a stream in worker processes, with the records kept in their order."""

import select
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from turbo.convert.body import Body, Rules
from turbo.model import records
from turbo.model.records import Record
from turbo.pipeline.stream import Input, flush
from turbo.system import clock, cores
from turbo.system.errors import Failure, Fatal

if TYPE_CHECKING:
    from turbo.system.workers import Worker

MAX_JOBS = 4
_AHEAD = 8  # records for each worker that may wait behind an unfinished one
_LARGE = 4 << 20  # characters of Markdown after which a worker is replaced, to give its memory back


class _Slot:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.done = False


def default_jobs() -> int:
    return min(cores.count(), MAX_JOBS)


def converted(source: Record) -> Record:
    """One source, for commands that have no stream. Not for a process with threads, since it forks."""
    pool, slot = _Pool(1), _Slot(source)
    pool.start(slot)
    while not slot.done:
        pool.collect([])
    pool.close()
    return slot.record


def convert_stream(stream: Input, jobs: int) -> Iterator[Record]:
    pool, waiting = _Pool(jobs), deque[_Slot]()
    broken: Fatal | None = None
    reading = True
    while reading or waiting:
        while waiting and waiting[0].done:
            yield waiting.popleft().record
        has_room = reading and pool.has_room and len(waiting) < _AHEAD * jobs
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
    """A worker starts only when there is work and the others are busy."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._idle: list[Worker] = []
        self._busy: dict[Any, tuple[Worker, _Slot]] = {}

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self._jobs

    def start(self, slot: _Slot) -> None:
        record = slot.record
        slot.done = record.get("type") != "source" or record["outcome"] != "read" or "pages" in record
        if slot.done:
            return
        from turbo.system.workers import Worker

        worker = self._idle.pop() if self._idle else Worker(_convert)
        worker.start(record)
        self._busy[worker.connection] = worker, slot

    def collect(self, others: list[Input]) -> None:
        """Wait until a worker is done, or one of the others can be read."""
        for ready in select.select([*self._busy, *others], [], [])[0]:
            if ready in self._busy:
                worker, slot = self._busy.pop(ready)
                slot.record, slot.done = _finished(slot.record, worker), True
                if worker.alive and sum(len(page["text"]) for page in slot.record.get("pages", ())) > _LARGE:
                    worker.close()
                if worker.alive:
                    self._idle.append(worker)

    def close(self) -> None:
        for worker in self._idle:
            worker.close()


def _convert(source: Record) -> tuple[object, str]:
    from turbo.convert import formats

    known = None if source.get("rules", {}).get("raw") else source.get("known", {}).get("tree")
    return formats.convert(body_of(source), source.get("kind", "url"), known)[:]


def body_of(source: Record) -> Body:
    data = records.body_of(source)
    if data is None:
        raise Failure("the source has no body")
    written = source.get("rules", {})
    lists = {name: tuple(written.get(name, ())) for name in ("select", "ignore", "ignore_text", "key")}
    rules = Rules(**lists, quiet=bool(written.get("quiet", True)))
    time = clock.local(source.get("fetched") or source["time"], source.get("timezone", ""))
    url = (source.get("url") or source["key"]).encode("utf-8", "replace").decode()  # a file's name may be any bytes
    return Body(data, url, source.get("content_type", ""), rules, time)


def _finished(source: Record, worker: "Worker") -> Record:
    try:
        pages, tree = worker.result()
    except Failure as failure:
        return records.failed(source, failure)
    source.pop("known", None)
    return source | ({"tree": tree} if tree else {}) | ({"outcome": "unchanged"} if pages is None else {"pages": pages})
