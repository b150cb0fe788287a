"""The entries of a change to prose. Each is the edit of one block, or all edits of one card."""

from collections.abc import Iterable
from itertools import groupby

from turbo.compare.changes import Change, Edit, Kind, Subject
from turbo.compare.prose import fields, quotes

Entry = list[Edit]


def of(edits: Iterable[Edit]) -> list[Entry]:
    return [list(entry) for _, entry in groupby(edits, lambda edit: id(edit.item if is_card([edit]) else edit))]


def is_card(entry: Entry) -> bool:
    return bool(entry[0].item and entry[0].item.is_card)


def kind_of(entry: Entry) -> Kind:
    """Return what became of a block or a card. A card that only gains or loses a block has changed."""
    item = entry[0].item
    if not (item and item.is_card and item.old and item.new):
        return entry[0].kind
    return "moved" if all(edit.kind == "moved" for edit in entry) else "changed"


def quotes_of(entry: Entry) -> list[quotes.Quote]:
    """Quote an entry. A card that came, went or moved is told by its title alone."""
    if kind_of(entry) != "changed":
        return quotes.of(entry[0])
    return [quote for edit in entry if edit.kind != "moved" for quote in quotes.of(edit)]


def whole(entry: Entry) -> Change:
    """Word an entry with all of its blocks."""
    item, kind = entry[0].item, kind_of(entry)
    blocks = [quotes.whole(edit) for edit in entry if edit.kind != "moved" or kind == "moved"]
    change = blocks[0]
    if not item:
        return change
    if item.is_card:
        old, new = (
            " · ".join(filter(None, side)) for side in zip(*((one.old, one.new) for one in blocks), strict=True)
        )
        edits = "; ".join(one.text.removeprefix("changed ") for one in blocks)
        text = f'changed "{item.title}": {edits}' if kind == "changed" else f'{kind} "{new or old}"'
        change = Change(kind, text, minor=change.minor, old=old, new=new)
    if kind == "changed" and not change.minor:
        change = _with_field(change, item, entry[0].columns)
    stands_for_item = item.is_card or entry[0].unit is (item.new or item.old)
    return change._replace(title=item.title, link=item.link, is_whole=stands_for_item and not (item.old and item.new))


def _with_field(change: Change, item: Subject, columns: tuple[str, ...]) -> Change:
    """Name the field that an item's change is about, with its values: a row's only cell that differs, or a price."""
    if not item.old or not item.new:
        return change
    if columns and len(item.old.get("cells", ())) == len(item.new.get("cells", ())):
        values = zip(columns, fields.not_struck(item.old), fields.not_struck(item.new), strict=False)
        differing = [(name, old, new) for name, old, new in values if old != new]
    else:
        old, new = item.old.get("price", ""), item.new.get("price", "")
        differing = [("price", old, new)] if old != new else []
    if len(differing) != 1:
        return change
    ((name, old, new),) = differing
    return change._replace(field=f"[{item.title}].{name}", old=old, new=new) if name else change
