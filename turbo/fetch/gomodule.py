"""A Go module on disk: its folders, and each package's files as one body."""

import codecs
import json
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from turbo.fetch import gobuild
from turbo.syntax import gomod
from turbo.system.errors import Failure

_INTERNAL_IMPORT = re.compile(r'(?:\b(?!import\b)(\w+)[ \t]+)?"((?:\w[\w.~-]*+/)*internal(?:/\w[\w.~-]*+)*)"')
# A group, or one line. A pattern that starts with plain letters is found many times as fast as one that starts with \b.
_TYPE_DECLARATION = re.compile(r"type(?<!\wtype)(?:\s*\((?s:.*?)(?:\n\)|\Z)|\s.*)")
_QUALIFIER = re.compile(r"=[\s(]*(\w+)\.")


class _GoMod(NamedTuple):
    module: str  # its import path
    ignored: list[str]  # folders, as its `ignore` directives name them

    def ignores(self, folder: str) -> bool:
        """Whether Go skips the folder: `./a` names one at the root, and a bare `a` one at any depth."""
        return any(
            f"/{folder}/".startswith(name[1:].rstrip("/") + "/")
            if name.startswith("./")
            else f"/{name.strip('/')}/" in f"/{folder}/"
            for name in self.ignored
        )


def packages(root: Path) -> list[str]:
    """Return all folders that may hold a package, relative to the root, or fail if one cannot be listed."""
    go_mod = _go_mod(root)
    found = []
    waiting = ["."]
    while waiting:
        folder = waiting.pop()
        if folder != "." and go_mod.ignores(folder):
            continue
        files, folders = _listing(root / folder)
        if folder != "." and "go.mod" in files:
            continue
        if any(map(gobuild.name_counts, files)):
            found.append(folder)
        waiting += [_within(folder, name) for name in folders if _may_hold_packages(name)]
    return sorted(found)


def is_ignored(root: Path, folder: str) -> bool:
    return folder != "." and _go_mod(root).ignores(folder)


def read_package(root: Path, folder: str) -> bytes:
    """Return JSON with the import `path`, and the text of the `files` that Go would build. A command has no files.

    Where the package has aliases of internal types, `internal` holds the files of those packages by import path.
    """
    module = _go_mod(root).module
    # The standard library's import paths lack the name of its module.
    prefix = "" if module == "std" else f"{module}/"
    path, files = module if folder == "." else prefix + folder, _files(root, folder)
    internal: dict[str, dict[str, str]] = {}
    waiting = [] if "internal" in path.split("/") else list(files.values())
    for source in waiting:
        for imported in _aliased_imports(source):
            is_ours = imported.startswith(prefix) and os.path.isdir(root / imported.removeprefix(prefix))
            if is_ours and imported not in internal:
                internal[imported] = _files(root, imported.removeprefix(prefix))
                waiting += internal[imported].values()
    return json.dumps({"path": path, "files": files} | ({"internal": internal} if internal else {})).encode()


def own_part(body: bytes) -> bytes:
    """Return a package's body without the internal packages, which is all that earlier releases read of it."""
    return json.dumps({name: part for name, part in json.loads(body).items() if name != "internal"}).encode()


def _aliased_imports(source: str) -> list[str]:
    """Return the internal packages that the aliases in a file may name. The converter parses it, and decides."""
    declarations = _TYPE_DECLARATION.findall(source) if "internal" in source else []
    used = {name for declaration in declarations for name in _QUALIFIER.findall(declaration)}
    imports = _INTERNAL_IMPORT.findall(source) if used else []  # few files have an alias, and this search is slow
    return [path for own, path in imports if used.intersection([own] if own else gomod.likely_names(path))]


def _files(root: Path, folder: str) -> dict[str, str]:
    files: dict[str, bytes] = {}
    declared_in: dict[str, str] = {}
    for name in sorted(filter(gobuild.name_counts, _listing(root / folder)[0])):
        path = _within(folder, name)
        source = _read(root / path)
        if gobuild.content_counts(source, path) and (package := gobuild.package_name(source)) != "documentation":
            files[path] = source
            declared_in.setdefault(package, path)
    named = [f"{package} ({path})" for package, path in declared_in.items() if package]
    if len(named) > 1:
        raise Failure(f"one folder holds the packages {named[0]} and {named[1]}")
    return {} if "main" in declared_in else {path: _text(source, path) for path, source in files.items()}


def _may_hold_packages(name: str) -> bool:
    return not name.startswith(("_", ".")) and name not in ("testdata", "vendor") and name.isprintable()


def _within(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def _listing(folder: Path) -> tuple[list[str], list[str]]:
    """List the files and folders. Like Go, follow a link to a file but not one to a folder."""
    try:
        with os.scandir(folder) as scan:
            entries = list(scan)
        files = [entry.name for entry in entries if not os.path.isdir(entry)]
        return files, [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError as error:
        raise Failure(f"cannot list {folder}: {error.strerror}") from None


def _go_mod(root: Path) -> _GoMod:
    if not os.path.isdir(root):
        raise Failure(f"{root} is not a folder; a go track names the folder that holds go.mod")
    return _parsed(_read(root / "go.mod"))


@lru_cache(maxsize=1)
def _parsed(go_mod: bytes) -> _GoMod:
    found = gomod.directives(go_mod.decode(errors="replace"))
    return _GoMod(gomod.module_path(found), [name for one in found if one.verb == "ignore" for name in one.words])


def _read(path: Path) -> bytes:
    try:
        if path.is_fifo() or path.is_char_device():
            raise Failure(f"cannot read {path}: not a regular file")
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None


def _text(source: bytes, path: str) -> str:
    try:
        return source.decode()
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        raise Failure(f"{path} line {line}: not valid UTF-8") from None
