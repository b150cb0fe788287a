"""package.json and package-lock.json."""

from collections.abc import Iterator

from turbo.convert.deps.tables import Table, from_json, string, table
from turbo.model.pages import Unit
from turbo.system.errors import Failure

_KINDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def package_json(text: str) -> Iterator[Unit]:
    document = from_json(text)
    if document and document.keys() <= {"error", "errors", "message", "status", "code", "documentation_url"}:
        raise Failure("this is an error message, not a package.json")
    for kind in _KINDS:
        for name, wanted in table(document, kind).items():
            if not name.startswith("//"):  # the customary way to write a comment
                yield Unit(name, string(wanted, name), kind)


def package_lock(text: str) -> Iterator[Unit]:
    """Where a package is installed is left out: npm moves packages up and down the tree at will."""
    document = from_json(text)
    if not document.keys() & {"lockfileVersion", "packages", "dependencies"}:
        raise Failure("not a package-lock.json: it has no lockfileVersion")
    if "packages" in document:
        installed = table(document, "packages")
        for location in installed:
            package = table(installed, location)
            if "node_modules/" in location and not package.get("link"):
                yield _locked(location.rpartition("node_modules/")[2], package)
        return
    waiting = [table(document, "dependencies")]
    for level in waiting:
        for name in level:
            yield _locked(name, table(level, name))
            waiting.append(table(level, name, "dependencies"))


def _locked(name: str, package: Table) -> Unit:
    version = string(package.get("version", ""), name)
    if package.get("name", name) != name:
        version = f"npm:{package['name']}@{version}"
    # A commit can change under the same version. The address of a registry only tells which mirror was used.
    resolved = package.get("resolved")
    if isinstance(resolved, str) and resolved.startswith("git"):
        version += f" ({resolved})"
    return Unit(name, version, "locked packages")
