"""Ids that a source makes anew each time it writes its list, and that so identify nothing."""

import re
from collections import Counter
from collections.abc import Sequence

from turbo.compare.data import elements
from turbo.compare.data.elements import SAMPLE, Element
from turbo.compare.data.tree import fields_in, value_in

MINOR = "the same rows have new ids"

_ENOUGH = 4  # fields that came back; fewer may be those of another row, by chance
# A name such as `image_id` points at another thing, and a new value there is news.
_OWN_ID = re.compile(r"[_@]*(?:(?:object|row|record|feature|global|entry|item)[ _-]?)?(?:id|uu?id|guid)|[fog]id")
_UUID = re.compile(r"(?i)\{?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\}?")


def renewed(old: list[Element], new: list[Element], key: str) -> list[str]:
    """Return the paths of the ids that were made anew: none of them lasted, and most rows are the same without them.

    `key` is the path of the field that the labels stand for, if there are labels.
    """
    if not old or not new or (key and not {one.label for one in old}.isdisjoint(one.label for one in new)):
        return []
    paths = [path for path, _ in fields_in(new[0].branch) if _OWN_ID.fullmatch(elements.bare(path))]
    paths = [path for path in paths if path != key and _are_all_new(old, new, path)]
    if key and (_OWN_ID.fullmatch(elements.bare(key)) or _is_surrogate(key, new[0].label)):
        paths.append(key)
    if not paths:
        return []
    before, after = (Counter(one.branch for one in without(side, paths)) for side in (old, new))
    back = [branch for branch in after if branch and before[branch] == after[branch] == 1]
    are_named = len(back) > 1 and elements.name_field(list(map(elements.cells_of, back[:SAMPLE])), "")
    are_telling = are_named or sum(branch.count("\n") for branch in back) >= _ENOUGH
    return paths if are_telling and 2 * len(back) >= min(len(old), len(new)) else []


def without(side: list[Element], paths: Sequence[str]) -> list[Element]:
    """Return the elements without the fields at these paths."""
    lines = re.compile(rf"\n(?:{'|'.join(map(re.escape, paths))})\t[^\n]*")
    return [one._replace(branch=lines.sub("", one.branch)) for one in side]


def _is_surrogate(key: str, label: str) -> bool:
    return elements.last_word(key) in ("id", "uuid", "guid") or bool(_UUID.fullmatch(label))


def _are_all_new(old: list[Element], new: list[Element], path: str) -> bool:
    values = [value_in(one.branch, path) for one in (*old, *new)]
    return all(values) and len(set(values)) == len(values)
