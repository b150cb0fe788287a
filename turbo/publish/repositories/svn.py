"""A Subversion repository, local or remote, written with svnmucc and so without a working copy."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from turbo.publish.repositories import access, content, message, programs
from turbo.publish.repositories.access import Access
from turbo.publish.repositories.changes import Change, Logged
from turbo.publish.repositories.programs import Refusal
from turbo.store.paths import RepositoryFiles
from turbo.system import clock
from turbo.system.errors import Failure


class Subversion:
    batch = 1
    keeps_types = True

    def __init__(self, where: Access, kept: RepositoryFiles, lock: int) -> None:
        self._where, self._kept, self._lock = where, kept, lock
        url = where.address if where.remote else Path(where.address).as_uri()
        self._url = quote(url.rstrip("/"), safe="%/:@+[]~!$&'()*,;=")
        self._takes_dates = True
        self._is_new = False
        self.head = ""

    def open(self) -> str:
        if not self._where.remote:
            path = Path(self._where.address)
            if access.is_vacant(path):
                access.create(path, self._create)
            elif not (path / "db").is_dir():
                raise Failure(f"{path} is neither empty nor a Subversion repository; name a new folder")
        try:
            return self._info("repos-uuid")
        except Refusal as refusal:
            if "W170000" not in str(refusal):  # the repository is there, but not our folder in it
                raise
        self._run("svn", "mkdir", "--parents", "--message", "Make a folder for turbo", "--", f"{self._url}@")
        self._is_new = True
        return self._info("repos-uuid")

    def log(self, since: str) -> list[Logged] | None:
        self.head = self._info("revision")
        if since and (self._is_new or int(since) > int(self.head)):
            return None
        self._is_new, first = False, int(since or 0) + 1
        if first > int(self.head):
            return []
        output = self._run("svn", "log", "--xml", "-r", f"{first}:{self.head}", "--", f"{self._url}@{self.head}")
        entries = ElementTree.fromstring(re.sub("[\ufffe\uffff]", "", programs.text(output)))
        logged = [Logged(entry.attrib["revision"], entry.findtext("msg", "")) for entry in entries]
        if logged and (time := message.time_of(logged[-1].message)):
            self._date(logged[-1].id, time)  # a crash may have come between that commit and its date
        return logged

    def paths(self) -> list[str]:
        output = self._run("svn", "list", "--recursive", "--", f"{self._url}@{self.head}")
        return programs.text(output).split("\n")[:-1]

    def read(self, path: str) -> bytes:
        return self._run("svn", "cat", "--ignore-keywords", "--", f"{self._url}/{quote(path)}@{self.head}")

    def commit(self, changes: Sequence[Change]) -> list[str]:
        (change,) = changes
        note = self._file("message", change.message.encode())
        output = self._run("svnmucc", "-U", self._url, "-r", self.head, "-F", note, "--", *self._actions(change))
        made = re.search(rb"^r(\d+) committed", output, re.M)
        if not made:
            raise Refusal("svnmucc named no new revision")
        number = made[1].decode()
        self._date(number, change.time)
        if int(number) == int(self.head) + 1:
            self.head = number
        return [number]

    def close(self) -> None:
        for path in self._kept.all_scratch():
            path.unlink()

    def _actions(self, change: Change) -> Iterator[str]:
        path = quote(change.path)
        gone = [old for old, _ in change.moves if not old.startswith(f"{change.dropped}/")]
        for old in filter(None, [*gone, change.dropped]):
            yield from ("rm", quote(old))
        for folder in change.new_folders:
            yield from ("mkdir", quote(folder))
        for old, new in change.moves:
            yield from ("cp", self.head, quote(old), quote(new))
        if change.content:
            body = self._file("content", change.content.data)
            yield from ("put", body, path, "propset", "svn:mime-type", content.svn_type(change.content), path)
            if change.content.type:
                yield from ("propset", "turbo:content-type", change.content.type, path)
            else:
                yield from ("propdel", "turbo:content-type", path)

    def _date(self, number: str, time: str) -> None:
        if not self._where.remote:
            self._set_date(self._where.address, number, time)
        elif self._takes_dates:
            try:
                self._run("svn", "propset", "--revprop", "-r", number, "--", "svn:date", _date(time), f"{self._url}@")
            except Refusal:  # the server has no hook that allows it; the message still holds the date
                self._takes_dates = False

    def _set_date(self, path: str, number: str, time: str) -> None:
        self._admin("setrevprop", path, "-r", number, "svn:date", self._file("date", _date(time).encode()))

    def _create(self, path: Path) -> None:
        self._admin("create", str(path))
        self._set_date(str(path), "0", clock.from_seconds(0))  # `-r {date}` needs dates in order

    def _admin(self, *words: str) -> None:
        programs.run(["svnadmin", *words], self._where.timeout, holding=[self._lock])

    def _info(self, item: str) -> str:
        return programs.text(self._run("svn", "info", "--show-item", item, "--", f"{self._url}@")).strip()

    def _file(self, name: str, data: bytes) -> str:
        """Write a scratch file under a name of this run's own, since a killed run's program may yet read its file."""
        path = self._kept.scratch(f"{name}-{os.getpid()}")
        path.write_bytes(data)
        return str(path)

    def _run(self, program: str, *words: str) -> bytes:
        where = self._where
        username = where.username or ("" if where.remote else "turbo")
        login = [*["--username", username] * bool(username), *["--password-from-stdin"] * bool(where.password)]
        command = [program, "--non-interactive", "--no-auth-cache", *login, *words]
        password = where.password.encode("utf-8", "surrogateescape") + b"\n"
        return programs.run(command, where.timeout, password, holding=[] if where.remote else [self._lock])


def _date(time: str) -> str:
    return time.replace("Z", ".000000Z")
