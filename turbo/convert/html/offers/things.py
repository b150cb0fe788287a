"""The things of schema.org that a page declares. Microdata and RDFa are read into the shape that JSON-LD has."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from turbo.convert.html import parser
from turbo.convert.html.parser import Node, get

Thing = dict[str, Any]

_DEEPEST = 8  # levels of JSON
_OFFERING = ", ".join(f"[{name}*={kind}]" for name in ("itemtype", "typeof") for kind in ("Product", "Offer"))
_VALUES = re.compile(r"name|url|availability|price\w*|\w+Price|billingDuration|validForMemberTier")
_PARTS = ("offers", "priceSpecification", "hasVariant", "isVariantOf", "itemOffered", "referenceQuantity")


class Graph(NamedTuple):
    tops: list[Thing]  # those that the page may be about
    by_id: dict[str, Thing]

    def under(self, thing: Thing, key: str) -> list[Thing]:
        """Return the things that are the value of a property, with those that it only refers to."""
        values = thing.get(key, [])
        listed = values if isinstance(values, list) else [values]
        found = ({"@id": one} if isinstance(one, str) else one for one in listed)
        return [self.by_id.get(str(one.get("@id")), {}) | one for one in found if isinstance(one, dict)]


def in_json_ld(elements: list[Node]) -> Graph:
    scripts = [one.text() for one in elements if "ld+json" in get(one, "type").lower()]
    data = list(map(_parsed, scripts)) if any("ffer" in one for one in scripts) else []
    by_id: dict[str, Thing] = {}
    for thing in _within(data, ("@graph", "mainEntity", *_PARTS)):
        if isinstance(thing.get("@id"), str):
            by_id[thing["@id"]] = thing | by_id.get(thing["@id"], {})
    return Graph(list(_within(data, ("@graph", "mainEntity"))), by_id)


def _parsed(script: str) -> object:
    """Read JSON as templates write it: within CDATA or a comment, with line breaks in strings and commas to spare."""
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
    start = re.search(r"\{|(?<!CDATA)\[\s*\{", script)
    try:
        return decoder.raw_decode(re.sub(r",(?=\s*[]}])", "", script[start.start() :]))[0] if start else None
    except (ValueError, RecursionError):
        return None  # the price that is shown is still read


def _within(data: object, keys: tuple[str, ...], depth: int = 0) -> Iterator[Thing]:
    """Yield the objects in a value, and those under these keys of theirs."""
    if isinstance(data, dict):
        yield data
        data = [data[key] for key in keys if key in data]
    if isinstance(data, list) and depth < _DEEPEST:
        for element in data:
            yield from _within(element, keys, depth + 1)


def in_attributes(root: Node) -> Graph:
    """Read microdata and RDFa. An offer belongs to the thing around it, though pages often fail to say so."""
    graph = Graph([], {})
    if not root.css_first(_OFFERING):
        return graph
    scopes: dict[int, Thing] = {}
    for element in root.css(":is([itemtype], [itemprop], [typeof], [property])"):
        owner = next((scopes[one.mem_id] for one in parser.ancestors(element) if one.mem_id in scopes), {})
        names = [re.split("[:/]", one)[-1] for one in (get(element, "itemprop") or get(element, "property")).split()]
        if kind := get(element, "itemtype") or get(element, "typeof"):
            thing = scopes[element.mem_id] = {"@type": kind}
            role = "offers" if "Offer" in kind else "priceSpecification" if "Specification" in kind else "".join(names)
            if role in _PARTS:
                owner.setdefault(role, []).append(thing)
            if not role.startswith(("is", "itemListElement", "hasVariant")):
                graph.tops.append(thing)
        else:
            for name in filter(_VALUES.fullmatch, names):
                if name not in _PARTS:
                    owner.setdefault(name, _value(element, name))
    return graph


def _value(element: Node, name: str) -> str:
    is_link = name in ("url", "availability") or name.endswith("Type")
    return get(element, "content") or (is_link and (get(element, "href") or get(element, "resource"))) or element.text()
