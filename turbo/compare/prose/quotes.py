"""One edit of prose in a few words, with its rank among the others."""

import re
from typing import NamedTuple

from turbo.compare.edits import Edit, gaps
from turbo.compare.prose import ranking
from turbo.compare.prose.form import TARGET
from turbo.compare.prose.ranking import Rank
from turbo.compare.summary import clipped

_BRIDGE = 3  # unchanged words between two edits that are quoted as one
_LONGEST_BRIDGED = 12  # words
_IDEOGRAPHS = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"  # written without spaces, so each is a word
_WORD = re.compile(rf"<[^<>\s]+>\s*|[{_IDEOGRAPHS}]\s*|[^\s{_IDEOGRAPHS}]+\s*|\s+")
_ENDS_CLAUSE = re.compile(r"\w[.,;]\s*$")


class Quote(NamedTuple):
    rank: Rank
    place: str  # its section, and for a table its row
    text: str


def words(text: str) -> list[str]:
    """Split a text into words, each with the space after it, so that they join to the text again."""
    return _WORD.findall(text)


def of(edit: Edit) -> Quote:
    """Quote a block that came, went or moved, or the weightiest place at which one changed."""
    unit = edit.new or edit.old
    assert unit
    text = TARGET.sub("", unit.value)
    if edit.kind != "changed" or not edit.old:
        line = text if unit.key == "code" else max(text.split("\n"), key=len)  # a short first line is only a title
        return Quote(ranking.of_edit(edit), _place(edit), f'{edit.kind} "{clipped(line)}"')
    if edit.old.value == unit.value:
        return Quote(Rank.PLACE, _place(edit), f'"{clipped(text)}" is now a {unit.key}, not a {edit.old.key}')
    rank, before, after = _excerpts(words(edit.old.value), words(unit.value))
    return Quote(Rank.DATELINE if ranking.is_dateline(text) else rank, _place(edit), f'"{before}" → "{after}"')


def _place(edit: Edit) -> str:
    unit = edit.new or edit.old
    assert unit
    if unit.key.startswith("heading"):
        return ""
    label = TARGET.sub("", unit.value.partition(" | ")[0])
    same_row = unit.key == "row" and edit.old and edit.old.value.startswith(unit.value.partition(" | ")[0] + " | ")
    return ", ".join(filter(None, (unit.section, clipped(label, 40) if edit.kind == "changed" and same_row else "")))


def _excerpts(old: list[str], new: list[str]) -> tuple[Rank, str, str]:
    """Quote the weightiest edit, with just enough around it to make sense: "30 days", not "30"."""
    stretches = _bridged(list(gaps([word.strip() for word in old], [word.strip() for word in new])))
    if not stretches:  # only white space differs, as it may in code
        return Rank.PLACE, clipped("".join(old)), clipped("".join(new))
    ranks = [_rank(old, new, gone, come) for gone, come in stretches]
    gone, come = stretches[ranks.index(min(ranks))]
    last = old[gone.stop - 1].strip() if gone else ""
    short = min(len(gone), len(come)) < 2
    follows = short and gone.stop < len(old) and old[gone.stop].strip() != "|" and not last.endswith((".", ",", ">"))
    leads = gone.start > 0 and old[gone.start - 1].strip() != "|" and (not gone or not come or (short and not follows))
    after_link = leads and min(gone.start, come.start) > 1 and old[gone.start - 1].startswith("<")
    before_edit = 2 if after_link else leads  # a link's address is no word to show
    texts = ["".join(side[part.start - before_edit : part.stop + follows]) for side, part in ((old, gone), (new, come))]
    bare = [TARGET.sub("", f" {text}") for text in texts]
    if bare[0].split() != bare[1].split():
        texts = bare
    if texts[0].rstrip()[-1:] == texts[1].rstrip()[-1:] and all(map(_ENDS_CLAUSE.search, texts)):
        texts = [text.rstrip()[:-1] for text in texts]
    before, after = _around_difference(*texts)
    more = " …" if len(stretches) > 1 else ""
    return min(ranks), before + more, after + more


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
    shared = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    if shared > 60:
        old, new = "…" + old[shared - 30 :], "…" + new[shared - 30 :]
    return clipped(old), clipped(new)
