"""Comparing data files.

`tree` reads the fields; `matching` pairs them, helped by the modules on elements; `changes` judges what differs; `note`
and `wording` put that in words, and `rows` draws it.
"""

from collections.abc import Iterator
from typing import Protocol

from turbo.compare.changes import Comparison, Kind
from turbo.compare.data.comparison import FieldComparison
from turbo.compare.data.lookup import blame, text_of, values_at, values_before
from turbo.compare.data.openapi_marks import is_api
from turbo.model.journal_lines import Silenced
from turbo.model.units import Units

__all__ = ["DataComparison", "blame", "compare", "is_api", "text_of", "values_at", "values_before"]


class DataComparison(Comparison, Protocol):
    def entries(self, kind: Kind) -> Iterator[str]:
        """Yield, in words, each entry that was added, or each that was removed."""


def compare(old: Units, new: Units, silenced: Silenced | None = None) -> DataComparison:
    """Match two versions. An OpenAPI document or a JSON Schema is data like any other, known by its fields."""
    if old and not silenced and is_api(new):
        from turbo.compare.openapi import ApiComparison

        return ApiComparison(old, new)
    return FieldComparison(old, new, silenced)
