"""A declaration together with what the page needs to show it."""

from collections.abc import Sequence
from typing import NamedTuple

from turbo.convert.go.comments import Block
from turbo.convert.go.literals import digest
from turbo.convert.go.scope import Group
from turbo.model.declarations import Declaration


class Entry(NamedTuple):
    declaration: Declaration
    doc: Sequence[Block] = ()
    beside: str = ""  # the comment at the end of its line
    home: str = ""  # the type under which a constant, variable or constructor is shown
    group: Group | None = None  # set where the group says something: it has a comment, or counts with iota


class Type(NamedTuple):
    entry: Entry
    inner: Sequence[Entry] = ()  # what stands between its braces
    methods: Sequence[Entry] = ()
    remarks: Sequence[str] = ()  # what the hidden parts of the type mean for its users
    method_names: frozenset[str] = frozenset()  # the hidden ones too
    target: str = ""  # for an alias of an internal type, how that type is declared


def entry(declaration: Declaration, doc: Sequence[Block], beside: Sequence[Block] = (), shared: str = "") -> Entry:
    """Return a declaration with its comments and their digest. `shared` is the comment of its whole group."""
    remark = " ".join(" ".join(block.words for block in beside).split())
    words = shared + remark + "\n".join("".join(block) for block in doc)
    return Entry(declaration._replace(doc=digest(words)) if words else declaration, doc, remark)
