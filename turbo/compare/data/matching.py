"""Which part of the old version of a data file is which of the new one. The note and the diffs both follow this."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from turbo.compare.data import elements, new_ids
from turbo.compare.data.element_names import Names, Owner
from turbo.compare.data.element_pairs import are_tuples, is_ordered, pair_up
from turbo.compare.data.elements import Element, unquoted
from turbo.compare.data.tree import DEEPEST, EMPTY, Branch, Cut, children, differing_roots, fields_in, is_plain
from turbo.compare.matching import in_page_order
from turbo.model.packed_fields import KeyedList, keyed_lists, only_fields, uncoded
from turbo.model.units import Units
from turbo.syntax.fieldpaths import USUAL_KEYS

KeyedLists = tuple[Mapping[str, KeyedList], Mapping[str, KeyedList]]  # of the old and the new version

_ABSENT = Element("", "")
_GONE = "\0"  # marks the path of an element that has left, since another may stand there now


class Place(NamedTuple):
    path: str = ""  # as a change names it, with labels that identify the elements
    column: str = ""  # that path with * for every label
    on_pages: tuple[str, str] = ("", "")  # its path in the old and the new version
    owner: Owner | None = None  # the innermost element that is or holds it
    depth: int = 0
    renewed: tuple[str, ...] = ()  # the columns of ids that were made anew, in the lists around it

    def member(self, step: str) -> "Place":
        (old, new), name = self.on_pages, uncoded(step)
        on_pages = old + name, new + name
        return Place(self.path + step, self.column + step, on_pages, self.owner, self.depth + 1, self.renewed)

    def element(self, label: str, was: Element, now: Element) -> "Place":
        on_pages = f"{self.on_pages[0]}[{was.label}]", f"{self.on_pages[1]}[{now.label}]"
        return Place(f"{self.path}[{label}]", f"{self.column}[*]", on_pages, self.owner, self.depth + 1, self.renewed)


class Pair(NamedTuple):
    """One thing in both versions. Its branch is empty in a version that lacks it."""

    old: Branch
    new: Branch
    place: Place
    labels: tuple[str, str] = ("", "")  # of an element, in each version
    has_moved: bool = False  # in a list whose order matters
    steps: tuple[str, str] = ("", "")  # that lead to an element, in each version

    @property
    def is_outline(self) -> bool:
        """Whether it holds the many points of a geometry, which count as one value."""
        return self.place.path.endswith(".coordinates") and all("][" in side for side in (self.old, self.new) if side)

    @property
    def is_opaque(self) -> bool:
        """Whether it is compared as a whole, though it has parts."""
        return self.is_outline or self.place.depth > DEEPEST

    @property
    def is_replaced(self) -> bool:
        """Whether a value gave way to another, or to something that cannot have grown out of it, or the reverse."""
        old, new = self.old, self.new
        if not old or not new or not (is_plain(old) or is_plain(new)):
            return False
        value, other = (old, new) if is_plain(old) else (new, old)
        if is_plain(other):
            return True
        if value in EMPTY:
            return other.startswith("\n[") != (value == EMPTY[0])
        has_own_value = other.startswith("\n\t")  # an XML element with text and attributes
        return not has_own_value and not ("\n[1]\t" in other and f"]{value[1:]}\n" in f"{other}\n")


class Parts(NamedTuple):
    """What a pair holds, one step down."""

    old: dict[str, Branch]  # the members, by their steps
    new: dict[str, Branch]
    elements: "ListMatch | None"


class Matching:
    """Two versions side by side. A pair is opened only when it is asked for, so what is the same costs nothing."""

    def __init__(self, old: Branch, new: Branch, lists: KeyedLists, cuts: Sequence[Cut] = ()) -> None:
        self.root, self._lists, self.cuts = Pair(old, new, Place()), lists, cuts
        self._outermost: dict[str, Parts] = {}  # kept, since matching long lists is the costly step
        self.has_new_ids = False  # in a list that has been opened

    @classmethod
    def of(cls, old: Units, new: Units) -> "Matching":
        """Match two versions, less the packs that lie far from any difference."""
        before, after, cuts = differing_roots(only_fields(old), only_fields(new))
        return cls(before, after, (keyed_lists(old), keyed_lists(new)), cuts)

    def parts(self, pair: Pair) -> Parts:
        path = pair.place.path
        if "[" in path or not (pair.old and pair.new):
            return self._opened(pair)
        if path not in self._outermost:
            self._outermost[path] = self._opened(pair)
        return self._outermost[path]

    def carried(self, part: Branch, pair: Pair | None = None) -> Iterator[tuple[str, str]]:
        """Yield fields of the old version under the paths that they have in the new one, with their own values."""
        pair = pair or self.root
        if pair.old == pair.new or not (pair.old and pair.new) or pair.is_opaque or pair.is_replaced:
            yield from fields_in(part)
            return
        before, after, listed = self.parts(pair)
        by_step = {one.steps[0]: one for one in listed.in_page_order() if one.old} if listed else {}
        for step, child in children(part).items():
            if element := by_step.get(step):
                inner, new_step = element, element.steps[1] if element.new else step + _GONE
            else:
                inner, new_step = Pair(before.get(step, ""), after.get(step, ""), pair.place.member(step)), step
            yield from ((new_step + rest, value) for rest, value in self.carried(child, inner))

    def _opened(self, pair: Pair) -> Parts:
        old, new = pair.old, pair.new
        before, after = ({} if one in EMPTY and other else children(one) for one, other in ((old, new), (new, old)))
        old_list, new_list = elements.take_from(before), elements.take_from(after)
        # In XML, an element becomes a list when a second one joins it.
        if before and not old_list and len(new_list) > 1 and not after:
            before, old_list = {}, [Element("0", old, is_position=True)]
        elif after and not new_list and len(old_list) > 1 and not before:
            after, new_list = {}, [Element("0", new, is_position=True)]
        if not old_list and not new_list:
            return Parts(before, after, None)
        listed = ListMatch(old_list, new_list, pair.place, self._lists)
        self.has_new_ids |= bool(listed.place.renewed)
        return Parts(before, after, listed)


class _Link(NamedTuple):
    """An element that did not simply stay, by its places in the two lists."""

    old: int | None
    new: int | None
    names: Names
    label: str  # as a change names it
    has_moved: bool = False


class ListMatch:
    """Which old element of one list each new one is."""

    def __init__(self, old: list[Element], new: list[Element], place: Place, lists: KeyedLists) -> None:
        self.old, self.new, self.place = old, new, place
        noted = (version.get(path) for version, path in zip(lists, place.on_pages, strict=True))
        self._old_keys, self._new_keys = (one.keys if one else () for one in noted)
        self.keys: Sequence[str] = self._new_keys or self._old_keys  # the fields that its labels stand for, if known
        self.has_labels = not all(element.is_position for element in (*old, *new))  # that say what no field does
        self._partners: dict[int, int] = {}  # for a new place, the old one
        self._links: list[_Link] = []
        ordered = not self.has_labels and is_ordered(old, new, place.path)
        self._new_ids = [] if ordered else self._renewed_ids()
        goes_by_label = not self._restore_keys() if self.has_labels else ordered and are_tuples(old, new, place.path)
        if goes_by_label:
            self._by_label()
        else:
            self._by_content(range(len(old)), range(len(new)), ordered=ordered)

    def differing(self) -> Iterator[Pair]:
        """Yield the elements that came, went, moved or were edited."""
        return map(self._pair, self._links)

    def in_page_order(self) -> Iterator[Pair]:
        """Yield every element once."""
        links = {(link.old, link.new): link for link in self._links}
        for i, j in in_page_order(len(self.old), len(self.new), self._partners):
            if (i, j) in links:
                yield self._pair(links[i, j])
            elif i is not None and j is not None:
                was, now = self.old[i], self.new[j]
                place = self.place.element(now.label, was, now)
                yield Pair(was.branch, now.branch, place, (was.label, now.label), steps=(was.step, now.step))

    def _renewed_ids(self) -> list[str]:
        """Return the paths of the ids that were made anew. A label among them becomes a field like any other."""
        if self.has_labels and (len(self.keys) != 1 or self._old_keys != self._new_keys):
            return []
        key = f".{self.keys[0]}" if self.has_labels else ""
        ids = new_ids.renewed(self.old, self.new, key)
        if key and key not in ids:
            return []
        if key:
            self.old, self.new = (elements.with_key_field(side, key, []) for side in (self.old, self.new))
            self.has_labels = False
        columns = (f"{self.place.column}[*]{path}" for path in ids)
        self.place = self.place._replace(renewed=(*self.place.renewed, *columns))
        return ids

    def _restore_keys(self) -> bool:
        """Give the elements their keys back as fields, if the two versions go by different ones.

        One repeated id, or an id that came or went, makes a whole list go by position or by another key.
        """
        old, new = self.old, self.new
        if not old or not new:
            return False
        is_keyed = not (old[0].is_position or new[0].is_position)
        if is_keyed and not {one.label for one in old}.isdisjoint(one.label for one in new):
            return False
        old_key, new_key = _key_path(old, new, self._old_keys), _key_path(new, old, self._new_keys)
        if old_key == new_key:
            return False
        self.old = elements.with_key_field(old, old_key, new) if old_key else old
        self.new = elements.with_key_field(new, new_key, old) if new_key else new
        self.has_labels = not ((old_key or old[0].is_position) and (new_key or new[0].is_position))
        return True

    def _by_label(self) -> None:
        before, after, names = _places_by_label(self.old), _places_by_label(self.new), Names(self.old, self.new)
        for label in after | before:
            gone, come = before.get(label, ()), after.get(label, ())
            if [self.old[i].branch for i in gone] == [self.new[j].branch for j in come]:
                self._partners.update(zip(come, gone, strict=True))
            elif len(gone) > 1 or len(come) > 1:
                self._by_content(gone, come, f"{label}, ")
            else:
                self._partners.update(zip(come, gone, strict=False))
                self._links.append(_Link(gone[0] if gone else None, come[0] if come else None, names, label))

    def _by_content(self, gone: Sequence[int], come: Sequence[int], prefix: str = "", *, ordered: bool = False) -> None:
        """Match these elements by what they hold. The prefix is a label that they all share."""
        old, new = [self.old[i] for i in gone], [self.new[j] for j in come]
        if self._new_ids:
            old, new = new_ids.without(old, self._new_ids), new_ids.without(new, self._new_ids)
        pairs = pair_up(old, new, ordered=ordered)
        edited = pairs.edited | pairs.same if self._new_ids else pairs.edited
        names = Names(old, new, pairs.key, is_usual_key=pairs.is_usual_key)
        self._partners.update((come[j], gone[i]) for j, i in (pairs.same | pairs.edited).items())

        def link(i: int | None, j: int | None, element: Element, *, has_moved: bool = False) -> _Link:
            label = names.label_of(element.branch, is_edited=i is not None and j is not None)
            return _Link(i, j, names, prefix + label if label else element.label, has_moved)

        self._links += (link(gone[i], come[j], new[j]) for j, i in sorted(edited.items()))
        self._links += (link(None, come[j], new[j]) for j in pairs.come)
        self._links += (link(gone[i], None, old[i]) for i in pairs.gone)
        self._links += (link(gone[i], come[j], new[j], has_moved=True) for j, i in pairs.moved.items())

    def _pair(self, link: _Link) -> Pair:
        was = _ABSENT if link.old is None else self.old[link.old]
        now = _ABSENT if link.new is None else self.new[link.new]
        old, new, place = was.branch, now.branch, self.place.element(link.label, was, now)
        if not is_plain(new or old):  # an element owns the changes in it
            owner = link.names.owner(place.path, link.label, new or old, place.owner, is_edited=bool(old and new))
            place = place._replace(owner=owner)
        if self._shows_only_its_key(was, new):
            old = EMPTY[1]
        elif self._shows_only_its_key(now, old):
            new = EMPTY[1]
        return Pair(old, new, place, (was.label, now.label), link.has_moved, (was.step, now.step))

    def _shows_only_its_key(self, element: Element, other: Branch) -> bool:
        """Whether the element's one line is that of its key, which the page drops once there is another."""
        if not (self.has_labels and element.branch and other) or is_plain(other):
            return False
        path, _, value = element.branch[1:].partition("\t")
        return unquoted(value) == element.label and f"\n{path}\t" not in other and path[1:] in (self.keys or USUAL_KEYS)


def _places_by_label(side: list[Element]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for at, element in enumerate(side):
        found.setdefault(element.label, []).append(at)
    return found


def _key_path(side: list[Element], other: list[Element], keys: Sequence[str]) -> str:
    """Return the path of the one field that keys a list, or "". The units do not name the keys of every list."""
    if side[0].is_position:
        return ""
    return f".{keys[0]}" if len(keys) == 1 else elements.guessed_key(side, other)
