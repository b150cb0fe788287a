"""Writing files so that a crash leaves the old content or the new, never a part."""

import errno
import fcntl
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

_Job = TypeVar("_Job")
_AT_ONCE = 8


def read(path: Path) -> bytes:
    """Read a small file with half the system calls of `read_bytes`, since a run reads thousands."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def replace(path: Path, data: bytes, temporary: Path, *, sync: bool = True) -> None:
    """The caller's lock must cover `temporary`. Its name is fixed, so the next write sweeps up after a crash."""
    descriptor = _open(temporary, os.O_WRONLY | os.O_TRUNC)
    try:
        try:
            _write(descriptor, data, path, sync)
        finally:
            os.close(descriptor)
        try:
            os.replace(temporary, path)
        except FileNotFoundError:
            make_folder(path.parent, sync=sync)
            os.replace(temporary, path)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def overwrite(path: Path, data: bytes) -> None:
    """Write a little JSON into the room that its file already has. Spaces cover what is left of the old content."""
    descriptor = os.open(path, os.O_WRONLY)
    try:
        _write(descriptor, data.ljust(os.fstat(descriptor).st_size), path, sync=True)
    finally:
        os.close(descriptor)


def is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def append(path: Path, data: bytes, *, sync: bool = True) -> None:
    """Append to a file, or add nothing if the disk is full. The caller's lock must cover the file."""
    descriptor = _open(path, os.O_WRONLY | os.O_APPEND)
    size = os.fstat(descriptor).st_size
    try:
        _write(descriptor, data, path, sync)
    except OSError:
        with suppress(OSError):
            os.ftruncate(descriptor, size)
        raise
    finally:
        os.close(descriptor)
    if sync and not size:
        sync_folder(path.parent)


def make_folder(folder: Path, *, sync: bool = True) -> None:
    """Make a folder. Those above it are always synced, since others may count on them."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        if sync:
            sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Sync a folder, so that the new names in it survive a power cut."""
    with suppress(FileNotFoundError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def side_by_side(work: Callable[[_Job], None], jobs: Collection[_Job]) -> None:
    """Do jobs that wait for the disk in several threads, and return when all have ended. Raises the first failure.

    A disk takes eight syncs at once in about the time of one.
    """
    if len(jobs) < 2:
        for job in jobs:
            work(job)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_AT_ONCE) as threads:
        list(threads.map(work, jobs))


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[int]:
    """Hold a file, made if need be, against other processes and threads. Without `wait`, raises BlockingIOError."""
    descriptor = _open(path, os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield descriptor
    finally:
        os.close(descriptor)


def _open(path: Path, flags: int) -> int:
    try:
        return os.open(path, flags | os.O_CREAT, 0o666)
    except FileNotFoundError:
        make_folder(path.parent)
        return os.open(path, flags | os.O_CREAT, 0o666)


def _write(descriptor: int, data: bytes, path: Path, sync: bool) -> None:
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[os.write(descriptor, rest) :]
        if sync:
            os.fsync(descriptor)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
