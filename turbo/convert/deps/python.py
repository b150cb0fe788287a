"""pyproject.toml, requirements.txt, uv.lock and poetry.lock."""

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from turbo.convert.deps.tables import Table, array, from_toml, locked_packages, specification, string, table
from turbo.model.pages import Unit
from turbo.system.errors import Failure

_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTION = re.compile(r"(--[a-z-]+|-[a-zA-Z])[=\s]*(.*)")
_TRAILING_OPTION = re.compile(r"\s(?:--[a-z]|-C)")
_LOCATION = re.compile(r"[./~]|\$\{|[A-Za-z][\w+.-]*:[/\\]|[\w.-]+/|[^\s@]+\.(?:whl|zip|tgz|tar\.\w+)(?:$|[\s;\[])")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
_INCLUDES = {"-r": "-r", "--requirement": "-r", "-c": "-c", "--constraint": "-c"}


def pyproject(text: str) -> Iterator[Unit]:
    document = from_toml(text)
    if not document.keys() & {"project", "build-system", "dependency-groups", "tool"}:
        raise Failure("not a pyproject.toml: it has no [project], [build-system] or [tool]")
    project = table(document, "project")
    if "requires-python" in project:
        yield Unit("python", "".join(string(project["requires-python"], "requires-python").split()), "Python")
    for name in ("dependencies", "optional-dependencies"):
        if name in array(project, "dynamic"):
            yield Unit(f"dynamic {name}", "(listed outside this file)", "dependencies")
    yield from _listed(project, "dependencies", "dependencies")
    yield from _listed(table(document, "build-system"), "requires", "build-system")
    yield from _listed(table(document, "tool", "uv"), "dev-dependencies", "group dev")
    groups = {"extra": table(project, "optional-dependencies"), "group": table(document, "dependency-groups")}
    for word, lists in groups.items():
        for name in lists:
            yield from _listed(lists, name, f"{word} {canonicalize_name(name)}")
    for name, sources in table(document, "tool", "uv", "sources").items():
        yield from _alternatives(name, sources, "sources")
    yield from _poetry(table(document, "tool", "poetry"))


def requirements(text: str) -> Iterator[Unit]:
    for number, line in _logical_lines(text):
        option = _OPTION.fullmatch(line)
        if not option:
            unit = _requirement(_TRAILING_OPTION.split(line, 1)[0].strip(), "requirements")
            if not unit:
                raise Failure(f"line {number} is not a requirement")
            yield unit
        elif option[1] in ("-e", "--editable"):
            yield _requirement(option[2], "requirements") or Unit(option[2], "", "requirements")
        elif option[1] in _INCLUDES:
            yield Unit(f"{_INCLUDES[option[1]]} {option[2]}", "", "other files")


def lock(text: str) -> Iterator[Unit]:
    for package in locked_packages(from_toml(text)):
        name, source = package["name"], table(package, "source")
        if "." in (source.get("virtual"), source.get("editable")):  # the project itself
            continue
        version = string(package.get("version", ""), name)
        if source.get("type") == "git":
            version += f" ({source.get('url', '')}#{source.get('resolved_reference', '')})"
        elif "git" in source:
            version += f" ({source['git']})"
        yield Unit(canonicalize_name(name), version, "locked packages")


def _listed(holder: Table, key: str, section: str) -> Iterator[Unit]:
    for number, entry in enumerate(array(holder, key), 1):
        if isinstance(entry, dict) and "include-group" in entry:
            yield Unit(f"group {canonicalize_name(string(entry['include-group'], key))}", "", section)
        elif unit := _requirement(string(entry, key).strip(), section):
            yield unit
        else:
            raise Failure(f"entry {number} of {key!r} is not a requirement")


def _poetry(poetry: Table) -> Iterator[Unit]:
    sections = [("dependencies", table(poetry, "dependencies")), ("group dev", table(poetry, "dev-dependencies"))]
    for name in table(poetry, "group"):
        sections.append((f"group {canonicalize_name(name)}", table(poetry, "group", name, "dependencies")))
    for section, listed in sections:
        for name, wanted in listed.items():
            yield from _alternatives(name, wanted, "Python" if name == "python" else section)


def _alternatives(name: str, wanted: object, section: str) -> Iterator[Unit]:
    for alternative in wanted if isinstance(wanted, list) else [wanted]:
        yield Unit(canonicalize_name(name), specification(alternative, name), section)


def _requirement(line: str, section: str) -> Unit | None:
    """In one spelling: the order of specifiers and extras, spaces and quotes are no change."""
    if _LOCATION.match(line):
        egg = _EGG.search(line)
        return Unit(canonicalize_name(egg[1]), f"@ {line}", section) if egg else Unit(line, "", section)
    try:
        found = Requirement(line)
    except (InvalidRequirement, RecursionError, ValueError, SyntaxError):
        # pip fills in ${NAME} before it parses, and older tools took versions such as `>=1.0.*`.
        name = _NAME.match(line)
        rest = line[name.end() :].strip() if name else ""
        is_plausible = re.match(r"(?:\[[\w, .-]*\]\s*)?(?:[<>=!~]=|[<>@])\s*[\w$]", rest)
        return Unit(canonicalize_name(name[0]), rest, section) if name and is_plausible else None
    # Lower bounds first, as people write them.
    specifiers = sorted(map(str, found.specifier), key=lambda specifier: (specifier[0] in "<!", specifier))
    wanted = f"@ {found.url}" if found.url else ",".join(specifiers)
    if found.extras:
        wanted += f" [{','.join(sorted(map(canonicalize_name, found.extras)))}]"
    return Unit(canonicalize_name(found.name), f"{wanted} ; {found.marker}" if found.marker else wanted, section)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            pieces.append(line[:-1])
            continue
        if joined := _COMMENT.sub("", "".join(pieces) + ("" if is_comment else line)).strip():
            yield number - len(pieces), joined
        pieces = []
