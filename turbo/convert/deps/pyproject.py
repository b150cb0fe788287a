"""pyproject.toml: the standard tables, and those in which Python's project tools keep dependencies of their own."""

from collections.abc import Callable, Iterator

from packaging.utils import canonicalize_name

from turbo.convert.deps.python import requirement
from turbo.convert.deps.tables import Table, array, from_toml, specification, string, table
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure


def manifest(text: str) -> Iterator[Dependency]:
    document = from_toml(text)
    if not document.keys() & {"project", "build-system", "dependency-groups", "tool"}:
        raise Failure("not a pyproject.toml: it has no [project], [build-system] or [tool]")
    project = table(document, "project")
    if "requires-python" in project:
        yield Dependency("python", "".join(string(project["requires-python"], "requires-python").split()), "Python")
    for name in ("dependencies", "optional-dependencies"):
        if name in array(project, "dynamic"):
            yield Dependency(f"dynamic {name}", "(listed outside this file)", "dependencies")
    yield from _listed(project, "dependencies", "dependencies")
    yield from _listed(table(document, "build-system"), "requires", "build-system")
    yield from _groups(table(project, "optional-dependencies"), "extra", _listed)
    yield from _groups(table(document, "dependency-groups"), "group", _listed)
    tools = table(document, "tool")
    yield from _tool_list(table(tools, "flit", "metadata"), "requires", "dependencies")
    yield from _groups(table(tools, "flit", "metadata", "requires-extra"), "extra", _tool_list)
    yield from _tool_list(table(tools, "rye"), "dev-dependencies", "group dev")
    for tool, read in {"hatch": _hatch, "pdm": _pdm, "pixi": _pixi, "poetry": _poetry, "uv": _uv}.items():
        yield from read(table(tools, tool))


def _hatch(hatch: Table) -> Iterator[Dependency]:
    for name in table(hatch, "envs"):
        for key in ("dependencies", "extra-dependencies"):
            yield from _tool_list(table(hatch, "envs", name), key, f"environment {name}")
    yield from _tool_list(table(hatch, "env"), "requires", "environment plugins")
    targets = table(hatch, "build", "targets")
    for build in (table(hatch, "build"), *(table(targets, name) for name in targets)):
        for holder in (build, *(table(build, "hooks", name) for name in table(build, "hooks"))):
            yield from _tool_list(holder, "dependencies", "build-system")


def _pdm(pdm: Table) -> Iterator[Dependency]:
    yield from _groups(table(pdm, "dev-dependencies"), "group", _tool_list)
    for name, wanted in table(pdm, "resolution", "overrides").items():
        yield Dependency(f"override {canonicalize_name(name)}", specification(wanted, name), "overrides")


def _pixi(pixi: Table) -> Iterator[Dependency]:
    features = {f"pixi feature {name}": table(pixi, "feature", name) for name in table(pixi, "feature")}
    for title, feature in ({"pixi": pixi} | features).items():
        targets = {f"{title} {name}": table(feature, "target", name) for name in table(feature, "target")}
        for section, holder in ({title: feature} | targets).items():
            for key in ("dependencies", "pypi-dependencies", "host-dependencies", "build-dependencies"):
                for name, wanted in table(holder, key).items():
                    yield from _alternatives(name, wanted, f"{section} {key}")


def _poetry(poetry: Table) -> Iterator[Dependency]:
    sections = [("dependencies", table(poetry, "dependencies")), ("group dev", table(poetry, "dev-dependencies"))]
    for name in table(poetry, "group"):
        sections.append((f"group {canonicalize_name(name)}", table(poetry, "group", name, "dependencies")))
    for section, listed in sections:
        for name, wanted in listed.items():
            yield from _alternatives(name, wanted, "Python" if name == "python" else section)


def _uv(uv: Table) -> Iterator[Dependency]:
    yield from _listed(uv, "dev-dependencies", "group dev")
    for word in ("override", "constraint", "build-constraint"):
        for dependency in _tool_list(uv, f"{word}-dependencies", f"{word}s"):
            yield dependency._replace(name=f"{word} {dependency.name}")
    for name, sources in table(uv, "sources").items():
        yield from _alternatives(name, sources, "sources")


def _groups(lists: Table, word: str, read: Callable[[Table, str, str], Iterator[Dependency]]) -> Iterator[Dependency]:
    for name in lists:
        yield from read(lists, name, f"{word} {canonicalize_name(name)}")


def _listed(holder: Table, key: str, section: str) -> Iterator[Dependency]:
    for number, entry in enumerate(array(holder, key), 1):
        if isinstance(entry, dict) and "include-group" in entry:
            yield Dependency(f"group {canonicalize_name(string(entry['include-group'], key))}", "", section)
        elif dependency := requirement(string(entry, key).strip(), section):
            yield dependency
        else:
            raise Failure(f"entry {number} of {key!r} is not a requirement")


def _tool_list(holder: Table, key: str, section: str) -> Iterator[Dependency]:
    """Read a tool's own list of requirements. An entry in its own syntax, such as `{env:X}`, stays as written."""
    for entry in array(holder, key):
        written = specification(entry, key).strip().removeprefix("-e ")
        yield requirement(written, section) or Dependency(written, "", section)


def _alternatives(name: str, wanted: object, section: str) -> Iterator[Dependency]:
    for alternative in wanted if isinstance(wanted, list) else [wanted]:
        yield Dependency(canonicalize_name(name), specification(alternative, name), section)
