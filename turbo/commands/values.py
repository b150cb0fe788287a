"""Print how the fields of a page have moved, as CSV."""

import csv
import re
import sys

from turbo.commands import _history
from turbo.commands._arguments import Parser
from turbo.pipeline import stream
from turbo.publish import values
from turbo.store.history import Query
from turbo.system.errors import Fatal
from turbo.system.messages import complain

_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.,]+(?:[eE][-+]?\d+)? ?%?\Z))")


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("page", metavar="PAGE", help="a track, a path under out/ or a URL")
    parser.add_argument("fields", nargs="*", metavar="FIELD", help="a path as in `when`; without any, all fields")
    parser.flag("--json", "print an object for each row")
    options = parser.parse()
    browser = _history.Browser.open(options.config)
    path = browser.page(options.page)
    course = values.course(browser.store, browser.history.find(Query(paths=[path])), options.fields)
    if not course.rows and not course.gaps:
        raise Fatal(f"{path} has no fields, such as a price or the cells of a table; `turbo log` lists its changes")
    if options.json:
        stream.report(row._asdict() for row in course.rows)
    else:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(values.Row._fields)
        writer.writerows((row.time, row.revision, _cell(row.field), _cell(row.value)) for row in course.rows)
    for gap in course.gaps:
        first, last = gap.lines[0], gap.lines[-1]
        ends = " to ".join(dict.fromkeys(f"r{line['revision']} ({browser.when(line)})" for line in (first, last)))
        complain(path, f"no values are known for {ends}: {gap.reason}")
    return int(any(gap.reason == "lost" for gap in course.gaps))


def _cell(text: str) -> str:
    """Return a text that no spreadsheet takes for a formula. A signed number stays a number."""
    return "'" * bool(_FORMULA.match(text)) + _history.harmless(text)
