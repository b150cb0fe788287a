"""The key `when` of a track; turbo.yaml(5) describes its conditions."""

from typing import cast

from yaml import MappingNode, Node

from turbo.config import values
from turbo.config.values import Mistake
from turbo.model.settings import DISTANCES, NUMBER_KEYS, Condition


def read(node: Node) -> list[Condition]:
    return values.each(_condition)(node)


def _condition(node: Node) -> Condition:
    if not isinstance(node, MappingNode) or not node.value:
        raise Mistake(node, "expected a condition, like {contains: in stock} or {field: price, below: 100}")
    condition = cast(Condition, values.section(node, _KEYS))
    for key in NUMBER_KEYS:
        if key in condition and "field" not in condition:
            raise Mistake(node, f'"{key}" needs a field; write it like {{field: price, {key}: 100}}')
    if float(condition.get("above", "-inf")) >= float(condition.get("below", "inf")):
        raise Mistake(node, "no number is both so low and so high; to hear of either, write a list of two conditions")
    if "rises" in condition and "falls" in condition:
        raise Mistake(node, "no number both rises and falls; to hear of either, write a list of two conditions")
    return condition


def _field(node: Node) -> str:
    from turbo.syntax import fieldpaths

    try:
        fieldpaths.parse(values.text(node))
    except ValueError as error:
        raise Mistake(node, f"{error}; write it like price or plans[Pro].price") from None
    return values.text(node)


def _number(node: Node) -> str:
    from turbo.syntax import numbers

    if (number := numbers.read(values.text(node))) is None:
        raise Mistake(node, f'"{node.value}" is no number; write it like 100 or 99.50')
    return f"{number.normalize():f}"


def _distance(node: Node) -> str:
    if float(number := _number(node)) <= 0:
        raise Mistake(node, f'"{node.value}" is no distance; write one above zero, like 5% or 10')
    return f"{number}%" if "%" in node.value else number


def _true(node: Node) -> bool:
    if not values.flag(node):
        raise Mistake(node, "only true makes a condition; to hear of every change, remove it")
    return True


_KEYS: dict[str, values.Reader] = {
    **dict.fromkeys(("contains", "lacks", "added", "removed"), values.pattern),
    "field": _field,
    "below": _number,
    "above": _number,
    **dict.fromkeys(DISTANCES, _distance),
    "breaking": _true,
}
