"""Checking JSON that a script or a crash may have altered against the TypedDict that describes it."""

from collections.abc import Mapping
from types import UnionType
from typing import Any, Literal, NotRequired, Required, get_args, get_origin, is_typeddict

FieldTypes = dict[str, type | tuple[type, ...]]


def of(*declared: type) -> FieldTypes:
    """Return the class that JSON gives each field of these TypedDicts. What lists and objects hold is left open."""
    return {name: _class_of(hint) for one in declared for name, hint in one.__annotations__.items()}


def mistyped(fields: Mapping[str, object], types: FieldTypes) -> list[str]:
    """Return the names of the fields that hold a value of the wrong type. Unknown fields may hold anything."""
    return [name for name, value in fields.items() if not isinstance(value, types.get(name, object))]


def _class_of(hint: Any) -> type | tuple[type, ...]:
    origin = get_origin(hint)
    if origin in (Required, NotRequired):
        return _class_of(get_args(hint)[0])
    if origin is Literal:
        return str
    if origin is UnionType:
        return get_args(hint)
    if hint is float:
        return int, float
    return dict if is_typeddict(hint) else origin or hint
