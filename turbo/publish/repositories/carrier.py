"""Bringing one repository up to date with the journal."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.settings import RepositorySettings
from turbo.publish.repositories import access, commit_plan, content, message
from turbo.publish.repositories.changes import Backend, Change
from turbo.publish.repositories.commit_plan import Conflict, Planner, Unreadable
from turbo.publish.repositories.git import Git
from turbo.publish.repositories.ledger import Ledger
from turbo.publish.repositories.pending import Pending
from turbo.publish.repositories.programs import Refusal
from turbo.publish.repositories.svn import Subversion
from turbo.store import Store
from turbo.store.paths import RepositoryFiles
from turbo.system.errors import Failure

_ATTEMPTS = 5  # while others keep committing just before us
_BATCH_BYTES = 32 << 20


@dataclass
class Job:
    """What is asked of one repository, and what came of it."""

    repository: RepositorySettings
    overwrite: bool = False
    skip_damaged: bool = False
    on_commit: Callable[[int], object] = lambda _: None
    committed: list[int] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    held: dict[str, str] = field(default_factory=dict)  # the tracks that must wait, and why


def carry(job: Job, store: Store, base: Path, privacy: Mapping[str, bool], lock: int) -> None:
    """Commit the revisions that a repository lacks. Raises Failure or OSError.

    The caller holds the repository's lock. Relative paths start at `base`.
    """
    kept, where = RepositoryFiles(store.folder, job.repository["name"]), access.of(job.repository, base)
    backend: Backend = (Subversion if "svn" in job.repository else Git)(where, kept, lock)
    identity = digests.short(json.dumps([where.address, backend.open()]))
    pending, path = Pending(store, job.repository, privacy), kept.ledger
    for may_rebuild in (True, False):
        try:
            with closing(Ledger(path)) as ledger:
                _Carrier(job, store, backend, ledger, pending, identity).run()
            break
        except sqlite3.DatabaseError as error:
            if not may_rebuild or isinstance(error, sqlite3.OperationalError):  # a full disk, say, and no damage
                raise Failure(f"{path}: {error}") from None
            path.unlink()
    if job.committed:
        backend.close()


class _Carrier:
    def __init__(
        self, job: Job, store: Store, backend: Backend, ledger: Ledger, pending: Pending, identity: str
    ) -> None:
        self._identity = identity
        self._job, self._store, self._backend, self._ledger, self._pending = job, store, backend, ledger, pending
        self._form = job.repository.get("store", "source")
        self._planner = Planner(store, ledger, backend, self._form, overwrite=job.overwrite)

    def run(self) -> None:
        self._catch_up()
        for left in reversed(range(_ATTEMPTS)):
            try:
                self._walk()
                return
            except Refusal:
                self._ledger.undo()
                if not left or not self._catch_up():
                    raise

    def _catch_up(self) -> bool:
        """Learn what was committed since we last looked, by us or by anyone. Returns whether there was anything."""
        ledger = self._ledger
        logged = self._backend.log(ledger.mark("head")) if ledger.mark("identity") == self._identity else None
        if logged is None:
            ledger.clear()
            ledger.set_marks(identity=self._identity)
            logged = self._backend.log("") or []
        news = False
        for commit in logged:
            facts = message.read(commit.message)
            line = self._store.journal.find(facts.revision) if facts else None
            if facts and line and facts.id == message.id_of(line):
                known = ledger.commit_of(facts.revision)
                if known is None:
                    ledger.record(facts, commit.id, line["track"], commit_plan.page_of(line, facts))
                news |= known != commit.id
            else:
                news = True
        if news:
            ledger.set_tree(self._backend.paths())
        ledger.set_marks(head=self._backend.head)
        ledger.save()
        return news

    def _walk(self) -> None:
        """Commit what is pending. The place stays before the first revision that must wait."""
        ledger, held = self._ledger, self._job.held
        held.clear()
        place = int(ledger.mark("place") or 0) if ledger.mark("selection") == self._pending.selection else 0
        batch: dict[int, Change] = {}
        size = 0
        for line, names in self._pending.after(place):
            if names and names[-1] not in held and (change := self._take(line, names)):
                batch[line["revision"]] = change
                size += len(change.content.data) if change.content else 0
            place = place if held else line["revision"]
            if len(batch) >= self._backend.batch or size >= _BATCH_BYTES:
                self._land(batch, place)
                batch, size = {}, 0
        self._land(batch, place)

    def _take(self, line: Line, names: list[str]) -> Change | None:
        """Return the change that a line makes, if any, or hold its track."""
        if line["revision"] <= self._ledger.handled(line["track"]):
            return None
        name, committed = names[-1], max(map(self._ledger.committed, names))
        late, change = self._planner.follow(line), None
        try:
            if line["revision"] > committed:  # an older one would turn the repository back
                change = self._planner.plan(line, late=late)
        except Conflict as conflict:
            self._hold(line, name, conflict, "revert that, or commit over it with", "--overwrite")
        except Unreadable as failure:
            digest = content.object_of(line, self._form)
            is_missing = not (digest and self._store.objects.path(digest).exists())
            is_purged = is_missing and self._pending.is_forgotten(line, name)
            if not is_purged and self._job.skip_damaged:
                self._job.skipped.append(f"left out revision {line['revision']}: {failure}")
            elif not is_purged:
                self._hold(line, name, failure, "restore it, or leave the revision out with", "--skip-damaged")
        if name not in self._job.held:
            self._ledger.set_handled(line["track"], line["revision"])
        return change

    def _hold(self, line: Line, name: str, cause: Failure, remedy: str, flag: str) -> None:
        waiting = f"{cause}, so the track {name} waits at revision {line['revision']}"
        self._job.held[name] = f"{waiting}; {remedy} `turbo commit {flag} {self._job.repository['name']}`"

    def _land(self, batch: dict[int, Change], place: int) -> None:
        ledger = self._ledger
        commits = self._backend.commit(list(batch.values())) if batch else []
        for revision, commit in zip(batch, commits, strict=True):
            ledger.set_commit(revision, commit)
        ledger.set_marks(head=self._backend.head, place=str(place), selection=self._pending.selection)
        ledger.save()
        self._job.committed += batch
        self._job.on_commit(len(batch))
        if commits and commits[-1] != self._backend.head:
            self._catch_up()
