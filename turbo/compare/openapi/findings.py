"""What a rule finds, and which way a value must change to break a client."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turbo.compare.changes import Kind
from turbo.compare.openapi.document import Node
from turbo.compare.openapi.schemas import Schema, deep_content


class Use(NamedTuple):
    """How a value travels between client and server."""

    sent: bool  # by the client; otherwise the client receives it
    as_text: bool = False  # in a form that writes 1 and "1" alike, such as a query or XML
    negated: bool = False  # under `not`, where a stricter schema allows more

    def breaks(self, *, narrows: bool = False, widens: bool = False) -> bool:
        """A client breaks if it may send less than before, or may receive more."""
        return narrows if self.sent != self.negated else widens

    @property
    def verb(self) -> str:
        return "takes" if self.sent else "returns"


class Pair(NamedTuple):
    """Two versions of a schema that are still to be compared."""

    step: str  # leads here from the value that holds this one, such as ".name" or "[]"
    old: Schema
    new: Schema
    use: Use
    is_doubted: bool = False  # it lies in a `oneOf` whose branches may overlap, where a looser one can allow less


class Finding(NamedTuple):
    """One change, worded to follow the name of an operation: "takes", the value's name, "with maximum 9 → 5"."""

    kind: Kind
    breaking: bool
    before: str  # the words before the value's name
    after: str = ""  # the words after it
    old: Sequence[Node] = ()  # the places in the old document that these words account for
    new: Sequence[Node] = ()
    step: str = ""  # leads from the schema that was compared to the property that is meant
    is_judged: bool = True


Results = Iterator[Finding | Pair]


def edited(use: Use, what: str, old: Sequence[Node], new: Sequence[Node], *, narrows: bool, widens: bool) -> Finding:
    """Return the finding for a keyword that now allows fewer values, more, or both."""
    return Finding("changed", use.breaks(narrows=narrows, widens=widens), use.verb, f"with {what}", old, new)


def unjudged(keyword: str, old: Sequence[Node] = (), new: Sequence[Node] = ()) -> Finding:
    """Return the finding for a difference that no rule can judge. It counts as breaking, since it may be."""
    return Finding("changed", True, f'changed "{keyword}" for', "", old, new, is_judged=False)


def opaque(keyword: str, old: Sequence[Node], new: Sequence[Node]) -> Iterator[Finding]:
    """Tell that something which no rule reads has changed, in more than its wording."""
    if not are_unaffected(old, new) and deep_content(old) != deep_content(new):
        yield unjudged(keyword, old, new)


def are_unaffected(old: Sequence[Node], new: Sequence[Node]) -> bool:
    """Whether these are the same places in both versions, and no change reaches them."""
    are_the_same = [node.path for node in old] == [node.path for node in new]
    return are_the_same and not any(node.path in node.document.affected for node in old)


def doubted(result: Finding | Pair) -> Finding | Pair:
    """Return a result as one that cannot be shown to be safe."""
    if isinstance(result, Pair):
        return result._replace(is_doubted=True)
    return result if result.breaking else result._replace(breaking=True, is_judged=False)


def member(use: Use, was_required: bool | None, is_required: bool | None) -> Finding | None:
    """Judge a property, parameter, header or body that came, went, or became required or optional.

    None stands for a version that lacks it.
    """
    if was_required == is_required:
        return None
    if is_required is None:
        return Finding("removed", use.sent or bool(was_required), f"no longer {use.verb}")
    kind: Kind = "added" if was_required is None else "changed"
    if is_required and use.sent:
        return Finding(kind, use.breaks(narrows=True), "now requires")
    if was_required is None:
        return Finding(kind, False, f"now {use.verb}")
    if is_required:
        return Finding(kind, use.breaks(narrows=True), "now always returns")
    return Finding(kind, use.breaks(widens=True), "no longer requires" if use.sent else "may now omit")
