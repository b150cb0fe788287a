"""Bringing the past of a file in from a git repository."""

import mimetypes
import os
import posixpath
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from turbo.features.past import Copy, Past, tell, with_progress
from turbo.fetch import sizes
from turbo.model import digests
from turbo.model.tracks import Track
from turbo.publish.repositories import access, programs
from turbo.syntax import urls
from turbo.system import clock
from turbo.system.errors import Failure

_ENTRY = re.compile(
    rb"""
    (?P<commit>[0-9a-f]+)\ (?P<authored>-?\d*)\ (?P<committed>-?\d*) \0\n
    :\d+\ (?P<mode>\d+)\ [0-9a-f]+\ (?P<blob>[0-9a-f]+)\ (?P<status>[A-Z])
    (?:\d+\0[^\0]*)?        # a file that was renamed or copied has a score, and its old name
    \0(?P<path>[^\0]*)\0
    """,
    re.VERBOSE,
)
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")  # in a git hook, these name another repository
_TYPES = mimetypes.types_map | {".yaml": "application/yaml", ".yml": "application/yaml", ".toml": "application/toml"}
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Version(NamedTuple):
    commit: str  # its id
    time: str  # in RFC 3339 and UTC
    path: str  # what the file was called then
    blob: str  # the id of its content
    size: int  # in bytes


@contextmanager
def opened(address: str) -> Iterator[str]:
    """Give a repository's folder, or that of a temporary clone of its URL."""
    if os.path.isdir(address):
        yield address
        return
    if ":" not in address:
        raise Failure(f"there is no folder {address}")
    with tempfile.TemporaryDirectory(prefix="turbo-") as folder:
        try:
            _git(".", "clone", "--quiet", "--bare", "--single-branch", "--no-tags", "--", address, folder)
        except Failure as failure:
            raise Failure(str(failure).replace(address, urls.without_login(address))) from None
        yield folder


def versions_of(folder: str, path: str) -> list[Version]:
    """Return each version that the present branch had of a file, oldest first, through its renamings."""
    if os.path.isabs(path):
        path = os.path.relpath(os.path.realpath(path), os.path.realpath(folder))
    plain = ("--root", "--no-relative", "--no-show-signature", "--no-color")  # whatever the user has configured
    form = ("-z", "--raw", "--no-abbrev", "--format=%H %at %ct")
    entries = list(_ENTRY.finditer(_git(folder, "log", "--follow", "--first-parent", "-m", *plain, *form, "--", path)))
    if not entries:
        raise Failure(f"no commit of the present branch has {path}")
    prefix = programs.text(_git(folder, "rev-parse", "--show-prefix")).rstrip("\n")
    if os.fsdecode(entries[0]["path"]) != posixpath.normpath(prefix + path):
        raise Failure(f"{path} is a folder; name one file")
    # Before a copy was made, the history is that of another file.
    end = next((number + 1 for number, entry in enumerate(entries) if entry["status"] == b"C"), len(entries))
    files = [entry for entry in reversed(entries[:end]) if entry["mode"].startswith(b"100")]  # not gone, no link
    blobs = b"".join(entry["blob"] + b"\n" for entry in files)
    lengths = _git(folder, "cat-file", "--batch-check=%(objectsize)", data=blobs).splitlines()
    return [
        Version(entry["commit"].decode(), when, programs.text(entry["path"]), entry["blob"].decode(), _number(size))
        for entry, when, size in zip(files, _times(files), lengths, strict=True)
    ]


def add(past: Past, track: Track, folder: str, versions: list[Version]) -> None:
    """Add the versions that the history lacks.

    Many commits may share a second. So of each second, all up to the last version that the history has are passed over.
    """
    known: dict[str, list[str]] = {}  # by their second, the digests of the imported bodies that are yet to be passed
    for archived in past.archived():
        known.setdefault(archived["time"], []).append(archived["objects"]["source"])
    for version in with_progress(versions, " commits"):
        commit = version.commit[:12]
        try:
            copy = _copy(track, folder, version)
            awaited = known.get(version.time)
            line = None if awaited else past.add(past.converted(copy))
            if awaited and awaited[0] == digests.of_bytes(copy.data):
                del awaited[0]
            past.counts["imported" if line else "unchanged"] += 1
            if line:
                tell(line, f"({commit})")
        except Failure as failure:
            past.skip(f"the commit {commit}: {failure}")


def _copy(track: Track, folder: str, version: Version) -> Copy:
    """Read a version as if the track's address had served it, within the limits of a run."""
    max_size = track.settings.get("max_size")
    if version.size > (max_size or sizes.FILE):
        raise sizes.too_large(max_size or sizes.FILE)
    data, suffix = _git(folder, "cat-file", "blob", version.blob), posixpath.splitext(version.path)[1].lower()
    content_type = _TYPES.get(suffix, "text/plain" if suffix else "")
    is_page = track.traits.reads_anything and sizes.is_page(content_type, version.path, data)
    sizes.check(data, as_page=is_page, max_size=max_size)
    if data.startswith(_LFS_POINTER):
        raise Failure("git holds only a pointer to a file in Git LFS")
    return Copy(version.time, track.key, content_type, data)


def _times(entries: list[re.Match[bytes]]) -> Iterator[str]:
    """Yield the date that `git log` shows for each commit, unless that would upset the order of the versions.

    A rebase leaves authors' dates out of order. Then the committer's date counts, or else that of the commit before.
    """
    latest, now = 0, int(time.time())
    for entry in entries:
        dates = (_number(entry["authored"]), _number(entry["committed"]))
        latest = next((date for date in dates if latest <= date <= now), latest)
        yield clock.from_seconds(latest)


def _number(word: bytes) -> int:
    return int(word) if word.isdigit() else 0


def _git(folder: str, *words: str, data: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _ELSEWHERE}
    command = ["git", "-C", folder, "--literal-pathspecs", *words]
    return programs.run(command, access.TIMEOUT, data, environment | {"GIT_TERMINAL_PROMPT": "0"})
