"""The processor cores that this process may use. Only Linux lets it choose among them."""

import os
from contextlib import suppress

_ALLOWED = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


def count() -> int:
    return len(_ALLOWED) or os.cpu_count() or 1


def keep_to_one() -> None:
    """For this thread and those that it starts. Only one runs Python at a time, and on several cores they wake each
    other at every system call, which makes a quick request cost half as much again."""
    with suppress(OSError, AttributeError), open("/proc/self/stat", "rb") as status:
        os.sched_setaffinity(0, {int(status.read().rpartition(b")")[2].split()[36])})


def use_all() -> None:
    """Before this thread starts another program."""
    with suppress(OSError, AttributeError):
        os.sched_setaffinity(0, _ALLOWED)
