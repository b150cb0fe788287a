"""The counters of CSS, with which a page's own style sheet may number its clauses."""

import re
from collections import defaultdict
from dataclasses import dataclass

from turbo.convert.html import parser
from turbo.convert.html.parser import Node

Values = dict[str, list[int]]  # of the counters that are in scope, by their names; the outermost of a name comes first

_NAME_AND_NUMBER = re.compile(r"([A-Za-z_][\w-]*)(?:\s+(-?[0-9]{1,9}))?")


@dataclass(slots=True)
class _Counter:
    value: int
    scope: int  # the element that it ends with, by its `mem_id`


def values_at(root: Node, wanted: set[int], resets: dict[int, str], increments: dict[int, str]) -> dict[int, Values]:
    """Return the counters at the wanted elements, given the value of each element's declarations, all by `mem_id`."""
    counters: defaultdict[str, list[_Counter]] = defaultdict(list)
    found, concerned = {}, {*wanted, *resets, *increments}
    for node in (one for one in root.traverse() if one.mem_id in concerned):
        around = [one.mem_id for one in parser.ancestors(node)] or [node.mem_id]
        for nested in counters.values():
            nested[:] = [counter for counter in nested if counter.scope in around]
        for name, number in _NAME_AND_NUMBER.findall(resets.get(node.mem_id, "")):
            outer = [counter for counter in counters[name] if counter.scope != around[0]]  # a sibling's ends here
            counters[name] = [*outer, _Counter(int(number or 0), node.mem_id if outer else around[0])]
        for name, number in _NAME_AND_NUMBER.findall(increments.get(node.mem_id, "")):
            counters[name] = counters[name] or [_Counter(0, around[0])]
            counters[name][-1].value += int(number or 1)
        found[node.mem_id] = {name: [counter.value for counter in nested] for name, nested in counters.items()}
    return found
