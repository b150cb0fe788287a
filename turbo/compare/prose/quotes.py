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
    found, item = _of_block(edit), edit.item
    unit = edit.new or edit.old
    if not item or not unit or not (item.is_card or item.link or "cells" in unit):  # a plain bullet is prose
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
    unit = edit.new or edit.old
    assert unit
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


def _of_parts(old: list[str], new: list[str], place: str) -> Quote:
    rank, before, after = _excerpts(parts.words(old), parts.words(new))
    return Quote(rank, place, f'"{before}" → "{after}"')


def _row_name(old: Unit, new: Unit) -> str:
    """Return the title of a row, or else its first cell, if that has stayed as it was."""
    if "cells" in new and "title" in new and old.get("title") == new["title"]:
        return clipped(new["title"], _LONGEST_NAME)
    before, after = old.get("cells") or [""], new.get("cells") or [""]
    return clipped(after[0], _LONGEST_NAME) if before[0] == after[0] else ""


def _joined(*places: str) -> str:
    return ", ".join(filter(None, places))


def _excerpts(old: list[str], new: list[str]) -> tuple[Rank, str, str]:
    """Quote the weightiest edit, with just enough around it to make sense: "30 days", not "30"."""
    stretches = _bridged(list(gaps([word.strip() for word in old], [word.strip() for word in new])))
    if not stretches:  # only white space differs, as it may in code
        return Rank.PLACE, clipped("".join(old)), clipped("".join(new))
    ranks = [_rank(old, new, gone, come) for gone, come in stretches]
    weightiest = [stretch for stretch, rank in zip(stretches, ranks, strict=True) if rank == min(ranks)]
    gone, come = min(weightiest, key=lambda stretch: _is_same_link(old, new, *stretch))
    last = old[gone.stop - 1] if gone else ""
    ends_phrase = isinstance(last, Address) or last.strip().endswith((".", ","))
    short = min(len(gone), len(come)) < 2
    follows = short and gone.stop < len(old) and not isinstance(old[gone.stop], Border) and not ends_phrase
    has_word_before = gone.start > 0 and not isinstance(old[gone.start - 1], Border)
    leads = has_word_before and (not gone or not come or (short and not follows))
    after_link = leads and min(gone.start, come.start) > 1 and isinstance(old[gone.start - 1], Address)
    before_edit = 2 if after_link else leads  # a link's address is no word to show
    sides = [side[part.start - before_edit : part.stop + follows] for side, part in ((old, gone), (new, come))]
    if _words_only(sides[0]) != _words_only(sides[1]):  # or else the borders are the edit
        sides = list(map(_without_idle_borders, sides))
    texts, bare = list(map("".join, sides)), list(map(parts.without_addresses, sides))
    if bare[0].split() != bare[1].split():
        texts = bare
    if texts[0].rstrip()[-1:] == texts[1].rstrip()[-1:] and all(map(_ENDS_CLAUSE.search, texts)):
        texts = [text.rstrip()[:-1] for text in texts]
    before, after = _around_difference(*texts)
    more = " …" if len(stretches) > 1 else ""
    return min(ranks), before + more, after + more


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


def _rank(old: list[str], new: list[str], gone: range, come: range) -> Rank:
    around = "".join(new[max(come.start - 1, 0) : come.stop + 1])
    return ranking.of_stretch(old[gone.start : gone.stop], new[come.start : come.stop], around, gone.start == 0)


def _around_difference(old: str, new: str) -> tuple[str, str]:
    """A long address differs near its end, which plain clipping would cut off."""
    shared = shared_start(old, new)
    if shared > 60:
        old, new = "…" + old[shared - 30 :], "…" + new[shared - 30 :]
    return clipped(old), clipped(new)
