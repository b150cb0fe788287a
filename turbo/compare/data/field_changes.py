"""What changed between two versions of a data file, with an element that came or went as one change."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from turbo.compare.data import elements
from turbo.compare.data.element_names import Names, Owner
from turbo.compare.data.element_pairs import pair_up
from turbo.compare.data.elements import Element, unquoted
from turbo.compare.data.field_tree import DEEPEST, EMPTY, OWN, Branch, children, differing_roots, is_plain
from turbo.model import packed_fields
from turbo.model.packed_fields import LONG_LIST, NOTED_LISTS, KeyedList
from turbo.model.pages import Units
from turbo.syntax.fieldpaths import USUAL_KEYS

Kind = Literal["changed", "added", "removed", "moved"]

# The last words in the names of lists whose order is their meaning.
_ORDERED = {"coordinates", "bbox", "point", "position", "range", "rank", "ranking", "rankings", "standings", "top"}
_ORDERED |= {"leaderboard", "order", "priority", "queue", "sequence", "steps", "args", "argv", "command", "entrypoint"}


class Change(NamedTuple):
    kind: Kind
    form: Literal["field", "element", "value", "outline"]  # a plain value in a list; the many points of a geometry
    path: str  # from the root, with labels that identify the elements; for a value that came or went, its list's
    column: str  # that path with * for every label
    old: Branch
    new: Branch
    owner: Owner | None  # the innermost element that is or holds the change
    positions: tuple[str, str] = ("", "")  # of what has moved


class _Place(NamedTuple):
    path: str = ""  # as a change names it
    column: str = ""
    on_pages: tuple[str, str] = ("", "")  # its path in the old and the new version
    owner: Owner | None = None
    depth: int = 0

    def member(self, step: str) -> "_Place":
        old, new = self.on_pages
        return _Place(self.path + step, self.column + step, (old + step, new + step), self.owner, self.depth + 1)

    def element(self, label: str, old: Element, new: Element, names: Names) -> "_Place":
        """Return the place of an element, which owns the changes in it unless it is a plain value."""
        path, branch, owner = f"{self.path}[{label}]", new.branch or old.branch, self.owner
        if not is_plain(branch):
            owner = names.owner(path, label, branch, is_edited=bool(old.branch and new.branch))
        on_pages = f"{self.on_pages[0]}[{old.label}]", f"{self.on_pages[1]}[{new.label}]"
        return _Place(path, f"{self.column}[*]", on_pages, owner, self.depth + 1)


class Comparison:
    """Walks two versions side by side, and opens only the branches that differ."""

    def __init__(self, old: Units, new: Units) -> None:
        self._old, self._new, self._is_partial = differing_roots(old, new)
        self._keyed = [packed_fields.keyed_lists(units) for units in (old, new)]
        if self._is_partial and self._keyed[0] is None:  # an earlier release did not note its keyed lists
            self._keyed[0] = self._keyed[1]
        self.differs = self._old != self._new  # if so, and there is no change, only an order is new

    def changes(self) -> Iterator[Change]:
        return self._between(self._old, self._new, _Place())

    def _between(self, old: Branch, new: Branch, place: _Place) -> Iterator[Change]:
        if old == new:
            return
        is_outline = place.path.endswith(".coordinates") and "][" in old and "][" in new
        if is_outline or _is_replaced(old, new) or place.depth > DEEPEST:
            yield Change(
                "changed", "outline" if is_outline else "field", place.path, place.column, old, new, place.owner
            )
            return
        before, after = (
            {} if branch in EMPTY and other else children(branch) for branch, other in ((old, new), (new, old))
        )
        old_list, new_list = elements.take_from(before), elements.take_from(after)
        # In XML, an element becomes a list when a second one joins it.
        if before and not old_list and len(new_list) > 1 and not after:
            before, old_list = {}, [Element("0", old)]
        elif after and not new_list and len(old_list) > 1 and not before:
            after, new_list = {}, [Element("0", new)]
        for step in after | before:
            if step in before and step in after:
                if before[step] != after[step]:
                    yield from self._between(before[step], after[step], place.member(step))
            else:
                yield _lone_member(before.get(step, ""), after.get(step, ""), place.member(step))
        if old_list != new_list:
            yield from self._in_list(old_list, new_list, place)

    def _in_list(self, old: list[Element], new: list[Element], place: _Place) -> Iterator[Change]:
        by_position = [self._goes_by_position(side, place, at) for at, side in enumerate((old, new))]
        if all(by_position):
            ordered = _is_ordered(old, new, place)
            if ordered and _are_tuples(old, new, place):
                return self._by_label(old, new, place)
            return self._by_content(old, new, place, ordered=ordered)
        if old and new and (any(by_position) or {one.label for one in old}.isdisjoint(one.label for one in new)):
            # One repeated id, or an id that came or went, makes a whole list go by position or by another key.
            old_key = "" if by_position[0] else self._key_path(old, new, place, 0)
            new_key = "" if by_position[1] else self._key_path(new, old, place, 1)
            if old_key != new_key:
                was = elements.with_key_field(old, old_key, new) if old_key else old
                now = elements.with_key_field(new, new_key, old) if new_key else new
                return self._by_content(was, now, place, ordered=False)
        return self._by_label(old, new, place)

    def _noted(self, place: _Place, version: int) -> KeyedList | None:
        """Return what the units of one version say about the list at this place, if they note it as keyed."""
        return (self._keyed[version] or {}).get(place.on_pages[version].removeprefix("."))

    def _key_path(self, side: list[Element], other: list[Element], place: _Place, version: int) -> str:
        """Return the path of the one field that keys a list, or "". Units of an earlier release do not name it."""
        noted = self._noted(place, version)
        return f".{noted.keys[0]}" if noted and len(noted.keys) == 1 else elements.guessed_key(side, other)

    def _goes_by_position(self, side: list[Element], place: _Place, version: int) -> bool:
        """Whether the labels are positions. Keys may be numbers too, and only a part of the list may be at hand."""
        if side and self._noted(place, version):
            return False
        if all(element.label == str(at) for at, element in enumerate(side)):
            return True
        keyed = self._keyed[version]
        is_known = keyed is not None and (len(keyed) < NOTED_LISTS or len(side) >= LONG_LIST)
        return self._is_partial and is_known and all(element.label.isdecimal() for element in side)

    def _by_label(self, old: list[Element], new: list[Element], place: _Place) -> Iterator[Change]:
        before, after, names = dict(old), dict(new), Names(old, new)
        for label in after | before:
            was, now = before.get(label, ""), after.get(label, "")
            if was == now:
                continue
            rows = [[Element(label, row) for row in elements.rows_in(branch) if branch] for branch in (was, now)]
            if len(rows[0]) > 1 or len(rows[1]) > 1:
                yield from self._by_content(rows[0], rows[1], place, ordered=False, shared_label=f"{label}, ")
                continue
            inner = place.element(label, Element(label, was), Element(label, now), names)
            if not was or not now:
                yield _lone_element(was, now, inner, place)
            elif self._shows_only_its_key(was, now, label, place):
                yield from self._between("", now, inner)
            else:
                yield from self._between(was, "" if self._shows_only_its_key(now, was, label, place) else now, inner)

    def _shows_only_its_key(self, branch: Branch, other: Branch, label: str, place: _Place) -> bool:
        """Whether the element's one line is that of its key, which the page drops once there is another."""
        path, _, value = branch[1:].partition("\t")
        if unquoted(value) != label or f"\n{path}\t" in other:
            return False
        noted = self._noted(place, 1)
        return path[1:] in (noted.keys if noted else USUAL_KEYS)

    def _by_content(
        self, old: list[Element], new: list[Element], place: _Place, *, ordered: bool, shared_label: str = ""
    ) -> Iterator[Change]:
        pairs = pair_up(old, new, ordered=ordered)
        names = Names(old, new, pairs.key, is_usual_key=pairs.is_usual_key)

        def enter(was: Element, now: Element) -> _Place:
            label = names.label_of(now.branch or was.branch, is_edited=bool(was.branch and now.branch))
            return place.element(shared_label + label if label else now.label, was, now, names)

        for j, i in sorted(pairs.edited.items()):
            yield from self._between(old[i].branch, new[j].branch, enter(old[i], new[j]))
        for j in pairs.come:
            yield _lone_element("", new[j].branch, enter(new[j]._replace(branch=""), new[j]), place)
        for i in pairs.gone:
            yield _lone_element(old[i].branch, "", enter(old[i], old[i]._replace(branch="")), place)
        for j, i in pairs.moved.items():
            change = _lone_element("", new[j].branch, enter(old[i], new[j]), place)
            yield change._replace(kind="moved", positions=(old[i].label, new[j].label))


def _is_replaced(old: Branch, new: Branch) -> bool:
    """Whether a value gave way to another, or to something that cannot have grown out of it, or the reverse."""
    if not old or not new or not (is_plain(old) or is_plain(new)):
        return False
    value, other = (old, new) if is_plain(old) else (new, old)
    if is_plain(other):
        return True
    if value in EMPTY:
        return other.startswith("\n[") != (value == EMPTY[0])
    has_own_value = other.startswith("\n\t")  # an XML element with text and attributes
    return not has_own_value and not ("\n[1]\t" in other and f"]{value[1:]}\n" in f"{other}\n")


def _lone_member(old: Branch, new: Branch, place: _Place) -> Change:
    """Return the change for a member that came or went. Its path goes on for as long as there is one name to follow."""
    branch = old or new
    while place.depth < DEEPEST and len(steps := children(branch)) == 1:
        ((step, inner),) = steps.items()
        if step == OWN or step.startswith("["):
            break
        branch, place = inner, place.member(step)
    return Change(
        "removed" if old else "added", "field", place.path, place.column, old and branch, new and branch, place.owner
    )


def _lone_element(old: Branch, new: Branch, place: _Place, of_list: _Place) -> Change:
    kind: Kind = "removed" if old else "added"
    if is_plain(old or new):
        return Change(kind, "value", of_list.path, place.column, old, new, of_list.owner)
    return Change(kind, "element", place.path, place.column, old, new, place.owner)


def _is_ordered(old: list[Element], new: list[Element], place: _Place) -> bool:
    """Whether a list's order is its meaning: by its name, as a row of a table, or as a series of measurements."""
    if not place.path.endswith("]") and elements.last_word(place.path) in _ORDERED:
        return True
    if not all(is_plain(element.branch) for side in (old, new) for element in side):
        return False
    values = [element.branch[2:] for element in new]
    could_be_ids = all(map(str.isdecimal, values)) and len(set(values)) == len(values)
    return place.path.endswith("]") or (not could_be_ids and all(map(_is_measurement, values)))


def _is_measurement(value: str) -> bool:
    return value == "null" or (elements.is_number(value) and value.count(".") < 2)


def _are_tuples(old: list[Element], new: list[Element], place: _Place) -> bool:
    """Whether two ordered lists are best compared position by position."""
    if len(old) != len(new) or not all(is_plain(element.branch) for element in (*old, *new)):
        return False
    return place.path.endswith("]") or sum(was != now for was, now in zip(old, new, strict=True)) <= 2
