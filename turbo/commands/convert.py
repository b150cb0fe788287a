"""Add Markdown pages to the sources on stdin, or print the Markdown of the files that are named."""

import sys
from typing import Any, cast

from turbo.commands._arguments import Parser, count
from turbo.model import record_faults
from turbo.model.settings import Settings
from turbo.model.tracks import KINDS
from turbo.pipeline import pool, stage
from turbo.pipeline.stream import Input
from turbo.system.errors import Fatal
from turbo.system.messages import complain

_RULES = {"select": "SELECTOR", "ignore": "SELECTOR", "ignore_text": "PATTERN", "key": "FIELD"}
_FILE_KINDS = [name for name, kind in KINDS.items() if not kind.lists_documents]


def main() -> int:
    parser = Parser(__doc__, config=False)
    parser.add_argument("file", nargs="*", help="convert these, and read no stream")
    parser.add_argument("--jobs", type=count, help="processes that convert (default: the cores, at most 4)")
    parser.flag("--quiet", "leave failures for turbo-write to tell")
    parser.flag("--json", "print records for the files, not Markdown")
    parser.add_argument("--kind", choices=_FILE_KINDS, help="read the files as this")
    for key, value in _RULES.items():
        parser.add_argument(f"--{key.replace('_', '-')}", action="append", metavar=value, help=f"the files' {key}")
    parser.add_argument("--encoding", help="the files' encoding")
    options = parser.parse()
    if options.file:
        return _files(options)
    if options.kind or options.encoding or any(getattr(options, key) for key in _RULES):
        raise Fatal("a source carries its own kind and rules; these flags are for files")
    return stage.send(pool.convert_stream(Input(), options.jobs), quiet=options.quiet)


def _files(options: Any) -> int:
    from turbo.model.settings import DEFAULTS
    from turbo.pipeline import dry_run, track_choice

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
