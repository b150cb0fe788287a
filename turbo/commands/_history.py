"""What log, show, diff, blame and values share: which page and revision a command line means, and their contents."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from turbo import config
from turbo.commands._arguments import Parser, count
from turbo.config.values import suggestion
from turbo.model import places, repository_paths
from turbo.model.journal_lines import Line
from turbo.model.pages import Version
from turbo.model.tracks import kind_named
from turbo.pipeline import locate
from turbo.store import Store, pagefile, purge, verification, versions
from turbo.store.history import History, Query
from turbo.syntax import dates, urls
from turbo.system import clock
from turbo.system.errors import Failure, Fatal

_MOST_NAMED = 10
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def add_version_flags(parser: Parser) -> None:
    parser.add_argument(
        "page", nargs="?", metavar="PAGE", help="a track, a path under out/, a URL, or a revision as in r12"
    )
    parser.add_argument("-r", "--revision", type=revision_number, metavar="N", help="this revision, not the last")
    parser.add_argument("--date", help="the revision that stood at the end of this day, month or minute")


def revision_number(word: str) -> int:
    """Read a revision's number, bare or as log prints it."""
    return count(word.removeprefix("r"))


def harmless(text: str) -> str:
    """Return the text with its line breaks and tabs, and without anything else that a terminal would obey."""
    return _STEERING.sub("\ufffd", text.replace("\r\n", "\n"))


def paint(text: str, colour: int) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{colour}m{text}\x1b[0m" if wanted and colour else text


@dataclass
class Browser:
    store: Store
    history: History
    timezone: str
    configured: list[str]

    @classmethod
    def open(cls, flag: str | None) -> "Browser":
        """Open the history. A state folder can be read without its configuration."""
        if not places.has_config(flag) and (found := locate.places_for(flag)).state.is_dir():
            store = Store(found)
            return cls(store, History(store), "", [])
        loaded = config.load(flag)
        store = Store(loaded.places)
        return cls(store, History(store), loaded.settings["timezone"], [track.name for track in loaded.tracks])

    def span(self, date: str) -> tuple[str, str]:
        return dates.span(date, self.timezone, clock.now())

    def when(self, line: Line) -> str:
        try:
            return clock.shown(line["time"], self.timezone)
        except ValueError:  # a damaged line
            return "an unknown date"

    def query(self, word: str) -> Query:
        """Return the query for the track or page that a word names."""
        for query in self._meanings(word):
            if next(self.history.find(query, 1), None):
                return query
        if word in self.configured:
            return Query(tracks=[word])
        names = sorted({*self.history.tracks(), *self.configured})
        track = next((name for name in names if f"/{name}/" in f"/{word}"), None)
        known = (self.history.paths(track) if track else None) or names
        ending = f"/{word.removesuffix('.md')}.md"
        if alike := [path for name in names for path in self.history.paths(name) if path.endswith(ending)]:
            raise Fatal(f'the history has no track or page "{word}"; did you mean {_some(alike)}?')
        raise Fatal(f'the history has no track or page "{word}"; {suggestion(word, known)}')

    def chosen(self, options: Any) -> Line:
        """Return the line that the flags of `add_version_flags` name. It may be a removal."""
        number = re.fullmatch("r([1-9][0-9]{0,17})", options.page or "")
        if number and not options.revision and options.page not in (*self.configured, *self.history.tracks()):
            options.page, options.revision = None, int(number[1])  # as log prints it
        if options.revision and options.date is not None:
            raise Fatal("give a revision or a date, not both")
        if options.revision:
            return self.numbered(options.page, options.revision)
        if options.page is None:
            raise Fatal(f"name a page or a revision; {suggestion('', self.history.tracks())}")
        path = self.page(options.page)
        if options.date is not None:
            if line := self.standing(path, options.date):
                return line
            *_, first = self.history.find(Query(paths=[path]))
            raise Fatal(f"{path} has no version as early as {options.date}; its first is of {self.when(first)}")
        # A copy from the archive may be later than the version in out/.
        last = next((line for line in self.history.lines_at(path) if "renamed_to" not in line), None)
        return last or next(self.history.find(Query(paths=[path])))

    def numbered(self, word: str | None, revision: int) -> Line:
        line = self.store.journal.find(revision)
        if 0 < revision <= self.store.journal.last_revision() and not (line and verification.is_whole(line)):
            raise Failure(f"the journal's line for revision {revision} is damaged or lost; see turbo verify")
        if line and word in (None, line["path"], line["track"]):  # as it was called then
            return line
        if word is None:
            raise Fatal(f"there is no revision {revision}; the last is {self.store.journal.last_revision()}")
        query = self.query(word)
        if line and line in self.history.find(query._replace(since=line["time"], until=line["time"])):
            return line
        known = [str(one["revision"]) for one in self.history.find(query, _MOST_NAMED + 1)]
        raise Fatal(f"{word} has no revision {revision}; it has {_some(known)}")

    def standing(self, path: str, date: str) -> Line | None:
        """Return the page's last line at the end of a date."""
        lines = self.history.find(Query(paths=[path], until=self.span(date)[1]))
        return next((line for line in lines if "renamed_to" not in line), None)

    def require_version(self, line: Line) -> Line:
        if line["change"] != "removed":
            return line
        last = self.history.earlier(line)
        what = f"renamed to {line['renamed_to']}" if "renamed_to" in line else "removed"
        hint = f"; its last version is -r {last['revision']}" if last else ""
        raise Fatal(f"{line['path']} was {what} on {self.when(line)}, in revision {line['revision']}{hint}")

    def content(self, line: Line, role: Literal["text", "source"]) -> bytes:
        with self._reading(line):
            return self.store.objects.get(line["objects"].get(role, "") if "objects" in line else "")

    def file(self, line: Line) -> bytes:
        return pagefile.render(line, self.content(line, "text").decode())

    def version(self, line: Line | None) -> Version:
        if line is None:
            return Version()
        with self._reading(line):
            return versions.load(self.store.objects, line)

    @contextmanager
    def _reading(self, line: Line) -> Iterator[None]:
        """Say of a failure which revision it concerns, and whether that was purged."""
        try:
            yield
        except Failure as failure:
            cause = purge.why_gone(self.store, line["revision"]) or failure
            raise Failure(f"revision {line['revision']} of {line['path']} cannot be read: {cause}") from None

    def _meanings(self, word: str) -> Iterator[Query]:
        if urls.is_web(word):
            yield Query(places=[repository_paths.of_url(word)])
            return
        yield Query(tracks=[word.rstrip("/")])
        inside = os.path.relpath(os.path.realpath(word or "."), os.path.realpath(self.store.out))
        yield from (Query(paths=[path]) for path in (word, f"{word}.md", inside))

    def page(self, word: str) -> str:
        """Return the path of the one page that a word names."""
        query = self.query(word)
        newest = next(self.history.find(query, 1), None)
        if newest is None:
            raise Fatal(f"{word} has no revision yet; `turbo once {word}` reads it")
        paths = self.history.paths(query.tracks[0]) if query.tracks else []
        if len(paths) > 1 and not kind_named(newest["kind"]).has_one_page:
            raise Fatal(f"{word} has {len(paths)} pages; name one of {_some(paths)}")
        return self.history.path_of(newest)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (" and more" if names[_MOST_NAMED:] else "") or "none"
