"""What every format is read into. The shapes are chosen to be small: a file may hold millions of values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from turbo.system.errors import Failure

MAX_DEPTH = 100
OWN_TEXT = "\0text"  # the name of an XML element's own text, which stands at the element's path
CELL_BREAK = "\x1f"
LINK = ".link"  # ends the name of a column of links


@dataclass(slots=True)
class Object:
    names: tuple[str, ...]  # a name may repeat
    values: Sequence["Node"]


@dataclass(slots=True)
class Table:
    columns: list[str]  # empty where the header names none
    rows: list[str]  # the cells of each, joined by CELL_BREAK; none has more cells than there are columns
    first: int  # the first column in use
    above: list["Node"]  # the titles and notices above the header
    links: range = range(0)  # the columns that hold the links of another one, and are named after it

    @property
    def names(self) -> list[str]:
        """The names of the columns, with one such as "column 3" where the header has none."""
        return [name or f"column {number}" for number, name in enumerate(self.columns, 1)]


# A str is a string. Bytes are a value that was written without quotes, such as a number, in its own spelling.
Scalar: TypeAlias = str | bytes | bool | None
Node: TypeAlias = Scalar | list["Node"] | Object | Table


def object_of(pairs: Sequence[tuple[str, Node]], shapes: dict[tuple[str, ...], tuple[str, ...]]) -> Object:
    """Return an object with these members.

    Objects with the same names share one tuple of them, through `shapes`, to save memory.
    """
    names, values = zip(*pairs, strict=True) if pairs else ((), ())
    return Object(shapes.setdefault(names, names), values)


def too_deep() -> Failure:
    return Failure(f"the data is nested more than {MAX_DEPTH} levels deep")
