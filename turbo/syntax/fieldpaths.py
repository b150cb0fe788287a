"""Field paths such as `plans[*].price`, which `select` and `ignore` name on data."""

import fnmatch
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

Steps = tuple[str, ...]  # each is ".name" or "[element]"
Pending = frozenset[Steps]  # what is left of some paths at one place in the data

MAX_STEPS = 100
ROOT = "(root)"  # stands for the empty path, in a file that is one value
ANY_DEPTH = ".**"
USUAL_KEYS = ("id", "slug", "key", "name", "title")  # the fields that key a list by themselves
NUMBERED = re.compile(r"(.*) \(([2-9]|[1-9]\d{1,8})\)")  # a path that the page tells from an earlier one, as in "a (2)"
ELEMENT = re.compile(r"\[(?>[^\[\]]|\[[^\[\]]*\])*+\]")  # a label in its brackets, which may hold a pair of its own
_STEP = re.compile(rf"\.[^.\[\]]+|{ELEMENT.pattern}")


def parse(text: str) -> Steps:
    """Raise ValueError, with a message for the user, unless the text is a field path."""
    # JSONPath starts with "$" and jq with ".".
    rest = re.sub(r"^\$?\.(?!\.)|^\$(?=\[)", "", unicodedata.normalize("NFC", text).strip())
    if not rest:
        raise ValueError(f"{text!r} is not a field path: it names no field")
    if not rest.startswith("["):
        rest = "." + rest
    steps = []
    at = 0
    while at < len(rest):
        found = _STEP.match(rest, at)
        if not found:
            raise ValueError(f"{text!r} is not a field path: {_fault(rest[at])}")
        steps.append(found[0])
        at = found.end()
    if len(steps) > MAX_STEPS:
        raise ValueError(f"{text[:40] + '…'!r} is not a field path: it has more than {MAX_STEPS} steps")
    return tuple(steps)


def _fault(sign: str) -> str:
    faults = {".": "a name must follow each '.'", "[": "a '[' is not closed", "]": "a ']' has no '['"}
    return faults.get(sign, "a '.' must stand between ']' and a name")


def column_of(path: str) -> str:
    """Return the path with * for every label, which names the same field in all elements."""
    return ELEMENT.sub("[*]", path)


def advance(pending: Pending, step: str) -> Pending:
    """Return what is left of the paths one step further down. The empty path means that one has matched."""
    kept, moves = _moves(pending, step.startswith("["))
    return kept.union([rest for pattern, rest in moves if pattern.match(step)])


@lru_cache(maxsize=1024)
def by_position(pending: Pending) -> dict[int, Pending]:
    """Return the positions that the next steps name, as `[0]` does, each with what is left of its paths."""
    named = {path[0] for path in pending if path and re.fullmatch(r"\[(?:0|[1-9][0-9]{0,8})\]", path[0])}
    return {int(step[1:-1]): frozenset(path[1:] for path in pending if path[:1] == (step,)) for step in sorted(named)}


def positions_in(labels: Sequence[str]) -> range:
    """Return the numbers that stand for positions in a keyed list.

    Where small numbers are the keys, `[3]` must not come to mean another element once the one with that key has left.
    """
    small = {label for label in labels if len(label) < 4 and label.isdecimal()}
    return range(0 if "0" in small else 1 if small else min(len(labels), 1000))


@lru_cache(maxsize=1024)
def _moves(pending: Pending, element: bool) -> tuple[Pending, list[tuple[re.Pattern[str], Steps]]]:
    """Return the paths that outlast any step, and for the others, which step leaves what."""
    kept: set[Steps] = set()
    moves = []
    for path in pending:
        steps = path
        while len(steps) > 1 and steps[0] == ANY_DEPTH:
            kept.add(steps)
            steps = steps[1:]
        if not steps:
            kept.add(steps)
        elif steps[0] in (".*", ANY_DEPTH):
            kept.add(steps[1:])
        if element and steps and steps[0].startswith("."):
            kept.add(steps)  # `plans.price` is short for `plans[*].price`
        elif steps and steps[0].startswith("[") == element:
            # One name in the data may hold dots and brackets, and so stand for several steps.
            ends = range(1, 2 if element else len(steps) + 1)
            moves += [(_pattern("".join(steps[:end])), steps[end:]) for end in ends]
    return frozenset(kept), moves


def _pattern(step: str) -> re.Pattern[str]:
    return re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", "[*]" if step == "[]" else step)))
