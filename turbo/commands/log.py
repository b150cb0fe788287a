"""List revisions, newest first."""

import sys
from collections.abc import Iterator
from itertools import islice

from turbo.commands._arguments import Parser, count
from turbo.commands._history import Browser, harmless, paint
from turbo.compare.reasons import in_plain_words
from turbo.compare.summary import beyond
from turbo.model.journal_lines import Line, is_news
from turbo.store import journal, search
from turbo.store.history import Query
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import printable

_BOLD = 1


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("page", nargs="?", metavar="TRACK|PAGE", help="only this track, path under out/, or URL")
    parser.add_argument("--since", metavar="DATE", help="from the start of this day, month or minute")
    parser.add_argument("--until", metavar="DATE", help="up to its end")
    parser.add_argument("-n", "--limit", type=count, metavar="N", help="at most so many")
    parser.add_argument("--grep", metavar="WORDS", help="only those whose note or changed text holds all these words")
    parser.flag("--news", "leave out baselines, minor revisions, the work of rules, and copies from the archive")
    parser.flag("--minor", "only the revisions that were kept quiet")
    parser.flag("--json", "print the journal's lines")
    options = parser.parse()
    if options.news and options.minor:
        raise Fatal("give --news or --minor, not both")
    browser = Browser.open(options.config)
    since = None if options.since is None else browser.span(options.since)[0]
    until = None if options.until is None else browser.span(options.until)[1]
    lines: Iterator[Line]
    if options.page is None and options.grep is None:
        lines = (
            line
            for line in browser.store.journal.newest_first()
            if (since or "") <= line["time"] <= (until or "9") and (not options.news or is_news(line))
        )
    else:
        query = Query() if options.page is None else browser.query(options.page)
        if options.grep is not None:
            query = query._replace(revisions=search.find(browser.store, _terms(options.grep)).revisions)
        lines = browser.history.find(query._replace(since=since, until=until, news_only=options.news))
    if options.minor:
        lines = (line for line in lines if line.get("minor"))
    for line in islice(lines, options.limit and min(options.limit, sys.maxsize)):
        if options.json:
            text = journal.encode(line).decode()
            sys.stdout.write(harmless(text) if sys.stdout.isatty() else text)
        else:
            _tell(line, browser.when(line))
    return 0


def _terms(asked: str) -> list[str]:
    try:
        return search.terms(asked)
    except Failure as failure:
        raise Fatal(f"--grep: {failure}") from None


def _tell(line: Line, when: str) -> None:
    note, detail = line["note"], beyond(line["note"], line.get("detail") or "")
    if "renamed_from" in line:  # its note is that of the version it carries over
        note, detail = f"Renamed on {when}, from {line['renamed_from']}.", ""
    marks = [] if line["cause"] == "source" else [str(line["cause"])]
    marks += ["baseline"] if line.get("baseline") else []
    marks += [f"minor: {in_plain_words(line['minor'])}"] if line.get("minor") else []
    cause = "".join(f" ({mark})" for mark in marks)
    print(paint(f"r{line['revision']}", _BOLD), harmless(printable(f"{line['path']}: {note}{cause}")))
    if detail:
        print("   ", harmless(printable(detail)))
