"""The commit that a revision asks for, given what the repository holds."""

import re
from itertools import chain, count

from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.publish.repositories import content, message
from turbo.publish.repositories.changes import Backend, Change, Content, parents
from turbo.publish.repositories.ledger import File, Ledger
from turbo.publish.repositories.message import Facts
from turbo.store import Store
from turbo.store.index import track_of
from turbo.system.errors import Failure

LATE = "_archive/"  # for captures that arrive when their page has a newer version

_LIVE = "live"  # sorts after every time


class Conflict(Failure):
    """Someone else's file is in the way."""


class Unreadable(Failure):
    """The revision's object is missing or damaged."""


def page_of(line: Line, facts: Facts) -> str:
    """Return the page whose file a commit wrote. A page's late captures count as a page of their own."""
    page = str(line["renamed_to" if facts.digest and "renamed_to" in line else "path"])
    return LATE + page if line["cause"] == "archive" and facts.path.startswith(LATE) else page


class Planner:
    def __init__(self, store: Store, ledger: Ledger, backend: Backend, form: str, *, overwrite: bool) -> None:
        self._store, self._ledger, self._backend, self._form, self._overwrite = store, ledger, backend, form, overwrite

    def follow(self, line: Line) -> bool:
        """Note what holds whether or not the line makes a commit; return whether it is a late capture."""
        if new := line.get("renamed_to"):
            for prefix in ("", LATE):
                if not self._ledger.file_of(prefix + new):
                    self._ledger.hand_over(prefix + line["path"], prefix + new, line["revision"])
            self._ledger.set_newest(new, max(self._ledger.newest(new), self._ledger.newest(line["path"])))
            self._ledger.set_newest(line["path"], "")
            return False
        time = line["time"] if line["cause"] == "archive" else _LIVE
        late = time < self._ledger.newest(line["path"])
        if not late:
            self._ledger.set_newest(line["path"], time)
        return late

    def plan(self, line: Line, *, late: bool) -> Change | None:
        """Return the change that a line makes, and enter it in the ledger. It is None if nothing stored changes."""
        page = LATE * late + line["path"]
        held = self._ledger.file_of(page)
        if held and not self._ledger.is_file(held.path):  # someone removed it
            held = None
        if line["change"] != "removed":
            return self._version(line, page, LATE * late + content.path_of(line, self._form), held)
        if held is None:
            return None
        self._check(held.path)
        if self._form == "source" and (merged := self._merged(line, held)):
            return merged
        self._ledger.drop(held.path)
        facts = Facts(line["revision"], message.id_of(line), held.path, "", "", ())
        change = self._change(line, page, facts, None, held)
        return change._replace(dropped=self._ledger.drop_emptied(held.path) or held.path)

    def _merged(self, line: Line, held: File) -> Change | None:
        """Join a renamed page's two files, if a run before `turbo rename` has made a second.

        The first file stays, and takes the content of the second.
        """
        twin = self._ledger.file_of(line.get("renamed_to", ""))
        if not twin or twin.path.partition("~")[0] != held.path or not self._ledger.is_file(twin.path):
            return None
        if (new := self._content_of(twin)) is None:
            return None
        self._check(twin.path)
        self._ledger.drop(twin.path)
        facts = Facts(line["revision"], message.id_of(line), held.path, twin.digest, twin.type, ())
        return self._change(line, twin.page, facts, new, held)._replace(dropped=twin.path)

    def _version(self, line: Line, page: str, wanted: str, held: File | None) -> Change | None:
        try:
            new = content.of(line, self._form, self._store.objects)
        except Failure as failure:
            raise Unreadable(str(failure)) from None
        digest, ledger = digests.of_bytes(new.data), self._ledger
        stays = held and re.fullmatch(rf"{re.escape(wanted)}(/index)*(~[^/]+)?", held.path)
        path = held.path if held and stays else self._free(wanted, line["track"], held)
        if held and stays:
            same = held.digest == digest and (held.type == new.type or not self._backend.keeps_types)
            if same or ("renamed_from" in line and self._form == "source"):
                return None
        own = [(held.path, path)] if held and not stays else []
        blocking = [one for one in parents(path) if ledger.is_file(one) and (one, path) not in own]
        moves = [self._aside(one, path) for one in blocking] + own  # in this order, or git drops the blocking file
        for old, _ in moves:
            self._check(old)
        if ledger.is_file(path):
            self._check(path, digest)
        for old, _ in moves:
            ledger.drop(old)
        new_folders = [folder for folder in parents(path) if not ledger.is_folder(folder)]
        for folder in new_folders:
            ledger.add(folder, is_folder=True)
        for made in (path, *(to for _, to in moves)):
            ledger.add(made)
        emptied = ledger.drop_emptied(held.path) if held and not stays else ""
        facts = Facts(line["revision"], message.id_of(line), path, digest, new.type, moves)
        return self._change(line, page, facts, new, held)._replace(new_folders=new_folders, dropped=emptied)

    def _free(self, wanted: str, track: str, held: File | None) -> str:
        """Return the wanted path, or one like it if that is taken.

        Someone else's file is no reason to choose another: for a new page it is a conflict, or the same file.
        """
        ledger = self._ledger
        while ledger.is_folder(wanted):
            wanted += "/index"

        def is_free(path: str) -> bool:
            if ledger.is_folder(path) or any(not held or other != held.path for other in ledger.namesakes(path)):
                return False
            return not ledger.is_file(path) or not (held or ledger.file_at(path))

        own = f"{wanted}~{_suffix(track)}"
        return next(filter(is_free, chain([wanted, own], (f"{own}~{number}" for number in count(2)))))

    def _aside(self, blocking: str, path: str) -> tuple[str, str]:
        """Return the move that makes room for a folder where a file stands: `a` becomes `a/index` when `a/b` comes."""
        index, owner = f"{blocking}/index", self._ledger.file_at(blocking)
        if f"{path}/".casefold().startswith(f"{index}/".casefold()):
            index += f"~{_suffix(track_of(owner.page.removeprefix(LATE))) if owner else 'other'}"
        return blocking, index

    def _check(self, path: str, *welcome: str) -> None:
        """Raise Conflict unless the file is as we left it, or already has the digest that it is to get."""
        if self._overwrite or self._ledger.is_trusted(path):
            return
        ours = self._ledger.file_at(path)
        if digests.of_bytes(self._backend.read(path)) not in (*welcome, ours.digest if ours else ""):
            raise Conflict(f"someone else {'changed' if ours else 'committed'} {path}")

    def _change(self, line: Line, page: str, facts: Facts, new: Content | None, held: File | None) -> Change:
        text = message.write(line, facts, new, self._content_of(held) if held else Content(b"", ""))
        self._ledger.record(facts, "", line["track"], page)
        return Change(line["time"], text, facts.path, new, facts.moves)

    def _content_of(self, held: File) -> Content | None:
        line = self._store.journal.find(held.revision)
        try:
            old = content.of(line, self._form, self._store.objects) if line else None
        except Failure:
            return None
        return old if old and digests.of_bytes(old.data) == held.digest else None


def _suffix(track: str) -> str:
    return track.replace("/", "+")
