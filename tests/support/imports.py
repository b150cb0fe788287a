"""Importing in this process, for the tests of each format."""

import io
import json
import zipfile
from pathlib import Path

from turbo import config
from turbo.config import editor
from turbo.features.importers import entries, formats

URL = "https://example.com/a"


def imported(source, present=""):
    """Import a path, bytes, text or JSON into a configuration, and check that the result loads."""
    if isinstance(source, dict):
        source = json.dumps(source)
    data = source.encode() if isinstance(source, str) else source
    jobs = formats.jobs_at(source) if isinstance(source, Path) else formats.jobs_in(data)
    result = entries.of_jobs(jobs, config.parse(present, Path("turbo.yaml")))
    text = editor.with_entries(editor.with_tracks(present, result.tracks), "notify", result.notify)
    config.check_selectors(config.parse(text, Path("turbo.yaml")))
    return result


def said(result):
    return "\n".join(f"{label}: {note}" for label, note in result.notes)


def is_named(key, result):
    """Whether a note says that the key was left behind."""
    return any(note.startswith("left behind") and key in note for _, note in result.notes)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, value in files.items():
            archive.writestr(name, value if isinstance(value, str) else json.dumps(value))
    return data.getvalue()
