"""The edits between two versions of a Go package, judged by the rules of golang.org/x/exp/cmd/apidiff."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from turbo.model.declarations import Declaration, is_exported

Api = dict[tuple[str, str], Declaration]  # by owner and name

_WORD = re.compile(r"([\w./-]+)")
_WIDENING = (
    ("int8", "int16", "int32", "int", "int64"),
    ("uint8", "uint16", "uint32", "uint", "uint64"),
    ("float32", "float64"),
    ("complex64", "complex128"),
)


class Difference(NamedTuple):
    verb: Literal["changed", "removed", "added", "documented"]
    breaking: bool
    subject: Declaration  # as it is now, or as it was if it has been removed
    earlier: Declaration | None = None  # if both versions have it
    reason: str = ""  # where the two declarations do not show it


def differences(before: Sequence[Declaration], after: Sequence[Declaration]) -> Iterator[Difference]:
    named_before, new = _by_name(before), _by_name(after)
    renamed = dict(_renamed_types(named_before, new))
    old = _by_name([_respelled(declaration, renamed) for declaration in before]) if renamed else named_before
    for name in renamed.keys() & {name for owner, name in new if not owner}:  # the alias carries the old name on
        old["", name] = new["", name]._replace(written=named_before["", name].written)
    shuffled = _shuffled(old, new)
    for key, was in old.items():
        if key in new and was.name in renamed.values() and not was.owner:
            # Under its new name the type is an addition, and only a break is worth a second word.
            yield from (edit for edit in _compared(was, new[key], new, "") if edit.breaking)
        elif key in new and (was.kind != "const" or is_exported(was.name)):
            yield from _compared(was, new[key], new, "its fields moved" if was.full_name in shuffled else "")
        elif key not in new and _stands_alone(was, new):
            yield Difference("removed", "flattened" not in was.traits, was)
    for key, now in new.items():
        if key not in old and _stands_alone(now, old):
            yield Difference("added", _burdens_implementers(now, old), now)
        elif now.name in renamed.values() and not now.owner and is_exported(now.name):
            yield Difference("added", False, now)


def _by_name(declarations: Sequence[Declaration]) -> Api:
    return {(found.owner, "" if found.kind == "package" else found.name): found for found in declarations}


def _stands_alone(declaration: Declaration, other: Api) -> bool:
    """Whether a declaration that came or went is told by itself.

    A hidden type is not, nor is a member whose whole type came or went.
    """
    if declaration.owner:
        owner = other.get(("", declaration.owner))
        return owner is not None and owner.kind == "type" and "alias" not in owner.traits
    return is_exported(declaration.name)


def _burdens_implementers(member: Declaration, old: Api) -> bool:
    if not member.owner or "flattened" in member.traits:
        return False
    owner = old["", member.owner]
    is_method = member.kind == "method" or ("|" not in member.meaning and "." in member.meaning)
    return owner.meaning.endswith("interface") and not (is_method and "sealed" in owner.traits)


def _compared(was: Declaration, now: Declaration, new: Api, other_reason: str) -> Iterator[Difference]:
    if loss := _loss(was, now, new):
        yield Difference("changed", True, now, was, loss if was.written == now.written else "")
    elif not _compatible(was, now):
        yield Difference("changed", True, now, was)
    elif was.written != now.written or was.meaning != now.meaning:
        yield Difference("changed", False, now, was)
    elif "comparable" in was.traits and "incomparable" in now.traits:
        # apidiff calls this breaking. Here a new field never is, so it is only told.
        yield Difference("changed", False, now, was, "it can no longer be compared with ==")
    elif other_reason or _remarked(was) != _remarked(now):
        yield Difference("changed", False, now, was, other_reason or "its unexported parts changed")
    elif was.doc != now.doc:
        yield Difference("documented", False, now, was)


def _remarked(declaration: Declaration) -> set[str]:
    return set(declaration.traits) - {"comparable", "inherited"}


def _loss(was: Declaration, now: Declaration, new: Api) -> str:
    """Return what users can no longer do with a declaration, though its code may read the same."""
    lost, gained = set(was.traits) - set(now.traits), set(now.traits) - set(was.traits)
    if "sealed" in gained:
        return "other packages can no longer implement it"
    if "pointer" in gained:
        return "only the pointer type has it now"
    for name in sorted(trait.partition(":")[2] for trait in lost if trait.startswith("implements:")):
        if ("", name) in new and "sealed" in new["", name].traits:
            return f"it no longer implements {name}"
    return ""


def _compatible(was: Declaration, now: Declaration) -> bool:
    if was.kind != now.kind and (was.kind, now.kind) != ("func", "var"):
        return False
    if ("alias" in was.traits) != ("alias" in now.traits):
        return False
    if was.meaning == now.meaning or not was.meaning or not now.meaning:
        return True
    if was.kind == "const":  # a type that only another package knows is empty
        (old_type, old_value), (new_type, new_value) = (found.meaning.partition(" = ")[::2] for found in (was, now))
        return old_value == new_value and not (old_type and new_type)
    if was.kind != "type" or "alias" in was.traits:
        return False
    if now.meaning.startswith("chan("):
        return was.meaning.replace("<-", "", 1) == now.meaning
    return any(was.meaning in sizes and now.meaning in sizes[sizes.index(was.meaning) :] for sizes in _WIDENING)


def _renamed_types(old: Api, new: Api) -> Iterator[tuple[str, str]]:
    """Yield the old and the new name of each renamed type.

    A type may take another name if it was hidden, or if an alias keeps the old one.
    """
    gone, come = _defined(old) - _defined(new), _defined(new) - _defined(old)
    if not gone or not come:
        return
    pairs = []
    for key in sorted(old.keys() & new.keys()):
        was, now = old[key], new[key]
        if was.name in gone and "alias" in now.traits:
            pairs += [(was.name, word) for word in _WORD.findall(now.meaning) if word in come][:1]
        old_words, new_words = _WORD.findall(was.meaning), _WORD.findall(now.meaning)
        if len(old_words) == len(new_words):
            pairs += [pair for pair in zip(old_words, new_words, strict=True) if not is_exported(pair[0])]
    for before, after in pairs:
        if before in gone and after in come:
            gone.remove(before)
            come.remove(after)
            yield before, after


def _defined(api: Api) -> set[str]:
    return {found.name for found in api.values() if found.kind == "type" and "alias" not in found.traits}


def _respelled(declaration: Declaration, renamed: dict[str, str]) -> Declaration:
    def respell(code: str) -> str:
        return _WORD.sub(lambda word: renamed.get(word[0], word[0]), code)

    name = renamed.get(declaration.name) if declaration.kind == "type" else None
    return declaration._replace(
        name=name or declaration.name, owner=respell(declaration.owner), meaning=respell(declaration.meaning)
    )


def _shuffled(old: Api, new: Api) -> set[str]:
    """Return the structs whose fields stand in another order."""

    def fields(api: Api, other: Api) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, member in api.items():
            if member.kind == "field" and key in other:
                found[member.owner].append(member.name)
        return found

    now = fields(new, old)
    return {owner for owner, names in fields(old, new).items() if names != now[owner]}
