"""Lining up two pages of dependencies or declarations, whose lines are paired by the names that they hold."""

import re
from collections.abc import Iterator

from turbo.compare.edits import Edit, align, matches
from turbo.model.pages import Unit

_NAMES = {
    "deps": re.compile(r"- `+ ?((?:(?:replace|patch|group|dynamic|-[rc]) (?=[^\d\W]|\.))?[^ `]+)"),
    "api": re.compile(
        r"""
        ( \#{3,4}\ .+                                   # a declaration's heading
        | (?:const|var|type|package)\ \w+
        | func\ (?:\([^()]*\)\ )?\w+
        | \t[\w.*]+                                     # a field, or a member of an interface or a group
        | -\ `.+                                        # an imported package
        )""",
        re.VERBOSE,
    ),
}
SHAPES = tuple(_NAMES)
_RECEIVER_NAME = re.compile(r"(?<=^func \()(?:\w+ )?\*?")


def edits(old: list[Unit], new: list[Unit], shape: str) -> Iterator[Edit]:
    """Yield the edits between lines. One that names something is never taken for an edit of one that names another."""
    went: list[Unit] = []
    came: list[Unit] = []
    for edit in align(old, new):
        if edit.kind in ("same", "moved"):
            yield from _by_name(went, came, shape)
            went, came = [], []
            yield edit
        else:
            went += [edit.old] if edit.old else []
            came += [edit.new] if edit.new else []
    yield from _by_name(went, came, shape)


def _by_name(went: list[Unit], came: list[Unit], shape: str) -> Iterator[Edit]:
    if not went and not came:
        return
    i = j = 0
    for a, b in [*matches(_names(went, shape, "old"), _names(came, shape, "new")), (len(went), len(came))]:
        yield from _without_partner(went[i:a], came[j:b], shape)
        if a < len(went):
            yield Edit("changed", went[a], came[b])
        i, j = a + 1, b + 1


def _without_partner(went: list[Unit], came: list[Unit], shape: str) -> Iterator[Edit]:
    """Yield the edits of lines whose names the other side lacks. Lines of prose among them may still be alike."""
    for edit in align(went, came):
        if edit.old and edit.new and (_name(edit.old, shape) or _name(edit.new, shape)):
            yield from (Edit("removed", edit.old, None), Edit("added", None, edit.new))
        else:
            yield edit


def _names(lines: list[Unit], shape: str, side: str) -> list[str | tuple[str]]:
    """Return each line's name. A line without one gets a stand-in that matches nothing on the other side."""
    return [_name(line, shape) or (side,) for line in lines]


def _name(line: Unit, shape: str) -> str:
    found = _NAMES[shape].match(line.value)
    return _RECEIVER_NAME.sub("", found[1]) if found else ""
