"""The page of a package, in the order of `go doc -all`. Nothing in it depends on files or on places in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from turbo.convert.go import comments
from turbo.convert.go.entries import Entry, Type
from turbo.convert.go.scope import Group
from turbo.convert.text import code_block, code_span, escape, escape_starts
from turbo.model.units import BULLET, Unit


def blocks(package: Entry, entries: Sequence[Entry], types: Sequence[Type], imports: Iterable[str]) -> list[Unit]:
    homes = _homes(entries, {found.entry.declaration.name for found in types})
    sections = {
        "Constants": _values(homes["", "const"]),
        "Variables": _values(homes["", "var"]),
        "Functions": _functions(homes["", "func"], 3),
        "Types": (block for found in types for block in _type(found, homes)),
        # `yaml.Node` reads the same when its package moves from v2 to v3, but is another type.
        "Packages named in the API": map(_import, sorted(imports)),
    }
    units = list(_documented(package.declaration.written, ["package"], package.doc))
    for heading, section in sections.items():
        if content := list(section):
            units += [Unit(kind="heading", text=heading, level=2), *content]
    heading = ""
    for unit in units:
        if heading := unit["text"] if unit["kind"] == "heading" else heading:
            unit["section"] = heading
    return units


def markdown(units: Iterable[Unit]) -> str:
    runs: list[list[Unit]] = []
    for unit in units:
        if unit.get("joined") or ("marks" in unit and "marks" in runs[-1][-1]):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return "\n\n".join(map(_run_as_markdown, runs)) + "\n"


def _run_as_markdown(run: list[Unit]) -> str:
    if run[0]["kind"] == "code":
        return code_block("\n".join(unit["text"] for unit in run), run[0].get("language", ""))
    return "\n".join(map(_line_of_markdown, run))


def _line_of_markdown(unit: Unit) -> str:
    words = escape(unit["text"])
    if unit["kind"] == "heading":
        return f"{'#' * unit['level']} {words}"
    if unit.get("heads"):
        return f"**{words}**"
    marker = "".join(f"{mark.replace(BULLET, '-')} " for mark in unit.get("marks", ()))
    return marker + (code_span(unit["text"]) if "styles" in unit else escape_starts(words))


def _import(path: str) -> Unit:
    return Unit(kind="paragraph", text=path, styles=[[0, len(path), "code"]], marks=[BULLET], opens=1)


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


def _documented(code: str, names: list[str], doc: Iterable[comments.Block]) -> Iterator[Unit]:
    yield Unit(kind="code", text=code, language="go", about=names)
    yield from (comments.as_unit(block) | {"about": names} for block in doc)


def _values(entries: list[Entry]) -> Iterator[Unit]:
    groups: dict[Group | str, list[Entry]] = defaultdict(list)
    for found in entries:
        groups[found.group or found.declaration.name].append(found)
    ordered = sorted(groups.values(), key=lambda group: min(found.declaration.name for found in group))
    for is_bare, run in groupby(ordered, lambda group: not group[0].group and not group[0].doc):
        for at, unit in enumerate(block for group in run for block in _group(group)):
            yield unit | {"joined": True} if is_bare and at else unit


def _group(entries: list[Entry]) -> Iterator[Unit]:
    first = entries[0]
    if not first.group:
        return _documented(f"{first.declaration.kind} {_line(first)}", [first.declaration.name], first.doc)
    ordered = entries if first.group.counts else sorted(entries, key=lambda found: found.declaration.name)
    names = [found.declaration.name for found in ordered]
    return _documented(f"{first.declaration.kind} (\n{_indented(ordered)}\n)", names, comments.read(first.group.above))


def _functions(entries: Iterable[Entry], level: int) -> Iterator[Unit]:
    for found in sorted(entries, key=lambda found: found.declaration.name):
        name = found.declaration.full_name
        yield Unit(kind="heading", text=f"{found.declaration.kind} {name}", level=level, about=[name])
        yield from _documented(_line(found), [name], found.doc)


def _type(found: Type, homes: dict[tuple[str, str], list[Entry]]) -> Iterator[Unit]:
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
    yield Unit(kind="heading", text=f"type {name}", level=3, about=[name])
    yield from _documented(code, [name], found.entry.doc)
    yield from _values(homes[name, "const"])
    yield from _values(homes[name, "var"])
    yield from _functions(homes[name, "func"], 4)
    yield from _functions(_shown(found.methods), 4)


def _shown(members: Iterable[Entry]) -> list[Entry]:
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
