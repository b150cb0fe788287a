"""Running svn and git: without a terminal, in a known locale, and never for longer than the timeout."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from turbo.system.errors import Failure

_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8", "LANGUAGE": "en"}
_GRACE = 2  # seconds in which a program may remove its lock files
_running: set[int] = set()


class Refusal(Failure):
    """The program ended by itself, with an error."""


def run(
    words: Sequence[str],
    timeout: float,
    data: bytes = b"",
    environment: Mapping[str, str] = os.environ,
    holding: Sequence[int] = (),
) -> bytes:
    """Run a program, and return its output. It keeps the locks in `holding` even if it outlives us."""
    try:
        process = subprocess.Popen(
            [word.encode("utf-8", "surrogateescape") for word in words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment, **_LOCALE},
            pass_fds=holding,
            start_new_session=True,  # so that ssh cannot prompt, and ends with the program that started it
        )
    except FileNotFoundError:
        package = "git" if words[0] == "git" else "Subversion"
        raise Failure(f"the program {words[0]} is not on PATH; install {package}") from None
    _running.add(process.pid)
    with process:
        try:
            output, errors = process.communicate(data, timeout)
        except subprocess.TimeoutExpired:
            _signal(process.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE)
            _signal(process.pid, signal.SIGKILL)
            raise Failure(f"{words[0]} did not finish within the timeout of {timeout:g}s") from None
        finally:
            _running.discard(process.pid)
    if process.returncode:
        raise Refusal(complaint(text(errors)) or f"{words[0]} ended with status {process.returncode}")
    return output


def end_all() -> None:
    for pid in list(_running):
        _signal(pid, signal.SIGTERM)


def text(output: bytes) -> str:
    return output.decode("utf-8", "replace")


def complaint(errors: str) -> str:
    """Return a program's error output as one line, without its advice."""
    lines = (line.strip().removeprefix("fatal: ").removeprefix("error: ") for line in errors.splitlines())
    advice = ("hint:", "Please make sure", "and the repository exists", "To ", "Cloning into")
    return "; ".join(dict.fromkeys(line.rstrip(".") for line in lines if line and not line.startswith(advice)))[:600]


def _signal(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)
