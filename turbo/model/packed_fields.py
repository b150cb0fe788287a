"""The units of a page of fields. Runs of them are packed, so that millions of fields stay small in a record.

In a pack, each field is a line break, its coded path, a tab and its value. A coded path reads as on the page, as in
`.plans[Pro].price`, but for control characters, which no name or value holds. They keep what the page leaves open, so
that the steps can be told apart at the speed of strings.
"""

import base64
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from turbo.model.units import Label, Step, Unit, Units
from turbo.syntax.fieldpaths import ROOT

MAX_UNPACKED_FIELDS = 10_000
NOTED_LISTS = 100  # the units name the first so many keyed lists of a page,
LONG_LIST = 100  # and every one with so many elements; of the former they keep this many positions

DOT, OPEN, CLOSE = "\x01", "\x02", "\x03"  # stand for . [ ] within a step
LABEL = "\x04"  # ends a label, unlike a position; the number of a row that repeats the label follows it
COPY = "\x05"  # ends a path that an earlier field has too; " (2)" follows it

_RUN = 512  # fields in a pack, on average
_STEP = re.compile(rf"\.([^.\[]*)|\[([^\]{LABEL}]*)({LABEL}\d*)?\]")
_LATER_ROW = re.compile(rf"{LABEL}(\d+)\]([^\t\n]*)")
_ROW_NUMBER = re.compile(rf"(?<={LABEL})\d+")


class KeyedList(NamedTuple):
    """What the paths of a keyed list do not show."""

    keys: Sequence[str]  # the fields whose values are its labels
    first: Sequence[str]  # the labels at its first positions, in the file's order


def name_step(name: str) -> str:
    return "." + name.replace(".", DOT).replace("[", OPEN).replace("]", CLOSE)


def label_step(label: str, row: int = 1) -> str:
    return f"[{label.replace('[', OPEN).replace(']', CLOSE)}{LABEL}{row if row > 1 else ''}]"


def coded(steps: Iterable[Step]) -> str:
    return "".join(map(_coded_step, steps))


def _coded_step(step: Step) -> str:
    if isinstance(step, str):
        return name_step(step)
    return f"[{step}]" if isinstance(step, int) else label_step(step["label"], step.get("row", 1))


def steps_of(path: str) -> list[Step]:
    """Return the steps of a coded path."""
    steps: list[Step] = []
    for found in _STEP.finditer(path):
        name, label, mark = found.groups()
        if name is not None:
            steps.append(with_signs(name))
        elif not mark:
            steps.append(int(label))
        elif mark == LABEL:
            steps.append(Label(label=with_signs(label)))
        else:
            steps.append(Label(label=with_signs(label), row=int(mark[1:])))
    return steps


def with_signs(text: str) -> str:
    """Return a coded name or label with its own dots and brackets."""
    return text.replace(DOT, ".").replace(OPEN, "[").replace(CLOSE, "]")


def uncoded(text: str) -> str:
    """Return a coded path, or lines that start with one, as it is read. Later rows are numbered, as in `.day (2)`."""
    text = text.replace(f"{LABEL}]", "]")
    while LABEL in text and _LATER_ROW.search(text):
        text = _LATER_ROW.sub(r"]\2 (\1)", text)
    return with_signs(text.replace(COPY, ""))


def unnumbered(path: str) -> str:
    """Return a coded path as it is read, but the same for all rows that share a label."""
    return uncoded(_ROW_NUMBER.sub("", path))


def as_on_page(lines: str) -> str:
    """Return coded lines with their paths as the page spells them."""
    return uncoded(lines.replace("\n\t", f"\n{ROOT}\t").replace("\n.", "\n"))


def ends_pack(path: str) -> bool:
    """Whether a pack ends with this field. Its path alone decides, so an edit leaves all other packs as they were."""
    return not zlib.crc32(path.encode()) % _RUN


def pack(lines: str) -> Unit:
    packed = base64.b64encode(zlib.compress(lines.encode(), 1)).decode()
    return Unit(kind="pack", count=lines.count("\n"), packed=packed)


def page_units(packs: list[Unit], lists: Mapping[str, KeyedList]) -> list[Unit]:
    """Return the units of a page: its keyed lists, given by their coded paths, and then its fields."""
    noted = [
        Unit(kind="list", path=steps_of(path), keys=[*keys], first=[*first]) for path, (keys, first) in lists.items()
    ]
    if sum(one["count"] for one in packs) > MAX_UNPACKED_FIELDS:
        return noted + packs
    return noted + [_field(line) for one in packs for line in lines_in(one).split("\n")[1:]]


def _field(line: str) -> Unit:
    whole, _, value = line.partition("\t")
    path, _, copy = whole.partition(COPY)
    unit = Unit(kind="field", path=steps_of(path), value=value)
    if copy:
        unit["copy"] = int(copy.strip(" ()"))
    return unit


def lines_in(unit: Unit) -> str:
    """Return the coded lines of a pack or a field. Any other unit has none."""
    if unit["kind"] == "pack":
        return zlib.decompress(base64.b64decode(unit["packed"])).decode()
    if unit["kind"] != "field":
        return ""
    copy = f"{COPY} ({unit['copy']})" if "copy" in unit else ""
    line = f"{coded(unit.get('path', ()))}{copy}\t{unit.get('value', '')}"
    return "\n" + line.replace("\n", " ")  # a user's script may have put line breaks in


def unpack(units: Iterable[Unit]) -> Iterator[tuple[str, str]]:
    """Yield the path, as the page spells it, and the value of every field, packed or not."""
    for unit in units:
        for line in as_on_page(lines_in(unit)).split("\n")[1:]:
            path, _, value = line.partition("\t")
            yield path, value


def only_fields(units: Units) -> list[Unit]:
    """Return the fields and the packs, without the units that describe keyed lists."""
    return [unit for unit in units if unit["kind"] in ("field", "pack")]


def keyed_lists(units: Units) -> dict[str, KeyedList]:
    """Return the keyed lists by their uncoded paths, such as `.plans`."""
    return {
        uncoded(coded(unit.get("path", ()))): KeyedList(unit.get("keys", ()), unit.get("first", ()))
        for unit in units
        if unit["kind"] == "list"
    }
