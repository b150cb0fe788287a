"""The key `when`: whether a change is one that the user has asked to hear of."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain, groupby
from typing import TYPE_CHECKING, Literal, cast

from turbo.compare import compare
from turbo.compare.changes import Comparison, Edit
from turbo.compare.judge.stored_version import StoredVersion
from turbo.compare.lines import LineComparison
from turbo.compare.prose import fields, form, judge, match, parts
from turbo.compare.summary import clipped, counted, listed
from turbo.model.pages import Version
from turbo.model.settings import DISTANCES, NUMBER_KEYS, Condition
from turbo.model.units import Unit, Units, is_content, is_printed
from turbo.syntax import money, numbers

if TYPE_CHECKING:
    from turbo.compare.data import DataComparison

UNMET = "no condition of `when` is met"

_PATTERN_PIECE = re.compile(
    r"""(?x)
    \\N\{[^}]*\} | \\.                 # an escape, such as \N{EURO SIGN} or \d,
    | \[\^?\]? (?:\\.|[^\\\]])* \]     # a set, such as [ -~],
    | .                                # or one sign
    """
)
_LOOK_ALIKES = {" ": r"\s"} | {sign: f"[{signs}]" for signs in ("'‘’", '"“”') for sign in signs}
_RAISED = re.compile(r"(\d?)([⁰¹²³⁴-⁹⁺⁻]+)|[₀-₉]+")
_THOUSANDTHS = re.compile(r"^(\d+\.\d{3}) .*")


def last_told(last: StoredVersion) -> Iterator[Version]:
    """Yield the last version that the user has heard of, or else the first one that there is.

    Then yield those that new rules have made since, the oldest first: a field may have come only with them.
    """
    return map(StoredVersion.load, stored_since_told(last))


def stored_since_told(last: StoredVersion) -> list[StoredVersion]:
    """Return the versions of `last_told` without loading them."""
    converted = []
    for version in chain([last], last.earlier()):
        if version.line["cause"] == "rules":
            converted.append(version)
        elif not version.line.get("minor"):
            break
    return [version, *reversed(converted)]


def faults(conditions: Sequence[Condition], version: Version) -> str:
    """Return why some of the conditions cannot be checked on this version, if they cannot."""
    return "; ".join(filter(None, (_fault_of(condition, version) for condition in conditions)))


def met(
    conditions: Sequence[Condition],
    old: Version,
    new: Version,
    comparison: Comparison,
    told: Callable[[], Iterable[Version]],
) -> str:
    """Return in words the first condition that the change from `old` to `new` meets. `told` gives `last_told`."""
    return next((worded(condition) for condition in conditions if _holds(condition, old, new, comparison, told)), "")


def worded(condition: Condition) -> str:
    """Return a condition as in `price below 100 and contains "in stock"`."""
    texts = (f'{key} "{value}"' for key, value in condition.items() if key in ("contains", "lacks", "added", "removed"))
    limits = " and ".join(f"{key} {value}" for key, value in condition.items() if key in NUMBER_KEYS)
    field = f"{condition['field']} {limits or 'changed'}" if "field" in condition else ""
    return " and ".join(filter(None, [field, *texts, "breaking" if condition.get("breaking") else ""]))


def _fault_of(condition: Condition, version: Version) -> str:
    if condition.get("breaking") and not _knows_what_breaks(version):
        return "when: what is breaking cannot be judged in this kind of file"
    return field_fault(condition, version)


def field_fault(condition: Condition, version: Version) -> str:
    """Return why a condition's field cannot be checked on this version, if it has one that cannot."""
    if "field" not in condition:
        return ""
    values = _values(condition, version)
    if not values:
        return f"when: the page has no field {condition['field']}"
    if _needs_number(condition) and all(numbers.read(value) is None for value in values.values()):
        return f'when: {condition["field"]} is no number, but "{clipped(next(iter(values.values())), 40)}"'
    return ""


def _knows_what_breaks(version: Version) -> bool:
    if version.shape != "fields":
        return version.shape != "blocks" and not version.lacks_units
    from turbo.compare import data

    return data.is_api(version.units)


def present_values(condition: Condition, version: Version) -> str:
    """Say how a version stands with a condition, for `turbo check`."""
    said = [
        listed([f"{path} is {clipped(value, 40)}" for path, value in _values(condition, version).items()], ", ", 80)
    ]
    for pattern in filter(None, (condition.get("contains"), condition.get("lacks"))):
        found = any(_search(pattern, text) for text in _texts(version))
        said.append(f'"{pattern}" is {"on" if found else "not on"} the page')
    for pattern in filter(None, (condition.get("added"), condition.get("removed"))):
        nothing = Version(shape=version.shape)
        count = sum(1 for _ in _matching("added", pattern, nothing, version, compare(nothing, version)))
        said.append(f'"{pattern}" matches {counted(count, "item")}')
    if condition.get("breaking") and not _knows_what_breaks(version):
        said.append("what is breaking cannot be judged here, so every change is told")
    return (
        "; ".join(filter(None, said)) or _fault_of(condition, version).removeprefix("when: ") or "it waits for a change"
    )


def _holds(
    condition: Condition, old: Version, new: Version, comparison: Comparison, told: Callable[[], Iterable[Version]]
) -> bool:
    """Whether all keys of a condition hold.

    Some keys name a state, such as being below 100, and others an event. The states must hold now, and without an
    event they must not all have held before. So a price that has crossed the line is told once, and so is one that
    was low already when the words "in stock" came.
    """
    for kind in ("added", "removed"):
        if kind in condition and not any(_matching(kind, condition[kind], old, new, comparison)):
            return False
    if condition.get("breaking") and not any(change.breaking for change in comparison.changes()):
        return False
    asks_for_any_change = "field" in condition and not _needs_number(condition)
    if asks_for_any_change and _values_before(condition, old, new) == _values(condition, new):
        return False
    now = set(_states(condition, new, _values(condition, new)))
    if distances := [key for key in DISTANCES if key in condition]:
        before = next(filter(None, (_values_before(condition, version, new) for version in told())), {})
        moved = [set(_moved(key, condition[key], before, _values(condition, new))) for key in distances]
        return bool({path for path, _ in now}.intersection(*moved))
    names_event = asks_for_any_change or not condition.keys().isdisjoint(("added", "removed", "breaking"))
    return bool(now if names_event else now - set(_states(condition, old, _values_before(condition, old, new))))


def _needs_number(condition: Condition) -> bool:
    return not condition.keys().isdisjoint(NUMBER_KEYS)


def _states(condition: Condition, version: Version, values: dict[str, str]) -> Iterator[tuple[str, int]]:
    """Yield each way in which the condition's states hold: the field's path, and the number of one of `_texts`."""
    paths = [""]
    if _needs_number(condition):
        paths = [path for path, value in values.items() if _is_within(condition, value)]
    texts = _texts(version) if "contains" in condition or "lacks" in condition else [[""], [""]]
    for number, text in enumerate(texts if version.text or version.units else ()):
        contains = "contains" not in condition or _search(condition["contains"], text)
        if contains and not ("lacks" in condition and _search(condition["lacks"], text)):
            yield from ((path, number) for path in paths)


def _texts(version: Version) -> list[list[str]]:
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
    texts = parts.written(block), parts.plain(block)
    return list({*texts, *(_RAISED.sub(_as_typed, text) for text in texts)})


def _as_typed(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", f"{found[1]}^{found[2]}" if found[1] else found[0])


def _matching(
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
        texts = (change.text for change in comparison.changes() if change.kind == kind)
        yield from (text for text in texts if _search(pattern, [text.removeprefix(f"{kind} ")]))


def _undone(edit: Edit) -> Edit:
    item = edit.item and edit.item._replace(old=edit.item.new, new=edit.item.old)
    return edit._replace(old=edit.new, new=edit.old, item=item)


def _new_in_prose(pattern: str, edits: list[Edit]) -> Iterator[str]:
    """Yield the items and the loose lines that match and have come.

    An item that leads to a page counts as a whole, so an edit to it counts only if that makes it match. One without
    a link may be a group, such as a department with its openings, and so each of its lines can come too.
    """
    rest: list[Edit] = []
    for item, group in groupby(edits, lambda edit: edit.item):
        own = list(group)
        if not item or (item.old and not item.link):
            rest += own
        elif _item_matches(pattern, [one.new for one in own]) and not _item_matches(pattern, [one.old for one in own]):
            yield item.title
    yield from _new_lines(pattern, rest)


def _item_matches(pattern: str, blocks: list[Unit | None]) -> bool:
    """Whether an item matches, read as one line or as one for each block."""
    found = [parts.of(unit) for unit in blocks if unit]
    joined = ([part for block in found for part in (between, *block)][1:] for between in " \n")
    return bool(found) and any(_search(pattern, _spellings(text)) for text in joined)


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
            if j is None or kind in ("same", "moved") or not _search(pattern, _spellings(after[j])):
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
    if not _search(pattern, _spellings(old)) or _is_another_entry(old, new):
        return True
    return match.likeness(*(match.words_of(form.normalize(line)) for line in (old, new))) < match.ALIKE


def _is_another_entry(old: list[str], new: list[str]) -> bool:
    """Whether a line that looks edited has other words and leads elsewhere, as one job does that replaces another."""
    old_links, new_links = (
        form.normalize(one for one in line if isinstance(one, parts.Address)) for line in (old, new)
    )
    old_words, new_words = (form.normalize([parts.plain(line)]) for line in (old, new))
    return bool(old_links and new_links) and old_links != new_links and old_words != new_words


def _moved(way: str, distance: str, told: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    """Yield the paths whose number is at least this far from the one last told, in units or in percent."""
    least = Decimal(distance.removesuffix("%"))
    for path, value in now.items():
        before, after = numbers.read(told.get(path, "")), numbers.read(value)
        if after is None or after == before:
            continue
        if before is None:
            yield path
            continue
        gone = {"moves": abs(after - before), "rises": after - before, "falls": before - after}[way]
        if gone > 0 and gone >= (abs(before) * least / 100 if distance.endswith("%") else least):
            yield path


def _is_within(condition: Condition, value: str) -> bool:
    if "below" not in condition and "above" not in condition:
        return True
    low, high = Decimal(condition.get("above", "-Infinity")), Decimal(condition.get("below", "Infinity"))
    number = numbers.read(value)
    return number is not None and low < number < high


def _values(condition: Condition, version: Version) -> dict[str, str]:
    return values_of(version, condition["field"]) if "field" in condition else {}


def values_of(version: Version, name: str) -> dict[str, str]:
    """Return the values of a field, or without a name of all, by their paths. Raises ValueError if it is no path."""
    if version.shape == "fields":
        from turbo.compare import data

        return dict(data.values_at(version.units, name or "*"))
    if version.shape == "deps":
        versions = {unit.get("name", ""): unit.get("version", "") for unit in reversed(version.units)}
        return {one: value for one, value in reversed(versions.items()) if one and name in ("", one)}
    # A price always has a decimal point; beside its currency, 1.459 would be read as over a thousand.
    found = fields.of(version.units, name).items()
    values = {path: _THOUSANDTHS.sub(r"\1", value) if path.endswith("price") else value for path, value in found}
    asks_for_price = name in ("", "price") and version.shape == "blocks"
    price = _selected_price(list(filter(is_printed, version.units))) if asks_for_price else ""
    return values | {"price": price} if price else values


def _values_before(condition: Condition, old: Version, new: Version) -> dict[str, str]:
    """Return the values in an earlier version. A row of data has its present path, wherever it stood then."""
    if "field" not in condition or not old.shape == new.shape == "fields":
        return _values(condition, old)
    from turbo.compare import data

    return dict(data.values_before(old.units, new.units, condition["field"]))


def _is_field(unit: Unit, name: str) -> bool:
    return unit["kind"] == "field" and unit.get("path") == [name]


def _selected_price(units: Units) -> str:
    """Return the only number on a page without an offer, as `select` leaves it. A struck price does not count.

    Beside other blocks it must be a bare amount of money, or "Free delivery over $50" would pass for the price.
    """
    if any(_is_field(unit, "price") for unit in units):
        return ""
    texts = (" ".join(fields.not_struck(unit)).strip() for unit in units if unit["kind"] != "field")
    figures = [text for text in texts if re.search(r"\d", text)]
    if len(figures) != 1 or numbers.read(figures[0]) is None:
        return ""
    amount = money.first(figures[0])
    is_bare = amount is not None and amount.stop - amount.start == len(figures[0])
    return figures[0] if is_bare or len(units) == 1 else ""


def _search(pattern: str, spellings: list[str]) -> bool:
    return any(map(_as_read(pattern).search, spellings))


@cache
def _as_read(pattern: str) -> re.Pattern[str]:
    """Compile a pattern whose spaces match line ends too, and whose quotation marks match the curly ones.

    A user types what the page says, and cannot see where its lines are wrapped.
    """
    if not re.compile(pattern).flags & re.VERBOSE:  # there, a space stands for nothing
        pattern = _PATTERN_PIECE.sub(lambda piece: _LOOK_ALIKES.get(piece[0].removeprefix("\\"), piece[0]), pattern)
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)
