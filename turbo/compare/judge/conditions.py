"""The key `when`: whether a change is one that the user has asked to hear of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from turbo.compare import compare
from turbo.compare.changes import Comparison
from turbo.compare.judge import patterns
from turbo.compare.summary import clipped, counted, listed
from turbo.compare.values import values_before, values_of
from turbo.model.pages import Version
from turbo.model.settings import DISTANCES, NUMBER_KEYS, Condition
from turbo.syntax import numbers

UNMET = "no condition of `when` is met"


def faults(conditions: Sequence[Condition], version: Version) -> str:
    """Return why some of the conditions cannot be checked on this version, if they cannot."""
    return "; ".join(filter(None, (_fault_of(condition, version) for condition in conditions)))


def in_vain(conditions: Sequence[Condition], versions: Iterable[Version]) -> list[Condition]:
    """Return the conditions whose field none of these versions has, as after a typing error."""
    left = list(conditions)
    for version in versions:
        if not (left := [condition for condition in left if _field_fault(condition, version)]):
            break
    return left


def faults_in_listing(
    conditions: Sequence[Condition], old: Version, new: Version, vain: Callable[[], Sequence[Condition]]
) -> str:
    """Return `faults` for one page of many. One that never had a field is not meant, as long as another has it.

    `vain` gives `in_vain` of the listing.
    """
    faulty = (condition for condition in conditions if _fault_of(condition, new))
    return faults([condition for condition in faulty if not _field_fault(condition, old) or condition in vain()], new)


def met(
    conditions: Sequence[Condition],
    old: Version,
    new: Version,
    comparison: Comparison,
    told: Callable[[], Iterable[Version]],
) -> str:
    """Return in words the first condition that a change meets. `told` is `StoredVersion.told`."""
    return next((worded(condition) for condition in conditions if _holds(condition, old, new, comparison, told)), "")


def worded(condition: Condition) -> str:
    """Return a condition as in `price below 100 and contains "in stock"`."""
    texts = (f'{key} "{value}"' for key, value in condition.items() if key in ("contains", "lacks", "added", "removed"))
    limits = " and ".join(f"{key} {value}" for key, value in condition.items() if key in NUMBER_KEYS)
    field = f"{condition['field']} {limits or 'changed'}" if "field" in condition else ""
    return " and ".join(filter(None, [field, *texts, "breaking" if condition.get("breaking") else ""]))


def _fault_of(condition: Condition, version: Version) -> str:
    if condition.get("breaking") and not _knows_what_breaks(version):
        return "when: what is breaking cannot be judged in this kind of file"
    return _field_fault(condition, version)


def _field_fault(condition: Condition, version: Version) -> str:
    """Return why a condition's field cannot be checked on this version, if it has one that cannot."""
    if "field" not in condition:
        return ""
    values = _values(condition, version)
    if not values:
        return f"when: the page has no field {condition['field']}"
    if _needs_number(condition) and all(numbers.read(value) is None for value in values.values()):
        return f'when: {condition["field"]} is no number, but "{clipped(next(iter(values.values())), 40)}"'
    return ""


def _knows_what_breaks(version: Version) -> bool:
    if version.shape != "fields":
        return version.shape != "blocks" and not version.lacks_units
    from turbo.compare import data

    return data.is_api(version.units)


def present_values(condition: Condition, version: Version) -> str:
    """Say how a version stands with a condition, for `turbo check`."""
    said = [
        listed([f"{path} is {clipped(value, 40)}" for path, value in _values(condition, version).items()], ", ", 80)
    ]
    for pattern in filter(None, (condition.get("contains"), condition.get("lacks"))):
        found = any(patterns.search(pattern, text) for text in patterns.texts(version))
        said.append(f'"{pattern}" is {"on" if found else "not on"} the page')
    for pattern in filter(None, (condition.get("added"), condition.get("removed"))):
        nothing = Version(shape=version.shape)
        count = sum(1 for _ in patterns.matching("added", pattern, nothing, version, compare(nothing, version)))
        said.append(f'"{pattern}" matches {counted(count, "item")}')
    if condition.get("breaking") and not _knows_what_breaks(version):
        said.append("what is breaking cannot be judged here, so every change is told")
    return (
        "; ".join(filter(None, said)) or _fault_of(condition, version).removeprefix("when: ") or "it waits for a change"
    )


def _holds(
    condition: Condition, old: Version, new: Version, comparison: Comparison, told: Callable[[], Iterable[Version]]
) -> bool:
    """Whether all keys of a condition hold.

    Some keys name a state, such as being below 100, and others an event. The states must hold now, and without an
    event they must not all have held before. So a price that has crossed the line is told once, and so is one that
    was low already when the words "in stock" came.
    """
    for kind in ("added", "removed"):
        if kind in condition and not any(patterns.matching(kind, condition[kind], old, new, comparison)):
            return False
    if condition.get("breaking") and not any(change.breaking for change in comparison.changes()):
        return False
    values = _values(condition, new)

    def values_in(version: Version) -> dict[str, str]:
        return values_before(version, new, condition["field"]) if "field" in condition else {}

    asks_for_any_change = "field" in condition and not _needs_number(condition)
    if asks_for_any_change and values_in(old) == values:
        return False
    now = set(_states(condition, new, values))
    if distances := [key for key in DISTANCES if key in condition]:
        before = next(filter(None, map(values_in, told())), {})
        moved = [set(_moved(key, condition[key], before, values)) for key in distances]
        return bool({path for path, _ in now}.intersection(*moved))
    names_event = asks_for_any_change or not condition.keys().isdisjoint(("added", "removed", "breaking"))
    return bool(now if names_event else now - set(_states(condition, old, values_in(old))))


def _needs_number(condition: Condition) -> bool:
    return not condition.keys().isdisjoint(NUMBER_KEYS)


def _states(condition: Condition, version: Version, values: dict[str, str]) -> Iterator[tuple[str, int]]:
    """Yield each way in which the condition's states hold: the field's path, and the number of a text."""
    paths = [""]
    if _needs_number(condition):
        paths = [path for path, value in values.items() if _is_within(condition, value)]
    texts = patterns.texts(version) if "contains" in condition or "lacks" in condition else [[""], [""]]
    for number, text in enumerate(texts if version.text or version.units else ()):
        contains = "contains" not in condition or patterns.search(condition["contains"], text)
        if contains and not ("lacks" in condition and patterns.search(condition["lacks"], text)):
            yield from ((path, number) for path in paths)


def _moved(way: str, distance: str, told: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    """Yield the paths whose number is at least this far from the one last told, in units or in percent."""
    least = Decimal(distance.removesuffix("%"))
    for path, value in now.items():
        before, after = numbers.read(told.get(path, "")), numbers.read(value)
        if after is None or after == before:
            continue
        if before is None:
            yield path
            continue
        gone = {"moves": abs(after - before), "rises": after - before, "falls": before - after}[way]
        if gone > 0 and gone >= (abs(before) * least / 100 if distance.endswith("%") else least):
            yield path


def _is_within(condition: Condition, value: str) -> bool:
    if "below" not in condition and "above" not in condition:
        return True
    low, high = Decimal(condition.get("above", "-Infinity")), Decimal(condition.get("below", "Infinity"))
    number = numbers.read(value)
    return number is not None and low < number < high


def _values(condition: Condition, version: Version) -> dict[str, str]:
    return values_of(version, condition["field"]) if "field" in condition else {}
