"""A `key` for a list that goes by position, or for a table whose first column repeats."""

from collections.abc import Sequence

from turbo.compare.data import elements, tree
from turbo.compare.data.elements import Element, unquoted
from turbo.compare.data.tree import value_in
from turbo.features import lists
from turbo.features.tune.evidence import Proposal
from turbo.model import packed_fields
from turbo.model.units import Units

_LEAST = 3  # elements; among fewer, any field may differ by chance


def proposals(units: Units) -> list[Proposal]:
    """Return a proposal for each field of the key that would serve the page's largest list without one."""
    keyed = packed_fields.keyed_lists(units)
    for coded, members in sorted(lists.outermost(tree.root_of(units)), key=lambda found: -len(found[1])):
        path = packed_fields.uncoded(coded)
        where = f" of {tree.shown(path)}" if path else ""
        if members[0].is_position and len(members) >= _LEAST and (key := _field_for(members)):
            return [Proposal("key", key, f"the elements{where} go by position, and this tells them apart")]
        if path in keyed and (keys := _columns_for(members, keyed[path].keys)):
            why = f"rows{where} share their {', '.join(keyed[path].keys)}"
            return [Proposal("key", key, why) for key in keys]
    return []


def _field_for(members: list[Element]) -> str:
    sample = elements.sample_of(members)
    path = elements.usual_key(sample) or elements.likely_key(sample, sample)
    return tree.shown(path) if path.startswith(".") and _tells_apart(members, path, with_label=False) else ""


def _columns_for(rows: list[Element], own: Sequence[str]) -> list[str]:
    """Return the columns that tell apart rows with one label: a usual key alone, or the label and one more."""
    if len({row.label for row in rows}) == len(rows) or not own:
        return []
    sample = elements.sample_of(rows)
    if (path := elements.usual_key(sample)) and _tells_apart(rows, path, with_label=False):
        return [tree.shown(path)]
    variety = {path: {fields.get(path, "") for fields in sample} for path in sample[0]}
    for path in sorted(variety, key=lambda path: len(variety[path])) if len(variety) > 1 else ():
        is_amount = any(map(elements.is_number, variety[path])) and not elements.is_called_an_id(path)
        if not is_amount and _tells_apart(rows, path, with_label=True):
            return [*own, tree.shown(path)]
    return []


def _tells_apart(rows: list[Element], path: str, *, with_label: bool) -> bool:
    keys = {(row.label if with_label else "", unquoted(value_in(row.branch, path))) for row in rows}
    return len(keys) == len(rows) and all(value for _, value in keys)
