"""Handing a page to Patchwork, through a command line that the user may write."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from turbo.compare.summary import clipped
from turbo.model.journal_lines import Line
from turbo.system.errors import Failure, Fatal

TIMEOUT = 300
_NAMES = ("config", "slug", "time", "file")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def command(program: str, config: str | None, arguments: str | None) -> list[str]:
    """Return the words to run, with their placeholders still in them. Raises Fatal."""
    if arguments is None:
        arguments = f"snapshot {'-config {config}' if config else ''} -slug {{slug}} -at {{time}} {{file}}"
    try:
        words = shlex.split(arguments)
    except ValueError as error:
        raise Fatal(f"-patchwork-args: {str(error).lower()}") from None
    for name in _PLACEHOLDER.findall(arguments):
        if name not in _NAMES:
            raise Fatal(f"-patchwork-args: {{{name}}} is unknown; there are {{{'}, {'.join(_NAMES)}}}")
        if name == "config" and not config:
            raise Fatal("-patchwork-args has {config}, so -patchwork-config is needed")
    if not shutil.which(program):
        raise Fatal(f"-patchwork: {program} is no program that can be run")
    return [program, *words]


def hand_over(words: list[str], config: str | None, line: Line, file: Path) -> None:
    """Run Patchwork for one copy. It gets the page in `file`, and on standard input too."""
    values = {"config": config or "", "slug": line["track"], "time": line["time"], "file": str(file.absolute())}
    arguments = [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in words[1:]]
    try:
        with file.open("rb") as page:
            done = subprocess.run([words[0], *arguments], stdin=page, capture_output=True, timeout=TIMEOUT, check=False)
    except subprocess.TimeoutExpired:
        raise Failure(f"patchwork did not end within {TIMEOUT}s") from None
    if done.returncode:
        said = clipped((done.stderr.strip() or done.stdout).decode("utf-8", "replace"), 300)
        raise Failure(
            f"patchwork refused the copy of {line['time']} with status {done.returncode}: {said or 'no reason'}"
        )
