"""The lists that were found in a page, as `turbo check` and `turbo add` tell them."""

from collections.abc import Iterator
from typing import NamedTuple

from turbo.compare.data import elements, tree
from turbo.compare.data.elements import Element
from turbo.compare.summary import clipped, counted
from turbo.model.packed_fields import KeyedList, keyed_lists, uncoded
from turbo.model.records import Source
from turbo.model.units import Unit, Units, is_content

_LISTS = 3  # that are told, of the longest
_TITLES = 3  # of each
_QUOTED = 40  # characters of a title


class _List(NamedTuple):
    size: int
    place: str  # words that say where it is; they may be empty
    titles: list[str]  # of its first items


def in_words(source: Source) -> list[str]:
    """Return a line for each of the longest lists in the content of a source's first page."""
    found: list[_List] = []
    for page in source.get("pages", [])[:1]:
        units = page.get("units", [])
        is_data = page.get("shape") == "fields"
        found += _in_data(units) if is_data else _in_prose(units)
    found.sort(key=lambda one: -one.size)
    lines = list(map(_worded, found[:_LISTS]))
    return [*lines, f"And {counted(len(found) - _LISTS, 'more list')}."] if found[_LISTS:] else lines


def _worded(found: _List) -> str:
    titles = [*map(_quoted, found.titles), *(["…"] if found.size > len(found.titles) else [])]
    return f"A list of {counted(found.size, 'item')}{found.place}: {', '.join(titles)}"


def _quoted(words: str) -> str:
    return f'"{clipped(words, _QUOTED)}"'


def _in_prose(units: Units) -> Iterator[_List]:
    series: dict[int, list[Unit]] = {}
    headings: dict[int, str] = {}
    heading = ""  # the last one outside any item, since a card's own title is often a heading too
    for unit in filter(is_content, units):
        if "series" in unit:
            series.setdefault(unit["series"], []).append(unit)
            headings.setdefault(unit["series"], heading)
        elif "item" not in unit and unit["kind"] == "heading":
            heading = unit["text"]
    for number, items in series.items():
        place = f" under {_quoted(headings[number])}" if headings[number] else ""
        yield _List(len(items), place, [item.get("title", "") for item in items[:_TITLES]])


def _in_data(units: Units) -> Iterator[_List]:
    keyed = keyed_lists(units)
    for path, members in outermost(tree.root_of(units)):
        keys, first = keyed.get(uncoded(path), KeyedList((), ()))
        place = (f" at {tree.shown(path)}" if path else "") + (f", keyed by {' and '.join(keys)}" if keys else "")
        order = {label: at for at, label in enumerate(dict.fromkeys(first))}  # the page has them sorted by label
        members.sort(key=lambda member: order.get(member.label, len(order)))
        yield _List(len(members), place, _titles(members))


def outermost(branch: tree.Branch, path: str = "", depth: int = 0) -> Iterator[tuple[str, list[Element]]]:
    """Yield the outermost lists of data, with their paths. One with a single element may only wrap another."""
    if "[" not in branch or depth > tree.DEEPEST:
        return
    steps = tree.children(branch)
    members = elements.take_from(steps)
    if len(members) == 1:
        steps[f"[{members[0].label}]"] = members[0].branch
    inner = [one for step in steps if step for one in outermost(steps[step], path + step, depth + 1)]
    if members[1:] or (members and not inner):
        yield path, members
    yield from inner


def _titles(members: list[Element]) -> list[str]:
    sample = elements.sample_of(members)
    has_worded_labels = not members[0].is_position and not any(map(str.isdigit, members[0].label))
    name = elements.name_field(sample, "") or ("" if has_worded_labels else elements.telling_field(sample, ""))
    titles = []
    for member, fields in zip(members[:_TITLES], sample, strict=False):
        first_value = next(tree.fields_in(member.branch))[1]
        titles.append(fields.get(name) or (elements.unquoted(first_value) if member.is_position else member.label))
    return titles
