"""Whether the fields of a data page are those of an OpenAPI document or a JSON Schema."""

import re
from bisect import bisect_left
from itertools import takewhile

from turbo.model.packed_fields import only_fields, unpack
from turbo.model.units import Units

_VERSION = re.compile(r'"?[23](?:\.\d|"?$)')
_KEYWORDS = ("type", "properties", "items", "enum", "$ref", "$defs", "definitions", "allOf", "anyOf", "oneOf")
_OPERATION = re.compile(
    r"""paths\./.*                                          # paths./pets
        \.(?:get|put|post|delete|options|head|patch|trace)  # .get
        \.(?:responses|parameters|requestBody)\b            # .responses""",
    re.VERBOSE,
)


def is_api(units: Units) -> bool:
    """Whether the page is an OpenAPI document or a JSON Schema."""
    fields = only_fields(units)
    return _is_description(fields) or _is_schema(fields)


def _is_schema(units: Units) -> bool:
    """Whether the page names a draft of JSON Schema and has a keyword. Other data names its own schema that way."""
    names_draft = any(
        path == "$schema" and "json-schema.org/" in value for path, value in unpack(_near(units, "$schema", 1))
    )
    return names_draft and any(_top(path) == name for name in _KEYWORDS for path, _ in unpack(_near(units, name, 1)))


def _is_description(units: Units) -> bool:
    """Whether the page states an OpenAPI version or, since `select` may have hidden that, holds an operation."""
    for name in "openapi", "swagger":
        if any(path == name and _VERSION.match(value) for path, value in unpack(_near(units, name, 1))):
            return True
    paths = (path for path, _ in unpack(_near(units, "paths", 200)))
    return any(map(_OPERATION.match, takewhile(lambda path: _top(path) <= "paths", paths)))


def _near(units: Units, name: str, count: int) -> Units:
    """Return the units in which a top-level name would begin. Fields are sorted, so a huge page stays packed."""
    at = bisect_left(units, name, key=lambda unit: _top(next(unpack([unit]))[0]))
    return units[max(at - 1, 0) : at + count]


def _top(path: str) -> str:
    return path.partition(".")[0].partition("[")[0]
