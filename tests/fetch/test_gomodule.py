import json
import os
import subprocess
from pathlib import Path

import pytest

from turbo.fetch.gomodule import packages, read_package
from turbo.system.errors import Failure


def module(root, files):
    for name, content in ({"go.mod": b"module example.com/m\n"} | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def test_only_folders_that_go_would_look_in_are_listed(tmp_path):
    folders = [".", "a/b", "internal/x", "testdata", "a/vendor/v", "_old", ".git", "nested", "nested/deep"]
    module(
        tmp_path, {f"{folder}/a.go": b"package a" for folder in folders} | {"nested/go.mod": b"", "t/a_test.go": b""}
    )
    (tmp_path / "loop").symlink_to(tmp_path)
    assert packages(tmp_path) == [".", "a/b", "internal/x"]


def test_the_body_holds_the_import_path_and_the_files_that_count(tmp_path):
    files = {
        "w/a.go": "\ufeffpackage w // é".encode(),
        "w/gen.go": b"//go:build ignore\npackage main // \xff",
        "w/doc.go": b"package documentation",
        "w/a_windows.go": b"package w",
        "w/folder.go/readme": b"",
        "shared": b"package /* linked */ w",
    }
    module(tmp_path, files)
    (tmp_path / "w/b.go").symlink_to("../shared")
    texts = {"w/a.go": "package w // é", "w/b.go": "package /* linked */ w"}
    assert json.loads(read_package(tmp_path, "w")) == {"path": "example.com/m/w", "files": texts}


def test_a_command_has_no_files(tmp_path):
    module(tmp_path, {"main.go": b"package main"})
    assert json.loads(read_package(tmp_path, ".")) == {"path": "example.com/m", "files": {}}


def test_a_missing_folder_or_go_mod_is_no_empty_list(tmp_path):
    with pytest.raises(Failure, match="gone is not a folder"):
        packages(tmp_path / "gone")
    with pytest.raises(Failure, match=r"go\.mod: No such file"):
        packages(tmp_path)


UNREADABLE = {
    "two packages": (lambda path: path.write_text("package b"), r"packages a \(a.go\) and b \(b.go\)"),
    "not UTF-8": (lambda path: path.write_bytes(b"package a\n// \xe9"), "b.go line 2: not valid UTF-8"),
    "dangling link": (lambda path: path.symlink_to("gone"), "b.go: No such file"),
    "named pipe": (os.mkfifo, "b.go: not a regular file"),
}


@pytest.mark.parametrize("make, message", UNREADABLE.values(), ids=UNREADABLE)
def test_one_bad_file_fails_its_package(tmp_path, make, message):
    make(module(tmp_path, {"a.go": b"package a"}) / "b.go")
    with pytest.raises(Failure, match=message):
        read_package(tmp_path, ".")


@pytest.mark.needs("go")
def test_the_files_of_the_standard_library_are_those_of_go_list():
    environment = os.environ | {"GOOS": "linux", "GOARCH": "amd64", "CGO_ENABLED": "1", "GOPROXY": "off"}

    def go(*words):
        return subprocess.check_output(["go", *words], env=environment, text=True)

    form = '{{.Name}} {{.ImportPath}} {{join .GoFiles " "}} {{join .CgoFiles " "}}'
    listed = [line.split() for line in go("list", "-f", form, "std", "builtin").splitlines()]
    wanted = {path: sorted(files) for name, path, *files in listed if files and not path.startswith("vendor/")}
    root = Path(go("env", "GOROOT").strip(), "src")
    bodies = [json.loads(read_package(root, folder)) for folder in packages(root)]
    chosen = {body["path"]: [Path(name).name for name in body["files"]] for body in bodies if body["files"]}
    assert len(wanted) > 150
    assert chosen == wanted


def test_folders_that_go_mod_ignores_are_not_listed(tmp_path):
    folders = ["web", "web/a", "website", "a/web", "node_modules/x", "a/node_modules", "a/b/c", "b/cd"]
    go_mod = b"module m\nignore ./web/\nignore (\n\tnode_modules\n\tb/c\n)\n"
    module(tmp_path, {f"{folder}/a.go": b"package a" for folder in folders} | {"go.mod": go_mod})
    assert packages(tmp_path) == ["a/web", "b/cd", "website"]
