"""What passes between the planning, which is the same for every repository, and Subversion or git."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Content(NamedTuple):
    data: bytes
    type: str  # the Content-Type, or "" when none is known


class Change(NamedTuple):
    """One commit. It moves files, drops one, and writes `content`, if there is any, at `path`."""

    time: str
    message: str
    path: str
    content: Content | None
    moves: Sequence[tuple[str, str]] = ()
    new_folders: Sequence[str] = ()  # outermost first
    dropped: str = ""  # a file, or the outermost folder that would be left with nothing


class Logged(NamedTuple):
    id: str
    message: str


class Backend(Protocol):
    batch: int  # how many commits land at once
    keeps_types: bool
    head: str  # the commit that `log` read up to; `read`, `paths` and `commit` start from it

    def open(self) -> str:
        """Create the repository if need be, and return what tells it from any other."""

    def log(self, since: str) -> list[Logged] | None:
        """Return the commits after an earlier head, oldest first: all for "", and None if that head is gone."""

    def paths(self) -> list[str]:
        """Return the path of every file and every folder. That of a folder ends in a slash."""

    def read(self, path: str) -> bytes: ...

    def commit(self, changes: Sequence[Change]) -> list[str]:
        """Commit all the changes or none, and overwrite nothing that came after `head`.

        `head` stays as it is if someone else's commits may have come between ours.
        """

    def close(self) -> None:
        """Tidy up after commits were made."""


def parents(path: str) -> list[str]:
    """Return the folders above a path, the outermost first."""
    return [path[:place] for place, sign in enumerate(path) if sign == "/"]
