"""Bodies from this machine: a file, or the output of the track's `via` command."""

import os
import select
import signal
import stat
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from turbo.errors import Failure
from turbo.fetch import sizes

_running: set[int] = set()


def read_file(path: Path, shown: str, limit: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise Failure(f"{shown} is not a file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Failure(f"cannot read {shown}: {error.strerror}") from None
    if len(data) > limit:
        raise sizes.too_large(limit)
    return data


def run_via(words: list[str], url: str, folder: str, timeout: float, limit: int) -> bytes:
    command = [word.replace("{url}", url) for word in words]
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, process_group=0
            )
        except OSError as error:
            raise Failure(f"via: cannot run {words[0]}: {error.strerror}") from None
        _running.add(process.pid)
        with process:
            try:
                data = _output(process, time.monotonic() + timeout, limit)
            except subprocess.TimeoutExpired:
                raise Failure(f"timeout: {words[0]} did not finish within {timeout:g}s", transient=True) from None
            finally:
                _end(process.pid)
        if process.returncode:
            errors.seek(max(errors.seek(0, os.SEEK_END) - 200, 0))
            last = errors.read().decode("utf-8", "replace").strip().rpartition("\n")[2]
            raise Failure(
                f"via: {words[0]} ended with status {process.returncode}{last and ': ' + last}", transient=True
            )
    return data


def end_commands() -> None:
    for group in list(_running):
        _end(group)


def _output(process: subprocess.Popen[bytes], deadline: float, limit: int) -> bytes:
    assert process.stdout
    data = bytearray()
    while len(data) <= limit:
        left = deadline - time.monotonic()
        waiting = select.poll()
        waiting.register(process.stdout)
        if left <= 0 or not waiting.poll(left * 1000):
            raise subprocess.TimeoutExpired(process.args, 0)
        if not (chunk := os.read(process.stdout.fileno(), 1 << 18)):
            process.wait(left)
            return bytes(data)
        data += chunk
    raise sizes.too_large(limit)


def _end(group: int) -> None:
    """A browser is many processes."""
    _running.discard(group)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
