"""The page of a package, in the order of `go doc -all`. Nothing in it depends on files or on places in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from turbo.convert.go import comments
from turbo.convert.go.entries import Entry, Type
from turbo.convert.go.scope import Group
from turbo.convert.text import code_block, code_span, escape


def markdown(package: Entry, entries: Sequence[Entry], types: Sequence[Type], imports: Iterable[str]) -> str:
    homes = _homes(entries, {found.entry.declaration.name for found in types})
    sections = {
        "Constants": _values(homes["", "const"]),
        "Variables": _values(homes["", "var"]),
        "Functions": _functions(homes["", "func"], "###"),
        "Types": (block for found in types for block in _type(found, homes)),
        # `yaml.Node` reads the same when its package moves from v2 to v3, but is another type.
        "Packages named in the API": filter(None, ["\n".join(f"- {code_span(path)}" for path in sorted(imports))]),
    }
    blocks = list(_documented(package.declaration.written, package))
    for heading, section in sections.items():
        if content := list(section):
            blocks += [f"## {heading}", *content]
    return "\n\n".join(blocks) + "\n"


def _homes(entries: Sequence[Entry], types: set[str]) -> dict[tuple[str, str], list[Entry]]:
    """Return the entries by the type under which they stand, and their kind. A group stays together."""
    wishes = defaultdict(set)
    for found in entries:
        wishes[found.group].add(found.home)
    homes = defaultdict(list)
    for found in entries:
        fits = found.home in types and (not found.group or len(wishes[found.group]) == 1)
        homes[found.home if fits else "", found.declaration.kind].append(found)
    return homes


def _documented(code: str, found: Entry) -> Iterator[str]:
    yield code_block(code, "go")
    yield from comments.as_markdown(found.doc)


def _values(entries: list[Entry]) -> Iterator[str]:
    groups: dict[Group | str, list[Entry]] = defaultdict(list)
    for found in entries:
        groups[found.group or found.declaration.name].append(found)
    ordered = sorted(groups.values(), key=lambda group: min(found.declaration.name for found in group))
    for is_bare, run in groupby(ordered, lambda group: not group[0].group and not group[0].doc):
        if is_bare:
            yield code_block("\n".join(f"{found.declaration.kind} {_line(found)}" for (found,) in run), "go")
        else:
            yield from (block for group in run for block in _group(group))


def _group(entries: list[Entry]) -> Iterator[str]:
    first = entries[0]
    if not first.group:
        yield from _documented(f"{first.declaration.kind} {_line(first)}", first)
        return
    ordered = entries if first.group.counts else sorted(entries, key=lambda found: found.declaration.name)
    yield code_block(f"{first.declaration.kind} (\n{_indented(ordered)}\n)", "go")
    yield from comments.as_markdown(comments.read(first.group.above))


def _functions(entries: Iterable[Entry], level: str) -> Iterator[str]:
    for found in sorted(entries, key=lambda found: found.declaration.name):
        yield f"{level} {found.declaration.kind} {escape(found.declaration.full_name)}"
        yield from _documented(_line(found), found)


def _type(found: Type, homes: dict[tuple[str, str], list[Entry]]) -> Iterator[str]:
    name, code = found.entry.declaration.name, found.entry.declaration.written
    if found.target:
        code += f"\n\n{found.target}"
    remarks = found.remarks
    if code.endswith((" struct", " interface")):
        inner = _indented(_shown(found.inner))
        remarks = remarks if inner or code.endswith(" interface") else ["No exported fields.", *remarks]
        body = "\n".join(filter(None, [inner, *(f"\t// {remark}" for remark in remarks)]))
        code += f" {{\n{body}\n}}" if body else "{}"
    elif remarks:
        code += f" // {' '.join(remarks)}"
    yield f"### type {escape(name)}"
    yield from _documented(code, found.entry)
    yield from _values(homes[name, "const"])
    yield from _values(homes[name, "var"])
    yield from _functions(homes[name, "func"], "####")
    yield from _functions(_shown(found.methods), "####")


def _shown(members: list[Entry]) -> list[Entry]:
    return [found for found in members if "inherited" not in found.declaration.traits]


def _line(found: Entry) -> str:
    return f"{found.declaration.written} // {found.beside}" if found.beside else found.declaration.written


def _indented(entries: list[Entry]) -> str:
    lines: list[str] = []
    for previous, found in zip([None, *entries], entries, strict=False):
        if previous and (previous.doc or found.doc):
            lines.append("")
        lines += [f"\t{line}" for line in (*comments.as_comment(found.doc), _line(found))]
    return "\n".join(lines)
