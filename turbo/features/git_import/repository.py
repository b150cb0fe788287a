"""Reading the versions of one file out of a git repository."""

import os
import posixpath
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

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


class Version(NamedTuple):
    commit: str  # its id
    time: str  # in RFC 3339 and UTC
    path: str  # what the file was called then
    blob: str  # the id of its content
    size: int  # in bytes


class Repository:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def versions(self, path: str) -> list[Version]:
        """Return each version that the present branch had of a file, oldest first, through its renamings."""
        if os.path.isabs(path):
            path = os.path.relpath(os.path.realpath(path), os.path.realpath(self._folder))
        entries = self._log(path)
        if not entries:
            raise Failure(f"no commit of the present branch has {path}")
        prefix = programs.text(self._git("rev-parse", "--show-prefix")).rstrip("\n")
        if os.fsdecode(entries[0]["path"]) != posixpath.normpath(prefix + path):
            raise Failure(f"{path} is a folder; name one file")
        # Before a copy was made, the history is that of another file.
        end = next((number + 1 for number, entry in enumerate(entries) if entry["status"] == b"C"), len(entries))
        files = [entry for entry in reversed(entries[:end]) if entry["mode"].startswith(b"100")]  # not gone, no link
        sizes = self._git(
            "cat-file", "--batch-check=%(objectsize)", data=b"".join(one["blob"] + b"\n" for one in files)
        )
        return [
            Version(entry["commit"].decode(), when, programs.text(entry["path"]), entry["blob"].decode(), _number(size))
            for entry, when, size in zip(files, _times(files), sizes.splitlines(), strict=True)
        ]

    def read(self, version: Version) -> bytes:
        return self._git("cat-file", "blob", version.blob)

    def _log(self, path: str) -> list[re.Match[bytes]]:
        plain = ("--root", "--no-relative", "--no-show-signature", "--no-color")  # whatever the user has configured
        form = ("-z", "--raw", "--no-abbrev", "--format=%H %at %ct")
        return list(_ENTRY.finditer(self._git("log", "--follow", "--first-parent", "-m", *plain, *form, "--", path)))

    def _git(self, *words: str, data: bytes = b"") -> bytes:
        return _run("-C", str(self._folder), "--literal-pathspecs", *words, data=data)


@contextmanager
def opened(address: str) -> Iterator[Repository]:
    """Open a repository's folder, or a temporary clone of its URL."""
    if Path(address).is_dir():
        yield Repository(Path(address))
        return
    if ":" not in address:
        raise Failure(f"there is no folder {address}")
    with tempfile.TemporaryDirectory(prefix="turbo-") as folder:
        try:
            _run("clone", "--quiet", "--bare", "--single-branch", "--no-tags", "--", address, folder)
        except Failure as failure:
            raise Failure(str(failure).replace(address, urls.without_login(address))) from None
        yield Repository(Path(folder))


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


def _run(*words: str, data: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _ELSEWHERE}
    return programs.run(["git", *words], access.TIMEOUT, data, environment | {"GIT_TERMINAL_PROMPT": "0"})
