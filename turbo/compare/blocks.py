"""The note for prose: how many blocks changed, and the edit itself in a few words."""

import re
from collections import Counter
from collections.abc import Iterator

from turbo.compare.edits import Edit, align, gaps
from turbo.compare.summary import Item, Summary, clipped, counted, listed
from turbo.model.pages import Margin, Units

_KINDS = ("changed", "added", "removed", "moved")
_MOST_QUOTED = 3
_BRIDGE = 3  # unchanged words between two edits that are quoted as one
_IDEOGRAPHS = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"  # written without spaces, so each is a word
_WORD = re.compile(rf"<[^<>\s]+>\s*|[{_IDEOGRAPHS}]\s*|[^\s{_IDEOGRAPHS}]+\s*|\s+")
_ENDS_CLAUSE = re.compile(r"\w[.,;]\s*$")
_TARGET = re.compile(r" <(?:[a-z]+:|/)[^<>\s]*>")


def items(old: Units, new: Units, old_margin: Margin = (), new_margin: Margin = ()) -> Iterator[Item]:
    """Yield each block that changed, came, went or moved."""
    for edit in align(old, new):
        if edit.kind != "same":
            sides = dict.fromkeys(" ".join(unit.value.split()) for unit in (edit.old, edit.new) if unit)
            yield Item(edit.kind, f"{edit.kind} " + " → ".join(f'"{side}"' for side in sides))


def describe(old: Units, new: Units, old_margin: Margin = (), new_margin: Margin = ()) -> Summary:
    edits = [edit for edit in align(old, new) if edit.kind != "same"]
    counts: Counter[str] = Counter(edit.kind for edit in edits)
    note = ", ".join(f"{counted(counts[kind], 'block')} {kind}" for kind in _KINDS if counts[kind])
    quoted = sorted(edits, key=lambda edit: _KINDS.index(edit.kind))[:_MOST_QUOTED]
    parts, section = [], ""
    for edit in quoted:
        place = _place(edit)
        parts.append(f"{place}: {_quote(edit)}" if place and place != section else _quote(edit))
        section = place
    return Summary(note, listed(parts, total=len(edits)))


def words(text: str) -> list[str]:
    """Each with the space after it, so that they join to the text again."""
    return _WORD.findall(text)


def _place(edit: Edit) -> str:
    unit = edit.new or edit.old
    assert unit
    if unit.key.startswith("heading"):
        return ""
    label = _TARGET.sub("", unit.value.partition(" | ")[0])
    same_row = unit.key == "row" and edit.old and edit.old.value.startswith(unit.value.partition(" | ")[0] + " | ")
    return ", ".join(filter(None, (unit.section, clipped(label, 40) if edit.kind == "changed" and same_row else "")))


def _quote(edit: Edit) -> str:
    if edit.kind != "changed":
        unit = edit.new or edit.old
        assert unit
        return f'{edit.kind} "{clipped(_TARGET.sub("", unit.value))}"'
    assert edit.old
    assert edit.new
    if edit.old.value == edit.new.value:
        return f'"{clipped(_TARGET.sub("", edit.new.value))}" is now a {edit.new.key}, not a {edit.old.key}'
    before, after = _excerpts(words(edit.old.value), words(edit.new.value))
    return f'"{before}" → "{after}"'


def _excerpts(old: list[str], new: list[str]) -> tuple[str, str]:
    """The first edit, with just enough around it to make sense: "30 days", not "30"."""
    stretches = list(gaps([word.strip() for word in old], [word.strip() for word in new]))
    if not stretches:  # only white space differs, as it may in code
        return clipped("".join(old)), clipped("".join(new))
    gone, come = stretches[0]
    more = False
    for next_gone, next_come in stretches[1:]:
        if more := next_gone.start - gone.stop > _BRIDGE:
            break
        gone, come = range(gone.start, next_gone.stop), range(come.start, next_come.stop)
    last = old[gone.stop - 1].strip() if gone else ""
    short = min(len(gone), len(come)) < 2
    follows = short and gone.stop < len(old) and old[gone.stop].strip() != "|" and not last.endswith((".", ",", ">"))
    leads = gone.start > 0 and old[gone.start - 1].strip() != "|" and (not gone or not come or (short and not follows))
    texts = ["".join(side[part.start - leads : part.stop + follows]) for side, part in ((old, gone), (new, come))]
    if _TARGET.sub("", texts[0]).split() != _TARGET.sub("", texts[1]).split():
        texts = [_TARGET.sub("", text) for text in texts]
    if texts[0].rstrip()[-1:] == texts[1].rstrip()[-1:] and all(map(_ENDS_CLAUSE.search, texts)):
        texts = [text.rstrip()[:-1] for text in texts]
    before, after = _around_difference(*texts)
    return (before + " …", after + " …") if more else (before, after)


def _around_difference(old: str, new: str) -> tuple[str, str]:
    """A long address differs near its end, which plain clipping would cut off."""
    shared = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    if shared > 60:
        old, new = "…" + old[shared - 30 :], "…" + new[shared - 30 :]
    return clipped(old), clipped(new)
