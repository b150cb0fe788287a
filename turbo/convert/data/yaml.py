"""YAML, built from the parser's events: values stay as written, and bombs are seen before they are unfolded."""

from collections.abc import Iterator
from typing import Any

import yaml

from turbo.convert.data.tree import MAX_DEPTH, Node, Object, Table, object_of, too_deep
from turbo.convert.data.values import spelled
from turbo.system.errors import Failure

MAX_ALIASED = 1_000_000  # values that aliases may add; a long one counts for several
_CHARACTERS_A_VALUE = 100
_STANDARD_TAG = "tag:yaml.org,2002:"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(text: str) -> Node:
    """Read YAML. Several documents are a list."""
    try:
        documents = _Builder(yaml.parse(text, _LOADER)).documents()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise Failure(f"the YAML is broken or cut short{place}: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        sign = chr(error.character) if isinstance(error.character, int) and error.character >= 0 else ""
        line = text.count("\n", 0, max(0, text.find(sign))) + 1
        raise Failure(f"the YAML is broken at line {line}: {error.reason}") from None
    if not any(isinstance(document, Object | list) for document in documents):
        raise Failure("the file holds no YAML mapping or list")
    return documents if len(documents) > 1 else documents[0]


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.shapes: dict[tuple[str, ...], tuple[str, ...]] = {}
        self.size = self.aliased = 0

    def documents(self) -> list[Node]:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        documents = (self.node(next(self.events), 0) for _ in starts)
        return [document for document in documents if document is not None]

    def node(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        before = self.size
        self.size += 1
        own_tag = event.tag if event.tag and event.tag != "!" and not event.tag.startswith(_STANDARD_TAG) else ""
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            self.size += len(event.value) // _CHARACTERS_A_VALUE
            node = f"{own_tag} {event.value}".encode() if own_tag else _scalar(event)
        else:
            node = self.collection(event, depth)
            node = Object((own_tag,), (node,)) if own_tag else node
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - before
        return node

    def collection(self, start: Any, depth: int) -> Node:
        if depth >= MAX_DEPTH:
            raise too_deep()
        items = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self.node(event, depth + 1))
        if isinstance(start, yaml.SequenceStartEvent):
            return items
        return object_of(_merged(list(zip(items[::2], items[1::2], strict=True))), self.shapes)

    def alias(self, event: Any) -> Node:
        place = f"at line {event.start_mark.line + 1}"
        if event.anchor not in self.anchors:
            raise Failure(f"the YAML alias *{event.anchor} {place} has no finished anchor before it")
        node, size = self.anchors[event.anchor]
        self.size += size
        self.aliased += size
        if self.aliased > MAX_ALIASED:
            raise Failure(f"the YAML aliases unfold to more than {MAX_ALIASED:,} values {place}")
        return node


def _scalar(event: Any) -> Node:
    value: str = event.value
    if event.style or event.tag == _STANDARD_TAG + "str":
        return value
    return value.encode() or None


def _merged(pairs: list[tuple[Node, Node]]) -> list[tuple[str, Node]]:
    """Apply `<<`: a mapping's own keys win, and then the earlier source."""
    own: list[tuple[str, Node]] = []
    inherited: dict[str, Node] = {}
    for key, value in pairs:
        sources = (value if isinstance(value, list) else [value]) if key == b"<<" else []
        mappings = [source for source in sources if isinstance(source, Object)]
        if not sources or len(mappings) < len(sources):
            own.append((_name(key), value))
            continue
        for mapping in mappings:
            for name, member in zip(mapping.names, mapping.values, strict=True):
                inherited.setdefault(name, member)
    for name, _ in own if inherited else ():
        inherited.pop(name, None)
    return own + list(inherited.items())


def _name(key: Node) -> str:
    """Return a key as text. In YAML, a key may itself be a list or a mapping."""
    if isinstance(key, list):
        return "[" + ", ".join(map(_name, key)) + "]"
    if isinstance(key, Object):
        return "{" + ", ".join(f"{n}: {_name(v)}" for n, v in zip(key.names, key.values, strict=True)) + "}"
    assert not isinstance(key, Table)
    return spelled(key)
