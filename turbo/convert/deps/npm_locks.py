"""JavaScript's lock files: package-lock.json, pnpm-lock.yaml in the formats 5 to 9, and yarn.lock."""

import re
from collections.abc import Iterator

from turbo.convert.deps.tables import Table, from_json, from_yaml, string, table, without_secrets
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure

# A repository, or a git host's archive of one commit.
_COMMIT = re.compile(r"^git|\.git#|#commit=|(?:/tar\.gz/|/archive/|/get/|[?&](?:ref|sha)=)[0-9a-f]{40}")
# A package's key is /name/1.0_peers in format 5, /name@1.0(peers) in 6, and name@1.0 in 9.
_PNPM_KEY = re.compile(r"/?(?P<name>(?:@[^/]+/)?[^/@]+)(?:/(?P<old>[^_(]+)|@(?P<new>[^(]+))")

# The parts of a yarn.lock
_NAME = r"(?:@[^@/\s]+/)?[^@\s\",:]+"
_HEADING = re.compile(rf'"?(?:{_NAME}@npm:(?=@|[^\s",]+@))?(?P<name>{_NAME}).*:')  # of an alias, the real name counts
_FIELD = re.compile(r'  (?P<key>version|resolved) "?(?P<value>[^"]*)"?')
_RESOLUTION = re.compile(rf"(?P<name>{_NAME})@(?P<origin>.*)")
_OWN_FOLDERS = ("workspace:", "link:", "portal:")


def package_lock(text: str) -> Iterator[Dependency]:
    """Yield each locked package, but not where it is installed: npm moves packages about the tree at will."""
    document = from_json(text)
    if not document.keys() & {"lockfileVersion", "dependencies"}:
        raise Failure("not a package-lock.json: it has no lockfileVersion")
    if "packages" in document:
        installed = table(document, "packages")
        for location in installed:
            package = table(installed, location)
            if "node_modules/" in location and not package.get("link"):
                yield _npm_package(location.rpartition("node_modules/")[2], package)
        return
    waiting = [table(document, "dependencies")]
    for level in waiting:
        for name in level:
            yield _npm_package(name, table(level, name))
            waiting.append(table(level, name, "dependencies"))


def _npm_package(name: str, package: Table) -> Dependency:
    version = string(package.get("version", ""), name)
    if package.get("name", name) != name:
        version = f"npm:{package['name']}@{version}"
    return _locked(name, version, package.get("resolved"))


def pnpm_lock(text: str) -> Iterator[Dependency]:
    """Yield each locked package once, whatever its peers. pnpm's own packages may come first, in another document."""
    for document in from_yaml(text):
        if "lockfileVersion" not in document:
            raise Failure("not a pnpm-lock.yaml: it has no lockfileVersion")
        packages = table(document, "packages")
        yield from (_pnpm_package(key, table(packages, key)) for key in packages)


def _pnpm_package(key: str, package: Table) -> Dependency:
    """Read a package. One that is not from the usual registry has fields that correct its key."""
    found, resolution = _PNPM_KEY.match(key), table(package, "resolution")
    if "name" in package:
        name, version = package["name"], package.get("version", key)
    elif found:
        name, version = found["name"], package.get("version", found["old"] or found["new"])
    else:
        raise Failure(f"the package {without_secrets(key)!r} of the lock file has no name and version")
    origin = resolution.get("tarball")
    if "commit" in resolution:
        origin = f"git+{string(resolution.get('repo'), key).removeprefix('git+')}#{resolution['commit']}"
    return _locked(string(name, key), string(version, key), origin)


def yarn_lock(text: str) -> Iterator[Dependency]:
    """Read YAML, as Yarn writes since version 2 (Berry), or the format of Yarn 1 (classic)."""
    return _berry(text) if re.search(r"(?m)^__metadata:", text) else _classic(text)


def _berry(text: str) -> Iterator[Dependency]:
    for document in from_yaml(text):
        for key in document.keys() - {"__metadata"}:
            package = table(document, key)
            found = _RESOLUTION.match(string(package.get("resolution"), key))
            if not found:
                raise Failure("a package of the lock file has no name")
            if not found["origin"].startswith(_OWN_FOLDERS):
                yield _locked(found["name"], string(package.get("version"), key), found["origin"])


def _classic(text: str) -> Iterator[Dependency]:
    packages: list[Table] = []
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if packages and line.startswith(" "):
            if field := _FIELD.fullmatch(line):
                packages[-1][field["key"]] = field["value"]
        elif line and not line.startswith("#"):
            if not (heading := _HEADING.fullmatch(line)):
                raise Failure(f"not a yarn.lock: line {number} names no package")
            packages.append({"name": heading["name"]})
    if not packages and "# yarn lockfile v1" not in text:
        raise Failure("not a lock file: it has no packages and no version of its format")
    for package in packages:
        yield _locked(package["name"], string(package.get("version"), package["name"]), package.get("resolved"))


def _locked(name: str, version: str, origin: object) -> Dependency:
    """Return a locked package, with its origin if that is a commit, which can change under the same version.

    The address of a registry only tells which mirror was used.
    """
    is_commit = isinstance(origin, str) and _COMMIT.search(origin)
    return Dependency(name, f"{version} ({origin})" if is_commit else version, "locked packages")
