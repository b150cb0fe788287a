"""What a converter makes and a comparison reads."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, TypedDict

Shape = Literal["blocks", "fields", "api", "deps"]


class Unit(NamedTuple):
    """One block, field, declaration or dependency. In a record it is a list of three strings."""

    key: str
    value: str
    section: str = ""


Units = Sequence[Unit]


class Page(TypedDict):
    title: str  # plain text; empty when the source has none
    text: str  # Markdown, with one final line break
    shape: Shape  # what the units are, and so how two versions are compared
    units: list[Unit]
    key: NotRequired[str]  # tells the pages of one source apart
    source: NotRequired[str]  # the page's own address, where it is not its source's
