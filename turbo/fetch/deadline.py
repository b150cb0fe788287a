"""A limit on the time for a whole answer. The timeout of requests holds for each read, so a drip never meets it."""

import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import TypeVar

_TICK = 0.1
_Result = TypeVar("_Result")

_current = threading.local()
_open: set["Deadline"] = set()
_changed = threading.Condition()


class Deadline:
    """When the time is up, the sockets that this thread has used since are shut, which ends any read on them."""

    def __init__(self, seconds: float) -> None:
        self.at = time.monotonic() + seconds
        self.passed = False  # without Content-Length, the cut looks like a clean end
        self.reused = False  # the request went over a connection that was already open
        self._twins: list[int] = []  # descriptors

    def __enter__(self) -> "Deadline":
        _current.deadline = self
        with _changed:
            _start_watching()
            _open.add(self)
            _changed.notify()
        return self

    def __exit__(self, *_: object) -> None:
        with _changed:
            _open.discard(self)
        for twin in self._twins:
            os.close(twin)

    def watch(self, connected: socket.socket) -> None:
        """Keep a duplicate of the socket, since TLS takes the original over and http.client drops it early."""
        self._twins.append(os.dup(connected.fileno()))

    def wait_for(self, step: Callable[[], _Result]) -> _Result:
        """Run a step that has no socket to shut yet, such as looking up a name, and give it up at the deadline."""
        outcome = in_thread(step)
        try:
            outcome.exception(max(self.at - time.monotonic(), 0))
        except TimeoutError:
            self.passed = True
            raise
        return outcome.result()

    def cut(self) -> None:
        self.passed = True
        for twin in self._twins:
            connected = socket.socket(fileno=twin)
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)
            connected.detach()  # the descriptor is closed when the exchange ends


def current() -> Deadline:
    deadline: Deadline = _current.deadline
    return deadline


def in_thread(step: Callable[[], _Result]) -> Future[_Result]:
    """Run a step in a thread that the process's end does not wait for. Nothing can interrupt the system's resolver."""
    outcome: Future[_Result] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(step())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while True:
        with _changed:
            _changed.wait_for(lambda: _open)
            for deadline in _open:
                if deadline.at <= time.monotonic():
                    deadline.cut()
        time.sleep(_TICK)
