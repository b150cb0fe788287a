"""A Go module on disk: its folders, and each package's files as one body."""

import codecs
import json
import os
import posixpath
from functools import lru_cache
from pathlib import Path

from turbo.fetch import gobuild
from turbo.syntax import gomod
from turbo.system.errors import Failure


def packages(root: Path) -> list[str]:
    """The folders that may hold a package, relative to the root. The list is whole, or there is none."""
    _module_path(root)
    found = []
    waiting = ["."]
    while waiting:
        folder = waiting.pop()
        files, folders = _listing(root / folder)
        if folder != "." and "go.mod" in files:
            continue
        if any(map(gobuild.name_counts, files)):
            found.append(folder)
        waiting += [_within(folder, name) for name in folders if _may_hold_packages(name)]
    return sorted(found)


def read_package(root: Path, folder: str) -> bytes:
    """JSON with the import `path`, and the text of the `files` that Go would build. A command has no files."""
    module = _module_path(root)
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
    texts = {} if "main" in declared_in else {path: _text(source, path) for path, source in files.items()}
    # The standard library's import paths lack the name of its module.
    import_path = folder if module == "std" and folder != "." else posixpath.normpath(f"{module}/{folder}")
    return json.dumps({"path": import_path, "files": texts}).encode()


def _may_hold_packages(name: str) -> bool:
    return not name.startswith(("_", ".")) and name not in ("testdata", "vendor") and name.isprintable()


def _within(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def _listing(folder: Path) -> tuple[list[str], list[str]]:
    """Files and folders. Like Go, follow a link to a file but not one to a folder."""
    try:
        with os.scandir(folder) as scan:
            entries = list(scan)
        files = [entry.name for entry in entries if not os.path.isdir(entry)]
        return files, [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError as error:
        raise Failure(f"cannot list {folder}: {error.strerror}") from None


def _module_path(root: Path) -> str:
    if not os.path.isdir(root):
        raise Failure(f"{root} is not a folder; a go track names the folder that holds go.mod")
    return _declared_module(_read(root / "go.mod"))


@lru_cache(maxsize=1)
def _declared_module(go_mod: bytes) -> str:
    return gomod.module_path(gomod.directives(go_mod.decode(errors="replace")))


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
