"""Print a version of a page, as its file in out/ was."""

import sys

from turbo.commands import _history
from turbo.commands._arguments import Parser


def main() -> int:
    parser = Parser(__doc__)
    _history.add_version_flags(parser)
    parser.flag("--source", "print the bytes as they were fetched")
    options = parser.parse()
    browser = _history.Browser.open(options.config)
    line = browser.require_version(browser.chosen(options))
    data = browser.content(line, "source") if options.source else browser.file(line)
    if sys.stdout.isatty():
        data = _history.harmless(data.decode("utf-8", "replace")).encode()
    sys.stdout.buffer.write(data)
    return 0
