"""Turn another tracker's jobs, an OPML file or a list of URLs into tracks."""

import sys
from pathlib import Path

from turbo import config
from turbo.commands._arguments import Parser
from turbo.compare.summary import counted
from turbo.config import editor
from turbo.features.importers import entries, formats
from turbo.model import places
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import complain


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("file", metavar="FILE", help="the file or folder to import; - is standard input")
    parser.flag("--write", "append the tracks to turbo.yaml, in place of printing them")
    options = parser.parse()
    try:
        jobs = formats.jobs_in(sys.stdin.buffer.read()) if options.file == "-" else formats.jobs_at(Path(options.file))
    except OSError as error:
        raise Fatal(f"{error.filename or options.file}: {error.strerror}") from None
    except Failure as failure:
        raise Fatal(f"{options.file}: {failure}") from None
    path = places.config_path(options.config)
    present = editor.load_or_start(options.config) if options.write else config.parse("", path)
    imported = entries.of_jobs(jobs, present)
    for label, note in imported.notes:
        complain(label, note)
    text = editor.with_tracks(present.text, imported.tracks)
    if imported.notify:
        text = editor.with_entries(text, "notify", imported.notify)
    if not options.write:
        print(text, end="")
        return 0
    if imported.tracks:
        editor.save(present.path, text)
    addresses = f", and {len(imported.notify)} under notify," if imported.notify else ""
    print(f"Added {counted(len(imported.tracks), 'track')}{addresses} to {path}.")
    return 0
