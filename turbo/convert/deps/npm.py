"""package.json."""

from collections.abc import Iterator

from turbo.convert.deps.tables import Table, from_json, string, table
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure

_KINDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_OVERRIDES = (("overrides",), ("resolutions",), ("pnpm", "overrides"))  # of npm, Yarn and pnpm
LISTS = {*_KINDS, "overrides", "resolutions"}  # any of these fields shows that a file is a package.json

_USUAL_FIELDS = {"name", "version", "private", "type", "scripts", "workspaces", "main", "exports", "engines", "pnpm"}
_USUAL_FIELDS |= {"description", "license", "packageManager"}
# Other JSON has a name or a version too. These fields tell what it is instead.
_OTHER_FILES = {
    "an error message": {"error", "errors", "message", "statusCode"},
    "a registry's list of all versions (add /latest to its address)": {"versions", "dist-tags"},
    "an API's description of a file (track the raw file)": {"download_url", "blob_id", "sha", "encoding"},
    "a lock file": {"lockfileVersion", "packages", "specifiers", "remote", "npm", "jsr", "workspace"},
}


def package_json(text: str) -> Iterator[Dependency]:
    document = from_json(text)
    if not document.keys() & LISTS:
        _refuse_other_json(document)
    for kind in _KINDS:
        for name, wanted in _entries(table(document, kind)):
            yield Dependency(name, string(wanted, name), kind)
    for path in _OVERRIDES:
        yield from _overrides(table(document, *path))
    workspaces = document.get("workspaces")
    for holder in (document, workspaces if isinstance(workspaces, dict) else {}):
        named = {f"catalog {name}": table(holder, "catalogs", name) for name in table(holder, "catalogs")}
        for section, catalog in ({"catalog": table(holder, "catalog")} | named).items():
            yield from (Dependency(name, string(wanted, name), section) for name, wanted in _entries(catalog))


def _refuse_other_json(document: Table) -> None:
    """Raise Failure unless JSON that lists no dependencies is a package.json, or it would read as none for ever."""
    for description, fields in _OTHER_FILES.items():
        if document.keys() & fields:
            raise Failure(f"not a package.json, but {description}")
    if document and not document.keys() & _USUAL_FIELDS:
        raise Failure("not a package.json: it has no name, version or dependencies")


def _entries(listed: Table) -> Iterator[tuple[str, object]]:
    """Yield the names and values, less the comments, which by custom have a name that starts with `//`."""
    return ((name, wanted) for name, wanted in listed.items() if not name.startswith("//"))


def _overrides(listed: Table) -> Iterator[Dependency]:
    """Yield the forced versions. One that holds only below another package is named `parent>child`, as in pnpm."""
    waiting = list(_entries(listed))
    for name, wanted in waiting:
        if isinstance(wanted, dict):
            waiting += [(name if child == "." else f"{name}>{child}", inner) for child, inner in _entries(wanted)]
        else:
            yield Dependency(f"override {name}", string(wanted, name), "overrides")
