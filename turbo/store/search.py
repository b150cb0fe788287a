"""A cache that finds revisions by the words of their notes and of the text that they changed. It may be deleted.

It holds words and revision numbers, and no text to show. Whoever asks decides which of the revisions may be seen.
"""

import re
import sqlite3
import time
from contextlib import closing, suppress
from typing import NamedTuple

from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.units import Unit
from turbo.store import Store, paths, purge, versions
from turbo.store.history import History
from turbo.store.index import storable
from turbo.syntax.ideographs import IDEOGRAPHS
from turbo.system import files
from turbo.system.errors import Failure

LARGEST_SEARCHED = 2 << 20  # packed bytes of a version; of a larger one, only the note and the detail are searched
MOST_WORDS = 20

_VERSION = 1
_BATCH = 2000  # revisions between two commits, so that an interrupted catching up is not lost
_SCHEMA = """
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
        text, content='', columnsize=0, tokenize='unicode61 remove_diacritics 2'
    );
    CREATE TABLE IF NOT EXISTS progress (revision INTEGER, basis TEXT);
"""
_TERM = re.compile(r'["“”„]([^"“”„]+)["“”„]|(\S+)')
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_NOTE_TIME = re.compile(r" on \d{4}-\d\d-\d\d [\d:]+")


class Found(NamedTuple):
    revisions: list[int]
    is_whole: bool  # False if time ran out before the index had taken in the last revision


def terms(asked: str) -> list[str]:
    """Return the words of a question, with what stands in quotes as one. Raises Failure if there are none."""
    found = [term for phrase, word in _TERM.findall(asked) if re.search(r"[^\W_]", term := phrase or word)]
    if not 0 < len(found) <= MOST_WORDS:
        raise Failure(f"a search needs from 1 to {MOST_WORDS} words or numbers")
    return found


def find(store: Store, wanted: list[str], patience: float = float("inf")) -> Found:
    """Return the revisions that hold all these terms. `patience` is the seconds that catching up may take."""
    if not store.journal.size():
        return Found([], is_whole=True)
    path, deadline = paths.search_index(store.folder), time.monotonic() + patience
    with suppress(OSError, sqlite3.DatabaseError), files.locked(paths.lock(store.folder, "search")):
        with suppress(sqlite3.DatabaseError):
            return _ask(str(path), store, wanted, deadline)
        path.unlink(missing_ok=True)
        return _ask(str(path), store, wanted, deadline)
    return _ask(":memory:", store, wanted, deadline)  # the folder is read-only, or its disk is full


def _ask(path: str, store: Store, wanted: list[str], deadline: float) -> Found:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)
        is_whole = _catch_up(database, store, deadline)
        rows = database.execute("SELECT rowid FROM words WHERE words MATCH ?", [" ".join(map(_quoted, wanted))])
        return Found([revision for (revision,) in rows], is_whole)


def _quoted(term: str) -> str:
    """Write a term in the language of FTS5. A word also finds longer ones, as "refund" finds "refunds"."""
    plain = re.sub('["\0]', " ", _spaced(term))
    return f'"{plain}"' + "*" * (term[-1].isalpha() and len(term) > 2)


def _spaced(text: str) -> str:
    return text if text.isascii() else _IDEOGRAPH.sub(r" \g<0> ", storable(text))


def _catch_up(database: sqlite3.Connection, store: Store, deadline: float) -> bool:
    """Take in the journal's new lines. Raises DatabaseError if the index is of another journal, or before a purge."""
    done, basis = database.execute("SELECT revision, basis FROM progress").fetchone() or (0, "")
    if done and basis != _basis(store, store.journal.find(done)):
        raise sqlite3.DatabaseError
    last = store.journal.last_revision()
    if done >= last:
        return True
    history, gone = History(store), purge.purged(store)
    for count, line in enumerate(store.journal.since(done), 1):
        if line["revision"] not in gone:
            text = _spaced(_text_of(line, store, history))
            database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (line["revision"], text))
        is_last, is_late = line["revision"] >= last, time.monotonic() > deadline
        if is_last or is_late or not count % _BATCH:
            database.execute("DELETE FROM progress")
            database.execute("INSERT INTO progress VALUES (?, ?)", (line["revision"], _basis(store, line)))
            database.commit()
        if is_last or is_late:
            return is_last
    return True


def _basis(store: Store, last: Line | None) -> str:
    record = paths.purged(store.folder)
    return digests.short(ascii([_VERSION, last, record.stat().st_size if record.exists() else 0]))


def _text_of(line: Line, store: Store, history: History) -> str:
    """Return a revision's note and detail, and the blocks that only one of its two versions has."""
    if "renamed_to" in line or "renamed_from" in line:  # it repeats a version under another name
        return ""
    old = store.journal.find(line["previous"]) if "previous" in line else None
    old = old or (history.earlier(line) if line["cause"] == "archive" else None)
    if old and old.get("private") and not line.get("private"):
        old = None
    before, after = _blocks(store, old), _blocks(store, line)
    changed = () if before is None or after is None else before ^ after
    return "\n".join([_NOTE_TIME.sub("", line["note"]), str(line.get("detail") or ""), *changed])


def _blocks(store: Store, line: Line | None) -> set[str] | None:
    """Return a version's title and blocks, or its lines where it is no prose; None if it is too large."""
    if line is None or "objects" not in line:
        return set()
    with suppress(Failure, OSError, KeyError, TypeError, ValueError, IndexError):  # it is lost, or its line is damaged
        names, title = line["objects"], str(line.get("title", ""))
        if store.objects.path(names["text"]).stat().st_size > LARGEST_SEARCHED:
            return None
        if line.get("shape", "blocks") == "blocks" and (units := versions.units(store.objects, line)):
            return {title, *map(_searched, units)}
        return {title, *store.objects.text(names["text"]).split("\n")}
    return set()


def _searched(unit: Unit) -> str:
    """Return a block's words, and the addresses of its links."""
    return " ".join([unit.get("text") or unit.get("value", ""), *(link[2] for link in unit.get("links", ()))])
