"""Show what a revision changed, word by word."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import chain

from turbo.commands import _history
from turbo.commands._arguments import Parser
from turbo.commands._history import Browser, harmless, paint
from turbo.compare import notes, patch
from turbo.compare.diff import Piece, Version, each_edit
from turbo.compare.edits import Edit
from turbo.compare.excerpts import Excerpt, excerpts
from turbo.compare.summary import Item
from turbo.model.journal_lines import Line
from turbo.model.pages import Unit, are_units
from turbo.pipeline import stream
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import printable

_BOLD, _RED, _GREEN, _CYAN = 1, 31, 32, 36
_SIGNS = {"changed": "~", "added": "+", "removed": "-", "moved": ">"}


def main() -> int:
    parser = Parser(__doc__)
    _history.add_version_flags(parser)
    parser.add_argument("--from", dest="start", metavar="N|DATE", help="compare with this, not the version before")
    parser.add_argument("-u", "--unified", action="store_true", help="print a patch")
    parser.flag("--list", "print every item of the change, uncut")
    parser.flag("--json", "print that list as an object for each item")
    options = parser.parse()
    if options.unified and (options.list or options.json):
        raise Fatal("ask for a patch or for a list, not both")
    browser = Browser.open(options.config)
    new = browser.chosen(options)
    if not options.revision and options.start is None and options.date is None:
        while "renamed_from" in new and (before := browser.history.earlier(new)):
            new = before
    old = browser.history.earlier(new) if options.start is None else _start(browser, new, options.start)
    sides = [line if line and line["change"] != "removed" else None for line in (old, new)]
    if options.unified:
        _print_patch(browser, *sides)
    elif options.json:
        stream.report(dict(item._asdict()) for item in _items(browser, *sides))
    elif options.list:
        for item in _items(browser, *sides):
            print(paint(harmless(printable(f"{'Breaking: ' * item.breaking}{item.text}")), _RED * item.breaking))
    else:
        minor = f", minor: {new['minor']}" if new.get("minor") and options.start is None else ""
        labels = [f"r{line['revision']} ({browser.when(line)})" if line else "nothing" for line in (old, new)]
        print(paint(printable(f"{new['path']}: {' → '.join(labels)}{minor}"), _BOLD))
        _print_words(browser, *sides)
    return 0


def _start(browser: Browser, new: Line, word: str) -> Line | None:
    """Return the version that `--from` names. That is None before the first, when the page was empty."""
    path = browser.history.path_of(new)
    if not re.fullmatch(r"r?[0-9]{1,18}", word):
        return browser.standing(path, word)
    line = browser.numbered(path, int(word.removeprefix("r")))
    return browser.history.earlier(line) if "renamed_to" in line else line


def _print_patch(browser: Browser, old: Line | None, new: Line | None) -> None:
    before, after = (browser.file(line).decode() if line else "" for line in (old, new))
    labels = (f"{line['path']}\t(revision {line['revision']})" if line else "/dev/null" for line in (old, new))
    on_terminal = sys.stdout.isatty()
    for row in patch.unified(before, after, *labels):
        print(paint(harmless(row), {"-": _RED, "+": _GREEN, "@": _CYAN}.get(row[0], 0)) if on_terminal else row)


def _items(browser: Browser, old: Line | None, new: Line | None) -> Iterator[Item]:
    """Yield the items between two versions. Where their shapes differ, all of one went and all of the other came."""
    if old and new and old.get("shape") != new.get("shape"):
        yield from chain(_items(browser, old, None), _items(browser, None, new))
        return
    before, after = (json.loads(browser.content(line, "units") if line else "[]") for line in (old, new))
    if not (are_units(before) and are_units(after)):
        raise Failure("a script has replaced the units of a version, so it has no items; leave out --list")
    # What a minor revision changed lies in the margin, and is what was asked for.
    is_minor = bool(new and new.get("minor"))
    margins = [line.get("margin", []) if line and not is_minor else [] for line in (old, new)]
    shape = next((line.get("shape", "blocks") for line in (new, old) if line), "blocks")
    yield from notes.items(shape, before, after, (margins[0], margins[1]))
    if old and new and old["title"] != new["title"]:
        yield Item("changed", f'Title: "{old["title"]}" → "{new["title"]}"')


def _print_words(browser: Browser, old: Line | None, new: Line | None) -> None:
    versions = [browser.version(line) if line else None for line in (old, new)]
    nothing = Version(shape=next((one.shape for one in versions if one), "blocks"))
    found = excerpts(each_edit(versions[0] or nothing, versions[1] or nothing))
    if old and new and old.get("title") != new.get("title"):
        titles = (Unit("title", line.get("title", ""), "(title)") for line in (old, new))
        found = chain(excerpts([Edit("changed", *titles)]), found)
    section, excerpt = "", None
    for excerpt in found:
        if excerpt.section != section:
            section = excerpt.section
            print(paint(f"@ {harmless(printable(section or '(top)'))}", _CYAN))
        print(_drawn(excerpt))
    if excerpt is None:
        print("The words are the same.")


def _drawn(excerpt: Excerpt) -> str:
    text = "".join(_piece(piece, marked=excerpt.kind == "changed") for piece in excerpt.pieces)
    sign = _SIGNS[excerpt.kind]
    return f"{sign} " + text.replace("\n", f"\n{sign} ")


def _piece(piece: Piece, *, marked: bool) -> str:
    text = harmless(piece.text)
    if piece.mark == "del":
        return paint(f"[-{text}-]" if marked else text, _RED)
    if piece.mark == "ins":
        return paint(f"{{+{text}+}}" if marked else text, _GREEN)
    return text
