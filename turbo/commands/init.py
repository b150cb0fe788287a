"""Write a commented turbo.yaml, and if asked a Makefile, to start from."""

import os
from importlib.resources import files

from turbo.commands._arguments import Parser
from turbo.model import places
from turbo.system.errors import Fatal
from turbo.system.programs import sibling


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--makefile", "also write a Makefile with the targets once, due and track/NAME")
    options = parser.parse()
    path = places.config_path(options.config)
    wanted = {} if options.makefile and path.exists() else {path: template("turbo.yaml")}
    if options.makefile:
        head = f"BIN = {_for_make(os.path.dirname(sibling('turbo-fetch')))}\n"
        head += f"export TURBO_CONFIG = {_for_make(path.name)}\n" if path.name != "turbo.yaml" else ""
        wanted[path.with_name("Makefile")] = f"{head}\n{template('tracks.mk')}"
    for file in wanted:
        if os.path.lexists(file):
            raise Fatal(f"{file} exists already; leaving it as it is")
    for file, text in wanted.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as output:
            output.write(text)
        print(f"Wrote {file}.")
    return 0


def template(name: str) -> str:
    return files("turbo").joinpath("templates", name).read_text("utf-8")


def _for_make(word: str) -> str:
    return word.replace("$", "\\$$").replace("#", "\\#")
