"""yarn.lock, which is YAML since Yarn 2 (Berry), and has a format of its own in Yarn 1 (classic)."""

import re
from collections.abc import Iterator

from turbo.convert.deps.npm import locked
from turbo.convert.deps.tables import Table, from_yaml, string, table
from turbo.model.dependencies import Dependency
from turbo.system.errors import Failure

_NAME = r"(?:@[^@/\s]+/)?[^@\s\",:]+"
_HEADING = re.compile(rf'"?(?:{_NAME}@npm:(?=@|[^\s",]+@))?(?P<name>{_NAME}).*:')  # of an alias, the real name counts
_FIELD = re.compile(r'  (?P<key>version|resolved) "?(?P<value>[^"]*)"?')
_RESOLUTION = re.compile(rf"(?P<name>{_NAME})@(?P<origin>.*)")
_OWN_FOLDERS = ("workspace:", "link:", "portal:")


def lock(text: str) -> Iterator[Dependency]:
    return _berry(text) if re.search(r"(?m)^__metadata:", text) else _classic(text)


def _berry(text: str) -> Iterator[Dependency]:
    for document in from_yaml(text):
        for key in document.keys() - {"__metadata"}:
            package = table(document, key)
            found = _RESOLUTION.match(string(package.get("resolution"), key))
            if not found:
                raise Failure("a package of the lock file has no name")
            if not found["origin"].startswith(_OWN_FOLDERS):
                yield locked(found["name"], string(package.get("version"), key), found["origin"])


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
        yield locked(package["name"], string(package.get("version"), package["name"]), package.get("resolved"))
