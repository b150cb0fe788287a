"""A cache that finds revisions by their notes, the text that they changed, and the names of its item and page.

It may be deleted. It holds words and revision numbers, and no text to show. Whoever asks decides which of the
revisions may be seen.
"""

import re
import sqlite3
import time
from contextlib import closing, suppress
from typing import NamedTuple

from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.units import Unit, Units, is_content
from turbo.store import Store, paths, purge, versions
from turbo.store.history import History
from turbo.store.index import storable
from turbo.syntax.ideographs import IDEOGRAPHS
from turbo.system import files
from turbo.system.errors import Failure

LARGEST_SEARCHED = 2 << 20  # packed bytes of a version; of a larger one, only the note and the detail are searched
MOST_WORDS = 20

_VERSION = 2
_BATCH = 2000  # revisions between two commits, so that an interrupted catching up is not lost
_SCHEMA = """
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
        text, content='', columnsize=0, tokenize='unicode61 remove_diacritics 2'
    );
    CREATE TABLE IF NOT EXISTS progress (revision INTEGER, basis TEXT);
"""
_TERM = re.compile(r'["“”„]([^"“”„]+)["“”„]|(\S+)')
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_ROW_FIELD = re.compile(r"(?m)^(?P<row>- .{0,300}?\])(?P<name>[^\[\n]{0,100}?): (?P<value>.*)")
_NAMING = re.compile(r"(?i)(?:name|title)$")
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
    """Return the names of a revision's page, its note and detail, and the blocks that only one version has."""
    if "renamed_to" in line or "renamed_from" in line:  # it repeats a version under another name
        return ""
    old = store.journal.find(line["previous"]) if "previous" in line else None
    old = old or (history.earlier(line) if line["cause"] == "archive" else None)
    if old and old.get("private") and not line.get("private"):
        old = None
    before, after = _blocks(store, old), _blocks(store, line)
    changed = []
    if before is not None and after is not None:
        changed = [f"{block} {after.get(block) or before.get(block, '')}" for block in before.keys() ^ after.keys()]
    page = f"{line.get('title', '')}\n{line['path'].removesuffix('.md')}"
    return "\n".join([page, _NOTE_TIME.sub("", line["note"]), str(line.get("detail") or ""), *changed])


def _blocks(store: Store, line: Line | None) -> dict[str, str] | None:
    """Return a version's title and blocks, or its lines where it is no prose; None if it is too large.

    Each comes with the name of the item or row that it is part of.
    """
    if line is None or "objects" not in line:
        return {}
    with suppress(Failure, OSError, KeyError, TypeError, ValueError, IndexError):  # it is lost, or its line is damaged
        names, title = line["objects"], {str(line.get("title", "")): ""}
        if store.objects.path(names["text"]).stat().st_size > LARGEST_SEARCHED:
            return None
        if line.get("shape", "blocks") == "blocks" and (units := versions.units(store.objects, line)):
            return title | _named_blocks(units)
        return title | _named_lines(store.objects.text(names["text"]))
    return {}


def _named_blocks(units: Units) -> dict[str, str]:
    """The title is part of an item's block, since another item may say the same. An offer goes by the main heading."""
    titles = {unit.get("item"): unit["title"] for unit in units if "title" in unit}
    heading = next((unit["text"] for unit in units if unit.get("level") == 1 and is_content(unit)), "")
    return {
        f"{_searched(unit)} {titles.get(unit.get('item', 0), '')}": heading if unit["kind"] == "field" else ""
        for unit in units
    }


def _named_lines(text: str) -> dict[str, str]:
    """A row of data is named by its first field with a word in it, and by those that are called a name or a title."""
    fields, names = list(_ROW_FIELD.finditer(text)), dict[str, str]()
    for row, name, value in (field.groups() for field in fields):
        if _NAMING.search(name) or (row not in names and any(map(str.isalpha, value))):
            names[row] = f"{names.get(row, '')[:200]} {value[:200]}"
    return dict.fromkeys(text.split("\n"), "") | {field[0]: names.get(field["row"], "") for field in fields}


def _searched(unit: Unit) -> str:
    """Return a block's words, and the addresses of its links."""
    return " ".join([unit.get("text") or unit.get("value", ""), *(link[2] for link in unit.get("links", ()))])
