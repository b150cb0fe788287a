"""What a note calls the elements of one list."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from turbo.compare.data import elements
from turbo.compare.data.elements import Element, unquoted
from turbo.compare.data.tree import Branch, fields_in, value_in

_JOINT = " › "
_GLANCE = 30  # rows that show which fields name a row; a history is asked once for each version


class Owner(NamedTuple):
    """An element that came, went or holds a change."""

    path: str
    noun: str  # "row" for one that holds nothing but values, else "element"
    name: str  # what a reader would call it, where its label does not say so; it may be empty
    label: str
    parent: "Owner | None"

    @property
    def title(self) -> str:
        """Its name or else its label, after that of its parent."""
        return _JOINT.join(filter(None, [self.parent and self.parent.title, self.name or self.label]))

    def within(self, words: str) -> str:
        """Return the words after those names of its parents that its path does not show."""
        if not self.parent:
            return words
        return self.parent.within(_JOINT.join(filter(None, [self.parent.name, words])))


class Names:
    """Chooses labels and names for the elements of one list, from a sample of them."""

    def __init__(self, old: list[Element], new: list[Element], key: str = "", *, is_usual_key: bool = False) -> None:
        self._sides, self._key, self._is_usual_key = (old, new), key, is_usual_key
        longer = max(new, old, key=len)
        self._sample = elements.sample_of(longer)
        self._name = elements.name_field(self._sample, key)
        is_flat = all(path.count(".") == 1 and "[" not in path for path, _ in fields_in(longer[0].branch))
        self._noun = "row" if is_flat else "element"

    def label_of(self, branch: Branch, *, is_edited: bool) -> str:
        """Return what identifies an element better than its position does, or "". A name is better than a token."""
        if not self._is_usual_key and (name := _text(branch, self._name)) and name not in self._repeated_names:
            return name
        if self._key or is_edited:
            return _text(branch, self._key)
        return ", ".join(filter(None, (_text(branch, path) for path in self._varying)))

    def owner(self, path: str, label: str, branch: Branch, parent: Owner | None, *, is_edited: bool) -> Owner:
        """Return an element with its name. Where no field is called a name, one is guessed if the label needs it."""
        is_code = label.isupper() or any(map(str.isdigit, label))
        needs_name = is_code or not (is_edited or label[:1].isupper())  # [Cache] is a name already
        name = _text(branch, self._name or (self._telling if needs_name else ""))
        return Owner(path, self._noun, "" if f", {name}, " in f", {label}, " else name, label, parent)

    @cached_property
    def _telling(self) -> str:
        return elements.telling_field(self._sample, self._key)

    @cached_property
    def _varying(self) -> list[str]:
        return elements.varying_fields(self._sample)

    @cached_property
    def _repeated_names(self) -> set[str]:
        counts = (Counter(_text(one.branch, self._name) for one in side) for side in self._sides)
        return {name for count in counts for name, times in count.items() if times > 1}


def rows_called(name: str, rows: list[Element]) -> list[Element] | None:
    """Return the rows that have this id or name in a field, or None if it is to be read as a label or a position."""
    if not rows or any(row.label == name and not row.is_position for row in rows):
        return None
    if elements.is_number(name):
        return _rows_numbered(name, rows)
    holders = [row for row in rows if name in row.branch]
    paths = {path for fields in elements.sample_of(holders) for path, value in fields.items() if value == name}
    if not paths:
        return None
    sample = elements.sample_of(rows, _GLANCE)
    if named := elements.name_field(sample, ""):
        paths = {path for path in paths if path == named or elements.is_called_an_id(path)}
    paths = {path for path in paths if path == named or 2 * len({one.get(path) for one in sample}) > len(sample)}
    return [row for row in holders if any(_text(row.branch, path) == name for path in paths)] or None


def _rows_numbered(number: str, rows: list[Element]) -> list[Element] | None:
    if not rows[0].is_position and elements.is_number(rows[0].label):
        return None
    sample = elements.sample_of(rows, _GLANCE)
    key = elements.id_field(sample)
    if not key:
        return None
    ids = [_text(row.branch, key) for row in rows]
    found = [row for row, one in zip(rows, ids, strict=True) if one == number]
    # Among small ids, a number must not come to mean a position once its row has left.
    are_small = rows[0].is_position and any(len(one) < 4 and one.isdecimal() for one in ids)
    return found if found or (are_small and number != "0") else None


def _text(branch: Branch, path: str) -> str:
    """Return the value of a field as a label spells it, or "" if it has none or no field is named."""
    value = value_in(branch, path) if path else ""
    return "" if value in ("null", '""') else unquoted(value)
