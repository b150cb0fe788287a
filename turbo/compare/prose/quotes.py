"""One edit of prose in words: whole, or as a short quote with its rank among the others."""

import re
from typing import NamedTuple

from turbo.compare.changes import Change, Edit, Subject
from turbo.compare.edits import gaps
from turbo.compare.matching import shared_start
from turbo.compare.prose import addresses, parts, ranking
from turbo.compare.prose.parts import Address, Border
from turbo.compare.prose.ranking import Rank
from turbo.compare.summary import clipped
from turbo.model.units import Unit

_BRIDGE = 3  # unchanged words between two edits that are quoted as one
_LONGEST_BRIDGED = 12  # words
_LONGEST_NAME = 40  # characters of a row's or a column's name
_ENDS_CLAUSE = re.compile(r"\w[.,;]\s*$")


class Quote(NamedTuple):
    rank: Rank
    place: str  # its section, and for a cell its row and column
    text: str


def whole(edit: Edit) -> Change:
    """Word an edit with all of its blocks."""
    old, new = (" ".join(parts.written(parts.of(unit)).split()) if unit else "" for unit in (edit.old, edit.new))
    sides = " → ".join(f'"{side}"' for side in dict.fromkeys((old, new)) if side)
    return Change(edit.kind, f"{edit.kind} {sides}", minor=edit.minor, old=old, new=new)


def of(edit: Edit) -> list[Quote]:
    """Quote a block that came, went or moved, or the weightiest place at which it changed; of a row, each cell."""
    found, item, unit = _of_block(edit), edit.item, edit.unit
    if not item or not (item.is_card or item.link or "cells" in unit):  # a plain bullet is prose
        return found
    if item.old and item.new and edit.kind != "moved":
        is_named = "cells" in unit or item.old.get("title") != item.title or not (item.is_card or _opens(item, unit))
        return found if is_named else [one._replace(place=clipped(item.title)) for one in found]
    rank = Rank.PLACE if edit.kind == "moved" else Rank.NEW_ITEM if item.new else Rank.GONE_ITEM
    shows_title = not item.is_card and clipped(item.title, _LONGEST_NAME).rstrip("…") in found[0].text
    text = found[0].text if shows_title else f'{edit.kind} "{clipped(item.title)}"'
    return [Quote(rank, clipped(item.section) if item.is_card else found[0].place, text)]


def _opens(item: Subject, unit: Unit) -> bool:
    """Whether a bullet opens with its title, and goes on to say something of it."""
    return unit["text"].startswith(item.title) and unit["text"] != item.title


def _of_block(edit: Edit) -> list[Quote]:
    unit = edit.unit
    new, section = parts.of(unit), "" if unit["kind"] == "heading" else unit.get("section", "")
    text = " | ".join(filter(None, map(parts.plain, parts.cells(unit)))) if "cells" in unit else parts.plain(new)
    if edit.kind != "changed" or not edit.old:
        line = text if unit["kind"] == "code" else max(text.split("\n"), key=len)  # a short first line is only a title
        rank = Rank.PLACE if edit.kind == "moved" else ranking.of_block(text)
        return [Quote(rank, section, f'{edit.kind} "{clipped(line)}"')]
    if parts.identity(edit.old) == parts.identity(unit):
        types = f"is now a {parts.type_of(unit)}, not a {parts.type_of(edit.old)}"
        return [Quote(Rank.PLACE, section, f'"{clipped(text)}" {types}')]
    found = _of_cells(edit.old, unit, edit.columns) or [_of_parts(parts.of(edit.old), new, _row_name(edit.old, unit))]
    is_dateline = ranking.is_dateline(text)
    return [Quote(Rank.DATELINE if is_dateline else one.rank, _joined(section, one.place), one.text) for one in found]


def _of_cells(old: Unit, new: Unit, columns: tuple[str, ...]) -> list[Quote]:
    """Quote each cell that changed, unless the cells have shifted or it is no row."""
    before, after = list(parts.cells(old)), list(parts.cells(new))
    if "cells" not in old or "cells" not in new or len(before) != len(after):
        return []
    names = dict(enumerate(columns)) if tuple(new["cells"]) != columns else {}
    row = _row_name(old, new)
    rows = ["" if clipped(parts.plain(cell), _LONGEST_NAME) == row else row for cell in before]
    return [
        _of_parts(was, now, _joined(rows[at], clipped(names.get(at, ""), _LONGEST_NAME)))
        for at, (was, now) in enumerate(zip(before, after, strict=True))
        if parts.written(was) != parts.written(now)
    ]


def _row_name(old: Unit, new: Unit) -> str:
    """Return the title of a row, or else its first cell, if that has stayed as it was."""
    if "cells" in new and "title" in new and old.get("title") == new["title"]:
        return clipped(new["title"], _LONGEST_NAME)
    before, after = old.get("cells") or [""], new.get("cells") or [""]
    return clipped(after[0], _LONGEST_NAME) if before[0] == after[0] else ""


def _joined(*places: str) -> str:
    return ", ".join(filter(None, places))


def _of_parts(old_parts: list[str], new_parts: list[str], place: str) -> Quote:
    """Quote the weightiest edit, with just enough around it to make sense: "30 days", not "30"."""
    old, new = parts.words(old_parts), parts.words(new_parts)
    stretches = _bridged(list(gaps([word.strip() for word in old], [word.strip() for word in new])))
    if not stretches:  # only white space differs, as it may in code
        return Quote(Rank.PLACE, place, f'"{clipped("".join(old))}" → "{clipped("".join(new))}"')
    ranks = [ranking.of_stretch(old, new, gone, come) for gone, come in stretches]
    weightiest = [stretch for stretch, rank in zip(stretches, ranks, strict=True) if rank == min(ranks)]
    gone, come = min(weightiest, key=lambda stretch: _is_same_link(old, new, *stretch))
    before, after = _worded(*_with_context(old, new, gone, come))
    if len(stretches) > 1:
        before, after = (text if text.endswith("…") else f"{text} …" for text in (before, after))
    return Quote(min(ranks), place, f'"{before}" → "{after}"')


def _with_context(old: list[str], new: list[str], gone: range, come: range) -> list[list[str]]:
    """Return the words of both sides of an edit. A short one gets the word after it, or else the one before it."""
    last = old[gone.stop - 1] if gone else ""
    ends_phrase = isinstance(last, Address) or last.strip().endswith((".", ","))
    short = min(len(gone), len(come)) < 2
    follows = short and gone.stop < len(old) and not isinstance(old[gone.stop], Border) and not ends_phrase
    has_word_before = gone.start > 0 and not isinstance(old[gone.start - 1], Border)
    leads = has_word_before and (not gone or not come or (short and not follows))
    after_link = leads and min(gone.start, come.start) > 1 and isinstance(old[gone.start - 1], Address)
    before_edit = 2 if after_link else leads  # a link's address is no word to show
    return [side[part.start - before_edit : part.stop + follows] for side, part in ((old, gone), (new, come))]


def _worded(old: list[str], new: list[str]) -> tuple[str, str]:
    """Join the words of both sides. Borders, addresses and a closing stop are shown only where they are the edit."""
    if _words_only(old) != _words_only(new):
        old, new = _without_idle_borders(old), _without_idle_borders(new)
    before, after = parts.without_addresses(old), parts.without_addresses(new)
    if before.split() == after.split():
        before, after = "".join(old), "".join(new)
    if before.rstrip()[-1:] == after.rstrip()[-1:] and _ENDS_CLAUSE.search(before) and _ENDS_CLAUSE.search(after):
        before, after = before.rstrip()[:-1], after.rstrip()[:-1]
    shared = shared_start(before, after)
    if shared > 60:  # a long address differs near its end, which plain clipping would cut off
        before, after = "…" + before[shared - 30 :], "…" + after[shared - 30 :]
    return clipped(before), clipped(after)


def _is_same_link(old: list[str], new: list[str], gone: range, come: range) -> bool:
    """Whether a stretch is only another address of the same thing, which must not hide one that leads elsewhere."""
    words = [*old[gone.start : gone.stop], *new[come.start : come.stop]]
    if len(gone) != 1 or len(come) != 1 or not all(isinstance(word, Address) for word in words):
        return False
    return addresses.are_alike(words[0].strip("<> "), words[1].strip("<> "), ())


def _words_only(words: list[str]) -> list[str]:
    return [word.strip() for word in words if not isinstance(word, Border)]


def _without_idle_borders(words: list[str]) -> list[str]:
    """Keep only the borders that stand between two of the quoted words."""
    kept: list[str] = []
    for word in words:
        if word.strip() and (not isinstance(word, Border) or (kept and not isinstance(kept[-1], Border))):
            kept.append(word)
    return kept[:-1] if kept and isinstance(kept[-1], Border) else kept


def _bridged(stretches: list[tuple[range, range]]) -> list[tuple[range, range]]:
    """Join the edits that have only a few words between them, as long as the whole can still be quoted."""
    joined = stretches[:1]
    for gone, come in stretches[1:]:
        last_gone, last_come = joined[-1]
        length = max(gone.stop - last_gone.start, come.stop - last_come.start)
        if gone.start - last_gone.stop <= _BRIDGE and length <= _LONGEST_BRIDGED:
            joined[-1] = range(last_gone.start, gone.stop), range(last_come.start, come.stop)
        else:
            joined.append((gone, come))
    return joined
