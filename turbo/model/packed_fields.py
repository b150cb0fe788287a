"""The units of a page of fields: runs of them are packed, so that millions of fields stay small in a record."""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from turbo.model.pages import Unit

NOTED_LISTS = 100  # the units name the first so many keyed lists of a page,
LONG_LIST = 100  # and every one with so many elements; of the former they keep this many positions


class KeyedList(NamedTuple):
    """What the paths of a keyed list do not show."""

    keys: Sequence[str]  # the fields whose values are its labels; none where `select` names its elements by position
    first: Sequence[str]  # the labels at its first positions, in the file's order


def pack(fields: str) -> Unit:
    """Pack lines of a path, a tab and a value. No field has an empty path, so the empty key marks a pack."""
    return Unit("", base64.b64encode(zlib.compress(fields.encode(), 1)).decode())


def unpack(units: Iterable[Sequence[str]]) -> Iterator[tuple[str, str]]:
    """Yield the path and value of every field, packed or not."""
    for unit in units:
        if unit[0]:
            yield unit[0], unit[1]
            continue
        for line in lines_in(unit).split("\n"):
            path, _, value = line.partition("\t")
            yield path, value


def lines_in(unit: Sequence[str]) -> str:
    """Return the fields of one unit, as lines of a path, a tab and a value."""
    if unit[0]:
        return f"{unit[0]}\t{unit[1]}".replace("\n", " ")  # a user's script may have put line breaks in
    return zlib.decompress(base64.b64decode(unit[1])).decode()


def with_keyed_lists(units: list[Unit], lists: dict[str, KeyedList]) -> list[Unit]:
    """Return the units with the page's keyed lists, by their paths, as JSON in the section of the first."""
    return [units[0]._replace(section=json.dumps(lists, ensure_ascii=False, separators=(",", ":"))), *units[1:]]


def keyed_lists(units: Sequence[Sequence[str]]) -> dict[str, KeyedList] | None:
    """Return what `with_keyed_lists` stored. Units of an earlier release, or of a user's script, give None."""
    try:
        return {path: KeyedList(*about) for path, about in json.loads(units[0][2]).items()}
    except (IndexError, ValueError, TypeError, AttributeError):
        return None
