"""What every command runs in: its streams, its exit status, and the loop of a stage."""

import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NoReturn

from turbo.pipeline.lines import Lines, widen_pipe
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import cause_of, complain

if TYPE_CHECKING:
    from turbo.model.records import Record
    from turbo.pipeline.stream import Input

_BUFFER = 1 << 16


def run(main: Callable[[], int]) -> NoReturn:
    """Run a command's `main`, turn the failures that we expect into one line, and exit."""
    _open_streams()
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        status = 141
    except KeyboardInterrupt:
        status = 130
    except (Failure, Fatal, OSError) as error:
        complain(cause_of(error))
        status = 2 if isinstance(error, Fatal) else 1
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # tearing the interpreter down takes longer than many a run


def _open_streams() -> None:
    """Make the output UTF-8, since cron has no locale, and buffered, whatever PYTHONUNBUFFERED says."""
    raw = io.FileIO(1, "w", closefd=False) if sys.stdout else io.FileIO(os.devnull, "w")
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(raw, _BUFFER), "utf-8", "replace", line_buffering=raw.isatty(), write_through=True
    )
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="replace")


def pipe(work: Callable[["Input"], Iterable["Record | bytes"]], marks: tuple[bytes, ...], *, quiet: bool) -> int:
    """Run a middle stage, whose `work` gives one record for each that it reads. Return its exit status.

    `marks` are the signs of a line that needs work. Until one comes, lines are passed on unread, so in a run without
    changes the stage loads next to nothing. The work then gets the tracks among them, which are not sent again.
    """
    widen_pipe(1)
    lines = Lines()
    passed = lines.pass_on_until(marks) if marks else 0
    if passed is None:
        return 0
    from turbo.pipeline.stream import Input

    return send(islice(work(Input(lines)), passed, None), quiet=quiet)


def send(records: Iterable["Record | bytes"], *, quiet: bool) -> int:
    """Print a stage's records, of which some may be lines already, and return its exit status.

    The first stage that meets a failure tells it, unless it is `quiet`, which leaves that to turbo-write.
    """
    from turbo.model.records import may_have_trouble, subject_of
    from turbo.pipeline import stream

    widen_pipe(1)
    status = 0
    for record in records:
        if isinstance(record, bytes):
            sys.stdout.buffer.write(record)
        else:
            if not quiet and may_have_trouble(record) and not record.get("told"):
                for trouble in filter(None, (record.get("error"), record.get("warning"))):
                    complain(record["track"], subject_of(record), trouble)
                    record["told"] = True
                status |= "error" in record
            stream.write(record)
        del record  # it may be huge, and the next may be long in coming
    return status
