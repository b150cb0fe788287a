"""pnpm-lock.yaml, in the formats 5 to 9."""

import re
from collections.abc import Iterator

from turbo.convert.deps.npm import locked
from turbo.convert.deps.tables import Table, from_yaml, string, table, without_secrets
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure

# A package's key is /name/1.0_peers in format 5, /name@1.0(peers) in 6, and name@1.0 in 9.
_KEY = re.compile(r"/?(?P<name>(?:@[^/]+/)?[^/@]+)(?:/(?P<old>[^_(]+)|@(?P<new>[^(]+))")


def lock(text: str) -> Iterator[Dependency]:
    """Yield each locked package once, whatever its peers. pnpm's own packages may come first, in another document."""
    for document in from_yaml(text):
        if "lockfileVersion" not in document:
            raise Failure("not a pnpm-lock.yaml: it has no lockfileVersion")
        packages = table(document, "packages")
        yield from (_package(key, table(packages, key)) for key in packages)


def _package(key: str, package: Table) -> Dependency:
    """Read a package. One that is not from the usual registry has fields that correct its key."""
    found, resolution = _KEY.match(key), table(package, "resolution")
    if "name" in package:
        name, version = package["name"], package.get("version", key)
    elif found:
        name, version = found["name"], package.get("version", found["old"] or found["new"])
    else:
        raise Failure(f"the package {without_secrets(key)!r} of the lock file has no name and version")
    origin = resolution.get("tarball")
    if "commit" in resolution:
        origin = f"git+{string(resolution.get('repo'), key).removeprefix('git+')}#{resolution['commit']}"
    return locked(string(name, key), string(version, key), origin)
