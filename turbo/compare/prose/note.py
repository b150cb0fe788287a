"""The words for a change to prose: what became of an offer, how many blocks changed, and the weightiest edits."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from turbo.compare import reasons
from turbo.compare.changes import Change, Edit, Kind
from turbo.compare.prose import addresses, entries, judge, lineup, parts, places
from turbo.compare.summary import Summary, counted, listed, tallied
from turbo.model.units import Item, Unit, Units

_KINDS: tuple[Kind, ...] = ("changed", "added", "removed", "moved")
_CARD_KINDS: tuple[Kind, ...] = ("added", "changed", "removed", "moved")
# The fields of a unit that leave no trace in the Markdown.
_UNSEEN = ("section", "heads", "anchors", "zone", "item", *Item.__annotations__)
_MOST_QUOTED = 5  # where they are short enough to fit
_DETAIL_LENGTH = 300  # characters
_MOST_RANKED = 300  # edits; of a longer rewrite, any is as good an example as another


class ProseComparison:
    """Two versions of prose, matched once. Edits in the `silenced` places are minor."""

    def __init__(
        self, old: Units, new: Units, rotated_before: Collection[str] = (), silenced: Collection[str] = ()
    ) -> None:
        self._old, self._new = old, new
        self._offer = list(_offer_edits(old, new))
        before, after = ([unit for unit in side if unit["kind"] != "field"] for side in (old, new))
        start, end = lineup.edited_part(before, after)
        self._start, self._end = after[:start], after[len(after) - end :]
        before, after = before[start : len(before) - end], after[start : len(after) - end]
        rotated = addresses.rotated(before, after)
        rotating = addresses.rotated_alike(rotated)
        self._lone_tokens = [f"{places.TOKEN}:{target}" for target in sorted(rotated.keys() - rotating)]
        self._blocks = list(judge.edits(before, after, rotating.union(rotated_before)))
        if silenced:
            quiet = {id(edit) for edit, place in self._placed_news() if place in silenced}
            self._blocks = [one._replace(minor=places.RESTLESS) if id(one) in quiet else one for one in self._blocks]
        self._fields = [_field_change(edit) for edit in self._offer if edit.kind != "same"]
        changed = [edit for edit in self._blocks if edit.kind != "same"]
        self._news = [edit for edit in changed if not edit.minor]
        self._minor = [edit for why in (*reasons.MEANINGS, places.RESTLESS) for edit in changed if edit.minor == why]

    def shows_a_difference(self) -> bool:
        """Whether the units can account for another text, if only by the nesting or the style of a block."""
        return bool(self._fields or self._news or self._minor) or _as_seen(self._old) != _as_seen(self._new)

    def summary(self) -> Summary:
        """Say what changed in the content. Where nothing did, say what else changed, and why that is minor."""
        return self._summary(self._news)

    def without(self, restless: Collection[str], now: float) -> tuple[Summary, list[str]]:
        """Return the summary of the edits outside these places, and all places that have changed."""
        placed = self._placed_news()
        stirred = dict.fromkeys(place for _, place in placed if place)
        return self._summary([edit for edit, place in placed if place not in restless]), [*stirred, *self._lone_tokens]

    def _placed_news(self) -> list[tuple[Edit, str]]:
        news = [edit for edit in self._blocks if edit.kind != "same" and not edit.minor]
        return list(zip(news, places.of(news, self._old, self._new), strict=True))

    def _summary(self, news: Sequence[Edit]) -> Summary:
        if fields := self._fields:
            rest = [edit for edit in news if not _repeats_price(edit, fields[0])]
            note = "; ".join(filter(None, [*(field.text for field in fields), _counts(rest)]))
            return Summary(note, _detail(rest, [field.text.replace(" ", ": ", 1) for field in fields]))
        if news:
            return Summary(_counts(news), _detail(news, []))
        if self._minor:
            what = " and the ".join(dict.fromkeys(edit.minor for edit in self._minor))
            why = places.RESTLESS if places.RESTLESS in what else f"only the {what} changed"
            return Summary(_counts(self._minor), _detail(self._minor, []), why)
        return Summary("the text changed", minor="only the form changed") if self.shows_a_difference() else Summary("")

    def changes(self) -> Iterator[Change]:
        yield from self._fields
        told = {id(edit.item) for edit in self._news if edit.item and edit.item.is_card}  # a card is one entry
        for edits in (self._news, [edit for edit in self._minor if id(edit.item) not in told]):
            ranked = sorted(entries.of(edits), key=lambda entry: min(one.rank for one in entries.quotes_of(entry)))
            yield from map(entries.whole, ranked)

    def edits(self) -> Iterator[Edit]:
        yield from self._offer
        yield from judge.edits(self._start, self._start)
        yield from self._blocks
        yield from judge.edits(self._end, self._end)


def _as_seen(units: Units) -> list[dict[str, object]]:
    return [{name: value for name, value in unit.items() if name not in _UNSEEN} for unit in units]


def _offer_edits(old: Units, new: Units) -> Iterator[Edit]:
    """Yield what became of each field of an offer, the price first."""
    before, after = ({parts.section_of(one): one for one in side if one["kind"] == "field"} for side in (old, new))
    for name in sorted(before | after, key=lambda name: name != "price"):
        was, now = before.get(name), after.get(name)
        if was and now:
            yield Edit("same" if was["value"] == now["value"] else "changed", was, now)
        else:
            yield Edit("added" if now else "removed", was, now)


def _field_change(edit: Edit) -> Change:
    name = parts.section_of(edit.unit)
    old, new = (one["value"] if one else "" for one in (edit.old, edit.new))
    return Change(edit.kind, f"{name} {old or 'none'} → {new or 'none'}", field=name, old=old, new=new)


def _repeats_price(edit: Edit, field: Change) -> bool:
    """Whether a block only shows the new price in place of the old one, which the note tells already."""
    if not (field.field == "price" and field.old and field.new and edit.old and edit.new):
        return False

    def without(price: str, unit: Unit) -> str:
        whole, _, cents = price.partition(" ")[0].partition(".")
        digits = r"[.,' ]?".join(map(re.escape, whole))
        ending = rf"[.,^]{{0,2}}{re.escape(cents)}" if cents.strip("0") else r"(?:[.,^]{1,2}00)?"
        return re.sub(rf"(?<![\d.,]){digits}{ending}(?![.,]?\d)", "\0", parts.identity(unit))

    return edit.kind == "changed" and without(field.old, edit.old) == without(field.new, edit.new)


def _counts(edits: Sequence[Edit]) -> str:
    """Count the cards and then the blocks, as in "2 items added, 1 removed, 1 block changed"."""
    counts = Counter((entries.is_card(entry), entries.kind_of(entry)) for entry in entries.of(edits))
    said = tallied("item", {kind: counts[True, kind] for kind in _CARD_KINDS})
    said += [f"{counted(counts[False, kind], 'block')} {kind}" for kind in _KINDS if counts[False, kind]]
    return ", ".join(said)


def _detail(edits: Sequence[Edit], leading: list[str]) -> str:
    """Quote the edits that rank highest, each under its section or its item.

    One that is made in several places is told once, unless those are different items.
    """
    found = sorted(entries.of(edits), key=lambda entry: not (entry[0].item and not entry[0].item.old))  # new ones first
    quoted = ((quote, entry) for entry in found[:_MOST_RANKED] for quote in entries.quotes_of(entry))
    first_places: dict[tuple[str, str], str] = {}
    for quote, entry in sorted(quoted, key=lambda one: one[0].rank):
        item = entry[0].item
        first_places.setdefault((quote.text, item.link if item and item.is_card else ""), quote.place)
    said, section = list(leading), ""
    for (text, _), place in list(first_places.items())[: _MOST_QUOTED - len(leading)]:
        said.append(f"{place.removesuffix(':')}: {text}" if place and place != section else text)
        section = place
    return listed(said, room=_DETAIL_LENGTH, total=len(leading) + len(first_places) + len(found[_MOST_RANKED:]))
