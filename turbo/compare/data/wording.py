"""One change of a data file in words: short for the note, with values for the detail, or whole."""

from collections.abc import Iterator, Sequence

from turbo.compare.data.changes import Difference
from turbo.compare.data.elements import is_called_an_id, unquoted
from turbo.compare.data.tree import Branch, fields_in, is_plain, shown
from turbo.compare.matching import shared_start
from turbo.compare.summary import NOTE_LENGTH, QUOTE_LENGTH, clipped, counted
from turbo.model.packed_fields import uncoded

VALUE_LENGTH = 40
_CONTEXT = 12  # characters kept before the place where two long values part


def part(change: Difference) -> str:
    """Return the change as the note tells it, such as `plans[Pro].price 49 → 59` or `added [VEEV]`."""
    if change.kind == "changed" and change.form != "outline":
        return f"{_short(_path(change))} {_edit(change, VALUE_LENGTH)}"
    return _action(change, _short(_path(change)), _quoted(_beginning(change.new or change.old), VALUE_LENGTH))


def column_part(change: Difference, count: int) -> str:
    """Return the words for a field that came to, or left, many elements."""
    noun = change.owner.noun if change.owner else "element"
    direction = "to" if change.kind == "added" else "from"
    return f"{change.kind} {_short(shown(change.column))} {direction} {counted(count, noun)}"


def whole(change: Difference) -> str:
    """Return the change with all its values, uncut."""
    if change.kind == "changed" and change.form != "outline":
        edit, name = f"{_path(change)} {_contents(change.old)} → {_contents(change.new)}", _unsaid_name(change)
        return f"{edit} ({name})" if name else edit
    action = _action(change, _path(change), _contents(change.new or change.old))
    values = _values(change) if change.form in ("field", "element") else ""
    return f"{action}: {values}" if values else action


def detail(changes: Sequence[Difference]) -> str:
    """Return what the note leaves out of these changes: the names of elements, and values that it cuts or omits."""
    parts: list[str] = []
    for words in dict.fromkeys(words for change in changes for words in _unsaid(change)):
        if not parts or len("; ".join([*parts, words])) <= NOTE_LENGTH:
            parts.append(words)
    return "; ".join(parts)


def _unsaid(change: Difference) -> Iterator[str]:
    owner, path, link = change.owner, _short(_path(change)), " was" if change.kind == "removed" else ":"
    if owner and change.form == "element":
        if values := owner.within(owner.name or _values(change, ", ")):
            yield f"{path}{link} {_quoted(values, QUOTE_LENGTH)}"
        return
    old, new = _beginning(change.old), _beginning(change.new)
    if owner and (name := _unsaid_name(change)):
        yield f"{_short(shown(owner.path))}: {clipped(name)}"
    if change.form == "outline":
        return
    if change.kind == "changed":
        if _edit(change, QUOTE_LENGTH) != _edit(change, VALUE_LENGTH):
            yield f"{path}: {_edit(change, QUOTE_LENGTH)}"
    elif change.form == "field" or len(new or old) > VALUE_LENGTH:
        yield f"{path}{link if change.form == 'field' else ':'} {_quoted(new or old, QUOTE_LENGTH)}"


def _unsaid_name(change: Difference) -> str:
    """Return the names of the element that holds a change and of its parents, less a name that is the change."""
    if not (owner := change.owner):
        return ""
    is_said = owner.name in (unquoted(_beginning(side)) for side in (change.old, change.new))
    return owner.within("" if is_said else owner.name)


def is_told_as_a_field(change: Difference) -> bool:
    """Whether an element has one field, and so goes by that field's path, as in `added plans[Max].price`."""
    return change.form == "element" and (change.new or change.old).count("\n") == 1 and bool(_beside_label(change))


def _action(change: Difference, path: str, value: str) -> str:
    if change.form == "outline":
        return f"{path} changed"
    move = f" from [{change.positions[0]}] to [{change.positions[1]}]" if change.kind == "moved" else ""
    if change.form != "value":
        return f"{change.kind} {path}{move}"
    place = f" {({'added': 'to', 'removed': 'from'}).get(change.kind, 'in')} {path}" if change.path else ""
    return f"{change.kind} {value}{place}{move}"


def _path(change: Difference) -> str:
    return shown(change.path + (_beside_label(change)[0][0] if is_told_as_a_field(change) else ""))


def _beside_label(change: Difference) -> list[tuple[str, str]]:
    """Return the fields of an element, less those that its label already shows."""
    label = f", {change.path[change.path.rfind('[') + 1 : -1]}, "
    fields = []
    for path, value in fields_in(change.new or change.old):
        may_be_chance = value.isdecimal() and not is_called_an_id(path)  # a position may equal an amount
        if (said := f", {unquoted(value)}, ") in label and not may_be_chance:
            label = label.replace(said, ", ", 1)
        else:
            fields.append((path, value))
    return fields


def _values(change: Difference, separator: str = "; ") -> str:
    """Return all values of what came or went. An element's name leads, and needs no path."""
    branch = change.new or change.old
    if change.form != "element":
        return _contents(branch)
    fields, name = _beside_label(change), change.owner.name if change.owner else ""
    if branch.count("\n") == 1:
        return "".join(value or '""' for _, value in fields)
    named = next((one for one in fields if name and unquoted(one[1]) == name), None)
    return separator.join([name] * bool(named) + [_field(*one) for one in fields if one is not named])


def _contents(branch: Branch, separator: str = "; ") -> str:
    if is_plain(branch):
        return branch[2:] or '""'
    return separator.join(_field(path, value) for path, value in fields_in(branch))


def _beginning(branch: Branch) -> str:
    """Return a value, or more of a branch than a note can quote. A branch may hold millions of fields."""
    return _contents(branch if is_plain(branch) else branch[: 4 * NOTE_LENGTH], ", ")


def _field(path: str, value: str) -> str:
    return " ".join(filter(None, [uncoded(path).removeprefix("."), value or '""']))


def _edit(change: Difference, length: int) -> str:
    """Return the old and the new value. Long ones are quoted from just before their first difference."""
    before, after = _beginning(change.old), _beginning(change.new)
    start = shared_start(before, after) - _CONTEXT
    if start > 0 and max(len(before), len(after)) > length:
        start = before.rfind(" ", max(0, start - _CONTEXT), start) + 1 or start
        before, after = "…" + before[start:], "…" + after[start:]
    return f"{_quoted(before, length)} → {_quoted(after, length)}"


def _quoted(value: str, length: int) -> str:
    return value if len(value) <= length else clipped(value, length)


def _short(path: str) -> str:
    """Return both ends of a long path, since its last step names the field."""
    half = QUOTE_LENGTH // 2
    return path if len(path) <= QUOTE_LENGTH + half else f"{path[:half]}…{path[-QUOTE_LENGTH:]}"
