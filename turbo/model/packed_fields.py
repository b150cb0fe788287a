"""Runs of fields packed into one unit, so that a page of millions of fields stays small in a record."""

import base64
import zlib
from collections.abc import Iterable, Iterator, Sequence

from turbo.model.pages import Unit


def pack(fields: str) -> Unit:
    """Pack lines of a path, a tab and a value. No field has an empty path, so the empty key marks a pack."""
    return Unit("", base64.b64encode(zlib.compress(fields.encode(), 1)).decode())


def unpack(units: Iterable[Sequence[str]]) -> Iterator[tuple[str, str]]:
    """The path and value of every field, packed or not."""
    for unit in units:
        if unit[0]:
            yield unit[0], unit[1]
            continue
        for line in zlib.decompress(base64.b64decode(unit[1])).decode().split("\n"):
            path, _, value = line.partition("\t")
            yield path, value
