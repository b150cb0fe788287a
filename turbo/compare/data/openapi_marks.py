"""Whether the fields of a data page are those of an OpenAPI document."""

import re
from bisect import bisect_left
from itertools import takewhile

from turbo.model.packed_fields import unpack
from turbo.model.units import Units

_VERSION = re.compile(r'"?[23](?:\.\d|"?$)')
_OPERATION = re.compile(
    r"""paths\./.*                                          # paths./pets
        \.(?:get|put|post|delete|options|head|patch|trace)  # .get
        \.(?:responses|parameters|requestBody)\b            # .responses""",
    re.VERBOSE,
)


def is_openapi(units: Units) -> bool:
    """Whether the page states an OpenAPI version or, since `select` may have hidden that, holds an operation."""
    units = [unit for unit in units if unit["kind"] in ("field", "pack")]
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
