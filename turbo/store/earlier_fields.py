"""The fields of data as format 1 stored them: a path as the page spells it, a value and a section each."""

import base64
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

from turbo.model import packed_fields
from turbo.model.packed_fields import COPY, NOTED_LISTS, KeyedList, label_step, name_step
from turbo.model.units import Unit
from turbo.syntax.fieldpaths import NUMBERED, ROOT

OldUnits = Sequence[Sequence[str]]  # a key, a value and a section each

_DEEPEST = 120  # steps; the rest of a longer path becomes one name
_CHILD = re.compile(
    r"""
    \n ( (?=\t)                                                 # no step: a value
       | \[ (?>[^\[\]\t\n]++ | \[[^\[\]\t\n]*+\])*+ \] (?=[.\[\t]|\ \(\d+\)\t)   # an element, as in [a[1]]
       | \[ [^\t\n]*? \] (?=[.\[\t])                            # one with a stray bracket
       | [^\t\n] [^.\[\t\n]*+                                   # a name
       ) [^\n]*+
    (?> \n \1 (?<!\n) (?=[.\[\t]|(?<=\])\ \(\d+\)\t) [^\n]*+ )*+   # the next lines with the same step
    """,
    re.VERBOSE,
)
_FIRST_STEP = re.compile(r".?[^.\[]*")


def upgraded(old_units: OldUnits) -> list[Unit]:
    return _Fields(old_units).units()


class _Fields:
    """Finds the steps in paths as the page spells them. A dot is always taken to end a name."""

    def __init__(self, units: OldUnits) -> None:
        self._units = units
        self._lists: dict[str, KeyedList] = {}
        try:  # only 0.2.0 noted the keyed lists, in the first unit's section
            self._noted = {path: KeyedList(*about) for path, about in json.loads(units[0][2]).items()}
            self._are_all_noted = len(self._noted) < NOTED_LISTS
        except (IndexError, ValueError, TypeError, AttributeError):
            self._noted, self._are_all_noted = {}, False

    def units(self) -> list[Unit]:
        text = "".join(map(_lines_in, self._units))
        is_one_value = text.startswith(f"\n{ROOT}\t") and text.count("\n") == 1
        root = text.replace(ROOT, "", 1) if is_one_value else text.replace("\n", "\n.").replace("\n.[", "\n[")
        packs, run = [], []
        for path, value in self._coded(root, "", "", 0):
            run.append(f"\n{path}\t{value}")
            if packed_fields.ends_pack(path):
                packs.append(packed_fields.pack("".join(run)))
                run.clear()
        if run:
            packs.append(packed_fields.pack("".join(run)))
        return packed_fields.page_units(packs, self._lists)

    def _coded(self, lines: str, on_page: str, path: str, depth: int) -> Iterator[tuple[str, str]]:
        """Yield the coded path and the value of each line. Each has the rest of a path that starts as `on_page`."""
        if depth > _DEEPEST:
            yield from ((path + (rest and name_step(rest.removeprefix("."))), value) for rest, value in _split(lines))
            return
        children = [(run[1], run[0].replace(f"\n{run[1]}", "\n")) for run in _CHILD.finditer(lines)]
        noted = self._noted.get(on_page.removeprefix("."))
        if noted and noted.keys:
            self._lists.setdefault(path, noted)
        labels = [step[1:-1] for step, _ in children if step.startswith("[")]
        are_counted = all(label == str(at) for at, label in enumerate(labels))
        are_positions = not noted and (are_counted or self._are_all_noted)
        for step, child in children:
            if not step:
                yield path, child[2:]
            elif step[0] == ".":
                yield from self._coded(child, on_page + step, path + name_step(step[1:]), depth + 1)
            elif NUMBERED.fullmatch(step) and step.startswith(" ("):
                yield path + COPY + step, child[2:]
            elif not noted and self._is_in_a_name(step, on_page, child):
                name = name_step(step)[1:] if path[-1:] not in "]" else name_step(step)
                yield from self._coded(child, on_page + step, path + name, depth + 1)
            elif are_positions and step[1:-1].isdecimal():
                yield from self._coded(child, on_page + step, path + step, depth + 1)
            else:
                for number, row in enumerate(_rows_in(child), 1):
                    yield from self._coded(row, on_page + step, path + label_step(step[1:-1], number), depth + 1)

    def _is_in_a_name(self, step: str, on_page: str, child: str) -> bool:
        """Whether brackets belong to a name, as in `Weight [kg]`. No name ends in a space, and no value has a label."""
        if on_page.endswith(" ") or not (step.startswith("[") and step.endswith("]")):
            return True
        is_value = child.startswith("\n\t") and child.count("\n") == 1 and step != "[]"
        return not step[1:-1].isdecimal() and (is_value or self._are_all_noted)


def _lines_in(unit: Sequence[str]) -> str:
    """Return the lines of a field, or of a pack, which has no key."""
    if unit[0]:
        return "\n" + f"{unit[0]}\t{unit[1]}".replace("\n", " ")
    return "\n" + zlib.decompress(base64.b64decode(unit[1])).decode()


def _split(lines: str) -> Iterator[tuple[str, str]]:
    return (line.partition("\t")[::2] for line in lines.split("\n")[1:])


def _rows_in(lines: str) -> list[str]:
    """Return the rows that share one label. The page numbers their fields, as in `[Ely].day (2)`."""
    if ")\t" not in lines:
        return [lines]
    fields, paths, is_repeated = [], set[str](), False
    for written, value in _split(lines):
        numbered = NUMBERED.fullmatch(written)
        path = numbered[1] if numbered and numbered[1] in paths else written
        if path != written and "[" not in path:  # otherwise it is a list further down that repeats a label
            is_repeated = True
        paths.add(path)
        fields.append((path, value))
    if not is_repeated:
        return [lines]
    rows: list[list[str]] = [[]]
    used, previous = Counter[str](), ""
    for path, value in fields:
        comes_again = path in used and (path != previous or len(paths) == 1)  # two columns may have one name
        if comes_again or (path < previous and _FIRST_STEP.findall(path)[0] < _FIRST_STEP.findall(previous)[0]):
            rows.append([])
            used.clear()
        used[path] += 1
        rows[-1].append(f"\n{path}\t{value}" if used[path] == 1 else f"\n{path} ({used[path]})\t{value}")
        previous = path
    return ["".join(row) for row in rows]
