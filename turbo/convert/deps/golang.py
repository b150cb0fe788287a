"""go.mod: requires, replaces, the Go version and the toolchain."""

import re
from collections.abc import Iterator

from turbo.model.dependencies import Dependency
from turbo.syntax import gomod
from turbo.system.errors import Failure

_NO_DEPENDENCIES = ("module", "exclude", "retract", "godebug", "tool", "ignore")
_NEWEST_GO = 26  # whose directives are all known here
_USAGE = {
    "go": "go 1.23",
    "toolchain": "toolchain go1.23.0",
    "require": "require path version",
    "replace": "replace path [version] => path [version]",
}


def go_mod(text: str) -> Iterator[Dependency]:
    found = gomod.directives(text)
    gomod.module_path(found)
    for verb, words, comment, line in found:
        match verb, words:
            case "go" | "toolchain", [version]:
                yield Dependency(verb, version, "Go")
            case "require", [path, version]:
                is_indirect = comment == "indirect" or comment.startswith("indirect;")
                yield Dependency(path, version, "indirect requires" if is_indirect else "direct requires")
            case "replace", [_, "=>", _] | [_, "=>", _, _] | [_, _, "=>", _] | [_, _, "=>", _, _]:
                arrow = words.index("=>")
                yield Dependency(" ".join(["replace", *words[: arrow + 1]]), " ".join(words[arrow + 1 :]), "replaces")
            case _ if verb in _USAGE:
                raise Failure(f"go.mod line {line}: expected {_USAGE[verb]}")
            case _ if verb not in _NO_DEPENDENCIES and not _is_for_a_newer_go(found):
                raise Failure(f"go.mod line {line}: unknown directive {verb[:40]}")


def _is_for_a_newer_go(found: list[gomod.Directive]) -> bool:
    """Whether the file asks for a newer Go than we know, so that an unknown directive is likely new.

    Otherwise such a directive is a slip, and to skip it could read as a removal.
    """
    versions = (re.match(r"1\.(\d{1,4})", "".join(words)) for verb, words, _, _ in found if verb == "go")
    return any(version and int(version[1]) > _NEWEST_GO for version in versions)
