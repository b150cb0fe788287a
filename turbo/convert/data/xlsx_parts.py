"""The parts of an XLSX file: which of them are sheets, and what the cells of all sheets refer to.

Only what decides a cell's text is read, in any namespace. openpyxl's own reader refuses strict files and every flaw in
a style or view, and calamine reads errors and formulas without a result as empty cells.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from turbo.system.errors import Failure

# Excel's built-in formats for East Asian and Thai dates and times (ECMA-376, 18.8.30), which openpyxl lacks. Their
# codes differ by language, and all that matters here is that they are moments, or in one case a duration.
_LOCAL_FORMATS = dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "yyyy-mm-dd") | {79: "[h]:mm:ss"}


class Relationship(NamedTuple):
    kind: str  # the last word of its type, which strict and usual files share
    target: str  # as written: a part's relative name, or a URL


class Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {_plain_name(name): name for name in archive.namelist()}
        self._main = self._related("", "officeDocument", "xl/workbook.xml")
        if self._main not in self._members:
            raise Failure("the file is damaged, or is no XLSX workbook: it has no list of sheets")
        from_1904 = any(found.get("date1904") in ("1", "true") for found in self.elements(self._main, "workbookPr"))
        self.epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        strings = self._related(self._main, "sharedStrings", "sharedStrings.xml")
        self.strings = [rich_text(item).replace("x005F_", "") for item in self.elements(strings, "si")]
        formats = list(self._number_formats(self._related(self._main, "styles", "styles.xml")))
        self.date_styles = {str(style) for style, code in enumerate(formats) if is_date_format(code)}
        self.duration_styles = {style for style in self.date_styles if is_timedelta_format(formats[int(style)])}

    def sheets(self) -> Iterator[tuple[str, str]]:
        """Yield the title and the part of each sheet."""
        related = self.relationships(self._main)
        for sheet in self.elements(self._main, "sheet"):
            found = related.get(relationship_id(sheet))
            if not found and sheet.get("state") == "veryHidden":
                continue  # a module of macros from an old version of Excel
            if not found or (part := _resolved(self._main, found.target)) not in self._members:
                raise Failure("the workbook is damaged: one of its sheets is missing")
            yield sheet.get("name", ""), part

    def elements(self, part: str, *names: str) -> Iterator[etree._Element]:
        """Yield a part's elements of these names, each emptied after its turn. A part that is missing has none."""
        if part not in self._members:
            return
        with self._archive.open(self._members[part]) as stream:
            tags = ["{*}" + name for name in names]
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, remove_comments=True):
                yield element
                element.clear()

    def relationships(self, part: str) -> dict[str, Relationship]:
        folder, name = posixpath.split(part)
        return {
            found.get("Id", ""): Relationship(found.get("Type", "").rpartition("/")[2], found.get("Target", ""))
            for found in self.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        }

    def _related(self, part: str, kind: str, usual: str) -> str:
        targets = (found.target for found in self.relationships(part).values() if found.kind == kind)
        named = (_resolved(part, target) for target in targets)
        return next((name for name in named if name in self._members), _resolved(part, usual))

    def _number_formats(self, part: str) -> Iterator[str]:
        """Yield the number format of each cell style."""
        codes = {str(number): code for number, code in (BUILTIN_FORMATS | _LOCAL_FORMATS).items()}
        for listed in self.elements(part, "numFmts", "cellXfs"):
            codes |= {own.get("numFmtId", ""): own.get("formatCode", "") for own in listed.iter("{*}numFmt")}
            for style in listed.iter("{*}xf"):
                yield codes.get(style.get("numFmtId", "0"), "")


def rich_text(item: etree._Element) -> str:
    """Join the runs of a string, without the phonetic guides that Japanese text may have."""
    etree.strip_elements(item, "{*}rPh")
    return "".join([run.text or "" for run in item.iter("{*}t")])


def relationship_id(element: etree._Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _resolved(source: str, target: str) -> str:
    return _plain_name(posixpath.join(posixpath.dirname(source), target.replace("\\", "/")))


def _plain_name(name: str) -> str:
    """Spell a part's name in one way, since Excel minds neither letter case nor the kind of slash."""
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
