"""The elements of a list in a data file, and the fields that identify and name them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from turbo.compare.data.tree import Branch, fields_in, value_in
from turbo.model.packed_fields import LABEL, with_signs
from turbo.syntax.fieldpaths import USUAL_KEYS

SAMPLE = 200  # elements that are enough to judge a list by
_FEW = 3
_LONGEST_LABEL = 80
_WRAPPER = re.compile(r"(?i)(?:\.(?:properties|attributes|metadata|fields|node|data))?\.")  # as in GeoJSON
_CELL = re.compile(r"\.[^\[]+|\[\d+\]")  # a field outside the element's own lists, or a cell of a row that is a list
_NO_VALUE = ("", '""', "null", "true", "false", "[]", "{}")
_ID_WORDS = {"id", "uuid", "guid", "uid", "sku", "code", "symbol", "ticker", "isbn", "number", "no", "key", "year"}
_NAME_WORDS: tuple[str, ...] = ("name", "title", "label", "headline", "subject", "summary")
_NAME_WORDS += ("bezeichnung", "titel", "nom", "titre", "nome", "título", "titolo", "naam", "nazwa", "название", "名称")
_LINK_NAMES = ("html_url", "permalink", "link", "url", "href")  # the best first
_PICTURE = re.compile(r"(?i)image|img|logo|avatar|icon|thumb|photo")
_PICTURE_FILES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_IS_OPAQUE = re.compile(r"\w+://|\d{4}-\d\d-\d\d|(?=\S*\d)\S{16}")  # an address, a date or a token

Sample = list[dict[str, str]]  # the fields of some elements of one list


class Element(NamedTuple):
    label: str  # what stands in its brackets on the page
    branch: Branch
    is_position: bool = False  # the label only counts the elements
    step: str = ""  # that leads to it in the tree


def take_from(steps: dict[str, Branch]) -> list[Element]:
    """Remove the elements from the children of a branch, and return them. Rows may share a label."""
    return [element_of(step, steps.pop(step)) for step in list(steps) if step[:1] == "[" and step[-1] == "]"]


def element_of(step: str, branch: Branch) -> Element:
    inside = step[1:-1]
    return Element(with_signs(inside.partition(LABEL)[0]), branch, inside.isdecimal(), step)


def with_key_field(keyed: list[Element], key: str, others: list[Element]) -> list[Element]:
    """Return keyed elements with their labels as a field at the path `key`, for which the page has no line.

    A label has lost its quotes, so it is spelled as the other version of the list spells that value.
    """
    values = _values_by_label(others, key)
    return [
        Element(label, branch if f"\n{key}\t" in branch else f"{branch}\n{key}\t{values.get(label, label)}", step=step)
        for label, branch, _, step in keyed
    ]


def guessed_key(keyed: list[Element], others: list[Element]) -> str:
    """Return the path of the field in the other version of a list that holds most of these labels; or ""."""
    labels, own = {element.label for element in keyed}, dict(fields_in(keyed[0].branch))
    for path, _ in fields_in(others[0].branch):
        if path not in own and _CELL.fullmatch(path):
            values = _values_by_label(others, path)
            if 2 * len(labels & values.keys()) >= min(len(labels), len(values)):
                return path
    return ""


def _values_by_label(elements: list[Element], path: str) -> dict[str, str]:
    return {unquoted(value): value for value in (value_in(element.branch, path) for element in elements)}


def sample_of(elements: Iterable[Element], size: int = SAMPLE) -> Sample:
    """Return the fields of the first elements."""
    return [cells_of(element.branch) for element in islice(elements, size)]


def cells_of(branch: Branch) -> dict[str, str]:
    """Return the fields that may identify or name an element."""
    return {path: unquoted(value) for path, value in fields_in(branch) if _CELL.fullmatch(path)}


def usual_key(*samples: Sample) -> str:
    """Return the path of the first usual key, in any letter case, that tells all elements apart; or ""."""
    found = [
        (path.count("."), USUAL_KEYS.index(name), path)
        for path in _distinct_fields(samples)
        if (name := bare(path)) in USUAL_KEYS
    ]
    return min(found)[2] if found else ""


def id_field(sample: Sample) -> str:
    """Return the path of the field that is called an id and tells all elements apart; or ""."""
    found = [path for path in _distinct_fields([sample]) if is_called_an_id(path)]
    return min(found, key=lambda path: (last_word(path) != "id", len(path), path), default="")


def likely_key(old: Sample, new: Sample) -> str:
    """Return the path of the field that tells all elements apart and changed least; or "".

    Amounts are often all different too, so a number counts only under a name such as `code`.
    """
    if max(len(old), len(new)) < 2 or max(map(len, old + new)) < 2:
        return ""
    found = []
    for path in _distinct_fields((old, new)):
        before, after = ({fields[path] for fields in sample if path in fields} for sample in (old, new))
        values, is_id = before | after, is_called_an_id(path)
        kept = len(before & after) / min(len(before), len(after)) if old and new else 1
        is_usable = is_id or (kept >= 0.5 and not any(map(is_number, values)))
        if is_usable and (longest := max(map(len, values))) <= _LONGEST_LABEL:
            found.append((-kept, not is_id, any(map(_IS_OPAQUE.match, values)), longest, path))
    return min(found)[-1] if found else ""


def _distinct_fields(samples: Sequence[Sample]) -> Iterator[str]:
    """Yield the paths at which nearly every element has a value, and no two of one version the same."""
    for path in {path for sample in samples for fields in sample[:1] + sample[-1:] for path in fields}:
        columns = ([fields[path] for fields in one if fields.get(path, "") not in _NO_VALUE] for one in samples)
        if all(len(set(values)) == len(values) >= 0.9 * len(one) for values, one in zip(columns, samples, strict=True)):
            yield path


def name_field(sample: Sample, key: str) -> str:
    """Return the path of the field, other than the key, that is called a name or a title; or ""."""
    found = [
        (bare(path) not in _NAME_WORDS, _NAME_WORDS.index(word), len(path), path)
        for path in {path for fields in sample for path in fields} - {key}
        if (word := last_word(path)) in _NAME_WORDS and "." not in bare(path) and not _is_constant(sample, path)
    ]
    return min(found)[-1] if found else ""


def _is_constant(sample: Sample, path: str) -> bool:
    return len(sample) > 1 and len({fields.get(path) for fields in sample}) == 1


def telling_field(sample: Sample, key: str) -> str:
    """Return the path of the field in words that differs most among the elements, or "". It serves as their name."""
    found = []
    for path in sample[0].keys() - {key} if sample else ():
        values = {fields.get(path, "") for fields in sample}.difference(_NO_VALUE)
        worded = [value for value in values if re.search(r"[^\W\d_]{2}", value) and not _IS_OPAQUE.match(value)]
        if len(sample) < _FEW:  # so few differ by chance, and a state such as "open" must not pass for a name
            worded = [value for value in worded if not (value.islower() or value.isupper())]
        if 4 * len(worded) > 3 * len(sample):
            found.append((-len(worded), abs(sum(map(len, worded)) / len(worded) - 20), path))
    return min(found)[-1] if found else ""


def link_of(branch: Branch) -> str:
    """Return the address of an element, or "". That of its picture, or of a thing within it, is none."""
    links: dict[str, str] = {}
    for path, value in cells_of(branch).items():
        name = "link" if path.endswith(".link") else bare(path)
        is_picture = _PICTURE.search(path) or value.partition("?")[0].lower().endswith(_PICTURE_FILES)
        if re.fullmatch(r"https?://\S+", value) and "." not in name and not is_picture:
            links.setdefault(name, value)
    return next((links[name] for name in (*_LINK_NAMES, *links) if name in links), "")


def varying_fields(sample: Sample) -> list[str]:
    """Return the paths of the two short texts that vary most. They describe an element that nothing identifies."""
    found = []
    for path in {path for fields in sample for path in fields}:
        values = {fields.get(path, "") for fields in sample}.difference(_NO_VALUE)
        if len(values) > 1 and not any(is_number(value) or 2 * len(value) > _LONGEST_LABEL for value in values):
            found.append((-len(values), path))
    return [path for _, path in sorted(found)[:2]]


def bare(path: str) -> str:
    """Return a field's name in lower case, without a wrapper such as `properties`."""
    wrapper = _WRAPPER.match(path)
    return path[wrapper.end() if wrapper else 0 :].casefold()


def last_word(path: str) -> str:
    """Return the last word of a path in lower case: "id" for `a.order_id`, `orderId` and `Order ID`."""
    return "".join(_WORDS.findall(path.rpartition(".")[2])[-1:]).casefold()


def is_called_an_id(path: str) -> bool:
    return last_word(path) in _ID_WORDS


def is_number(value: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[$€£]?\d[\d.,]*(?:[eE][-+]?\d+|%)?", value))


def text_in(branch: Branch, path: str) -> str:
    """Return the value of a field as a label spells it, or "" if it has none or no field is named."""
    value = value_in(branch, path) if path else ""
    return "" if value in ("null", '""') else unquoted(value)


def unquoted(value: str) -> str:
    """Return a value as a label spells it: without the quotes that tell the string "7" from the number."""
    return value[1:-1] if len(value) > 2 and value[0] == value[-1] == '"' else value
