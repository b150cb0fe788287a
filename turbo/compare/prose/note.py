"""The note for prose: what became of an offer, how many blocks of the content changed, and the weightiest edits."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turbo.compare.edits import Edit
from turbo.compare.prose import quotes, triage
from turbo.compare.summary import Item, Summary, counted, listed
from turbo.model.pages import Margin, Unit, Units

_KINDS = ("changed", "added", "removed", "moved")
_OFFER = ("price", "availability")  # the keys of an offer's units, which come first
_MOST_QUOTED = 5  # where they are short enough to fit
_DETAIL_LENGTH = 300  # characters
_MOST_RANKED = 300  # edits; of a longer rewrite, any is as good an example as another


class _Field(NamedTuple):
    """A field of an offer that differs. It is empty in a version that lacks it."""

    key: str
    old: str
    new: str

    def worded(self, separator: str) -> str:
        return f"{self.key}{separator}{self.old or 'none'} → {self.new or 'none'}"


def describe(old: Units, new: Units, old_margin: Margin = (), new_margin: Margin = ()) -> Summary:
    """Say what changed in the content. Where nothing did, say what else changed, and why that is minor."""
    fields, edits = _compare(old, new, old_margin, new_margin)
    if fields or edits.news:
        rest = [edit for edit in edits.news if not (fields and _repeats_price(edit, fields[0]))]
        note = "; ".join(filter(None, [*(field.worded(" ") for field in fields), _counts(rest)]))
        return Summary(note, _detail(rest, [field.worded(": ") for field in fields]))
    what = " and ".join(name for name, found in (("the margin", edits.margin), ("the form", edits.form)) if found)
    minor = edits.margin + edits.form
    return Summary(_counts(minor), _detail(minor, []), what and f"only {what} changed")


def items(old: Units, new: Units, old_margin: Margin = (), new_margin: Margin = ()) -> Iterator[Item]:
    """Yield the fields and blocks that `describe` counts, uncut, the weightiest first."""
    fields, edits = _compare(old, new, old_margin, new_margin)
    for field in fields:
        yield Item("changed" if field.old and field.new else "added" if field.new else "removed", field.worded(" "))
    told = edits.news if fields or edits.news else edits.margin + edits.form
    for edit in sorted(told, key=lambda edit: quotes.of(edit).rank):
        assert edit.kind != "same"
        sides = dict.fromkeys(" ".join(unit.value.split()) for unit in (edit.old, edit.new) if unit)
        yield Item(edit.kind, f"{edit.kind} " + " → ".join(f'"{side}"' for side in sides))


def _compare(old: Units, new: Units, old_margin: Margin, new_margin: Margin) -> tuple[list[_Field], triage.Triage]:
    (old_offer, old_side), (new_offer, new_side) = _parts(old, old_margin), _parts(new, new_margin)
    fields = (_Field(key, old_offer.get(key, ""), new_offer.get(key, "")) for key in _OFFER)
    return [field for field in fields if field.old != field.new], triage.of(old_side, new_side)


def _parts(units: Units, margin: Margin) -> tuple[dict[str, str], triage.Side]:
    """Part a version into its offer's fields and its blocks."""
    offer = {unit[0]: unit[1] for unit in units[: len(_OFFER)] if unit[0] in _OFFER}
    places = {place - len(offer) for start, stop in margin for place in range(max(start, 0), min(stop, len(units)))}
    return offer, triage.Side([Unit(*unit) for unit in units[len(offer) :]], places)


def _repeats_price(edit: Edit, field: _Field) -> bool:
    """Whether a block only shows the new price in place of the old one, which the note tells already."""
    if not (field.key == "price" and field.old and field.new and edit.old and edit.new):
        return False

    def without(price: str, value: str) -> str:
        whole, _, cents = price.partition(" ")[0].partition(".")
        digits = r"[.,' ]?".join(map(re.escape, whole))
        ending = rf"[.,^]{{0,2}}{re.escape(cents)}" if cents.strip("0") else r"(?:[.,^]{1,2}00)?"
        return re.sub(rf"(?<![\d.,]){digits}{ending}(?![.,]?\d)", "\0", value)

    return edit.kind == "changed" and without(field.old, edit.old.value) == without(field.new, edit.new.value)


def _counts(edits: Sequence[Edit]) -> str:
    counts: Counter[str] = Counter(edit.kind for edit in edits)
    return ", ".join(f"{counted(counts[kind], 'block')} {kind}" for kind in _KINDS if counts[kind])


def _detail(edits: Sequence[Edit], leading: list[str]) -> str:
    """Quote the edits that rank highest, each under its section. One that is made in several places is told once."""
    ranked = sorted(map(quotes.of, edits[:_MOST_RANKED]), key=lambda quote: quote.rank)
    first_places: dict[str, str] = {}
    for quote in ranked:
        first_places.setdefault(quote.text, quote.place)
    parts, section = list(leading), ""
    for text, place in list(first_places.items())[: _MOST_QUOTED - len(leading)]:
        parts.append(f"{place}: {text}" if place and place != section else text)
        section = place
    return listed(parts, room=_DETAIL_LENGTH, total=len(leading) + len(first_places) + len(edits[_MOST_RANKED:]))
