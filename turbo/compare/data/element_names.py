"""What a note calls the elements of one list."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from turbo.compare.data import elements
from turbo.compare.data.elements import Element, text_in
from turbo.compare.data.tree import Branch, fields_in

_JOINT = " › "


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
        if not self._is_usual_key and (name := text_in(branch, self._name)) and name not in self._repeated_names:
            return name
        if self._key or is_edited:
            return text_in(branch, self._key)
        return ", ".join(filter(None, (text_in(branch, path) for path in self._varying)))

    def owner(self, path: str, label: str, branch: Branch, parent: Owner | None, *, is_edited: bool) -> Owner:
        """Return an element with its name. Where no field is called a name, one is guessed if the label needs it."""
        is_code = label.isupper() or any(map(str.isdigit, label))
        needs_name = is_code or not (is_edited or label[:1].isupper())  # [Cache] is a name already
        name = text_in(branch, self._name or (self._telling if needs_name else ""))
        return Owner(path, self._noun, "" if f", {name}, " in f", {label}, " else name, label, parent)

    @cached_property
    def _telling(self) -> str:
        return elements.telling_field(self._sample, self._key)

    @cached_property
    def _varying(self) -> list[str]:
        return elements.varying_fields(self._sample)

    @cached_property
    def _repeated_names(self) -> set[str]:
        counts = (Counter(text_in(one.branch, self._name) for one in side) for side in self._sides)
        return {name for count in counts for name, times in count.items() if times > 1}
