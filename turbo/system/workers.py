"""Processes that do one job at a time under a cap on time and memory, so that a bad file fails alone."""

import gc
import os
import pickle
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from turbo.system.errors import Failure, unexpected

SECONDS = 120  # of CPU time, so that a busy machine fails no page
MEMORY = 3 << 30  # bytes of address space

_OUT_OF_MEMORY = 12  # an exit status


class Worker:
    """Jobs and results travel as pickles over a pair of sockets. Importing multiprocessing takes 15 ms and 2 MB."""

    def __init__(self, work: Callable[..., Any], seconds: float = SECONDS, memory: int = MEMORY) -> None:
        self._socket, theirs = socket.socketpair()
        self._seconds, self._memory = seconds, memory
        self.alive = True
        self._pid = os.fork()
        if not self._pid:
            _serve(theirs, work, seconds, memory)
        theirs.close()

    def fileno(self) -> int:
        """Return the descriptor that can be read once the job is done."""
        return self._socket.fileno()

    def start(self, *arguments: Any) -> None:
        with suppress(OSError):  # it has died, as `result` will find
            self._socket.sendall(pickle.dumps(arguments))

    def result(self) -> Any:
        """Return the job's result. Raise its Failure, or one that says why the worker died."""
        try:
            outcome = _received(self._socket)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self.close()
            if status == -signal.SIGPROF:
                raise Failure(f"converting it took over {self._seconds:g}s of CPU time") from None
            if status == _OUT_OF_MEMORY:
                raise Failure(f"converting it needs over {self._memory >> 20} MB of memory") from None
            raise Failure("the converter crashed on it", transient=True) from None
        if isinstance(outcome, Failure):
            raise outcome
        return outcome

    def close(self) -> int:
        """End the process, unless that is done, and return its exit status."""
        if not self.alive:
            return 0
        self.alive = False
        self._socket.close()
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])


def _received(connection: socket.socket) -> Any:
    """Return the one object that the other end sends before it waits for an answer."""
    with connection.makefile("rb") as incoming:
        return pickle.load(incoming)


def _serve(connection: socket.socket, work: Callable[..., Any], seconds: float, memory: int) -> NoReturn:
    status = 1
    try:
        # Holding the stage's pipes, or another worker's, would keep their readers from seeing the end.
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        os.closerange(3, connection.fileno())
        os.closerange(connection.fileno() + 1, 4096)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # this ends the process even inside a C library
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        gc.freeze()  # what it shares with its parent stays shared
        gc.set_threshold(200_000)  # nearly all that a job makes lives until it ends
        while True:
            connection.sendall(pickle.dumps(_outcome(work, _received(connection), seconds)))
            gc.collect(0)  # converters leave cycles, which may hold whole trees
    except (EOFError, pickle.UnpicklingError, ConnectionError, KeyboardInterrupt):
        status = 0
    except MemoryError:
        status = _OUT_OF_MEMORY
    finally:
        os._exit(status)


def _outcome(work: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work(*arguments)
    except Failure as failure:
        return failure
    except MemoryError:
        raise
    except Exception as error:  # a bug of ours or a library's, which must not cost the other pages
        return unexpected("the converter", error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
