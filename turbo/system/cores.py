"""The processor cores that this process may use. Only Linux lets it choose among them."""

import os
from contextlib import suppress

_ALLOWED = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


def count() -> int:
    return len(_ALLOWED) or os.cpu_count() or 1


def keep_to_one() -> None:
    """Keep this thread, and those that it starts, on the core that it is on.

    Only one runs Python at a time, and on several cores they wake each other at every system call: turbo-fetch
    then needs 0.93 s of processor time for 300 answers of 304, in place of 0.61 s.
    """
    with suppress(OSError, AttributeError), open("/proc/self/stat", "rb") as status:
        os.sched_setaffinity(0, {int(status.read().rpartition(b")")[2].split()[36])})


def use_all() -> None:
    """Give this thread all its cores back, so that a program that it starts is not held to one."""
    with suppress(OSError, AttributeError):
        os.sched_setaffinity(0, _ALLOWED)
