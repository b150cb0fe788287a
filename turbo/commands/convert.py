"""Add Markdown pages to the sources on stdin, or print the Markdown of the files that are named."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from turbo.commands._arguments import Parser, count
from turbo.pipeline import stage
from turbo.system.errors import Fatal
from turbo.system.messages import complain

if TYPE_CHECKING:
    from turbo.model.records import Record
    from turbo.pipeline.stream import Input

_RULES = {"select": "SELECTOR", "ignore": "SELECTOR", "ignore_text": "PATTERN", "key": "FIELD"}


def main() -> int:
    parser = Parser(__doc__, config=False)
    parser.add_argument("file", nargs="*", help="convert these, and read no stream")
    parser.add_argument("--jobs", type=count, help="processes that convert (default: the cores, at most 4)")
    parser.flag("--quiet", "leave failures and faulty records for turbo-write to tell")
    parser.flag("--json", "print records for the files, not Markdown")
    parser.add_argument("--kind", help="read the files as this kind of track would")
    for key, value in _RULES.items():
        parser.add_argument(f"--{key.replace('_', '-')}", action="append", metavar=value, help=f"the files' {key}")
    parser.add_argument("--encoding", help="the files' encoding")
    options = parser.parse()
    if options.file:
        return _files(options)
    if options.kind or options.encoding or any(getattr(options, key) for key in _RULES):
        raise Fatal("a source carries its own kind and rules; these flags are for files")
    marks = (b'"read"',) if options.quiet else ()
    return stage.pipe(partial(_converted, options.jobs), marks, quiet=options.quiet)


def _converted(jobs: int | None, records: "Input") -> Iterator["Record | bytes"]:
    from turbo.pipeline import pool

    return pool.convert_stream(records, jobs)


def _files(options: Any) -> int:
    from turbo.model import record_faults
    from turbo.model.settings import DEFAULTS, Settings
    from turbo.model.tracks import KINDS
    from turbo.pipeline import dry_run, track_choice

    kinds = [name for name, kind in KINDS.items() if not kind.lists_documents]
    if options.kind not in (None, *kinds):
        raise Fatal(f"--kind takes one of {', '.join(kinds)}")
    rules = {key: value for key in (*_RULES, "encoding") if (value := getattr(options, key))}
    if fault := next(record_faults.settings_faults(rules), None):
        raise Fatal(fault)
    tracks = track_choice.tracks_for_addresses(options.file, DEFAULTS | cast(Settings, rules))
    stream = (record for track in tracks for record in dry_run.look(track._replace(kind=options.kind or track.kind)))
    if options.json:
        return stage.send(stream, quiet=False)
    status, separator = 0, ""
    for record in stream:
        if record["type"] != "track" and "error" in record:
            complain(record["key"] if record["type"] == "source" else record["track"], record["error"])
            status = 1
        for page in record.get("pages", ()) if record["type"] == "source" else ():
            sys.stdout.write(separator + page["text"])
            separator = "\n"
    return status
