"""Which fields of a data file changed."""

from collections.abc import Iterator
from itertools import chain, islice

from turbo.compare.field_tree import values_at
from turbo.compare.summary import NOTE_LENGTH, QUOTE_LENGTH, Summary, clipped, listed
from turbo.model.packed_fields import unpack
from turbo.model.pages import Units

__all__ = ["describe", "values_at"]

VALUE_LENGTH = 40
_CONTEXT = 12  # characters kept before the place where two long values part
_WORDED = NOTE_LENGTH // 8  # more parts than this never fit
_QUOTED = 3  # fields in the detail


def describe(old: Units, new: Units) -> Summary:
    removed = dict(_fields_not_in(old, new))
    changed: list[tuple[str, str, str]] = []
    added: list[tuple[str, str]] = []
    total = 0
    for path, value in _fields_not_in(new, old):
        before = removed.pop(path, None)
        total += before != value
        if before is None and len(added) < _WORDED:
            added.append((path, value))
        elif before is not None and before != value and len(changed) < _WORDED:
            changed.append((path, before, value))
    gone = list(islice(removed.items(), _WORDED))
    parts = chain(
        (f"{_short(path)} {_edit(before, after, VALUE_LENGTH)}" for path, before, after in changed),
        (f"added {_short(path)}" for path, _ in added),
        (f"removed {_short(path)}" for path, _ in gone),
    )
    return Summary(listed(list(parts), total=total + len(removed)), _detail(changed, added, gone))


def _fields_not_in(units: Units, others: Units) -> Iterator[tuple[str, str]]:
    """Packs that both sides share are never opened."""
    shared = {(unit[0], unit[1]) for unit in others}
    return unpack(unit for unit in units if (unit[0], unit[1]) not in shared)


def _detail(changed: list[tuple[str, str, str]], added: list[tuple[str, str]], gone: list[tuple[str, str]]) -> str:
    """The values that the note cuts or leaves out, else the first edit."""
    edits = [f"{_short(path)}: {_edit(before, after, QUOTE_LENGTH)}" for path, before, after in changed]
    unsaid = [edit for edit, (_, *values) in zip(edits, changed, strict=True) if max(map(len, values)) > VALUE_LENGTH]
    unsaid += [f"{_short(path)}: {_quoted(value, QUOTE_LENGTH)}" for path, value in added]
    unsaid += [f"{_short(path)} was {_quoted(value, QUOTE_LENGTH)}" for path, value in gone]
    return "; ".join(unsaid[:_QUOTED] or edits[:1])


def _edit(before: str, after: str, length: int) -> str:
    """Long values are quoted from just before their first difference."""
    differences = (at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    start = next(differences, min(len(before), len(after))) - _CONTEXT
    if start > 0 and max(len(before), len(after)) > length:
        start = before.rfind(" ", max(0, start - _CONTEXT), start) + 1 or start
        before, after = "…" + before[start:], "…" + after[start:]
    return f"{_quoted(before, length)} → {_quoted(after, length)}"


def _quoted(value: str, length: int) -> str:
    return (value or '""') if len(value) <= length else clipped(value, length)


def _short(path: str) -> str:
    """Both ends of a long path, since its last step names the field."""
    half = QUOTE_LENGTH // 2
    return path if len(path) <= QUOTE_LENGTH + half else f"{path[:half]}…{path[-QUOTE_LENGTH:]}"
