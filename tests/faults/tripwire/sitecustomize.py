"""On PYTHONPATH, this makes every step of a command's writing reachable, with no hook in the product.

TRIP_COMMAND names the command and TRIP_LOG a file for its steps. At step number TRIP_AT the command is killed,
halfway through if the step is a write; with TRIP_ERROR, that step and all later writes meet a full disk instead.
"""

import errno
import os
import signal
import sys

_write = os.write
_steps = 0


def _watched(name):
    real = getattr(os, name)

    def step(*arguments, **options):
        global _steps  # noqa: PLW0603
        if os.path.basename(sys.argv[0]) != _command:
            return real(*arguments, **options)
        paths = [os.readlink(f"/proc/self/fd/{arguments[0]}")] if isinstance(arguments[0], int) else arguments
        paths = [
            os.path.abspath(path) for path in paths if isinstance(path, str | os.PathLike) and ":[" not in str(path)
        ]
        if paths:
            _write(_log, "\t".join([name, *paths]).encode() + b"\n")
        if paths and name != "fsync":
            _steps += 1
            full = "TRIP_ERROR" in os.environ
            if _steps == _at or (full and 0 < _at < _steps and name == "write"):
                if name == "write":
                    real(arguments[0], bytes(arguments[1])[: len(arguments[1]) // 2])
                if full:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments, **options)

    setattr(os, name, step)


_command = os.environ.get("TRIP_COMMAND")
if {_command, "turbo-publish"} & set(map(os.path.basename, sys.orig_argv[:2])):  # the latter forks its commands
    _at = int(os.environ.get("TRIP_AT", "0"))
    _log = os.open(os.environ.get("TRIP_LOG", os.devnull), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for _name in ("write", "pwrite", "replace", "unlink", "fsync"):
        _watched(_name)
