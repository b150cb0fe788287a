"""The users of the web pages, the URLs that they added, and who tracks what. turbo-state(5) describes the files."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from turbo.model import digests, tracks
from turbo.store import paths
from turbo.syntax import urls
from turbo.system import clock, files
from turbo.system.errors import Failure

ADDED_KINDS = ("url", "feed", "data", "doc", "deps")  # each costs one request a run, and reads no local file

_PUBLIC_ID = re.compile("[0-9a-f]{20}")


class Start(NamedTuple):
    """How far the history had come when a user began to track a URL. The user's feed tells what follows."""

    revision: int = 0
    events: int = 0  # an offset in events.jsonl


class Added(NamedTuple):
    track: str  # its name
    url: str  # in its normal form
    users: list[str]  # public ids
    kind: str = "url"  # one of ADDED_KINDS
    starts: Mapping[str, Start] = {}  # by public id; an earlier release kept none


class Users:
    """The users and their URLs.

    Reading takes no lock. A URL's line stays when its last user leaves, so that its name is never given to another.
    """

    def __init__(self, state: Path) -> None:
        self.path = paths.added(state)
        self._folder = paths.users(state)
        self._lock, self._temporary = paths.lock(state, "users"), paths.temporary(state, ".users")

    def tracked(self) -> list[Added]:
        """Return the URLs that somebody tracks."""
        return list({one.track: one for one in self.ever_added() if one.users}.values())

    def ever_added(self) -> list[Added]:
        return list(filter(None, map(_parse, self._lines())))

    def exists(self, user: str) -> bool:
        return bool(_PUBLIC_ID.fullmatch(user)) and (self._folder / f"{user}.json").exists()

    def public_ids(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.json") if _PUBLIC_ID.fullmatch(path.stem))

    def identify(self, private_id: str) -> str | None:
        """Return the public id that goes with a private one."""
        user = _public_id(private_id)
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            if json.loads((self._folder / f"{user}.json").read_bytes())["hash"] == _hash(private_id):
                return user
        return None

    def create(self, most: int, private_id: str = "") -> tuple[str, str]:
        """Make a user, unless one has this private id. Returns that id, which is kept nowhere, and the public id."""
        private_id = private_id or os.urandom(24).hex()
        user = _public_id(private_id)
        with files.locked(self._lock):
            if self.identify(private_id):
                return private_id, user
            if len(self.public_ids()) >= most:
                raise Failure(f"this server has {most} users, which is as many as it takes")
            fields = {"hash": _hash(private_id), "created": clock.now()}
            files.replace(self._folder / f"{user}.json", json.dumps(fields).encode() + b"\n", self._temporary)
            files.sync_folder(self._folder)
        return private_id, user

    def add(
        self, user: str, url: str, most: int, kind: str = "", prepare: Callable[[Added], Start] = lambda _: Start()
    ) -> Added:
        """Let a user track a URL, which must be in its normal form.

        If nobody tracks it yet, it gets the `kind`. `prepare` is called before any run can see a new URL, and returns
        where the user's feed starts.
        """
        with files.locked(self._lock):
            known = self.ever_added()
            old = next((one for one in known if one.url == url), None)
            if old and user in old.users:
                return old
            if sum(user in one.users for one in known) >= most:
                raise Failure(f"you track {most} URLs, which is the most for one user; stop tracking one first")
            taken = {one.track for one in known}
            new = old or Added(next(name for name in _names(url) if name not in taken), url, [])
            if not new.users or (new.kind, kind) == ("url", "feed"):
                new = new._replace(kind=kind or new.kind)
            new = new._replace(users=[*new.users, user], starts={**new.starts, user: prepare(new)})
            self._save(new)
        return new

    def make_feed(self, track: str) -> None:
        """Give the kind `feed` to a URL that was added before anyone knew what it is."""
        with files.locked(self._lock):
            if old := next((one for one in self.ever_added() if one.track == track), None):
                self._save(old._replace(kind="feed"))

    def remove(self, user: str, url: str) -> None:
        with files.locked(self._lock):
            if old := next((one for one in self.ever_added() if one.url == url and user in one.users), None):
                self._save(old._replace(users=[other for other in old.users if other != user]))

    def _lines(self) -> list[bytes]:
        try:
            return self.path.read_bytes().splitlines()
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _save(self, new: Added) -> None:
        """Write the list with one line replaced. A line that cannot be read is kept as it is, for someone to mend."""
        others = [line for line in self._lines() if not (old := _parse(line)) or old.url != new.url]
        files.replace(self.path, b"\n".join([*others, json.dumps(new._asdict()).encode(), b""]), self._temporary)
        files.sync_folder(self.path.parent)


def _parse(line: bytes) -> Added | None:
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        fields = json.loads(line)
        starts = {user: Start(*map(int, start)) for user, start in fields.get("starts", {}).items()}
        one = Added(fields["track"], fields["url"], fields["users"], fields.get("kind", "url"), starts)
        named = one.track.startswith(tracks.ADDED) and tracks.is_name(one.track)
        if named and urls.is_web(one.url) and isinstance(one.users, list) and one.kind in ADDED_KINDS:
            return one
    return None


def _names(url: str) -> Iterator[str]:
    return (f"{tracks.ADDED}{tracks.name_for(url)}-{digests.short(url)[:length]}" for length in (6, 24))


def _hash(private_id: str) -> str:
    """Digest a private id. It is 192 random bits, so it needs neither salt nor stretching."""
    return digests.of_bytes(private_id.encode("utf-8", "replace"))


def _public_id(private_id: str) -> str:
    return digests.short("public id", private_id)[:20]
