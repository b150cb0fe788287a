"""A limit on the time for a whole answer. The timeout of requests holds for each read, so a drip never meets it."""

import os
import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

_TICK = 0.1
_Result = TypeVar("_Result")

_current = threading.local()
_open: set["Deadline"] = set()
_changed = threading.Condition()
_watching = False


class Deadline:
    """When the time is up, the sockets that this thread has used since are shut, which ends any read on them."""

    def __init__(self, seconds: float) -> None:
        self.at = time.monotonic() + seconds
        self.passed = False  # without Content-Length, the cut looks like a clean end
        self.reused = False  # the request went over a connection that was already open
        self._twins: list[socket.socket] = []

    def __enter__(self) -> "Deadline":
        global _watching  # noqa: PLW0603
        _current.deadline = self
        with _changed:
            if not _watching:
                threading.Thread(target=_watch, daemon=True).start()
                _watching = True
            _open.add(self)
            _changed.notify()
        return self

    def __exit__(self, *_: object) -> None:
        with _changed:
            _open.discard(self)
        for twin in self._twins:
            twin.close()

    def watch(self, connected: socket.socket) -> None:
        """Keep a duplicate of the socket, since TLS takes the original over and http.client drops it early."""
        self._twins.append(socket.socket(fileno=os.dup(connected.fileno())))

    def wait_for(self, step: Callable[[], _Result]) -> _Result:
        """Run a step that has no socket to shut yet, such as looking up a name, and give it up when the time is over.

        Nothing can interrupt the system's resolver, so the step gets a thread, which is left to end by itself.
        """
        outcomes: queue.SimpleQueue[_Result | Exception] = queue.SimpleQueue()

        def work() -> None:
            try:
                outcomes.put(step())
            except Exception as error:
                outcomes.put(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            outcome = outcomes.get(timeout=max(self.at - time.monotonic(), 0))
        except queue.Empty:
            self.passed = True
            raise TimeoutError from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def cut(self) -> None:
        self.passed = True
        for twin in self._twins:
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)


def current() -> Deadline:
    deadline: Deadline = _current.deadline
    return deadline


def _watch() -> None:
    while True:
        with _changed:
            _changed.wait_for(lambda: _open)
            for deadline in _open:
                if deadline.at <= time.monotonic():
                    deadline.cut()
        time.sleep(_TICK)
