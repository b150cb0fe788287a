"""Fields as a page, built in runs so that millions of them are never held one by one."""

import re
from zlib import crc32

from turbo.convert.text import escape, escape_starts
from turbo.model.packed_fields import KeyedList, pack, unpack, with_keyed_lists
from turbo.model.pages import Page, Unit
from turbo.system.errors import Failure

MAX_UNPACKED_FIELDS = 10_000
# Every line repeats its path, so a small file with long names can ask for a page of any size.
MAX_GROWTH = 25
SPARE_ROOM = 30_000_000
_RUN = 512  # fields in a pack, on average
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
        self._count = 0
        self._run: list[str] = []
        self._text: list[str] = []
        self._packs: list[Unit] = []

    def add(self, path: str, value: str) -> None:
        line = f"{path}\t{value}"
        self._run.append(line)
        self._room -= len(line)
        if self._room < 0:
            raise Failure(f"the page would be more than {MAX_GROWTH} times the size of the file; narrow it with select")
        # The path alone decides where a run ends, so an edit or an insertion leaves all other packs as they were.
        if not crc32(path.encode()) % _RUN:
            self._end_run()

    def finish(self, lists: dict[str, KeyedList]) -> Page:
        if self._run:
            self._end_run()
        units = self._packs if self._count > MAX_UNPACKED_FIELDS else [Unit(*field) for field in unpack(self._packs)]
        return Page(title="", text="".join(self._text), shape="fields", units=with_keyed_lists(units, lists))

    def _end_run(self) -> None:
        fields = "\n".join(self._run)
        self._count += len(self._run)
        self._run.clear()
        self._packs.append(pack(fields))
        lines = f"\n{fields}\n".replace("\t\n", ":\n").replace("\t", ": ")[:-1]
        if any(pattern.search(lines) for pattern in _MAY_BE_MARKUP):
            lines = escape_starts(escape(lines))
        self._text.append(lines.replace("\n", "\n- ")[1:] + "\n")
