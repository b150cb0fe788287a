"""Turn another tracker's jobs, an OPML file or a list of URLs into tracks."""

import sys
from contextlib import suppress
from pathlib import Path

from turbo.commands._arguments import Parser
from turbo.compare.summary import counted
from turbo.config import editor
from turbo.features import importers
from turbo.features.importers import urlwatch
from turbo.model import places
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import complain

_SETTINGS_FILES = ("urlwatch.yaml", "config.yaml")  # of urlwatch and of webchanges


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("file", metavar="FILE", help="what to import; - is standard input")
    parser.flag("--write", "append the tracks to turbo.yaml, in place of printing them")
    options = parser.parse()
    try:
        data = sys.stdin.buffer.read() if options.file == "-" else Path(options.file).read_bytes()
        jobs = importers.jobs_in(data, "" if options.file == "-" else _settings_beside(Path(options.file)))
    except OSError as error:
        raise Fatal(f"{options.file}: {error.strerror}") from None
    except Failure as failure:
        raise Fatal(f"{options.file}: {failure}") from None
    configuration = editor.load_or_start(options.config) if options.write else None
    tracks = []
    for label, track, notes in importers.tracks_for(jobs, configuration.tracks if configuration else ()):
        tracks += [track] if track else []
        for note in notes:
            complain(label, note)
    if not configuration:
        print("tracks:\n" + "".join(map(editor.entry, tracks)), end="")
        return 0
    if tracks:
        editor.save(configuration.path, editor.with_tracks(configuration.text, tracks))
    print(f"Added {counted(len(tracks), 'track')} to {places.config_path(options.config)}.")
    return 0


def _settings_beside(jobs: Path) -> str:
    for name in _SETTINGS_FILES:
        with suppress(OSError):
            if urlwatch.job_defaults(text := jobs.with_name(name).read_text("utf-8", "replace")):
                return text
    return ""
