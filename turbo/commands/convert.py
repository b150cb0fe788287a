"""Add Markdown pages to the sources on stdin, or print the Markdown of the files that are named."""

import sys
from typing import Any

from turbo.commands._arguments import Parser, count
from turbo.model.tracks import KINDS
from turbo.pipeline import pool, stage
from turbo.pipeline.stream import Input
from turbo.system.errors import Fatal
from turbo.system.messages import complain

_RULES = {"select": "SELECTOR", "ignore": "SELECTOR", "ignore_text": "PATTERN", "key": "FIELD"}


def main() -> int:
    parser = Parser(__doc__, config=False)
    parser.add_argument("file", nargs="*", help="convert these, and read no stream")
    parser.add_argument("--jobs", type=count, help="processes that convert (default: the cores, at most 4)")
    parser.flag("--quiet", "leave failures for turbo-write to tell")
    parser.flag("--json", "print records for the files, not Markdown")
    parser.add_argument("--kind", choices=[kind for kind in KINDS if kind != "sitemap"], help="read the files as this")
    for key, value in _RULES.items():
        parser.add_argument(f"--{key.replace('_', '-')}", action="append", metavar=value, help=f"the files' {key}")
    options = parser.parse()
    if options.file:
        return _files(options)
    if options.kind or any(getattr(options, key) for key in _RULES):
        raise Fatal("a source carries its own kind and rules; these flags are for files")
    return stage.send(pool.convert_stream(Input(), options.jobs or pool.default_jobs()), quiet=options.quiet)


def _files(options: Any) -> int:
    from turbo.model import records
    from turbo.model.tracks import DEFAULTS
    from turbo.pipeline import dry_run, track_choice

    rules = {key: value for key in _RULES if (value := getattr(options, key))}
    if fault := next(records.settings_faults(rules), None):
        raise Fatal(fault)
    tracks = track_choice.passing_tracks(options.file, {**DEFAULTS, **rules})
    stream = (record for track in tracks for record in dry_run.look(track._replace(kind=options.kind or track.kind)))
    if options.json:
        return stage.send(stream, quiet=False)
    status, separator = 0, ""
    for record in stream:
        if "error" in record:
            complain(record.get("key") or record["track"], record["error"])
            status = 1
        for page in record.get("pages", ()):
            sys.stdout.write(separator + page["text"])
            separator = "\n"
    return status
