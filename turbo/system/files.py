"""Writing files so that a crash leaves the old content or the new, never a part."""

import errno
import fcntl
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_AT_ONCE = 4  # syncs


def read(path: Path) -> bytes:
    """Read a small file with half the system calls of `read_bytes`, since a run reads thousands."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def read_or_empty(path: Path) -> bytes:
    try:
        return read(path)
    except FileNotFoundError:
        return b""


def replace(path: Path, data: bytes, temporary: Path, *, sync: bool = True) -> None:
    """The caller's lock must cover `temporary`. Its name is fixed, so the next write sweeps up after a crash."""
    with _removed_on_failure([temporary]):
        with _opened(temporary, os.O_WRONLY | os.O_TRUNC) as descriptor:
            _write(descriptor, data, path, sync)
        _rename(temporary, path, sync)


def replace_all(contents: Collection[tuple[Path, bytes, Path]]) -> None:
    """Do what `replace` does for many files, each with a temporary file of its own, at a third of the cost."""
    temporaries = [temporary for _, _, temporary in contents]
    with _removed_on_failure(temporaries):
        for path, data, temporary in contents:
            with _opened(temporary, os.O_WRONLY | os.O_TRUNC) as descriptor:
                _write(descriptor, data, path, sync=False)
                with suppress(AttributeError):  # Linux then starts writing, so the syncs find little left to wait for
                    os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        sync_all(temporaries)
        for path, _, temporary in contents:
            _rename(temporary, path, sync=True)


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
    with _opened(path, os.O_WRONLY | os.O_APPEND) as descriptor:
        size = os.fstat(descriptor).st_size
        try:
            _write(descriptor, data, path, sync)
        except OSError:
            with suppress(OSError):
                os.ftruncate(descriptor, size)
            raise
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
            _write(descriptor, b"", folder, sync=True)  # whose error names the path
        finally:
            os.close(descriptor)


def sync_all(paths: Collection[Path]) -> None:
    """Sync files or folders in several threads, since a disk takes several syncs in about the time of one."""
    if not paths:
        return
    from threading import Thread  # a run that stores nothing needs no threads

    waiting, errors = list(paths), list[OSError]()

    def sync_share(start: int) -> None:
        try:
            for path in waiting[start::_AT_ONCE]:
                sync_folder(path)
        except OSError as error:
            errors.append(error)

    threads = [Thread(target=sync_share, args=[start]) for start in range(min(_AT_ONCE, len(waiting)))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[int]:
    """Hold a file, made if need be, against other processes and threads. Without `wait`, raises BlockingIOError."""
    with _opened(path, os.O_RDWR) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield descriptor


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    try:
        descriptor = os.open(path, flags | os.O_CREAT, 0o666)
    except FileNotFoundError:
        make_folder(path.parent)
        descriptor = os.open(path, flags | os.O_CREAT, 0o666)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _removed_on_failure(temporaries: list[Path]) -> Iterator[None]:
    try:
        yield
    except OSError:
        for temporary in temporaries:
            with suppress(OSError):
                os.unlink(temporary)
        raise


def _rename(temporary: Path, path: Path, sync: bool) -> None:
    try:
        os.replace(temporary, path)
    except FileNotFoundError:
        make_folder(path.parent, sync=sync)
        os.replace(temporary, path)


def _write(descriptor: int, data: bytes, path: Path, sync: bool) -> None:
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[os.write(descriptor, rest) :]
        if sync:
            os.fsync(descriptor)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
