"""Bodies from this machine: a file, or the output of the track's `via` command."""

import os
import select
import signal
import stat
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from turbo.fetch import sizes
from turbo.system import cores
from turbo.system.errors import Failure

_TICK = 50  # milliseconds
_LONGEST_LINE = 300  # of stderr; a longer one is left out, since cutting it could split a secret

_running: set[int] = set()
_starting = threading.Lock()  # a command may run before its number is known here


def read_file(path: Path, shown: str, limit: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise Failure(f"{shown} is not a file", code="no-file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Failure(f"cannot read {shown}: {error.strerror}", code="no-file") from None
    except ValueError:
        raise Failure(f"cannot read {shown!r}: no file can have such a name") from None
    if len(data) > limit:
        raise sizes.too_large(limit)
    return data


def run_via(words: list[str], url: str, folder: str, timeout: float, limit: int) -> bytes:
    command = [word.replace("{url}", url) for word in words]
    cores.use_all()
    try:
        with _starting:
            process = subprocess.Popen(command, cwd=folder, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, process_group=0)
            _running.add(process.pid)
    except OSError as error:
        raise Failure(f"via: cannot run {words[0]}: {error.strerror}") from None
    except (ValueError, IndexError):
        raise Failure("via: the command is empty, or holds a character that is not text") from None
    with process:
        try:
            data, errors = _output(process, time.monotonic() + timeout, limit)
        except subprocess.TimeoutExpired:
            raise Failure(f"timeout: {words[0]} did not finish within {timeout:g}s", transient=True) from None
        finally:
            _end(process.pid)
    if process.returncode:
        last = errors.strip().rpartition(b"\n")[2]
        said = f": {last.decode('utf-8', 'replace')}" if 0 < len(last) <= _LONGEST_LINE else ""
        raise Failure(f"via: {words[0]} ended with status {process.returncode}{said}", transient=True)
    return data


def end_commands() -> None:
    with _starting:
        for group in list(_running):
            _end(group)


def _output(process: subprocess.Popen[bytes], deadline: float, limit: int) -> tuple[bytes, bytes]:
    """Return all of stdout and the end of stderr. A child of the command may keep both open for ever."""
    assert process.stdout and process.stderr
    data, errors, waiting = bytearray(), bytearray(), select.poll()
    pipes = {process.stdout.fileno(): data, process.stderr.fileno(): errors}
    for pipe in pipes:
        waiting.register(pipe, select.POLLIN)
    while pipes:
        if time.monotonic() >= deadline:
            raise subprocess.TimeoutExpired(process.args, 0)
        ended = process.poll() is not None
        ready = waiting.poll(_TICK)
        if ended and not ready:
            break
        for pipe, _ in ready:
            pipes[pipe] += (chunk := os.read(pipe, 1 << 18))
            if not chunk:
                waiting.unregister(pipe)
                del pipes[pipe]
        del errors[: -10 * _LONGEST_LINE]
        if len(data) > limit:
            raise sizes.too_large(limit)
    process.wait(max(deadline - time.monotonic(), 0))
    return bytes(data), bytes(errors)


def _end(group: int) -> None:
    """End the command together with its children, of which a browser has many."""
    _running.discard(group)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
