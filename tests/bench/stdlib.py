"""Go's standard library as a track, against tree-sitter alone on the same files."""

import subprocess
import timeit
from pathlib import Path

import tree_sitter
import tree_sitter_go

from tests.bench.measuring import at_most, cost, folder

FILES = "{{$dir := .Dir}}{{range .GoFiles}}{{$dir}}/{{.}} {{end}}{{range .CgoFiles}}{{$dir}}/{{.}} {{end}}"


def go(*words):
    return subprocess.check_output(["go", *words], text=True).split()


def main() -> bool:
    sources = [Path(name).read_bytes() for name in go("list", "-f", FILES, "std") if "/vendor/" not in name]
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_go.language()))
    parsing = min(timeit.repeat(lambda: all(parser.parse(source) for source in sources), number=1, repeat=3))
    runs = []
    for _ in range(3):
        with folder() as project:
            project.configure({"go": f"{go('env', 'GOROOT')[0]}/src"})
            runs.append([cost(project, "turbo", "once").seconds for _ in range(2)])
    first, second = map(min, zip(*runs, strict=True))
    quick = at_most(
        f"the first run, {first:.2f} s, over parsing {len(sources)} files, {parsing:.2f} s", first / parsing, 2
    )
    return at_most(f"the second run, {second:.2f} s, over the first", second / first, 0.2) and quick
