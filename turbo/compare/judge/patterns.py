"""The patterns of `when`: whether a page holds one, and which of the things that came or went match it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal, cast

from turbo.compare.changes import Comparison, Edit, Subject
from turbo.compare.lines import LineComparison
from turbo.compare.prose import form, judge, match, parts
from turbo.model.pages import Version
from turbo.model.units import Unit, is_content

if TYPE_CHECKING:
    from turbo.compare.data import DataComparison

_PATTERN_PIECE = re.compile(
    r"""(?x)
    \\N\{[^}]*\} | \\.                 # an escape, such as \N{EURO SIGN} or \d,
    | \[\^?\]? (?:\\.|[^\\\]])* \]     # a set, such as [ -~],
    | .                                # or one sign
    """
)
_LOOK_ALIKES = {" ": r"\s"} | {sign: f"[{signs}]" for signs in ("'‘’", '"“”') for sign in signs}
_RAISED = re.compile(r"(\d?)([⁰¹²³⁴-⁹⁺⁻]+)|[₀-₉]+")


def texts(version: Version) -> list[list[str]]:
    """Return the text of the content, and that of the whole page, each in its spellings.

    Both are looked at: "in stock" in a teaser must not hide that the product has come to say so, and words that were
    taken for margin may still be what the user waits for.
    """
    if version.shape == "fields" and version.units:  # their Markdown has escapes that no pattern expects
        from turbo.compare import data

        return [[data.text_of(version.units)]] * 2
    if version.shape != "blocks" or not version.units:
        return [[version.text]] * 2
    whole = [*_title(version), *version.units]
    window: list[Unit] = [{"kind": "title", "text": version.title}] if version.web else []
    zones = [unit for unit in whole if is_content(unit)], [*window, *whole]
    return [_spellings([part for unit in zone for part in ("\n", *parts.of(unit))][1:]) for zone in zones]


def _title(version: Version) -> list[Unit]:
    """Return the title of a feed's item or a document as a block. That of a window is none."""
    return [{"kind": "title", "text": version.title}] if version.title and not version.web else []


def _spellings(block: list[str]) -> list[str]:
    """Return a text with its addresses and without, since they part words that a reader sees joined.

    Raised and lowered digits are also given as they are typed, as in m2 and 10^3.
    """
    forms = parts.written(block), parts.plain(block)
    return list({*forms, *(_RAISED.sub(_as_typed, text) for text in forms)})


def _as_typed(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", f"{found[1]}^{found[2]}" if found[1] else found[0])


def matching(
    kind: Literal["added", "removed"], pattern: str, old: Version, new: Version, comparison: Comparison
) -> Iterator[str]:
    """Yield the lines, rows or items that match, and that came or went."""
    if new.shape == "blocks":
        was, now = _title(old._replace(web=old.web or new.web)), _title(new)
        edits = [*judge.edits(was, now), *comparison.edits()]
        yield from _new_in_prose(pattern, edits if kind == "added" else list(map(_undone, edits)))
    elif pattern == "." and new.shape == "fields" and not isinstance(comparison, LineComparison):
        yield from cast("DataComparison", comparison).entries(kind)
    else:
        lines = (change.text for change in comparison.changes() if change.kind == kind)
        yield from (text for text in lines if search(pattern, [text.removeprefix(f"{kind} ")]))


def _undone(edit: Edit) -> Edit:
    item = edit.item and edit.item._replace(old=edit.item.new, new=edit.item.old)
    return edit._replace(old=edit.new, new=edit.old, item=item)


def _new_in_prose(pattern: str, edits: list[Edit]) -> Iterator[str]:
    """Yield the items and the loose lines that match and have come.

    An item that leads to a page counts as a whole, so an edit to it counts only if that makes it match. In a group,
    such as a department with its openings, each line can come too.
    """
    rest: list[Edit] = []
    for item, group in groupby(edits, lambda edit: edit.item):
        own = list(group)
        if not item or _is_group(item, own):
            rest += own
        elif _item_matches(pattern, [one.new for one in own]) and not _item_matches(pattern, [one.old for one in own]):
            yield item.title
    yield from _new_lines(pattern, rest)


def _is_group(item: Subject, edits: list[Edit]) -> bool:
    """Whether an item that was there before leads nowhere, or only through a bullet below it."""
    if not item.old:
        return False
    blocks = (edit.new for edit in edits if edit.new)
    holders = (unit for unit in blocks if any(link == item.link for _, _, link in unit.get("links", ())))
    depth = min((len(unit.get("marks", ())) for unit in holders), default=0)
    return not item.link or depth > len(item.old.get("marks", ()))


def _item_matches(pattern: str, blocks: list[Unit | None]) -> bool:
    """Whether an item matches, read as one line or as one for each block."""
    found = [parts.of(unit) for unit in blocks if unit]
    joined = ([part for block in found for part in (between, *block)][1:] for between in " \n")
    return bool(found) and any(search(pattern, _spellings(text)) for text in joined)


def _new_lines(pattern: str, edits: list[Edit]) -> Iterator[str]:
    """Yield the lines that match and have come. A list that is parted by line breaks is one block.

    Words that the user names count in the margin too, but "." asks only for the page's own items.
    """
    known = {parts.written(line) for edit in edits for line in _lines(edit.old)}
    for edit in edits:
        if edit.kind in ("same", "moved") or not edit.new or (pattern == "." and not is_content(edit.new)):
            continue
        before, after = _lines(edit.old), _lines(edit.new)
        for kind, i, j in match.pairings(list(map(parts.written, before)), list(map(parts.written, after))):
            if j is None or kind in ("same", "moved") or not search(pattern, _spellings(after[j])):
                continue
            line = parts.written(after[j])
            if i is None:
                is_new = not edit.minor or line not in known  # a block that is split or joined brings no line
            else:
                is_new = line not in known and _is_new(pattern, before[i], after[j])
            if is_new:
                yield line


def _lines(unit: Unit | None) -> list[list[str]]:
    return parts.lines(parts.of(unit)) if unit else []


def _is_new(pattern: str, old: list[str], new: list[str]) -> bool:
    """Whether a line that matches is more than an edit of one that did. It may merely stand where another stood."""
    if not search(pattern, _spellings(old)) or _is_another_entry(old, new):
        return True
    return match.likeness(*(match.words_of(form.normalize(line)) for line in (old, new))) < match.ALIKE


def _is_another_entry(old: list[str], new: list[str]) -> bool:
    """Whether a line that looks edited has other words and leads elsewhere, as one job does that replaces another."""
    old_links, new_links = (form.normalize(parts.addresses(line)) for line in (old, new))
    old_words, new_words = (form.normalize([parts.plain(line)]) for line in (old, new))
    return bool(old_links and new_links) and old_links != new_links and old_words != new_words


def search(pattern: str, spellings: list[str]) -> bool:
    return any(map(_as_read(pattern).search, spellings))


@cache
def _as_read(pattern: str) -> re.Pattern[str]:
    """Compile a pattern whose spaces match line ends too, and whose quotation marks match the curly ones.

    A user types what the page says, and cannot see where its lines are wrapped.
    """
    if not re.compile(pattern).flags & re.VERBOSE:  # there, a space stands for nothing
        pattern = _PATTERN_PIECE.sub(lambda piece: _LOOK_ALIKES.get(piece[0].removeprefix("\\"), piece[0]), pattern)
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)
