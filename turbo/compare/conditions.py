"""The key `when`: whether a change is one that the user has asked to hear of."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import NamedTuple

from turbo.compare import notes
from turbo.compare.data.openapi_marks import is_openapi
from turbo.compare.edits import Edit, align
from turbo.compare.prose import form, partners
from turbo.compare.stored_version import StoredVersion
from turbo.compare.summary import clipped, counted, listed
from turbo.model import packed_fields
from turbo.model.pages import Margin, Page, Unit, Units, are_units, content_units
from turbo.model.settings import Condition
from turbo.syntax import money, numbers

UNMET = "no condition of `when` is met"

_LINK_TARGET = re.compile(r" <[^<>\s]+>")  # as it follows a link's words in a unit
_PATTERN_PIECE = re.compile(
    r"""(?x)
    \\N\{[^}]*\} | \\.                 # an escape, such as \N{EURO SIGN} or \d,
    | \[\^?\]? (?:\\.|[^\\\]])* \]     # a set, such as [ -~],
    | .                                # or one sign
    """
)
_LOOK_ALIKES = {" ": r"\s"} | {sign: f"[{signs}]" for signs in ("'‘’", '"“”') for sign in signs}
_STRUCK = re.compile(r"~~[^~]+~~")
_THOUSANDTHS = re.compile(r"^(\d+\.\d{3}) .*")


class Side(NamedTuple):
    """One version of a page, as conditions look at it. That before the first is empty."""

    shape: str
    text: str = ""
    units: Units = ()
    margin: Margin = ()


def side_of_page(page: Page) -> Side:
    return _side(
        page.get("shape", "blocks"), page.get("title", ""), page["text"], page.get("units"), page.get("margin")
    )


def side_of(version: StoredVersion) -> Side:
    line = version.line
    return _side(line.get("shape", "blocks"), line["title"], version.text(), version.units(), line.get("margin"))


def last_told(last: StoredVersion) -> Iterator[Side]:
    """Yield the last version that the user has heard of, or else the first one that there is.

    Then yield those that new rules have made since, the oldest first: a field may have come only with them.
    """
    converted = []
    for version in chain([last], last.earlier()):
        if version.line["cause"] == "rules":
            converted.append(version)
        elif not version.line.get("minor"):
            break
    return map(side_of, [version, *reversed(converted)])


def faults(conditions: Sequence[Condition], side: Side) -> str:
    """Return why some of the conditions cannot be checked on this version, if they cannot."""
    return "; ".join(filter(None, (_fault_of(condition, side) for condition in conditions)))


def met(conditions: Sequence[Condition], old: Side, new: Side, told: Callable[[], Iterable[Side]]) -> str:
    """Return in words the first condition that the change from `old` to `new` meets. `told` gives `last_told`."""
    return next((worded(condition) for condition in conditions if _holds(condition, old, new, told)), "")


def worded(condition: Condition) -> str:
    """Return a condition as in `price below 100 and contains "in stock"`."""
    texts = (f'{key} "{value}"' for key, value in condition.items() if key in ("contains", "lacks", "added", "removed"))
    limits = " and ".join(f"{key} {value}" for key, value in condition.items() if key in ("below", "above", "moves"))
    field = f"{condition['field']} {limits or 'changed'}" if "field" in condition else ""
    return " and ".join(filter(None, [field, *texts, "breaking" if condition.get("breaking") else ""]))


def _side(shape: str, title: str, text: str, units: object, margin: Margin | None) -> Side:
    """Make a version's side.

    The title of a feed's item or a document counts as a block, but a window's title does not.
    """
    sound = units if are_units(units) else ()
    if shape == "blocks" and margin is None and title and sound:
        sound = [Unit("title", title), *sound]
    return Side(shape, text, sound, margin or ())


def _fault_of(condition: Condition, side: Side) -> str:
    if "field" not in condition:
        return ""
    values = _values(condition, side)
    if not values:
        return f"when: the page has no field {condition['field']}"
    if _needs_number(condition) and all(numbers.read(value) is None for value in values.values()):
        return f'when: {condition["field"]} is no number, but "{clipped(next(iter(values.values())), 40)}"'
    return ""


def present_values(condition: Condition, side: Side) -> str:
    """Say how a version stands with a condition, for `turbo check`."""
    parts = [listed([f"{path} is {clipped(value, 40)}" for path, value in _values(condition, side).items()], ", ", 80)]
    for pattern in filter(None, (condition.get("contains"), condition.get("lacks"))):
        found = any(_search(pattern, text) for text in _texts(side))
        parts.append(f'"{pattern}" is {"on" if found else "not on"} the page')
    for pattern in filter(None, (condition.get("added"), condition.get("removed"))):
        parts.append(f'"{pattern}" matches {counted(len(_come(pattern, Side(side.shape), side)), "item")}')
    if condition.get("breaking") and side.shape == "blocks":
        parts.append("no change to prose is breaking, so this is never met")
    return (
        "; ".join(filter(None, parts)) or _fault_of(condition, side).removeprefix("when: ") or "it waits for a change"
    )


def _holds(condition: Condition, old: Side, new: Side, told: Callable[[], Iterable[Side]]) -> bool:
    """Whether all keys of a condition hold.

    Some keys name a state, such as being below 100, and others an event. The states must hold now, and without an
    event they must not all have held before. So a price that has crossed the line is told once, and so is one that
    was low already when the words "in stock" came.
    """
    if "added" in condition and not _come(condition["added"], old, new):
        return False
    if "removed" in condition and not _come(condition["removed"], new, old):
        return False
    if condition.get("breaking") and not any(item.breaking for item in notes.items(new.shape, old.units, new.units)):
        return False
    asks_for_any_change = "field" in condition and not _needs_number(condition)
    if asks_for_any_change and _values(condition, old) == _values(condition, new):
        return False
    now = set(_states(condition, new))
    if "moves" in condition:
        before = next(filter(None, (_values(condition, side) for side in told())), {})
        moved = set(_moved(condition["moves"], before, _values(condition, new)))
        return any(path in moved for path, _ in now)
    names_event = asks_for_any_change or not condition.keys().isdisjoint(("added", "removed", "breaking"))
    return bool(now if names_event else now - set(_states(condition, old)))


def _needs_number(condition: Condition) -> bool:
    return not condition.keys().isdisjoint(("below", "above", "moves"))


def _states(condition: Condition, side: Side) -> Iterator[tuple[str, int]]:
    """Yield each way in which the condition's states hold: the field's path, and the number of one of `_texts`."""
    paths = [""]
    if _needs_number(condition):
        paths = [path for path, value in _values(condition, side).items() if _is_within(condition, value)]
    texts = _texts(side) if "contains" in condition or "lacks" in condition else ["", ""]
    for number, text in enumerate(texts if side.text else ()):
        contains = "contains" not in condition or _search(condition["contains"], text)
        if contains and not ("lacks" in condition and _search(condition["lacks"], text)):
            yield from ((path, number) for path in paths)


def _texts(side: Side) -> list[str]:
    """Return the text of the content, and that of the whole page.

    Both are looked at: "in stock" in a teaser must not hide that the product has come to say so, and words that were
    taken for margin may still be what the user waits for.
    """
    if side.shape == "fields" and side.units:  # their Markdown has escapes that no pattern expects
        return ["\n".join(f"{path}: {value}" for path, value in packed_fields.unpack(side.units))] * 2
    if side.shape != "blocks" or not side.units:
        return [side.text] * 2
    return ["\n".join(unit[1] for unit in units) for units in (content_units(side.units, side.margin), side.units)]


def _come(pattern: str, old: Side, new: Side) -> list[str]:
    """Return the blocks, rows or items that match, and that only the new version has."""
    if pattern == "." and new.shape == "fields" and not is_openapi(new.units):
        from turbo.compare.data.note import added_entries

        return list(added_entries(old.units, new.units))
    if new.shape != "blocks":
        added = (item.text for item in notes.items(new.shape, old.units, new.units) if item.change == "added")
        return [text for text in added if _search(pattern, text.removeprefix("added "))]
    before, after = _lines(old.units), _lines(new.units)
    in_content = {line.value for line in _lines(content_units(new.units, new.margin))}
    known = {line.value for line in before}
    come = [
        edit
        for edit in align(before, after)
        if edit.new and edit.new.value in in_content and (edit.kind == "added" or edit.new.value not in known)
    ]
    return [one.new.value for one in come if one.new and _search(pattern, one.new.value) and _is_new(pattern, one)]


def _lines(units: Units) -> list[Unit]:
    """Cut blocks into their lines, since a list in plain text, or one that is parted by line breaks, is one block."""
    return [Unit(key, line) for key, value, _ in units for line in value.split("\n") if line]


def _is_new(pattern: str, edit: Edit) -> bool:
    """Whether a line that matches is more than an edit of one that did. It may merely stand where another stood."""
    if not (edit.old and edit.new and _search(pattern, edit.old.value)):
        return True
    if _is_another_entry(edit.old.value, edit.new.value):
        return True
    return partners.likeness(partners.words_of(edit.old.value), partners.words_of(edit.new.value)) < partners.ALIKE


def _is_another_entry(old: str, new: str) -> bool:
    """Whether a block that looks edited has other words and leads elsewhere, as one job does that replaces another."""
    old_links, new_links = (
        form.words("".join(f" <{link}>" for link in form.TARGET.findall(one))) for one in (old, new)
    )
    old_words, new_words = (form.words(form.TARGET.sub("", one)) for one in (old, new))
    return bool(old_links and new_links) and old_links != new_links and old_words != new_words


def _moved(distance: str, told: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    """Yield the paths whose number is at least this far, in units or in percent, from the one last told."""
    least = Decimal(distance.removesuffix("%"))
    for path, value in now.items():
        before, after = numbers.read(told.get(path, "")), numbers.read(value)
        if after is None or after == before:
            continue
        if before is None or abs(after - before) >= (abs(before) * least / 100 if distance.endswith("%") else least):
            yield path


def _is_within(condition: Condition, value: str) -> bool:
    if "below" not in condition and "above" not in condition:
        return True
    low, high = Decimal(condition.get("above", "-Infinity")), Decimal(condition.get("below", "Infinity"))
    number = numbers.read(value)
    return number is not None and low < number < high


def _values(condition: Condition, side: Side) -> dict[str, str]:
    """Return the values of the condition's field by their paths. On a web page, an offer's fields are units."""
    if "field" not in condition:
        return {}
    if condition["field"] == "price" and side.shape == "blocks" and (price := _selected_price(side.units)):
        return {"price": price}
    if side.shape != "fields":
        found = {unit[0]: unit[1] for unit in reversed(side.units) if unit[0] == condition["field"]}
        # An offer's price always has a decimal point. Beside its currency, 1.459 would be read as a thousand and more.
        return {path: _THOUSANDTHS.sub(r"\1", value) for path, value in found.items()}
    from turbo.compare.data.field_tree import values_at

    return dict(values_at(side.units, condition["field"]))


def _selected_price(units: Units) -> str:
    """Return the only number on a page without an offer, as `select` leaves it. A struck price does not count.

    Beside other blocks it must be a bare amount of money, or "Free delivery over $50" would pass for the price.
    """
    if any(unit[0] == "price" for unit in units):
        return ""
    texts = (_STRUCK.sub("", unit[1]).strip() for unit in units)
    figures = [text for text in texts if re.search(r"\d", text)]
    if len(figures) != 1 or numbers.read(figures[0]) is None:
        return ""
    amount = money.first(figures[0])
    is_bare = amount is not None and amount.stop - amount.start == len(figures[0])
    return figures[0] if is_bare or len(units) == 1 else ""


def _search(pattern: str, text: str) -> bool:
    """Whether a text matches, with its link targets or without them: they part words that a reader sees joined."""
    return any(map(_as_read(pattern).search, {text, _LINK_TARGET.sub("", text)}))


@cache
def _as_read(pattern: str) -> re.Pattern[str]:
    """Compile a pattern whose spaces match line ends too, and whose quotation marks match the curly ones.

    A user types what the page says, and cannot see where its lines are wrapped.
    """
    if not re.compile(pattern).flags & re.VERBOSE:  # there, a space stands for nothing
        pattern = _PATTERN_PIECE.sub(lambda piece: _LOOK_ALIKES.get(piece[0].removeprefix("\\"), piece[0]), pattern)
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)
