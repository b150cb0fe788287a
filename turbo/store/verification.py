"""Checking the journal, the objects, the states and out/ against each other."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import takewhile
from typing import NamedTuple

from turbo.model.journal_lines import Line
from turbo.store import Store, is_pending, journal, pagefile, purge, recovery
from turbo.store.index import Index
from turbo.store.objects import is_digest
from turbo.store.out import TEMPORARY, Out
from turbo.store.state import TrackState
from turbo.system import clock
from turbo.system.errors import Failure
from turbo.system.messages import cause_of


class Finding(NamedTuple):
    message: str
    is_fault: bool = True  # otherwise the trace of a crash, which the next run mends


class Past:
    """What the journal says should exist."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._offset = self._count = self._expected = 0
        self.pages: defaultdict[str, dict[str, Line]] = defaultdict(dict)  # track → path → its last line
        self.users: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)  # object → revisions and their paths

    def read(self) -> list[Finding]:
        """Take in the whole lines that have come since the last call, and return their faults."""
        findings: list[Finding] = []
        with self._store.journal.open() as file:
            file.seek(self._offset)
            for raw in takewhile(lambda raw: raw.endswith(b"\n"), file):
                self._offset, self._count = self._offset + len(raw), self._count + 1
                if not raw.isspace() and (fault := self._take(journal.parse(raw))):
                    findings.append(Finding(f"{self._store.journal.path} line {self._count}: {fault}"))
        return findings

    def live(self, name: str) -> dict[str, int]:
        return {path: line["revision"] for path, line in self.pages[name].items() if line["change"] != "removed"}

    def _take(self, line: Line | None) -> str | None:
        expected = self._expected = self._expected + 1
        if line is None or not is_whole(line):
            return "the line is damaged"
        self._expected = line["revision"]
        if line["cause"] != "archive":
            self.pages[line["track"]][line["path"]] = line
        for digest in line["objects"].values() if "objects" in line else ():
            self.users[str(digest)].append((line["revision"], line["path"]))
        return None if line["revision"] == expected else f"revision {line['revision']} stands where {expected} should"


def verify(store: Store) -> Iterator[Finding]:
    """Yield all that is wrong.

    The long part takes no lock; pages and states are looked at between two commits of any run.
    """
    past = Past(store)
    yield from past.read()
    yield from _objects(store, past)
    with ExitStack() as stack:
        if store.folder.is_dir():
            with suppress(OSError):  # a read-only copy
                stack.enter_context(store.journal.locked())
        findings = [*past.read(), *_present(store, past)]
    yield from findings


def rebuild(store: Store, out: Out) -> list[str]:
    """Bring states and pages in step with the journal. Returns the tracks that were left to a run under way."""
    past, busy = Past(store), []
    past.read()
    store.prepare()
    Index(store.journal).drop()
    with recovery.committing(store, out):
        past.read()
        out.sweep()
        lost = _give_up_lost_objects(store, out, past)
        for name in sorted({*past.pages, *store.names()}):
            if not store.locks.take(name):
                busy.append(name)
                continue
            state = store.saved(name)
            if _paths(state) != past.live(name):
                store.state_path(name).unlink(missing_ok=True)
                state = store.saved(name)
            out.remove_leftovers(state)
            for path in past.pages[name].keys() - past.live(name).keys():
                out.remove(state, path, None)
            for key, entry in list(state.pages.items()):
                line = past.pages[name].get(entry["path"])
                if line and lost.intersection(line["objects"].values()):
                    _start_afresh(state, key, line)
                else:
                    entry.pop("stamp", None)
                    out.write(state, key)
            state.summary["pages"] = len(state.pages)
            recovery.save_states(store, out, [state])
            store.locks.release(name)
    return busy


def _give_up_lost_objects(store: Store, out: Out, past: Past) -> set[str]:
    """Note the revisions that lack an object as purged, and return the objects that are missing.

    A damaged object is left as a fault, since someone may still mend it.
    """
    lost = {digest for digest in past.users if is_digest(digest) and not store.objects.path(digest).exists()}
    revisions = {revision for digest in lost for revision, _ in past.users[digest]} - purge.purged(store).keys()
    if revisions:
        purge.give_up(store, revisions, "lost")
        out.warn("", f"gave up the lost contents of {len(revisions)} revisions; the next run starts their pages afresh")
    return lost


def _start_afresh(state: TrackState, key: str, line: Line) -> None:
    """Make the next run read a page's source whole, and store it whether or not it has changed."""
    state.set_page(key, state.pages[key] | {"lost": True})
    for source in {line["origin"]["key"], key} & state.sources.keys():
        state.forget_body(source)
    state.summary.pop("started", None)  # so that it is due


def is_whole(line: Line) -> bool:
    """Whether a line has all its fields. A damaged one may still be JSON."""
    try:
        clock.seconds(line["time"])
        texts: list[object] = [line["key"], line["kind"], line["source"], line["origin"]["key"]]
        if line["change"] != "removed":
            texts += [line["objects"]["text"], line["objects"]["source"], *line["objects"].values()]
    except (ValueError, KeyError, TypeError):
        return False
    return all(isinstance(text, str) for text in texts) and line["change"] in ("added", "changed", "removed")


def _objects(store: Store, past: Past) -> Iterator[Finding]:
    lost = {digest: fault for digest in past.users if (fault := _object_fault(store, digest))}
    purged = purge.purged(store)  # only now, since a purge may have begun meanwhile
    for digest, fault in lost.items():
        if users := [user for user in past.users[digest] if user[0] not in purged]:
            more = f", and {len(users) - 1} more" if users[1:] else ""
            yield Finding(f"{fault}; revision {users[0][0]} of {users[0][1]} needs it{more}")


def _object_fault(store: Store, digest: str) -> str | None:
    try:
        store.objects.get(digest)
    except (Failure, OSError) as error:
        return cause_of(error)
    return None


def _present(store: Store, past: Past) -> Iterator[Finding]:
    crashed = store.journal.applied() < store.journal.size()
    if crashed:
        yield Finding("a run was cut short while it wrote; the next one finishes its work", is_fault=False)
    if store.journal.applied() > store.journal.size():
        yield Finding(f"{store.journal.path} is shorter than it was; its last lines are lost")
    expected: set[str] = {TEMPORARY} if crashed else set()
    for name in sorted({*past.pages, *store.names()}):
        saved, state = store.saved(name), store.load(name)
        yield from _state(store, state, past.live(name))
        for path, line in past.pages[name].items():
            if crashed and is_pending(line, saved):
                expected.add(path)
            elif "lost" in state.pages.get(line["key"], {}):
                expected.add(path)
                yield Finding(f"the text of {path} is lost; the next run stores the page afresh", is_fault=False)
            elif line["change"] != "removed":
                expected.add(path)
                yield from _page(store, line)
    for path in sorted(set(_files(store)) - expected):
        yield Finding(f"{store.out / path} is " + ("a temporary file" if path == TEMPORARY else "no page of any track"))


def _state(store: Store, state: TrackState, live: dict[str, int]) -> Iterator[Finding]:
    path = store.state_path(state.name)
    if state.damaged:
        yield Finding(f"{path} is " + ("damaged, or ahead of the journal" if path.exists() else "missing"))
    elif differing := _paths(state).items() ^ live.items():
        yield Finding(f"{path} disagrees with the journal about {min(differing)[0]}")
    for entry in state.sources.values():
        if "digest" in entry.get("held", {}) and (fault := _object_fault(store, entry["held"]["digest"])):
            yield Finding(f"{fault}; it is a version that {state.name} holds back")


def _page(store: Store, line: Line) -> Iterator[Finding]:
    path = store.out / line["path"]
    try:
        if path.read_bytes() != pagefile.render(line, store.objects.text(line["objects"]["text"])):
            yield Finding(f"{path} was edited; it is not as revision {line['revision']} wrote it")
    except FileNotFoundError:
        yield Finding(f"{path} is missing")
    except OSError as error:
        yield Finding(cause_of(error))
    except Failure:
        pass  # the object has been reported


def _paths(state: TrackState) -> dict[str, int]:
    return {entry["path"]: entry["revision"] for entry in state.pages.values()}


def _files(store: Store) -> Iterator[str]:
    """Yield the files in out/. No page has a hidden name, so those are left to git and the like."""
    for folder, folders, names in os.walk(store.out):
        folders[:] = [name for name in folders if name[0] != "." and f"{folder}/{name}" != str(store.folder)]
        shown = (name for name in names if name[0] != "." or name == TEMPORARY)
        yield from (os.path.relpath(f"{folder}/{name}", store.out) for name in shown)
