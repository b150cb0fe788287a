"""Hosts are read side by side, one request at a time each; the tracks of one host take turns."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from turbo.fetch import local, sources
from turbo.fetch.sources import Steps
from turbo.fetch.web import Web
from turbo.model.records import Record, end, is_end, is_source, is_track
from turbo.model.tracks import KINDS
from turbo.syntax import urls

MAX_HOSTS = 200  # at once
_WAITING = 8  # records that wait for the next stage; beyond that, fetching pauses
_GATHERING = 0.01  # seconds for which records gather before the next stage is woken
_NAP = 1  # seconds; a signal that arrives just as a wait begins is handled only when that wait ends


class Lanes:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._lanes: dict[str, deque[Steps]] = {}
        self._unserved: deque[str] = deque()
        self._threads = 1  # the one that takes tracks in
        self._lock = threading.Lock()
        self._room = threading.Semaphore(_WAITING)
        self._made: queue.SimpleQueue[Record | BaseException | None] = queue.SimpleQueue()
        self.stopped = False

    def stop(self) -> None:
        """Stop reading, but send what is finished and end every open track. A signal handler may call this."""
        self.stopped = True
        self._made.put(None)

    def fetch(self, records: Iterable[Record], flush: Callable[[], None] = lambda: None) -> Iterator[Record]:
        threading.Thread(target=self._take_in, args=(records,), daemon=True).start()
        sent: dict[str, int] = {}
        try:
            for record in self._coming(flush):
                if is_track(record):
                    sent[record["track"]] = 0
                elif is_source(record) and record["track"] in sent:
                    sent[record["track"]] += 1
                elif is_end(record):
                    sent.pop(record["track"], None)
                yield record
                del record
                self._room.release()
            yield from (end(name, count) | {"outcome": "interrupted"} for name, count in sent.items())
        finally:
            local.end_commands()
            self._web.close()

    def _coming(self, flush: Callable[[], None]) -> Iterator[Record]:
        flush_at = None
        while True:
            try:
                record = self._made.get(timeout=max(flush_at - time.monotonic(), 0) if flush_at else _NAP)
            except queue.Empty:
                flush()
                flush_at = None
                continue
            if record is None:
                return
            if isinstance(record, BaseException):
                raise record
            yield record
            del record
            flush_at = flush_at or time.monotonic() + _GATHERING

    def _take_in(self, records: Iterable[Record]) -> None:
        try:
            for record in records:
                if not is_track(record):
                    self._put(record)
                    continue
                # Opened at once, and so locked by turbo-write: a run that starts meanwhile leaves the track alone.
                if not KINDS[record["kind"]].has_listing:
                    self._put(sources.opening(record))
                self._queue(urls.host_of(record["address"]), sources.steps(record, self._web))
        except BaseException as error:
            self._made.put(error)
        self._serve()

    def _queue(self, host: str, steps: Steps) -> None:
        with self._lock:
            if host not in self._lanes:
                self._lanes[host] = deque()
                self._unserved.append(host)
                if self._threads < MAX_HOSTS:
                    self._threads += 1
                    threading.Thread(target=self._serve, daemon=True).start()
            self._lanes[host].append(steps)

    def _serve(self) -> None:
        try:
            while (host := self._next_host()) is not None:
                while (steps := self._next_track(host)) is not None:
                    self._take_turn(steps, self._lanes[host])
        except BaseException as error:
            self._made.put(error)

    def _take_turn(self, steps: Steps, lane: deque[Steps]) -> None:
        """Let a track make one request. A track with a single source then finishes."""
        for record in steps:
            if record is not None:
                self._put(record)
            if record is None or record.get("listed"):
                lane.append(steps)
                return

    def _next_host(self) -> str | None:
        with self._lock:
            if self._unserved and not self.stopped:
                return self._unserved.popleft()
            self._threads -= 1
            if not self._threads:
                self._made.put(None)
            return None

    def _next_track(self, host: str) -> Steps | None:
        with self._lock:
            if self._lanes[host] and not self.stopped:
                return self._lanes[host].popleft()
            del self._lanes[host]
            return None

    def _put(self, record: Record) -> None:
        self._room.acquire()
        self._made.put(record)
