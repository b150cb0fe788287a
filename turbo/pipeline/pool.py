"""Converting the sources of a stream in worker processes, with the records kept in their order."""

import select
from collections import deque
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import cast

from turbo.convert.body import Body, Rules
from turbo.model import records
from turbo.model.records import Record, Source, is_source, is_track
from turbo.pipeline import stream
from turbo.pipeline.lines import Lines, flush
from turbo.system import clock, cores
from turbo.system.errors import Failure, Fatal, Wall
from turbo.system.workers import Worker

MAX_JOBS = 4
_AHEAD = 500  # records that may wait behind an unfinished one
_AHEAD_BYTES = 4 << 20  # of converted ones among them
_FORMER_HINT = " (if JavaScript builds the page, see browser in turbo.yaml(5))"  # in walls that were accepted earlier
_LARGE = 8 << 20  # bytes in a line after which a worker is replaced, to give its memory back


def converted(source: Source) -> Source:
    """Convert one source, for a command that has no stream. It forks, so a process with threads must not call it."""
    if not _needs_converting(source):
        return source
    worker = _new_worker(with_pages, source)
    worker.start(source)
    try:
        return cast(Source, worker.result())
    except Failure as failure:
        return records.failed(source, failure)
    finally:
        worker.close()


def convert_stream(incoming: stream.Input, jobs: int | None) -> Iterator[Record | bytes]:
    """Yield the stream's records in their order. A converted source comes as its line, which its worker has written."""
    pool = _Pool(jobs)
    broken: Fatal | None = None
    reading = True
    while reading or pool.waiting:
        yield from pool.finished()
        has_room = reading and pool.has_room
        if pool.waiting and not (has_room and incoming.lines.ready()):
            flush()
            pool.collect([incoming.lines] if has_room else [])
        elif reading:
            try:
                pool.take(next(incoming))
            except StopIteration:
                reading = False
            except Fatal as error:  # what came before it still counts
                reading, broken = False, error
    pool.close()
    if broken:
        raise broken


class _Slot:
    """A place in the output. It is empty while a worker has the source."""

    def __init__(self, result: Record | bytes | None = None) -> None:
        self.result = result


class _Pool:
    """The workers, and the records that wait for them. A worker starts only when there is work and the others are busy.

    Without `jobs`, the tracks' setting says how many there may be, so it holds however the stages were composed.
    """

    def __init__(self, jobs: int | None) -> None:
        self.waiting: deque[_Slot] = deque()
        self._waiting_bytes = 0
        self._flag = jobs
        self._jobs = jobs or min(cores.count(), MAX_JOBS)
        self._idle: list[Worker] = []
        self._busy: dict[Worker, tuple[Source, _Slot]] = {}

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self._jobs and len(self.waiting) < _AHEAD and self._waiting_bytes < _AHEAD_BYTES

    def take(self, record: Record) -> None:
        if is_track(record) and not self._flag:
            self._jobs = max(record.get("settings", {}).get("jobs", self._jobs), 1)
        if is_source(record) and _needs_converting(record):
            worker = self._idle.pop() if self._idle else _new_worker(_converted_line, record)
            worker.start(record)
            self.waiting.append(_Slot())
            self._busy[worker] = record, self.waiting[-1]
        else:
            self.waiting.append(_Slot(record))

    def finished(self) -> Iterator[Record | bytes]:
        while self.waiting and (result := self.waiting[0].result) is not None:
            self.waiting.popleft()
            if isinstance(result, bytes):
                self._waiting_bytes -= len(result)
            yield result

    def collect(self, others: list[Lines]) -> None:
        """Wait until a worker is done, or one of the others can be read."""
        watched: list[Worker | Lines] = [*self._busy, *others]
        for worker in self._busy.keys() & select.select(watched, [], [])[0]:
            source, slot = self._busy.pop(worker)
            try:
                slot.result = line = worker.result()
            except Failure as failure:
                slot.result, line = records.failed(source, failure), b""
            self._waiting_bytes += len(line)
            if worker.alive and len(line) <= _LARGE:
                self._idle.append(worker)
            else:
                worker.close()

    def close(self) -> None:
        for worker in self._idle:
            worker.close()


def _needs_converting(source: Source) -> bool:
    return source["outcome"] == "read" and "pages" not in source


def _new_worker(work: Callable[[Source], object], first: Source) -> Worker:
    """Start a worker. What is loaded before the fork serves all workers."""
    import_module("turbo.convert.formats")
    if "html" in first.get("content_type", ""):
        import_module("turbo.convert.html")
    return Worker(work)


def _converted_line(source: Source) -> bytes:
    return stream.line(with_pages(source))


def with_pages(source: Source) -> Source:
    """Return the source converted, or raise Failure. Only a worker puts a limit on the time and memory of that."""
    from turbo.convert import formats

    result = source.copy()
    known = result.pop("known", {})
    known_tree = None if source.get("rules", {}).get("raw") else known.get("tree")
    body, kind = body_of(source), source.get("kind", "url")
    try:
        pages, tree = formats.convert(body, kind, known_tree)
        if pages is not None:  # the page is itself again, so the wall's return is a failure
            result.pop("overruled", None)
    except Wall as wall:
        if not source.get("stored") and str(wall) != source.get("overruled", "").replace(_FORMER_HINT, ""):
            raise
        pages, tree = formats.convert(body._replace(accepted=True), kind, known_tree)
    if tree:
        result["tree"] = tree
    return result | {"outcome": "unchanged"} if pages is None else result | {"pages": pages}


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
