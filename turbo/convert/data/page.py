"""Fields as a page, built in runs so that millions of them are never held one by one."""

import re

from turbo.convert.text import escape, escape_starts
from turbo.model.packed_fields import KeyedList, as_on_page, ends_pack, pack, page_units
from turbo.model.pages import Page
from turbo.model.units import Unit
from turbo.system.errors import Failure

# Every line repeats its path, so a small file with long names can ask for a page of any size.
MAX_GROWTH = 25
SPARE_ROOM = 30_000_000
# Most runs hold nothing to escape, and these find that out ten times as fast as escaping does.
_MAY_BE_MARKUP = (
    re.compile(r"[\\`*~<&]"),
    re.compile(r"\][(:]"),
    re.compile(r"_(?:(?![^\W_])|(?<![^\W_]_))"),
    re.compile(r"\n[^\[a-zA-Z]"),
)


class FieldPage:
    def __init__(self, source_size: int) -> None:
        self._room = SPARE_ROOM + MAX_GROWTH * source_size
        self._run: list[str] = []
        self._on_page: list[str] = []  # the lines of the run, with the page's own numbering
        self._text: list[str] = []
        self._packs: list[Unit] = []

    def add(self, path: str, value: str, on_page: str) -> None:
        line = f"\n{path}\t{value}"
        self._run.append(line)
        self._on_page.append(f"\n{on_page}\t{value}" if on_page else line)
        self._room -= len(line)
        if self._room < 0:
            raise Failure(f"the page would be more than {MAX_GROWTH} times the size of the file; narrow it with select")
        if ends_pack(path):
            self._end_run()

    def finish(self, lists: dict[str, KeyedList]) -> Page:
        if self._run:
            self._end_run()
        return Page(title="", text="".join(self._text), shape="fields", units=page_units(self._packs, lists))

    def _end_run(self) -> None:
        self._packs.append(pack("".join(self._run)))
        lines = f"{as_on_page(''.join(self._on_page))}\n".replace("\t\n", ":\n").replace("\t", ": ")[:-1]
        self._run.clear()
        self._on_page.clear()
        if any(pattern.search(lines) for pattern in _MAY_BE_MARKUP):
            lines = escape_starts(escape(lines))
        self._text.append(lines.replace("\n", "\n- ")[1:] + "\n")
