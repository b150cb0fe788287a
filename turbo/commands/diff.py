"""Show what a revision changed, word by word."""

import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any

from turbo.commands import _history
from turbo.commands._arguments import Parser
from turbo.commands._history import Browser, harmless, paint
from turbo.compare import compare, patch, redline
from turbo.compare.changes import Change, Edit
from turbo.compare.lines import LineComparison
from turbo.compare.prose import parts
from turbo.compare.prose.places import RESTLESS
from turbo.compare.reasons import in_plain_words
from turbo.compare.redline import Piece
from turbo.model.journal_lines import Line, Silenced, silenced_between
from turbo.model.pages import Version, is_retitled
from turbo.model.units import Unit
from turbo.pipeline import stream
from turbo.system.errors import Fatal, contained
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
    parser.flag("--html", "print a redline as one file, to send on or to print")
    options = parser.parse()
    if options.html and (options.unified or options.list or options.json):
        raise Fatal("--html cannot go with a patch or a list")
    if options.unified and (options.list or options.json):
        raise Fatal("ask for a patch or for a list, not both")
    browser = Browser.open(options.config)
    new = browser.chosen(options)
    if not options.revision and options.start is None and options.date is None:
        while "renamed_from" in new and (before := browser.history.earlier(new)):
            new = before
    old = browser.history.earlier(new) if options.start is None else _start(browser, new, options.start)
    if "compared_with" in new and options.start is None and not options.unified:  # a patch goes from file to file
        old = browser.store.journal.find(new["compared_with"])
    if options.unified:
        _print_patch(browser, *(line if line and line["change"] != "removed" else None for line in (old, new)))
    else:
        with contained("the comparison"):
            if options.html:
                _print_html(browser, old, new)
            else:
                _print(browser, options, old, new)
    return 0


def _print_html(browser: Browser, old: Line | None, new: Line) -> None:
    from turbo.publish.web import redline_file

    html = redline_file.of(old, new, browser.version, browser.when)
    sys.stdout.buffer.write((harmless(html) if sys.stdout.isatty() else html).encode("utf-8", "replace"))


def _print(browser: Browser, options: Any, old: Line | None, new: Line) -> None:
    before, after = browser.version(old), browser.version(new)
    silenced = silenced_between(old, new)
    if options.json:
        stream.report(map(_as_object, _changes(before, after, silenced)))
    elif options.list:
        for one in _changes(before, after, silenced):
            mark = "Breaking: " if one.breaking else "Minor: " if one.minor else ""
            print(paint(harmless(printable(mark + one.text)), _RED * one.breaking))
    else:
        minor = f", minor: {in_plain_words(new['minor'])}" if new.get("minor") and options.start is None else ""
        labels = [f"r{line['revision']} ({browser.when(line)})" if line else "nothing" for line in (old, new)]
        print(paint(printable(f"{new['path']}: {' → '.join(labels)}{minor}"), _BOLD))
        _print_words(before, after, silenced)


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


def _changes(old: Version, new: Version, silenced: Silenced) -> list[Change]:
    """Return every change, and the minor ones last."""
    is_reshaped = old.shape != new.shape and old.text and new.text  # then all of one went, and all of the other came
    pairs = [(old, Version()), (Version(), new)] if is_reshaped else [(old, new)]
    changes = [change for pair in pairs for change in compare(*pair, silenced=silenced).changes()]
    if is_retitled(old, new):
        changes.append(Change("changed", f'Title: "{old.title}" → "{new.title}"', old=old.title, new=new.title))
    return sorted(changes, key=lambda change: bool(change.minor))


def _as_object(change: Change) -> dict[str, object]:
    given = {"minor": change.minor, "title": change.title, "link": change.link}
    given |= {"field": change.field, "old": change.old, "new": change.new}
    always = {"change": change.kind, "text": change.text, "breaking": change.breaking}
    return always | {name: value for name, value in given.items() if value}


def _edits(old: Version, new: Version, silenced: Silenced) -> Iterator[Edit]:
    """Yield the blocks that differ. Data and code whose units match may yet have their lines in another order."""
    edit = None
    for edit in filter(_differs, compare(old, new, silenced=silenced).edits()):
        yield edit
    if edit is None and new.shape != "blocks" and old.text != new.text:
        yield from filter(_differs, LineComparison(old.text, new.text).edits())


def _differs(edit: Edit) -> bool:
    return edit.kind != "same"


def _print_words(old: Version, new: Version, silenced: Silenced) -> None:
    edits = _edits(old, new, silenced)
    if is_retitled(old, new):
        was, now = (Unit(kind="title", text=version.title, section="(title)") for version in (old, new))
        edits = chain([Edit("changed", was, now)], edits)
    section, unit = "", None
    for edit in edits:
        unit = edit.new or edit.old
        assert unit
        place = edit.item.title if edit.item and edit.item.is_card else parts.section_of(unit)
        if place != section:
            section = place
            print(paint(f"@ {harmless(printable(section or '(top)'))}", _CYAN))
        text = "".join(_piece(piece, marked=edit.kind == "changed") for piece in _pieces(edit, unit))
        text += f" (minor: {RESTLESS})" if edit.minor == RESTLESS else ""
        print(f"{_SIGNS[edit.kind]} " + text.replace("\n", f"\n{_SIGNS[edit.kind]} "))
    if unit is None:
        print("The words are the same.")


def _pieces(edit: Edit, unit: Unit) -> list[Piece]:
    """Return a block that came or went, or the edits to one with a few words around each."""
    if not (edit.old and edit.new):
        return [Piece("ins" if edit.new else "del", parts.written(parts.of(unit)))]
    pieces = list(redline.shortened(redline.by_words(parts.of(edit.old), parts.of(edit.new))))
    pieces += redline.column_names(edit)
    was, now = parts.type_of(edit.old), parts.type_of(edit.new)
    return pieces if was == now else [*pieces, Piece("same", f" (now a {now}, not a {was})")]


def _piece(piece: Piece, *, marked: bool) -> str:
    text = harmless(piece.text)
    if piece.mark == "del":
        return paint(f"[-{text}-]" if marked else text, _RED)
    if piece.mark == "ins":
        return paint(f"{{+{text}+}}" if marked else text, _GREEN)
    return text
